warplint_test(cuda SOURCES api_table_test.cpp launch_view_test.cpp property_test.cpp test_unit.cpp
              LIBRARIES warplint_cuda warplint_frontend warplint_test_support)
target_compile_definitions(cuda_test PRIVATE WARPLINT_HOST_COMPILER="${CMAKE_CXX_COMPILER}")
