include(../support/PythonTests.cmake)

warplint_python_tests(Vscode test_extension)
