# No library here hands on Clang's include folders, so no rule can reach it.
file(GLOB sources CONFIGURE_DEPENDS *.cpp edits/*.cpp questions/*.cpp)
warplint_library(checks SOURCES ${sources} PUBLIC warplint_cuda PRIVATE warplint_lex)
