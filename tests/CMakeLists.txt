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
if(CRITERION_FOUND)
  file(GLOB suites CONFIGURE_DEPENDS library/test_*.c)
  add_executable(layoutbench-tests ${suites} library/widest_kernel.c)
  layoutbench_configure(layoutbench-tests)
  set_source_files_properties(library/widest_kernel.c PROPERTIES COMPILE_OPTIONS -Wno-psabi)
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
  layoutbench_skip_test(criterion "Criterion is not installed")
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

foreach(folder IN ITEMS cli runner report)
  add_test(NAME ${folder} COMMAND "${LAYOUTBENCH_PYTHON}" -B -m pytest -q -rs -p no:cacheprovider
                                  "--confcutdir=${CMAKE_CURRENT_SOURCE_DIR}"
                                  "${CMAKE_CURRENT_SOURCE_DIR}/${folder}")
  set_tests_properties(${folder} PROPERTIES TIMEOUT 900 ENVIRONMENT
    "PYTHONPATH=${PROJECT_SOURCE_DIR}/bench:${PROJECT_SOURCE_DIR}/scripts:${PROJECT_SOURCE_DIR}/tests;LAYOUTBENCH_BIN=${PROJECT_BINARY_DIR}/bin;CC=${CMAKE_C_COMPILER};LAYOUTBENCH_SANITIZE=${LAYOUTBENCH_SANITIZE}")
endforeach()
add_subdirectory(simulator)
