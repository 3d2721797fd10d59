find_package(nlohmann_json 3.11 REQUIRED)

warplint_library(fix
  SOURCES diff.cpp edit_set.cpp fixer.cpp plan.cpp write.cpp
  PUBLIC warplint_model
  PRIVATE nlohmann_json::nlohmann_json)
