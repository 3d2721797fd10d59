warplint_test(symbolic SOURCES prover_test.cpp terms_test.cpp LIBRARIES warplint_symbolic)
