find_package(nlohmann_json 3.11 REQUIRED)
include(../support/PythonTests.cmake)

warplint_test(surface
  SOURCES baseline_test.cpp command_line_test.cpp config_test.cpp fixer_test.cpp formats_test.cpp
          project_policy_test.cpp reuse_test.cpp snippet_test.cpp suppression_test.cpp workflow_test.cpp write_test.cpp
  LIBRARIES warplint_fix warplint_policy warplint_report warplint_test_support nlohmann_json::nlohmann_json)
add_dependencies(surface_test warplint)
# One translation unit, since most of the time goes into GoogleTest's headers.
set_target_properties(surface_test PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0
                      UNITY_BUILD_CODE_BEFORE_INCLUDE "// NOLINTNEXTLINE(bugprone-suspicious-include)")

warplint_python_tests(Integrations test_integrations)
