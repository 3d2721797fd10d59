include(../support/PythonTests.cmake)

warplint_python_tests(Edits test_cases)
warplint_python_tests(Edits test_same_behaviour)
