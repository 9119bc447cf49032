# Where a tool is missing its tests show as skipped. CI sets LAYOUTBENCH_REQUIRE_ALL=1, which makes
# that a failure.
function(layoutbench_skip_test name reason)
  add_test(NAME ${name} COMMAND sh -c "echo '${reason}'; test -n \"$LAYOUTBENCH_REQUIRE_ALL\" || exit 77; exit 1")
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

# The plain-C driver, for where Criterion can't run: under TSan, and under qemu.
add_executable(layoutbench-driver portable/driver.c)
layoutbench_configure(layoutbench-driver)
target_link_libraries(layoutbench-driver PRIVATE layoutbench)
foreach(job IN ITEMS concurrent threads allocations)
  add_test(NAME driver-${job} COMMAND layoutbench-driver ${job})
endforeach()

if(LAYOUTBENCH_FUZZ)
  foreach(fuzzer IN ITEMS day15_parser day24_parser backends)
    add_executable(fuzz-${fuzzer} fuzz/${fuzzer}.c)
    layoutbench_configure(fuzz-${fuzzer})
    target_link_options(fuzz-${fuzzer} PRIVATE -fsanitize=fuzzer)
    target_link_libraries(fuzz-${fuzzer} PRIVATE layoutbench)
  endforeach()
endif()

if(CMAKE_CROSSCOMPILING)
  return()
endif()

find_package(PkgConfig QUIET)
if(PkgConfig_FOUND)
  pkg_check_modules(CRITERION QUIET IMPORTED_TARGET criterion)
endif()
# Asked afresh each time: Criterion may have been removed, and conda's compiler can't use the
# system's copy even where pkg-config finds it.
unset(LAYOUTBENCH_HAS_CRITERION CACHE)
if(CRITERION_FOUND)
  include(CheckSymbolExists)
  set(CMAKE_REQUIRED_INCLUDES ${CRITERION_INCLUDE_DIRS})
  set(CMAKE_REQUIRED_LIBRARIES ${CRITERION_LINK_LIBRARIES})
  check_symbol_exists(criterion_initialize criterion/criterion.h LAYOUTBENCH_HAS_CRITERION)
endif()
if(LAYOUTBENCH_HAS_CRITERION)
  layoutbench_glob(suites library/test_*.c)
  add_executable(layoutbench-tests ${suites} library/widest_kernel.c)
  layoutbench_configure(layoutbench-tests)
  set_source_files_properties(library/widest_kernel.c PROPERTIES COMPILE_OPTIONS -Wno-psabi)
  layoutbench_isa(bitset-avx512)
  if(NOT not_built)
    target_sources(layoutbench-tests PRIVATE library/other_avx512_kernel.c)
    set_source_files_properties(library/other_avx512_kernel.c PROPERTIES COMPILE_OPTIONS "${flags}")
  endif()
  target_compile_definitions(layoutbench-tests PRIVATE "CASES=\"${CMAKE_CURRENT_SOURCE_DIR}/cases\"")
  target_link_libraries(layoutbench-tests PRIVATE layoutbench PkgConfig::CRITERION)
  foreach(file IN LISTS suites)
    string(REGEX REPLACE ".*/test_(.*)\\.c" "\\1" suite "${file}")
    add_test(NAME ${suite} COMMAND layoutbench-tests --filter "${suite}/*")
    # Criterion exits 0 when nothing ran, and on a leak unless the sanitizer aborts.
    set_tests_properties(${suite} PROPERTIES
                         FAIL_REGULAR_EXPRESSION "Tested: 0 " TIMEOUT 900
                         ENVIRONMENT "ASAN_OPTIONS=abort_on_error=1;CRITERION_ALWAYS_SUCCEED=0")
  endforeach()
else()
  layoutbench_skip_test(criterion "This compiler has no Criterion")
endif()

if(NOT TARGET layoutbench-cli)
  return()
endif()

# The python3 first on PATH may not see the system's modules.
if(NOT LAYOUTBENCH_PYTHON)
  string(REPLACE ":" ";" folders "$ENV{PATH}:/usr/bin")
  foreach(folder IN LISTS folders)
    execute_process(COMMAND "${folder}/python3" -c "import pytest, matplotlib"
                    RESULT_VARIABLE failed OUTPUT_QUIET ERROR_QUIET)
    if(NOT failed)
      set(LAYOUTBENCH_PYTHON "${folder}/python3" CACHE FILEPATH "A python with pytest" FORCE)
      break()
    endif()
  endforeach()
endif()
if(NOT LAYOUTBENCH_PYTHON)
  layoutbench_skip_test(python "No python3 has pytest and matplotlib")
  return()
endif()

# Paths are relative to tests/, because pytest takes a `[` in one for the start of a parameter.
# The timeout is only there to end a hang, so it leaves room for a slow and busy machine.
function(layoutbench_pytest name)
  add_test(NAME ${name} WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}/tests"
           COMMAND "${LAYOUTBENCH_PYTHON}" -B -m pytest -q -rs -p no:cacheprovider --confcutdir=. ${ARGN})
  set_tests_properties(${name} PROPERTIES TIMEOUT 2400 ENVIRONMENT
    "PYTHONPATH=${PROJECT_SOURCE_DIR}/bench:${PROJECT_SOURCE_DIR}/scripts:${PROJECT_SOURCE_DIR}/tests;LAYOUTBENCH_BIN=${PROJECT_BINARY_DIR}/bin;CC=${CMAKE_C_COMPILER};LAYOUTBENCH_SANITIZE=${LAYOUTBENCH_SANITIZE}")
endfunction()

layoutbench_pytest(cli cli)
layoutbench_pytest(runner runner --ignore=runner/test_build.py --ignore=runner/structs)
layoutbench_pytest(structs runner/structs)
layoutbench_pytest(build runner/test_build.py)
layoutbench_pytest(report report)
add_subdirectory(simulator)
