// The driver as the traced program has already loaded it. Linking to it would need the toolkit's stub library.
#pragma once

#include <cuda.h>
#include <dlfcn.h>

namespace warplint::tracer {

template <typename Function> Function* driverFunction(const char* name) {
  return reinterpret_cast<Function*>(dlsym(dlopen("libcuda.so.1", RTLD_NOW), name));
}

} // namespace warplint::tracer

// Two steps, because cuda.h renames most functions to their current version.
#define WARPLINT_DRIVER_VERSIONED(name)                                                                                \
  ([] {                                                                                                                \
    static auto* const function = warplint::tracer::driverFunction<decltype(name)>(#name);                             \
    return function;                                                                                                   \
  }())
#define DRIVER(name) WARPLINT_DRIVER_VERSIONED(name)
