// Features of C++ and its library through which sizes and statuses travel.
#include <cstdio>
#include <cstdlib>
#include <cuda.h>
#include <cmath>
#include <map>
#include <tuple>
#include <utility>
#include <vector>
#include <string>
#include <stdexcept>
#include <algorithm>
#define DONE return cudaGetLastError()
__global__ void k() {}
template <int N> __global__ void __launch_bounds__(N) b() {}
struct P { static constexpr int threads = 200; static const int w = 3; enum { T = 40 }; };
struct Base { int t = 50; virtual ~Base() {} };
struct Der : Base { Der() { t += 14; } };
struct Agg : P { int x; };
constexpr int up(int v) { return (v + 31) / 32 * 32; }
static int g_threads = 100;
static int g_changed = 100;
void setIt(int v) { g_changed = v; }
const dim3 gBlock(10, 10);
namespace cfg { inline constexpr dim3 blk{33, 1, 1}; }
cudaError_t f1() { k<<<1, P::threads>>>(); DONE; } // expect: block-not-warp-multiple
cudaError_t f2() { Der d; k<<<1, d.t>>>(); DONE; }
cudaError_t f3() { k<<<1, up(100)>>>(); DONE; }
cudaError_t f4() { k<<<1, g_threads>>>(); DONE; } // expect: block-not-warp-multiple
cudaError_t f5() { k<<<1, g_changed>>>(); DONE; }
cudaError_t f6() { k<<<1, gBlock>>>(); DONE; } // expect: block-not-warp-multiple
cudaError_t f7() { k<<<1, cfg::blk>>>(); DONE; } // expect: block-not-warp-multiple
static std::pair<int,int> two() { return {4, 70}; }
static std::tuple<int,int> tup() { return std::make_tuple(4, 70); }
cudaError_t f8() { auto [g, t] = two(); k<<<g, t>>>(); DONE; } // expect: block-not-warp-multiple
cudaError_t f8b() { auto [g, t] = tup(); k<<<g, t>>>(); DONE; } // expect: block-not-warp-multiple
cudaError_t f8c() { auto p = std::make_pair(1, 70); k<<<p.first, p.second>>>(); DONE; } // expect: block-not-warp-multiple
struct S { int g, t; };
cudaError_t f9() { auto [g, t] = S{1, 2000}; k<<<g, t>>>(); DONE; } // expect: block-too-large
cudaError_t f10() { b<128><<<1, 256>>>(); DONE; } // expect: launch-bounds-exceeded
cudaError_t f11() { int t = (int)sqrt(1024.0); k<<<1, dim3(t, t + 1)>>>(); DONE; } // expect: block-too-large
cudaError_t f12() { int t = 1024; do { k<<<1, t>>>(); t /= 2; } while (t >= 16); DONE; } // expect: block-not-warp-multiple
cudaError_t f13() { int t = 64; int& r = t; r = 65; k<<<1, t>>>(); DONE; } // expect: block-not-warp-multiple
cudaError_t f14() { int t = 65; int* r = &t; *r = 64; k<<<1, t>>>(); DONE; }
cudaError_t f15(int n) { k<<<1, std::min({n, 300, 2048})>>>(); DONE; } // expect: block-not-warp-multiple
CUresult f16(CUfunction f) { return cuLaunchKernel(f, 1, 1, 1, 64, 32, 1, 0, 0, 0, 0); } // expect: block-too-large
void f17(CUfunction f) { cuLaunchKernel(f, 1, 1, 1, 64, 1, 1, 0, 0, 0, 0); } // expect: unchecked-launch
CUresult f18(CUfunction f) { CUlaunchConfig c; memset(&c, 0, sizeof c); c.gridDimX = c.gridDimY = c.gridDimZ = 1; c.blockDimX = 64; return cuLaunchKernelEx(&c, f, 0, 0); } // expect: empty-launch
cudaError_t f19() { cudaDeviceProp p; cudaGetDeviceProperties(&p, 0); k<<<1, dim3(p.maxThreadsDim[0], p.maxThreadsDim[1])>>>(); DONE; } // expect: block-too-large
cudaError_t f20() { cudaDeviceProp p; cudaGetDeviceProperties(&p, 0); k<<<p.multiProcessorCount, p.maxThreadsPerMultiProcessor>>>(); DONE; }
cudaError_t f21() { int n = 100; k<<<n / 256, 256>>>(); DONE; } // expect: empty-launch
cudaError_t f22(int n) { k<<<n, sizeof(double) * 5>>>(); DONE; } // expect: block-not-warp-multiple
cudaError_t f23() { int t = 37; scanf("%d", &t); k<<<1, t>>>(); DONE; } // expect: unbounded-launch-size
cudaError_t f24() { S all[] = {{1, 64}, {2, 96}, {3, 100}}; for (const S& s : all) k<<<s.g, s.t>>>(); DONE; } // expect: block-not-warp-multiple
cudaError_t f25() { std::vector<int> v; v.push_back(100); k<<<1, v[0]>>>(); DONE; }
cudaError_t f26(const char* e) { int t = 100; if (e) t = atoi(e); k<<<1, t>>>(); DONE; } // expect: block-not-warp-multiple, unbounded-launch-size
cudaError_t f27() { static int t = 70; k<<<1, t>>>(); DONE; } // expect: block-not-warp-multiple
template <class T> constexpr int per = 512 / sizeof(T) + 1;
cudaError_t f28() { k<<<1, (per<float>)>>>(); DONE; } // expect: block-not-warp-multiple
cudaError_t f29(int w) { dim3 t(32, w > 100 ? 64 : 8); k<<<1, t>>>(); DONE; } // expect: block-too-large
static int rec(int n) { return n > 1024 ? rec(n / 2) : n; }
cudaError_t f30() { k<<<1, rec(4096)>>>(); DONE; }
cudaError_t f31() { int t = 32; again: k<<<1, t>>>(); t *= 2; if (t <= 256) goto again; DONE; }
struct Guard { ~Guard() { if (cudaGetLastError()) abort(); } };
void f32() { Guard{}, k<<<1, 32>>>(); }
template <class F> struct Defer { F f; ~Defer() { f(); } };
void f33() { auto l = [] { if (cudaGetLastError()) abort(); }; Defer<decltype(l)> d{l}; k<<<1, 32>>>(); }
void f34() { k<<<1, 32>>>(); switch (cudaGetLastError()) { case cudaSuccess: break; default: abort(); } }
struct Log { cudaError_t last; void note(cudaError_t e) { last = e; } };
void f35(Log& l) { k<<<1, 32>>>(); l.note(cudaGetLastError()); }
void f36() { Log l; k<<<1, 32>>>(); l.note(cudaGetLastError()); } // expect: unchecked-launch
void f37(std::vector<cudaError_t>& v) { k<<<1, 32>>>(); v.push_back(cudaGetLastError()); }
void f38() { k<<<1, 32>>>(); if (cudaDeviceSynchronize() != cudaSuccess) { puts(cudaGetErrorString(cudaGetLastError())); } } // expect: unchecked-launch
void f39() { k<<<1, 32>>>(); auto e = cudaGetLastError(); (void)e; } // expect: unchecked-launch
cudaError_t f40() { dim3 a(64); dim3 c = a; c.y = c.x; k<<<1, c>>>(); DONE; } // expect: block-too-large
cudaError_t f41() { k<<<1, (int)floor(100.7)>>>(); DONE; } // expect: block-not-warp-multiple
cudaError_t f42() { uint3 u = make_uint3(5, 5, 1); k<<<1, dim3(u)>>>(); DONE; } // expect: block-not-warp-multiple
struct M { int t; M(int t = 40) : t(t) {} M& threads(int v) { t = v; return *this; } cudaError_t go() { k<<<1, t>>>(); DONE; } }; // expect: block-too-large
cudaError_t f43() { return M().threads(4096).go(); }
