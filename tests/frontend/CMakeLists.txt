warplint_test(frontend
  SOURCES builtin_headers_test.cpp chevrons_test.cpp header_cache_test.cpp ladder_test.cpp parse_test.cpp parsed.cpp
          preamble_test.cpp
  LIBRARIES warplint_frontend warplint_extract warplint_clang warplint_test_support)
