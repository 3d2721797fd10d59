find_package(nlohmann_json 3.11 REQUIRED)

warplint_library(project
  SOURCES build_settings.cpp bundles.cpp database.cpp file_guards.cpp files.cpp flags.cpp git.cpp ignore.cpp include_graph.cpp
          index.cpp outline.cpp project.cpp root.cpp scan.cpp toolchain.cpp tree.cpp usage.cpp
  PUBLIC warplint_lex warplint_model
  PRIVATE warplint_llvm_support nlohmann_json::nlohmann_json)
