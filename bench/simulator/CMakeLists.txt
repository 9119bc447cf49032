# Adds `layoutbench simulate`, which shows Day 24 alone.
if(NOT EXISTS "${PROJECT_SOURCE_DIR}/impls/day24")
  return()
endif()

layoutbench_glob(page_sources page/*)
add_custom_command(
  OUTPUT page.c
  COMMAND "${CMAKE_COMMAND}" "-DPAGE=${CMAKE_CURRENT_SOURCE_DIR}/page" -DOUTPUT=page.c
          -P "${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake"
  DEPENDS embed.cmake ${page_sources}
  COMMENT "Embedding the simulator page"
  VERBATIM)

add_library(layoutbench-simulator OBJECT
  command.c replace.c simulator.c "${CMAKE_CURRENT_BINARY_DIR}/page.c")
target_include_directories(layoutbench-simulator PRIVATE ../cli)
target_link_libraries(layoutbench-simulator PUBLIC layoutbench-common)
layoutbench_configure(layoutbench-simulator)
target_link_libraries(layoutbench-cli PRIVATE layoutbench-simulator)
target_compile_definitions(layoutbench-cli PRIVATE HAS_SIMULATOR)
