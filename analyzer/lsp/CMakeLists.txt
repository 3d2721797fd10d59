find_package(nlohmann_json 3.11 REQUIRED)

warplint_library(lsp
  SOURCES inbox.cpp places.cpp presentation.cpp server.cpp transport.cpp workspace.cpp
  PUBLIC warplint_policy
  PRIVATE warplint_fix warplint_project warplint_report nlohmann_json::nlohmann_json)
target_compile_options(warplint_lsp PRIVATE -Og)
