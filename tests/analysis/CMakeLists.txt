warplint_test(analysis SOURCES cases_test.cpp fixes_test.cpp lint.cpp linking_test.cpp messages_test.cpp values_property_test.cpp
              LIBRARIES warplint_checks warplint_engine warplint_test_support)
target_compile_definitions(analysis_test PRIVATE WARPLINT_HOST_COMPILER="${CMAKE_CXX_COMPILER}")
