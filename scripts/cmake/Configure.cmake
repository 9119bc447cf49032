# Gives a target the project's language level, warnings and sanitizers.
function(layoutbench_configure target)
  set_target_properties(${target} PROPERTIES C_STANDARD 11 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF)
  target_compile_definitions(${target} PRIVATE $<$<COMPILE_LANGUAGE:C>:_GNU_SOURCE=>)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow)
  if(LAYOUTBENCH_WERROR)
    target_compile_options(${target} PRIVATE -Werror)
  endif()
  if(LAYOUTBENCH_SANITIZE)
    # Without the second flag, UBSan reports a fault and still exits 0.
    target_compile_options(${target} PRIVATE -fsanitize=${LAYOUTBENCH_SANITIZE}
                           -fno-sanitize-recover=all -fno-omit-frame-pointer -g)
    target_link_options(${target} PRIVATE -fsanitize=${LAYOUTBENCH_SANITIZE})
  endif()
  if(LAYOUTBENCH_FUZZ)
    target_compile_options(${target} PRIVATE -fsanitize=fuzzer-no-link)
    target_link_options(${target} PRIVATE -fsanitize=fuzzer-no-link)
  endif()
endfunction()

# Sets `result` to the files that match the patterns, relative to the current source folder. A plain
# file(GLOB) would take a `[` in that folder's own path for part of the pattern.
function(layoutbench_glob result)
  string(REGEX REPLACE "([[*?])" "[\\1]" folder "${CMAKE_CURRENT_SOURCE_DIR}")
  set(all "")
  foreach(pattern IN LISTS ARGN)
    file(GLOB files CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" "${folder}/${pattern}")
    list(APPEND all ${files})
  endforeach()
  set(${result} "${all}" PARENT_SCOPE)
endfunction()
