add_library(layoutbench-common STATIC errors.c options.c quantities.c source.c)
target_include_directories(layoutbench-common PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
target_link_libraries(layoutbench-common PUBLIC layoutbench)
layoutbench_configure(layoutbench-common)
