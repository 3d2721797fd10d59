// Measures on a GPU what analyzer/cuda/api_table.cpp states: whether a call waits for a running kernel, and what it
// does to the error of a refused launch.
//   nvcc -arch=native measure_effects.cu -lcublas -lcurand -lcufft -lcuda -o measure && ./measure
#include <cub/cub.cuh>
#include <cublas_v2.h>
#include <cuda.h>
#include <cufft.h>
#include <curand.h>
#include <thrust/copy.h>
#include <thrust/count.h>
#include <thrust/device_free.h>
#include <thrust/device_malloc.h>
#include <thrust/device_vector.h>
#include <thrust/extrema.h>
#include <thrust/host_vector.h>
#include <thrust/scan.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>

#include <chrono>
#include <cstdio>
#include <functional>

__global__ void spin(long long cycles) {
  for (const long long start = clock64(); clock64() - start < cycles;) {
  }
}

using Action = std::function<int()>;

// The kernel runs on `stream` for about 100 ms.
static bool waitsFor(cudaStream_t stream, const Action& prepare, const Action& call) {
  prepare();
  cudaDeviceSynchronize();
  spin<<<1, 1, 0, stream>>>(200'000'000);
  const auto start = std::chrono::steady_clock::now();
  call();
  const bool waited = std::chrono::steady_clock::now() - start > std::chrono::milliseconds(60);
  cudaDeviceSynchronize();
  return waited;
}

static const char* fateOfError(const Action& prepare, const Action& call) {
  prepare();
  spin<<<1, 2048>>>(1);
  const char* fate = nullptr;
  try {
    if (call() != 0) fate = "returns it";
  } catch (...) {
    fate = "throws it";
  }
  const bool kept = cudaGetLastError() != cudaSuccess;
  return fate != nullptr ? fate : kept ? "keeps it" : "erases it";
}

static void measure(const char* name, const Action& prepare, const Action& call) {
  static cudaStream_t apart = nullptr;
  if (apart == nullptr) cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking);
  // The first call loads its kernels, which waits.
  prepare();
  call();
  const bool own = waitsFor(nullptr, prepare, call);
  const char* waits = waitsFor(apart, prepare, call) ? "device" : own ? "stream" : "nothing";
  std::printf("%-8s %-11s %s\n", waits, fateOfError(prepare, call), name);
}

#define AFTER(setup, ...) measure(#__VA_ARGS__, [&] { return (setup), 0; }, [&] { return int(__VA_ARGS__); })
#define STATUS(...) AFTER(0, __VA_ARGS__)
#define EFFECT(...) measure(#__VA_ARGS__, [] { return 0; }, [&] { return void(__VA_ARGS__), 0; })

int main() {
  constexpr int n = 64, bytes = 4 * n;
  float *a, *b, *pinned, *managed, pageable[n] = {}, other[n], one = 1;
  void *spare, *scratch;
  int index;
  if (cudaMalloc(&a, 64 * bytes) != cudaSuccess) return std::puts("no GPU"), 3;
  cudaMalloc(&b, 64 * bytes), cudaMallocHost(&pinned, bytes), cudaMallocManaged(&managed, bytes);
  size_t scratchBytes = 1 << 20;
  cudaMalloc(&scratch, scratchBytes);
  cudaArray_t array;
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaStream_t stream;
  cudaEvent_t event;

  STATUS(cudaMemcpy(pinned, a, bytes, cudaMemcpyDeviceToHost));
  STATUS(cudaMemcpy(a, pinned, bytes, cudaMemcpyHostToDevice));
  STATUS(cudaMemcpy(a, pageable, bytes, cudaMemcpyHostToDevice));
  STATUS(cudaMemcpy(a, b, bytes, cudaMemcpyDeviceToDevice));
  STATUS(cudaMemcpy(other, pageable, bytes, cudaMemcpyHostToHost));
  STATUS(cudaMemcpyPeer(a, 0, b, 0, bytes));
  STATUS(cudaMemcpyAsync(pinned, a, bytes, cudaMemcpyDeviceToHost));
  STATUS(cudaMemcpyAsync(pageable, a, bytes, cudaMemcpyDeviceToHost));
  STATUS(cudaMemcpyAsync(a, pageable, bytes, cudaMemcpyHostToDevice));
  STATUS(cudaMemcpy2DAsync(pinned, 32, a, 32, 32, 4, cudaMemcpyDeviceToHost));
  STATUS(cudaMemset(a, 0, bytes));
  STATUS(cudaMemset(pinned, 0, bytes));
  STATUS(cudaMemset(managed, 0, bytes));
  STATUS(cuMemcpyDtoH(pinned, CUdeviceptr(a), bytes));
  STATUS(cuMemcpyDtoD(CUdeviceptr(a), CUdeviceptr(b), bytes));
  STATUS(cuMemsetD32(CUdeviceptr(a), 0, n));
  STATUS(cudaMalloc(&spare, bytes));
  STATUS(cudaMallocHost(&spare, bytes));
  STATUS(cudaMallocManaged(&spare, bytes));
  STATUS(cudaFree(nullptr));
  AFTER(cudaMalloc(&spare, bytes), cudaFree(spare));
  AFTER(cudaMallocManaged(&spare, bytes), cudaFree(spare));
  AFTER(cudaMallocAsync(&spare, bytes, nullptr), cudaFree(spare));
  AFTER(cudaMallocAsync(&spare, bytes, nullptr), cudaFreeAsync(spare, nullptr));
  AFTER(cudaMallocHost(&spare, bytes), cudaFreeHost(spare));
  AFTER(cudaMallocArray(&array, &format, n), cudaFreeArray(array));
  AFTER(cudaHostRegister(other, bytes, 0), cudaHostUnregister(other));
  AFTER(cudaStreamCreate(&stream), cudaStreamDestroy(stream));
  AFTER(cudaEventCreate(&event), cudaEventDestroy(event));
  STATUS(cudaLaunchHostFunc(nullptr, [](void*) {}, nullptr));
  STATUS(cudaSetDevice(0));

  cublasHandle_t blas, spareBlas;
  cublasCreate(&blas);
  STATUS(cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, 8, 8, 8, &one, a, 8, a, 8, &one, b, 8));
  STATUS(cublasSaxpy(blas, n, &one, a, 1, b, 1));
  STATUS(cublasSdot(blas, n, a, 1, b, 1, other));
  STATUS(cublasSnrm2(blas, n, a, 1, other));
  STATUS(cublasSasum(blas, n, a, 1, other));
  STATUS(cublasIsamax(blas, n, a, 1, &index));
  STATUS(cublasGetVector(n, 4, a, 1, pinned, 1));
  STATUS(cublasSetMatrix(8, 8, 4, pinned, 8, a, 8));
  STATUS(cublasGetVectorAsync(n, 4, a, 1, pinned, 1, nullptr));
  AFTER(cublasCreate(&spareBlas), cublasDestroy(spareBlas));
  cublasSetPointerMode(blas, CUBLAS_POINTER_MODE_DEVICE);
  STATUS(cublasSdot(blas, n, a, 1, a, 1, b));
  curandGenerator_t generator;
  curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT);
  STATUS(curandGenerateUniform(generator, a, n));
  cufftHandle plan;
  cufftPlan1d(&plan, n, CUFFT_R2C, 1);
  STATUS(cufftExecR2C(plan, a, reinterpret_cast<cufftComplex*>(b)));

  thrust::device_vector<float> vector(n), twin(n);
  thrust::host_vector<float> onHost(n);
  EFFECT(thrust::fill(vector.begin(), vector.end(), 1.F));
  EFFECT(thrust::fill(thrust::cuda::par_nosync, a, a + n, 1.F));
  EFFECT(thrust::fill(pageable, pageable + n, 1.F));
  EFFECT(thrust::sequence(vector.begin(), vector.end()));
  EFFECT(thrust::transform(vector.begin(), vector.end(), twin.begin(), thrust::negate<float>()));
  EFFECT(thrust::sort(vector.begin(), vector.end()));
  EFFECT(thrust::inclusive_scan(vector.begin(), vector.end(), twin.begin()));
  EFFECT(thrust::reduce(vector.begin(), vector.end()));
  EFFECT(thrust::reduce(thrust::cuda::par_nosync, a, a + n));
  EFFECT(thrust::count(vector.begin(), vector.end(), 1.F));
  EFFECT(thrust::max_element(vector.begin(), vector.end()));
  EFFECT(thrust::copy(vector.begin(), vector.end(), pageable));
  EFFECT(thrust::copy(pageable, pageable + n, vector.begin()));
  EFFECT(thrust::copy(vector.begin(), vector.end(), twin.begin()));
  EFFECT(one = vector[0]);
  EFFECT(vector[0] = one);
  EFFECT(onHost = vector);
  EFFECT(vector = onHost);
  EFFECT(new thrust::device_vector<float>(n));
  thrust::device_vector<float>* doomed;
  AFTER(doomed = new thrust::device_vector<float>(n), (delete doomed, 0));
  thrust::device_ptr<float> allocated;
  AFTER(allocated = thrust::device_malloc<float>(n), (thrust::device_free(allocated), 0));
  STATUS(cub::DeviceReduce::Sum(scratch, scratchBytes, a, b, n));
  STATUS(cub::DeviceScan::InclusiveSum(scratch, scratchBytes, a, b, n));
  STATUS(cub::DeviceRadixSort::SortKeys(scratch, scratchBytes, a, b, n));
  STATUS(CubDebug(cudaSuccess));
}
