# Only the model is linked, so no rule can reach Clang.
file(GLOB sources CONFIGURE_DEPENDS *.cpp edits/*.cpp)
warplint_library(checks SOURCES ${sources} PUBLIC warplint_model)
