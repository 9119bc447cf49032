foreach(suite file browser)
  add_test(NAME simulator-${suite}
           COMMAND "${LAYOUTBENCH_PYTHON}" -B -m pytest -q -rs -p no:cacheprovider
                   "--confcutdir=${PROJECT_SOURCE_DIR}/tests"
                   "${CMAKE_CURRENT_SOURCE_DIR}/test_${suite}.py")
  set_tests_properties(simulator-${suite} PROPERTIES
    ENVIRONMENT "LAYOUTBENCH_BIN=$<TARGET_FILE_DIR:layoutbench-cli>"
    SKIP_REGULAR_EXPRESSION "SKIPPED [^\n]*needs a browser"
    TIMEOUT 300)
endforeach()
