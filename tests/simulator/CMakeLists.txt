foreach(suite file browser firefox)
  layoutbench_pytest(simulator-${suite} simulator/test_${suite}.py)
  set_tests_properties(simulator-${suite} PROPERTIES
    SKIP_REGULAR_EXPRESSION "SKIPPED [^\n]*needs a browser"
    TIMEOUT 900)
endforeach()
