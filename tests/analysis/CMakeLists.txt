find_package(nlohmann_json 3.11 REQUIRED)

warplint_test(analysis SOURCES cases_test.cpp fixes_test.cpp harness_test.cpp lint.cpp linking_test.cpp
                      marked_cases_test.cpp messages_test.cpp
              LIBRARIES warplint_checks warplint_engine warplint_test_support nlohmann_json::nlohmann_json)
add_dependencies(analysis_test warplint)
