include(Clang)
