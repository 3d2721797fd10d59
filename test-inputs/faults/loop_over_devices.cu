// why: a second loop waits for each device.
__global__ void put(int* out) { out[threadIdx.x] = 7; }

int main() {
  int count = 0, *cells[16];
  cudaGetDeviceCount(&count);
  for (int device = 0; device < count; ++device) {
    cudaSetDevice(device);
    cudaMalloc(&cells[device], 128);
    put<<<1, 32>>>(cells[device]);  // silent: *
    if (cudaGetLastError() != cudaSuccess) return 1;
  }
  for (int device = 0; device < count; ++device) {
    cudaSetDevice(device);
    if (cudaDeviceSynchronize() != cudaSuccess) return 1;
  }
}
