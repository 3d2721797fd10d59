// why: The build file puts Thrust into the project's namespace. Without that, no instantiation of the launcher parses.
#include <thrust/device_vector.h>

template <class T, int Length> __global__ void reverse(T* items) {
  __shared__ T tile[Length];
  tile[threadIdx.x] = items[threadIdx.x];
  __syncthreads();
  items[threadIdx.x] = tile[blockDim.x - 1 - threadIdx.x];
}

template <class T> struct Column : solver::thrust::device_vector<T> {
  cudaError_t flip() {
    reverse<T, 64><<<1, 128>>>(solver::thrust::raw_pointer_cast(this->data()));  // expect: shared-array-overrun
    return cudaGetLastError();
  }
};

template struct Column<float>;
