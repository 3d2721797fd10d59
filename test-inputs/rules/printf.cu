// Which printf calls run on a device.
#include <cstdio>

__host__ __device__ void both(size_t n) { printf("%zu\n", n); } // expect: printf-unsupported-format
__host__ __device__ void split(size_t n) {
#ifdef __CUDA_ARCH__
  printf("%jd\n", (long)n); // expect: printf-unsupported-format
#else
  printf("%zu\n", n);
#endif
}
template <typename T> __global__ void show(T value) { printf("%d\n", value); } // expect: printf-argument-mismatch
template <typename F> __global__ void call(F f) { f(); }
__global__ void others(float x, int n, const char* text) {
  printf("%.*f\n", n, x); // expect: printf-unsupported-format
  printf("%'d\n", n); // expect: printf-unsupported-format
  printf("%2$d %1$d\n", n, n); // expect: printf-unsupported-format
  printf("%s\n", n); // expect: printf-argument-mismatch
  printf("%*d %s %p\n", n, n, text, text);
}
cudaError_t run(size_t n) {
  show<<<1, 32>>>(1);
  show<<<1, 32>>>(1.5);
  call<<<1, 32>>>([=] __device__ { printf("%zu\n", n); }); // expect: printf-unsupported-format
  [=] { printf("%zu\n", n); }();
  return cudaGetLastError();
}
