// Streams in objects, vectors and arrays.
#include <cstdio>
#include <cstdlib>
#include <vector>
#include <memory>
#include <thread>
__global__ void k() {}
#define C(x) do { if ((x) != cudaSuccess) exit(1); } while (0)
struct Stream { cudaStream_t s; Stream() { C(cudaStreamCreateWithFlags(&s, cudaStreamNonBlocking)); } ~Stream() { cudaStreamSynchronize(s); cudaStreamDestroy(s); } operator cudaStream_t() const { return s; } };
struct Lazy { cudaStream_t s; Lazy() { C(cudaStreamCreateWithFlags(&s, cudaStreamNonBlocking)); } ~Lazy() { cudaStreamDestroy(s); } };
int main(int argc, char**) {
  { Stream a; k<<<1, 32, 0, a>>>(); C(cudaGetLastError()); }
  std::vector<cudaStream_t> pool(4);
  for (auto& s : pool) C(cudaStreamCreate(&s));
  for (auto s : pool) k<<<1, 32, 0, s>>>();
  C(cudaGetLastError());
  for (auto s : pool) C(cudaStreamSynchronize(s));
  cudaStream_t q; C(cudaStreamCreateWithFlags(&q, cudaStreamNonBlocking));
  k<<<1, 32, 0, q>>>(); C(cudaGetLastError());
  while (cudaStreamQuery(q) == cudaErrorNotReady) {}
  Lazy z;
  k<<<1, 32, 0, z.s>>>(); // expect: missing-sync
  k<<<1, 32, 0, cudaStreamPerThread>>>(); // The copy below is on the legacy stream, which waits for this one.
  cudaStream_t two[2];
  for (int i = 0; i < 2; ++i) C(cudaStreamCreateWithFlags(two + i, cudaStreamNonBlocking));
  for (int i = 0; i < 2; ++i) k<<<1, 32, 0, two[i]>>>(); // expect: missing-sync
  C(cudaGetLastError());
  C(cudaStreamSynchronize(two[0]));
  int h, *d; C(cudaMalloc(&d, 4));
  k<<<1, 32>>>(); C(cudaGetLastError());
  C(cudaMemcpy(&h, d, 4, cudaMemcpyDefault));
  k<<<1, 32>>>(); // expect: missing-sync
  C(cudaGetLastError());
  printf("done %d\n", h);
  return EXIT_SUCCESS;
}
