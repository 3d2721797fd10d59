// Uses a little of each library of the toolkit. It parses with the real headers and with the built-in ones.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cub/cub.cuh>
#include <cublasLt.h>
#include <cublas_v2.h>
#include <cuda.h>
#include <cuda/atomic>
#include <cuda/pipeline>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
#include <cufftXt.h>
#include <curand_kernel.h>
#include <math_constants.h>
#include <mma.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/host_vector.h>
#include <thrust/sort.h>

#include <chrono>
#include <iostream>
#include <memory>
#include <vector>

namespace cg = cooperative_groups;

// Shared-memory rules count on these.
static_assert(sizeof(char3) == 3 && alignof(uchar4) == 4 && alignof(short4) == 8 && alignof(float2) == 8);
static_assert(sizeof(float3) == 12 && alignof(int4) == 16 && sizeof(double2) == 16 && sizeof(dim3) == 12);
static_assert(sizeof(half) == 2 && alignof(half2) == 4 && sizeof(nv_bfloat162) == 4 && sizeof(__nv_fp8_e4m3) == 1);
static_assert(sizeof(curandState) == 48 && sizeof(curandStatePhilox4_32_10_t) == 64 && sizeof(cuDoubleComplex) == 16);

__constant__ float weights[4];

__global__ void __launch_bounds__(128, 2) sum(const half* in, float* out, cudaTextureObject_t image) {
  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  float value = __half2float(__hmul(in[warp.thread_rank()], half(2.0f))) + tex2D<float>(image, 0.5f, 0.5f);
  value = cg::reduce(warp, value, cg::plus<float>()) + __shfl_xor_sync(~0U, value, 1) + rsqrtf(CUDART_PI_F);
  cg::this_cluster().sync();

  using Reduce = cub::BlockReduce<float, 128>;
  __shared__ Reduce::TempStorage storage;
  atomicAdd(out, Reduce(storage).Sum(value));
  cuda::atomic_ref<float, cuda::thread_scope_device>(out[1]).fetch_add(float(__nv_fp8_e4m3(value)));

  curandState state;
  curand_init(1, threadIdx.x, 0, &state);
  nvcuda::wmma::fragment<nvcuda::wmma::accumulator, 16, 16, 16, float> tile;
  nvcuda::wmma::fill_fragment(tile, curand_uniform(&state));
}

float run(cudaStream_t stream, cublasHandle_t blas, CUfunction function) {
  const auto start = std::chrono::steady_clock::now();
  std::vector<float> host(256, 1.0f);
  thrust::device_vector<float> values(host.begin(), host.end());
  float* raw = thrust::raw_pointer_cast(values.data());
  thrust::sort(thrust::cuda::par.on(stream), values.begin(), values.end(), thrust::greater<float>());
  size_t bytes = 0;
  cub::DeviceScan::ExclusiveSum(nullptr, bytes, raw, raw, 256, stream);

  half* in = nullptr;
  cudaMalloc(&in, 256 * sizeof(half));
  cudaMemcpyToSymbol(weights, host.data(), sizeof weights);
  cudaFuncSetAttribute(sum, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536);
  sum<<<2, 128, 0, stream>>>(in, raw, 0);
  cudaLaunchConfig_t config = {dim3(2), dim3(128)};
  cudaLaunchKernelEx(&config, sum, in, raw, 0);
  cuLaunchKernel(function, 2, 1, 1, 128, 1, 1, 0, stream, nullptr, nullptr);
  cublasSscal(blas, 256, host.data(), raw, 1);

  const thrust::host_vector<float> result = values;
  std::cout << std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() << std::endl;
  return thrust::reduce(values.begin(), values.end()) + result[0] + values[1];
}
