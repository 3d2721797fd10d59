find_package(nlohmann_json 3.11 REQUIRED)

warplint_library(policy
  SOURCES baseline.cpp code_text.cpp config.cpp config_tree.cpp identity.cpp linter.cpp revision.cpp rule_names.cpp
          shared_causes.cpp suggestion.cpp suppression.cpp
  PUBLIC warplint_engine warplint_model
  PRIVATE warplint_lex warplint_checks warplint_fix warplint_project warplint_report warplint_snippets
          warplint_llvm_support nlohmann_json::nlohmann_json)
# None of this is hot, and optimizing it would double its share of the build.
target_compile_options(warplint_policy PRIVATE -Og)
