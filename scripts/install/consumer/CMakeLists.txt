# A project that uses the library: an installed copy, or with -DLAYOUTBENCH_GIT=URL, a fetched one.
cmake_minimum_required(VERSION 3.18)
project(consumer C)

if(LAYOUTBENCH_GIT)
  include(FetchContent)
  FetchContent_Declare(layoutbench GIT_REPOSITORY "${LAYOUTBENCH_GIT}" GIT_TAG main)
  FetchContent_MakeAvailable(layoutbench)
else()
  find_package(layoutbench 1 REQUIRED)
endif()

add_executable(consumer main.c)
target_link_libraries(consumer PRIVATE layoutbench::layoutbench)
