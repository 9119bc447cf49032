add_subdirectory(simulator)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(layoutbench-cli ${sources})
set_target_properties(layoutbench-cli PROPERTIES OUTPUT_NAME layoutbench)
layoutbench_configure(layoutbench-cli)
target_link_libraries(layoutbench-cli PRIVATE layoutbench layoutbench-simulator)
