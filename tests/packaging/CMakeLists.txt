include(../support/PythonTests.cmake)

warplint_python_tests(Packaging test_install)
warplint_python_tests(Packaging test_pre_commit)
