layoutbench_glob(page_sources page/*)
add_custom_command(
  OUTPUT page.c
  COMMAND "${CMAKE_COMMAND}" "-DPAGE=${CMAKE_CURRENT_SOURCE_DIR}/page" -DOUTPUT=page.c
          -P "${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake"
  DEPENDS embed.cmake ${page_sources}
  COMMENT "Embedding the simulator page"
  VERBATIM)

add_library(layoutbench-simulator STATIC simulator.c "${CMAKE_CURRENT_BINARY_DIR}/page.c")
target_include_directories(layoutbench-simulator PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(layoutbench-simulator PUBLIC layoutbench)
layoutbench_configure(layoutbench-simulator)
