cmake_minimum_required(VERSION 3.21)

# CMake's lists, and so its own modules, break on a bracket that has no partner.
set(folders "${CMAKE_CURRENT_SOURCE_DIR};${CMAKE_CURRENT_BINARY_DIR};end")
list(LENGTH folders count)
if(NOT count EQUAL 3)
  message(FATAL_ERROR "CMake can't use a path with a ; or an unpaired [ or ]. Rename that folder.")
endif()

file(STRINGS impls/layoutbench.h version_line REGEX "define LB_VERSION")
string(REGEX MATCH "[0-9.]+" version "${version_line}")
project(layoutbench VERSION ${version} LANGUAGES C
        DESCRIPTION "Shows how much data layout decides speed")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

# conda keeps `ar` off PATH, where only its compiler can find it.
if(NOT CMAKE_AR)
  execute_process(COMMAND "${CMAKE_C_COMPILER}" -print-prog-name=ar
                  OUTPUT_VARIABLE CMAKE_AR OUTPUT_STRIP_TRAILING_WHITESPACE)
endif()

option(LAYOUTBENCH_CLI "Build the layoutbench program" ${PROJECT_IS_TOP_LEVEL})
option(LAYOUTBENCH_MICRO "Build layoutbench-micro, if Google Benchmark is found" ${PROJECT_IS_TOP_LEVEL})
option(LAYOUTBENCH_TESTS "Build the tests, if Criterion is found" ${PROJECT_IS_TOP_LEVEL})
option(LAYOUTBENCH_FUZZ "Build the libFuzzer targets (needs Clang)" OFF)
option(LAYOUTBENCH_WERROR "Treat warnings as errors" OFF)
set(LAYOUTBENCH_SANITIZE "" CACHE STRING "Sanitizers, such as address,undefined or thread")

if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin")
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  include(scripts/cmake/Flags.cmake)
endif()

include(GNUInstallDirs)
include(scripts/cmake/Configure.cmake)
include(scripts/cmake/Registry.cmake)
find_package(Threads REQUIRED)

add_subdirectory(impls)
add_subdirectory(bench/common EXCLUDE_FROM_ALL)

if(LAYOUTBENCH_CLI)
  add_subdirectory(bench/cli)
  add_subdirectory(bench/simulator)
endif()

if(LAYOUTBENCH_MICRO)
  include(CheckLanguage)
  check_language(CXX)
  if(CMAKE_CXX_COMPILER)
    enable_language(CXX)
    find_package(benchmark QUIET)
  else()
    # Forget the failure, so that a compiler installed later is found.
    unset(CMAKE_CXX_COMPILER CACHE)
  endif()
  if(benchmark_FOUND)
    add_subdirectory(bench/micro)
  else()
    message(STATUS "No C++ compiler or no Google Benchmark: leaving out layoutbench-micro")
  endif()
endif()

if(TARGET layoutbench-cli AND TARGET layoutbench-micro)
  # What bench/run.sh builds. As one target, the two are checked once and linked side by side.
  add_custom_target(layoutbench-programs)
  add_dependencies(layoutbench-programs layoutbench-cli layoutbench-micro)
endif()

# The tests are those of the two puzzles. `layoutbench check` tests whichever problems there are.
if(LAYOUTBENCH_TESTS AND EXISTS "${PROJECT_SOURCE_DIR}/impls/day15"
   AND EXISTS "${PROJECT_SOURCE_DIR}/impls/day24")
  enable_testing()
  add_subdirectory(tests)
endif()

if(PROJECT_IS_TOP_LEVEL)
  include(scripts/cmake/Install.cmake)
endif()
