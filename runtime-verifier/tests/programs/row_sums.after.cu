__global__ void sum(const float* table, float* sums, int columns) {
  __shared__ float total;
  if (threadIdx.x == 0) total = 0;
  __syncthreads();
  for (int i = threadIdx.x; i < columns; i += blockDim.x) atomicAdd(&total, table[blockIdx.x * columns + i]);
  __syncthreads();
  if (threadIdx.x == 0) sums[blockIdx.x] = total;
}

cudaError_t sumRows(const float* table, float* sums, int rows, int columns) {
  if (rows <= 0 || columns <= 0) return cudaSuccess;
  sum<<<rows, min(columns, 1024)>>>(table, sums, columns);
  return cudaGetLastError();
}
