- id: warplint
  name: warplint
  description: Find faulty CUDA kernel launches. Installs the wheel that WARPLINT_WHEEL names, or builds warplint with LLVM 22.
  language: python
  entry: warplint --quiet --with-includers
  # A launch, or a constant that one uses, can be in any C or C++ file.
  files: (?i)\.(cu|hip|cuh|cuinl|hcu|c|cc|cpp|cxx|c\+\+|h|hh|hpp|hxx|h\+\+|inl|inc|ipp|tpp|tcc|txx|icc|def|impl|incl)$
  # warplint runs its own workers, and reports and fixes a shared header once.
  require_serial: true
  # pre-commit hides what a passing hook prints, such as a launch that was not analyzed.
  verbose: true

- id: warplint-system
  name: warplint
  description: Find faulty CUDA kernel launches, with the warplint on PATH.
  language: system
  entry: warplint --quiet --with-includers
  files: (?i)\.(cu|hip|cuh|cuinl|hcu|c|cc|cpp|cxx|c\+\+|h|hh|hpp|hxx|h\+\+|inl|inc|ipp|tpp|tcc|txx|icc|def|impl|incl)$
  require_serial: true
  verbose: true
