warplint_test(engine
  SOURCES cache_test.cpp engine_test.cpp sameness_test.cpp workers_test.cpp
  LIBRARIES warplint_checks warplint_engine warplint_test_support)
add_dependencies(engine_test warplint)
