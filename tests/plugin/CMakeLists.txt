add_test(NAME plugin COMMAND "${LAYOUTBENCH_PYTHON}" -B -m pytest -q -p no:cacheprovider
                             "${CMAKE_CURRENT_SOURCE_DIR}")
set_tests_properties(plugin PROPERTIES
  ENVIRONMENT "LAYOUTBENCH_BIN=$<TARGET_FILE_DIR:layoutbench-cli>;CC=${CMAKE_C_COMPILER}"
  TIMEOUT 300)
