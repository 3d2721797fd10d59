// The driver as the traced program has already loaded it. Linking to it would need the toolkit's stub library.
#pragma once

#include <cuda.h>
#include <dlfcn.h>

#include <initializer_list>

namespace warplint::tracer {

using Lookup = void*(void*, const char*);

/// The C library's dlsym, which entry_points.h hides.
inline Lookup* systemLookup() {
  static Lookup* const lookup = []() -> Lookup* {
    for (const char* version : {"GLIBC_2.34", "GLIBC_2.17", "GLIBC_2.2.5"})
      if (void* found = dlvsym(RTLD_NEXT, "dlsym", version)) return reinterpret_cast<Lookup*>(found);
    return nullptr;
  }();
  return lookup;
}

template <typename Function> Function* driverFunction(const char* name) {
  return reinterpret_cast<Function*>(systemLookup()(dlopen("libcuda.so.1", RTLD_NOW), name));
}

template <typename Function> Function* libraryFunction(const char* name) {
  return reinterpret_cast<Function*>(systemLookup()(RTLD_NEXT, name));
}

} // namespace warplint::tracer

// Two steps, because cuda.h renames most functions to their current version.
#define WARPLINT_DRIVER_VERSIONED(name)                                                                                \
  ([] {                                                                                                                \
    static auto* const function = warplint::tracer::driverFunction<decltype(name)>(#name);                             \
    return function;                                                                                                   \
  }())
#define DRIVER(name) WARPLINT_DRIVER_VERSIONED(name)

namespace warplint::tracer {

/// The runtime passes a CUkernel in a function's place.
inline CUfunction asFunction(CUfunction given) {
  int registers = 0;
  CUfunction function = given;
  if (DRIVER(cuFuncGetAttribute)(&registers, CU_FUNC_ATTRIBUTE_NUM_REGS, given) != CUDA_SUCCESS)
    DRIVER(cuKernelGetFunction)(&function, reinterpret_cast<CUkernel>(given));
  return function;
}

inline unsigned attributeOf(CUfunction function, CUfunction_attribute which) {
  int value = 0;
  DRIVER(cuFuncGetAttribute)(&value, which, asFunction(function));
  return static_cast<unsigned>(value);
}

} // namespace warplint::tracer
