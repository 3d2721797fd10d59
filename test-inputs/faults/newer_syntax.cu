// why: C++20 without a concept: a constrained lambda, designated members and <bit>.
#include <bit>
__global__ void put(int* out) { out[threadIdx.x] = 7; }

struct Shape { unsigned blocks; unsigned threads; };
consteval unsigned widen(unsigned threads) { return threads * 64; }

cudaError_t run(int* out) {
  const Shape shape{.blocks = 1, .threads = widen(32)};
  put<<<shape.blocks, shape.threads>>>(out);  // expect: block-too-large
  auto launch = [&]<int Threads>() { put<<<1, Threads>>>(out); };  // expect: block-too-large
  launch.template operator()<4096>();
  return cudaGetLastError();
}
