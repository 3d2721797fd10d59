warplint_library(extract
  SOURCES ast_calls.cpp ast_library.cpp ast_constants.cpp ast_expressions.cpp ast_statements.cpp call_form.cpp
          declarations.cpp extract.cpp printf_calls.cpp
          token_calls.cpp token_expressions.cpp token_index.cpp token_intact.cpp token_names.cpp token_statements.cpp
          unit_builder.cpp
  PUBLIC warplint_model warplint_clang)
