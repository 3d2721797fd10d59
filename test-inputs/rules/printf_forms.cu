// Methods, templates, macros and lambdas that print on a device.
#include <cstdio>
#include <cstdint>
#include <cuda_fp16.h>
#include <iostream>
#define LOG(...) printf(__VA_ARGS__)
template <class... A> __device__ void say(const char* f, A... a) { printf(f, a...); }
struct T { __device__ void m(size_t n) const { std::printf("%zu", n); } // expect: printf-unsupported-format
  void host(size_t n) { printf("%zu", n); } };
template <class X> __device__ void never(X x) { printf("%zd", x); } // expect: printf-unsupported-format
__global__ void k(long l, half h, float* p, unsigned char c, bool b) {
  LOG("%ld %lu\n", l, l);
  printf("%f\n", h); // expect: printf-argument-mismatch
  printf("%d\n", p); // expect: printf-argument-mismatch
  printf("%Lf\n", 1.0); // expect: printf-unsupported-format
  printf("%d %c %u\n", c, c, b, 4);
  printf("%ld\n", threadIdx.x); // expect: printf-argument-mismatch
  printf(b ? "%zu" : "%ld", l); // expect: printf-unsupported-format
  auto lam = [&] { printf("%zu", l); }; // expect: printf-unsupported-format
  lam();
}
int main() try {
  k<<<1, 32>>>(1, half(), nullptr, 1, true); // expect: missing-sync
  if (cudaGetLastError()) throw 1;
  std::cout << "x" << std::endl;
} catch (...) { return 1; }
