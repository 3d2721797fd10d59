cmake_minimum_required(VERSION 3.24)
set(CMAKE_CUDA_ARCHITECTURES native)
project(scale LANGUAGES CXX CUDA)

add_library(scale SHARED scale.cu)
target_compile_options(scale PRIVATE --default-stream=per-thread)
add_executable(scale_test scale_test.cpp)
target_link_libraries(scale_test PRIVATE scale)

enable_testing()
add_test(NAME scale COMMAND scale_test)
