// Values and checks that pass through objects of the project and of the standard library.
#include <cstring>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <tuple>
#include <vector>
#define DONE return cudaGetLastError()

__global__ void k() {}
static void check() { if (cudaGetLastError() != cudaSuccess) abort(); }

struct Base { virtual int block() const { return 128; } };
struct Odd : Base { int block() const override { return 100; } };
struct Wide : Base { int block() const override { return 256; } };
template <int N> struct Fixed : Base { int block() const override { return N; } };
cudaError_t ofOdd() { Odd made; Base& any = made; k<<<2, any.block()>>>(); DONE; } // expect: block-not-warp-multiple
cudaError_t ofWide() { Wide made; Base& any = made; k<<<2, any.block()>>>(); DONE; }
cudaError_t ofBase() { Base made; Base* any = &made; k<<<2, any->block()>>>(); DONE; }
cudaError_t ofFirst() { Fixed<64> made; Base& any = made; k<<<2, any.block()>>>(); DONE; }
cudaError_t ofSecond() { Fixed<2048> made; Base& any = made; k<<<2, any.block()>>>(); DONE; } // expect: block-too-large

struct Guard { ~Guard() { check(); } };
struct Checker { void operator()(int*) const { check(); } };
void sharedDeleter() { std::shared_ptr<void> guard(nullptr, [](void*) { check(); }); k<<<1, 32>>>(); }
void uniqueDeleter(int* p) { std::unique_ptr<int, void (*)(int*)> guard(p, [](int*) { check(); }); k<<<1, 32>>>(); }
void typedDeleter(int* p) { std::unique_ptr<int, Checker> guard(p); k<<<1, 32>>>(); }
void idleDeleter() { std::shared_ptr<void> guard(nullptr, [](void*) {}); k<<<1, 32>>>(); } // expect: unchecked-launch
void optionalGuard() { std::optional<Guard> guard; guard.emplace(); k<<<1, 32>>>(); }
void ignored() { k<<<1, 32>>>(); std::ignore = cudaGetLastError(); } // expect: unchecked-launch

static bool launched() { return cudaGetLastError() == cudaSuccess; }
void answerDropped() { k<<<1, 32>>>(); launched(); } // expect: unchecked-launch
void answerUsed() { k<<<1, 32>>>(); if (!launched()) abort(); }
void answerKept(bool* ok) { k<<<1, 32>>>(); *ok = launched(); }
void answerOnOnePath(bool verbose) { k<<<1, 32>>>(); if (verbose && !launched()) abort(); } // expect: unchecked-launch
void flagOnOnePath(bool verbose) { bool ok = true; k<<<1, 32>>>(); if (verbose) ok = launched(); if (!ok) abort(); } // expect: unchecked-launch
void counted(int n) { int count = 0; for (int i = 0; i < n; ++i) { k<<<1, 32>>>(); ++count; } if (count > 0) check(); }

static void widen(void* threads) { *static_cast<int*>(threads) = 128; }
cudaError_t throughContainer() { int t = 100; std::vector<int*> all; all.push_back(&t); *all[0] = 128; k<<<2, t>>>(); DONE; }
cudaError_t throughBinder() { int t = 100; std::bind(widen, &t)(); k<<<2, t>>>(); DONE; }

cudaError_t sameText(const std::string& mode) { int t = mode == "cpu" ? 1500 : 64; if (mode != "cpu") k<<<2, t>>>(); DONE; }
cudaError_t otherText(const std::string& mode) { int t = mode == "cpu" ? 1500 : 64; if (mode != "off") k<<<2, t>>>(); DONE; } // expect: block-too-large
cudaError_t sameChars(const char* mode) { int t = strcmp(mode, "cpu") ? 64 : 1500; if (strcmp(mode, "cpu")) k<<<2, t>>>(); DONE; }

struct Tensor { void* data; int count; int size() const { return data == nullptr ? 0 : count; } };
cudaError_t mayBeEmpty(const Tensor& tensor) { k<<<tensor.size(), 32>>>(); DONE; }

static void doubling(int t) { if (t > 2048) return; k<<<2, t>>>(); check(); doubling(2 * t); } // expect: block-too-large
void recursion() { doubling(256); }

// A lambda that is too deep to follow is not its own callback.
template <int N> void nest() { [] { if constexpr (N > 0) nest<N - 1>(); else cudaDeviceSynchronize(); }(); }
cudaError_t deepLambdas() { nest<24>(); k<<<2, 37>>>(); DONE; } // expect: block-not-warp-multiple
