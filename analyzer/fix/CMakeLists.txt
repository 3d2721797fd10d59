find_package(nlohmann_json 3.11 REQUIRED)

warplint_library(fix
  SOURCES diff.cpp edit_set.cpp fixer.cpp plan.cpp write.cpp ../../runtime-verifier/plan/line_diff.cpp
  PUBLIC warplint_model
  PRIVATE warplint_harness_support nlohmann_json::nlohmann_json)
