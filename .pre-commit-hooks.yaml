- id: warplint
  name: warplint
  description: Find faulty CUDA kernel launches. Builds warplint on first use, which needs LLVM 22.
  language: python
  entry: warplint --quiet --with-includers
  # A launch, or a constant that one uses, can be in any C or C++ file.
  files: (?i)\.(cu|cuh|cuinl|hcu|c|cc|cpp|cxx|c\+\+|h|hh|hpp|hxx|h\+\+|inl|inc|ipp|tpp|tcc|txx|icc|def|impl|incl)$
  # warplint runs its own workers, and reports and fixes a shared header once.
  require_serial: true

- id: warplint-system
  name: warplint
  description: Find faulty CUDA kernel launches, with the warplint on PATH.
  language: system
  entry: warplint --quiet --with-includers
  files: (?i)\.(cu|cuh|cuinl|hcu|c|cc|cpp|cxx|c\+\+|h|hh|hpp|hxx|h\+\+|inl|inc|ipp|tpp|tcc|txx|icc|def|impl|incl)$
  require_serial: true
