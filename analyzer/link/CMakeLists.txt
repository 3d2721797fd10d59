warplint_library(link
  SOURCES analyze.cpp excerpt.cpp exploration.cpp harnesses.cpp linker.cpp parallel.cpp run_store.cpp runner.cpp
          site_table.cpp
  PUBLIC warplint_model
  PRIVATE warplint_checks warplint_cuda warplint_harness warplint_llvm_support)
