file(READ support.cuh support)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS support.cuh)
configure_file(support.cpp.in support.cpp @ONLY)

warplint_library(harness
  SOURCES buffers.cpp harness.cpp inputs.cpp launcher.cpp
  PUBLIC warplint_model
  PRIVATE warplint_checks warplint_cuda)
warplint_library(harness_support SOURCES "${CMAKE_CURRENT_BINARY_DIR}/support.cpp" PUBLIC warplint_model)
