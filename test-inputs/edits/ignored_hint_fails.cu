// why: The program does not care that a device cannot be its own peer. A check after the launch would read that error.
// fixed-has: \(void\)cudaGetLastError\(\);[^;]*greet<<<1, 32>>>\(\);\s*\w+\(cuda
// runs-the-same
#include <cstdio>

__global__ void greet() {
  if (threadIdx.x == 0) printf("hello\n");
}

int main() {
  cudaDeviceEnablePeerAccess(0, 0);
  greet<<<1, 32>>>();
  cudaDeviceSynchronize();
}
