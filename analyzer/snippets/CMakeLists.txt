find_package(nlohmann_json 3.11 REQUIRED)

warplint_library(snippets
  SOURCES fragment.cpp markdown.cpp notebook.cpp python.cpp snippet.cpp
  PUBLIC warplint_model
  PRIVATE warplint_lex warplint_llvm_support warplint_project nlohmann_json::nlohmann_json)
