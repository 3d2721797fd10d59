// A library with no main: an optimized template, a stream for each thread, and memory from the stream's pool.
#include <stdexcept>
#include <vector>

static void require(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

template <typename T> __global__ void twice(T* values, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) values[i] *= 2;
}

template <typename T> static void launch(T* values, int count) {
  constexpr int threads = 128;
  twice<<<(count + threads - 1) / threads, threads>>>(values, count);
  require(cudaGetLastError());
}

void scale(std::vector<int>& values) {
  const size_t bytes = values.size() * sizeof(int);
  int* copy = nullptr;
  require(cudaMallocAsync(&copy, bytes, nullptr));
  require(cudaMemcpyAsync(copy, values.data(), bytes, cudaMemcpyHostToDevice));
  launch(copy, static_cast<int>(values.size()));
  require(cudaMemcpyAsync(values.data(), copy, bytes, cudaMemcpyDeviceToHost));
  require(cudaFreeAsync(copy, nullptr));
  require(cudaStreamSynchronize(nullptr));
}
