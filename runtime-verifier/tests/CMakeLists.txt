find_package(GTest REQUIRED)
include(GoogleTest)

add_library(fake_driver MODULE fake_driver.cpp)
set_target_properties(fake_driver PROPERTIES PREFIX "" OUTPUT_NAME libcuda SUFFIX .so.1
                      LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}/fake-driver")

add_executable(verifier_test cases_test.cpp command_test.cpp input_test.cpp observation_test.cpp)
set_target_properties(verifier_test PROPERTIES UNITY_BUILD ON RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
target_compile_options(verifier_test PRIVATE -O0)
target_compile_definitions(verifier_test PRIVATE
  VERIFIER_TESTS="${CMAKE_CURRENT_SOURCE_DIR}"
  VERIFIER_PROGRAM="$<TARGET_FILE:warplint-verify>"
  FAKE_DRIVER_FOLDER="$<TARGET_FILE_DIR:fake_driver>")
target_link_libraries(verifier_test PRIVATE warplint_verifier GTest::gtest GTest::gtest_main)
add_dependencies(verifier_test warplint-verify fake_driver)
if(TARGET warplint)
  add_dependencies(verifier_test warplint)
endif()
gtest_discover_tests(verifier_test DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES)

# Users compile the tracer at run time. This only shows it to the compiler's warnings and to clang-tidy.
find_path(CUPTI_INCLUDE_DIR cupti.h HINTS ENV CUDA_HOME PATHS /usr/local/cuda PATH_SUFFIXES include)
if(CUPTI_INCLUDE_DIR)
  add_library(tracer_check OBJECT ../tracer/tracer.cpp)
  set_target_properties(tracer_check PROPERTIES CXX_STANDARD 17)
  target_include_directories(tracer_check SYSTEM PRIVATE "${CUPTI_INCLUDE_DIR}")
  target_compile_options(tracer_check PRIVATE -O0 -Wall -Wextra $<$<BOOL:${WARPLINT_WERROR}>:-Werror>)
endif()
