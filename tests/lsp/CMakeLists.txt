include(../support/PythonTests.cmake)

warplint_python_tests(Lsp test_server)
