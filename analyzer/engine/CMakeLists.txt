warplint_library(engine
  SOURCES accounting.cpp cache.cpp cleanup.cpp engine.cpp freshness.cpp isolated_analysis.cpp project_codebase.cpp
          resources.cpp run_record.cpp selection.cpp snippet_files.cpp unit_loader.cpp workers.cpp
  PUBLIC warplint_model warplint_project
  PRIVATE warplint_frontend warplint_link warplint_llvm_support warplint_snippets)
# The cache is keyed by it.
target_link_options(warplint_engine INTERFACE LINKER:--build-id)
