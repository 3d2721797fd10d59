file(GLOB sources CONFIGURE_DEPENDS *.cpp)
warplint_library(cuda SOURCES ${sources} PUBLIC warplint_symbolic)
