find_package(nlohmann_json 3.11 REQUIRED)

warplint_library(report
  SOURCES explain.cpp github.cpp json.cpp launches.cpp printable.cpp sarif.cpp summary.cpp text.cpp view.cpp
  PUBLIC warplint_model
  PRIVATE nlohmann_json::nlohmann_json)
set_source_files_properties(view.cpp PROPERTIES COMPILE_DEFINITIONS WARPLINT_VERSION="${PROJECT_VERSION}")
# The JSON library is slow to optimize, and this format is rarely asked for.
set_source_files_properties(sarif.cpp PROPERTIES COMPILE_OPTIONS -Og)
