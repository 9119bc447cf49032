# cmake -DPAGE=FOLDER -DOUTPUT=FILE.c -P embed.cmake
# Inlines the style sheet and scripts of PAGE/index.html, and writes the text before and after the
# place for its data as two C strings.
cmake_minimum_required(VERSION 3.18)

# An array, because ISO C promises string literals of only 4095 characters.
function(c_string name text)
  string(HEX "${text}" bytes)
  string(REGEX REPLACE "(..)" "0x\\1,\n" bytes "${bytes}")
  set(${name} "const unsigned char ${name}[] = {\n${bytes}0};\n" PARENT_SCOPE)
endfunction()

# The modules end up in one scope, so top-level names must be unique across the files. A module's
# imports are in use only once main.js runs, so that is the only one whose place matters.
foreach(name IN ITEMS camera clusters days dom frames gestures hex keys painter paths why main)
  file(READ "${PAGE}/${name}.js" source)
  string(REGEX REPLACE "import {[^}]*} from [^\n]*\n" "" source "${source}")
  string(APPEND script "${source}")
endforeach()
file(READ "${PAGE}/style.css" style)
file(READ "${PAGE}/index.html" html)
string(REPLACE "<link rel=\"stylesheet\" href=\"style.css\">" "<style>\n${style}</style>"
               html "${html}")
string(REPLACE " src=\"main.js\">" ">\n${script}" html "${html}")

string(FIND "${html}" "{}</script>" data)
math(EXPR data_end "${data} + 2")
string(SUBSTRING "${html}" 0 ${data} before)
string(SUBSTRING "${html}" ${data_end} -1 after)
c_string(page_before_data "${before}")
c_string(page_after_data "${after}")
file(WRITE "${OUTPUT}" "${page_before_data}${page_after_data}")
