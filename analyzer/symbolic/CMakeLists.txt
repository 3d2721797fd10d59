include(Clang)
include(Z3)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
warplint_library(symbolic SOURCES ${sources} PUBLIC warplint_model warplint_llvm_support PRIVATE warplint_z3)
