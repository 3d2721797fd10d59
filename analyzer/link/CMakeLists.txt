warplint_library(link
  SOURCES analyze.cpp exploration.cpp harnesses.cpp linker.cpp parallel.cpp site_table.cpp
  PUBLIC warplint_model
  PRIVATE warplint_checks warplint_cuda warplint_harness)
