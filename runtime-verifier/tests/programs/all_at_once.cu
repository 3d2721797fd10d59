// Refused, unchecked and never waited for, beside a partial warp whose results can be compared only with its fix alone.
__global__ void number(int* out) { out[blockIdx.x * blockDim.x + threadIdx.x] = 7; }

__global__ void square(int* out, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = i * i;
}

int main() {
  const int n = 2048, threads = 100;
  int* out = nullptr;
  if (cudaMalloc(&out, 2 * n * sizeof(int)) != cudaSuccess) return 2;
  square<<<(n + threads - 1) / threads, threads>>>(out, n);
  if (cudaGetLastError() != cudaSuccess || cudaDeviceSynchronize() != cudaSuccess) return 2;
  number<<<1, 2048>>>(out + n);
}
