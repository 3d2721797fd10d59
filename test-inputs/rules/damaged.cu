// A header is missing, so these are lowered from their tokens.
#include <no_such_library/tensor.h>

template <typename T> __global__ void k(T*, int) {}
constexpr int kThreads = 250;

void dispatched(lib::Tensor x) {
  const int n = x.size(0);
  LIB_DISPATCH(x.type(), "name", [&] {
    k<scalar_t><<<(n + kThreads - 1) / kThreads, kThreads>>>(x.data<scalar_t>(), n); // expect: block-not-warp-multiple
  });
  LIB_CHECK(cudaGetLastError());
}

lib::Tensor shaped(const lib::Tensor& x, bool wide) {
  dim3 block(32, 8);
  if (wide) block.y = 64;
  k<<<lib::blocks(x), block>>>(x.data<float>(), 1); // expect: block-too-large, unchecked-launch
  return x;
}

void lib::Layer<float>::forward(std::vector<lib::Blob*>& top) {
  for (int t = 32; t <= 64; t += 16) k<<<1, t>>>(top[0]->data(), 1); // expect: block-not-warp-multiple
  cudaError_t status = cudaGetLastError();
  if (status != cudaSuccess) LOG(FATAL) << status;
}

template <int Threads> void sized(lib::Tensor x) { k<<<1, Threads>>>(x.data<float>(), 1); } // expect: block-not-warp-multiple
void callsSized(lib::Tensor x) { sized<100>(x); LIB_CHECK(cudaGetLastError()); }

__global__ void prints(lib::index_t i) { printf("%zu %d\n", sizeof(i), i); } // expect: printf-unsupported-format

// An allocator's malloc() is not the C library's, and a helper that did not parse has no host variables.
__global__ void touch(int* v) { v[threadIdx.x] = 1; }
cudaError_t fromAllocator(GoneAllocator* pool) { touch<<<1, 32>>>((int*)pool->malloc(128)); return cudaGetLastError(); }
__host__ __device__ void place(int* v) { GoneHalf unused; v[threadIdx.x] = 1; }
__global__ void viaDamaged(int* v) { place(v); }
cudaError_t damagedHelper(int* v) { viaDamaged<<<1, 32>>>(v); return cudaGetLastError(); }
