warplint_library(test_support SOURCES process.cpp temp_project.cpp PUBLIC warplint_model)
target_include_directories(warplint_test_support PUBLIC "${PROJECT_SOURCE_DIR}/tests")
target_compile_definitions(warplint_test_support PRIVATE WARPLINT_BINARY_DIR="${PROJECT_BINARY_DIR}")
