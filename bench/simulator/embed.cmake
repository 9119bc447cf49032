# cmake -DPAGE=FOLDER -DOUTPUT=FILE.c -P embed.cmake
# Inlines the style sheet and scripts of PAGE/index.html, and writes the text before and after the
# place for its data as two C strings.
cmake_minimum_required(VERSION 3.18)

# Appends a module to `script`, after the modules that it imports. They end up in one scope, so
# top-level names must be unique across the files.
function(bundle name)
  if(name IN_LIST bundled)
    return()
  endif()
  list(APPEND bundled "${name}")
  file(READ "${PAGE}/${name}" source)
  string(REGEX MATCHALL "from \"\\./[a-z]+\\.js\"" imports "${source}")
  foreach(import IN LISTS imports)
    string(REGEX MATCH "[a-z]+\\.js" dependency "${import}")
    bundle("${dependency}")
  endforeach()
  string(REGEX REPLACE "import {[^}]*} from [^\n]*\n" "" source "${source}")
  set(script "${script}${source}" PARENT_SCOPE)
  set(bundled "${bundled}" PARENT_SCOPE)
endfunction()

# An array, because ISO C promises string literals of only 4095 characters.
function(c_string name text)
  string(HEX "${text}" bytes)
  string(REGEX REPLACE "(..)" "0x\\1,\n" bytes "${bytes}")
  set(${name} "const unsigned char ${name}[] = {\n${bytes}0};\n" PARENT_SCOPE)
endfunction()

bundle(main.js)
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
