include(Clang)

warplint_library(lex SOURCES lexer.cpp PRIVATE warplint_clang)
