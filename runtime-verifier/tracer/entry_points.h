// Stands between the program and the driver. CUPTI's callbacks may neither change a call's parameters nor call CUDA,
// so all that an experiment does is done here. The tracer is preloaded, and hands out its own functions wherever the
// driver's are looked up: by the dynamic linker, by dlsym and by cuGetProcAddress.
#pragma once

#include "calls.h"
#include "driver.h"

#include <array>
#include <cstring>
#include <mutex>
#include <utility>

namespace warplint::tracer {

/// Every parameter of these functions takes one register or one slot of the stack, so a single type serves for all.
using Word = std::uintptr_t;
using Arguments = std::array<Word, 11>;
#define WARPLINT_WORDS Word a, Word b, Word c, Word d, Word e, Word f, Word g, Word h, Word i, Word j, Word k
using AnyFunction = int(WARPLINT_WORDS);

struct EntryPoint {
  Call call = Call::Other;
  bool perThread = false;
  AnyFunction* real = nullptr;

  int operator()(const Arguments& w) const {
    return real(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9], w[10]);
  }
};

int intercept(const EntryPoint& entry, const Arguments& arguments);

inline std::array<EntryPoint, 96> entryPoints;

template <std::size_t Slot> int throughSlot(WARPLINT_WORDS) {
  return intercept(entryPoints[Slot], {a, b, c, d, e, f, g, h, i, j, k});
}

template <std::size_t... Slots> AnyFunction* functionOfSlot(std::size_t slot, std::index_sequence<Slots...> /*all*/) {
  return std::array<AnyFunction*, sizeof...(Slots)>{throughSlot<Slots>...}[slot];
}

inline void* standIn(const char* name, void* real, bool perThread, bool withStatus);

template <bool WithStatus>
CUresult findEntryPoint(const char* name, void** found, int version, cuuint64_t flags, void* status) {
  static auto* const real = driverFunction<CUresult(const char*, void**, int, cuuint64_t, void*)>(
      WithStatus ? "cuGetProcAddress_v2" : "cuGetProcAddress");
  constexpr int firstWith64Bits = 3020;
  const CUresult result = real(name, found, version, flags, status);
  if (result == CUDA_SUCCESS && version >= firstWith64Bits)
    *found = standIn(name, *found, (flags & CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM) != 0, version >= 12000);
  return result;
}

/// `withStatus` tells which cuGetProcAddress is meant.
inline void* standIn(const char* name, void* real, bool perThread, bool withStatus) {
  if (real != nullptr && mentionsAny(name, {"cuGetProcAddress"}))
    return reinterpret_cast<void*>(withStatus ? findEntryPoint<true> : findEntryPoint<false>);
  const Call call = classify(name).call;
  if (real == nullptr || call >= Call::Other) return real;
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  for (std::size_t slot = 0; slot < entryPoints.size(); ++slot) {
    EntryPoint& entry = entryPoints[slot];
    if (entry.real == nullptr) entry = {call, perThread, reinterpret_cast<AnyFunction*>(real)};
    if (reinterpret_cast<void*>(entry.real) == real)
      return reinterpret_cast<void*>(functionOfSlot(slot, std::make_index_sequence<entryPoints.size()>()));
  }
  return real;
}

inline void* lookUpInDriver(void* library, const char* name) {
  return standIn(name, systemLookup()(library, name), isPerThread(name), mentionsAny(name, {"_v2"}));
}

[[gnu::noinline]] inline Lookup* lookupFor(void* library, const char* name) {
  const bool ofDriver = library != RTLD_NEXT && library != RTLD_DEFAULT && std::strncmp(name, "cu", 2) == 0;
  return ofDriver ? lookUpInDriver : systemLookup();
}

// NOLINTBEGIN(misc-definitions-in-headers): tracer.cpp alone includes this.
void* lookUp(void* library, const char* name) __asm__("dlsym");
// This must be a tail call, as RTLD_NEXT goes by the caller's address.
#ifdef __clang__
void* lookUp(void* library, const char* name) { [[clang::musttail]] return lookupFor(library, name)(library, name); }
#else
[[gnu::optimize("O2")]] void* lookUp(void* library, const char* name) {
  return lookupFor(library, name)(library, name);
}
#endif

// For programs that are linked to the driver.
#define WARPLINT_EXPORT(name)                                                                                          \
  int exported_##name(WARPLINT_WORDS) __asm__(#name);                                                                  \
  int exported_##name(WARPLINT_WORDS) {                                                                                \
    static auto* const function = reinterpret_cast<AnyFunction*>(                                                      \
        standIn(#name, driverFunction<void>(#name), isPerThread(#name), mentionsAny(#name, {"_v2"})));                 \
    return function(a, b, c, d, e, f, g, h, i, j, k);                                                                  \
  }
WARPLINT_EXPORT(cuGetProcAddress_v2)
WARPLINT_EXPORT(cuLaunchKernel)
WARPLINT_EXPORT(cuLaunchKernel_ptsz)
WARPLINT_EXPORT(cuLaunchKernelEx)
WARPLINT_EXPORT(cuLaunchKernelEx_ptsz)
WARPLINT_EXPORT(cuLaunchCooperativeKernel)
WARPLINT_EXPORT(cuGraphLaunch)
WARPLINT_EXPORT(cuMemcpyHtoDAsync_v2)
WARPLINT_EXPORT(cuMemcpyDtoHAsync_v2)
WARPLINT_EXPORT(cuMemAlloc_v2)
WARPLINT_EXPORT(cuMemAllocManaged)
WARPLINT_EXPORT(cuMemAllocPitch_v2)
WARPLINT_EXPORT(cuMemAllocHost_v2)
WARPLINT_EXPORT(cuMemHostAlloc)
WARPLINT_EXPORT(cuMemFree_v2)
WARPLINT_EXPORT(cuMemFreeHost)
WARPLINT_EXPORT(cuMemFreeAsync)
WARPLINT_EXPORT(cuCtxDestroy_v2)
WARPLINT_EXPORT(cuDevicePrimaryCtxReset_v2)
// NOLINTEND(misc-definitions-in-headers)

} // namespace warplint::tracer
