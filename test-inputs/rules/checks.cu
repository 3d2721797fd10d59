// Where a launch's status goes.
#include <cassert>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>

__global__ void k() {}
static void must(cudaError_t status) { if (status != cudaSuccess) abort(); }
static void checkNothing(cudaError_t) {}
static cudaError_t lastError() { return cudaGetLastError(); }
static cudaError_t launchAndAsk() { k<<<1, 32>>>(); return cudaGetLastError(); } // expect: unchecked-launch

void namedLikeACheck() { k<<<1, 32>>>(); checkNothing(cudaGetLastError()); } // expect: unchecked-launch
void throughWrapper() { k<<<1, 32>>>(); must(lastError()); }
void callerDiscards() { launchAndAsk(); }
void printed() { k<<<1, 32>>>(); puts(cudaGetErrorString(cudaGetLastError())); }
void asserted() { k<<<1, 32>>>(); assert(cudaGetLastError() == cudaSuccess); }
void handedOut(cudaError_t* status) { k<<<1, 32>>>(); *status = cudaGetLastError(); }
void overwritten() { k<<<1, 32>>>(); cudaError_t s = cudaGetLastError(); s = cudaDeviceSynchronize(); must(s); } // expect: unchecked-launch
void throwsFirst(int n) { k<<<1, 32>>>(); if (n < 0) throw std::runtime_error("n"); must(cudaGetLastError()); }
void caught(int n) {
  try { k<<<1, 32>>>(); if (n < 0) throw 1; must(cudaGetLastError()); } catch (int) {} // expect: unchecked-launch
}
int otherFailure(void** p) { k<<<1, 32>>>(); if (cudaMalloc(p, 4) != cudaSuccess) return -1; return cudaGetLastError(); }
void flagged(int n) { bool ran = false; if (n > 3) { k<<<1, 32>>>(); ran = true; } if (ran) must(cudaGetLastError()); }
void flaggedInLoop(const bool* wanted, int n) {
  bool ran = false;
  for (int i = 0; i < n; ++i) if (wanted[i]) { k<<<1, 32>>>(); ran = true; }
  if (ran) must(cudaGetLastError());
}
void onLastTrip(int n) { for (int i = 0; i < n; ++i) { k<<<1, 32>>>(); if (i == n - 1) must(cudaGetLastError()); } }
void skippedByContinue(int n) { for (int i = 0; i < 4; ++i) { k<<<1, 32>>>(); if (n > 0) continue; must(cudaGetLastError()); } } // expect: unchecked-launch

static void byPointer() { k<<<1, 32>>>(); }
static void callAndCheck(void (*step)()) { step(); must(cudaGetLastError()); }
void passesPointer() { callAndCheck(byPointer); }

template <typename F> static void dispatch(int n, F go) { if (n > 1) go(2); else go(1.0f); }
void genericCallback(int n) { dispatch(n, [](auto) { k<<<1, 32>>>(); }); must(cudaGetLastError()); }

struct Step { virtual void run() = 0; };
struct GpuStep : Step { void run() override { k<<<1, 32>>>(); } };
void virtualCall(Step& step) { step.run(); must(cudaGetLastError()); }

__global__ void parent() { k<<<1, 32>>>(); } // expect: unchecked-launch
__global__ void carefulParent(int* failed) { k<<<1, 32>>>(); *failed = cudaGetLastError() != cudaSuccess; }
