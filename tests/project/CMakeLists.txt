warplint_test(project
  SOURCES database_test.cpp discovery_test.cpp request_test.cpp scan_test.cpp source_text_test.cpp usage_test.cpp
  LIBRARIES warplint_project warplint_test_support)
