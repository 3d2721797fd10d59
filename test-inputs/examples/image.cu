// The block is too large only for wide images, and a checked wait does not notice a refused launch.
#include <cstdio>
#include <cuda_runtime.h>

__global__ void brighten(float* pixels, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) pixels[y * width + x] *= 1.1f;
}

static dim3 tileFor(int width) { return width > 2000 ? dim3(64, 32) : dim3(16, 16); }

int main(int argc, char**) {
  int width = argc > 1 ? 3840 : 1280, height = 720;
  float* pixels = nullptr;
  if (cudaMalloc(&pixels, sizeof(float) * width * height) != cudaSuccess) return 1;

  dim3 tile = tileFor(width);
  dim3 grid((width + tile.x - 1) / tile.x, (height + tile.y - 1) / tile.y);
  brighten<<<grid, tile>>>(pixels, width, height);
  if (cudaDeviceSynchronize() != cudaSuccess) return 1;

  std::puts("done");
  return 0;
}
