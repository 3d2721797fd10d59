// why: a thread's pipeline waits for its own copies, so reading a neighbour's cell needs a barrier too
#include <cuda/pipeline>
#include <cuda_pipeline.h>

template <bool Waits> __global__ void mirror(const float* in, float* out) {
  __shared__ float staged[128];
  auto pipe = cuda::make_pipeline();
  pipe.producer_acquire();
  cuda::memcpy_async(&staged[threadIdx.x], &in[threadIdx.x], sizeof(float), pipe);
  pipe.producer_commit();
  pipe.consumer_wait();
  if (Waits) __syncthreads();
  out[threadIdx.x] = staged[127 - threadIdx.x];
}

template <int Flip> __global__ void byPrimitives(const float* in, float* out) {
  __shared__ float staged[128];
  __pipeline_memcpy_async(&staged[threadIdx.x], &in[threadIdx.x], sizeof(float));
  __pipeline_commit();
  __pipeline_wait_prior(0);
  out[threadIdx.x] = staged[threadIdx.x ^ Flip];
}

cudaError_t run(const float* in, float* out) {
  mirror<false><<<1, 128>>>(in, out);     // expect: shared-memory-race
  mirror<true><<<1, 128>>>(in, out);      // silent: *
  byPrimitives<64><<<1, 128>>>(in, out);  // expect: shared-memory-race
  byPrimitives<0><<<1, 128>>>(in, out);   // silent: *
  return cudaGetLastError();
}
