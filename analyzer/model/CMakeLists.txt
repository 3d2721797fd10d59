file(GLOB sources CONFIGURE_DEPENDS *.cpp)
warplint_library(model SOURCES ${sources})
