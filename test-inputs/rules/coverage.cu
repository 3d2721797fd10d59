// How a grid fits its data.
#define DONE return cudaGetLastError()
__device__ int globalIndex() { return blockIdx.x * blockDim.x + threadIdx.x; }
__global__ void guarded(float* v, int n) { int i = globalIndex(); if (i >= n) return; v[i] = 0; }
__global__ void bare(float* v) { v[globalIndex()] = 0; }
__global__ void strided(float* v, int n) { for (int i = globalIndex(); i < n; i += gridDim.x * blockDim.x) v[i] = 0; }
__global__ void image(float* v, int w, int h) {
  int x = globalIndex(), y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < w && y < h) v[y * w + x] = 0;
}
__global__ void rows(float* v, int w, int h) {
  for (int y = blockIdx.y; y < h; y += gridDim.y) if (globalIndex() < w) v[y * w + globalIndex()] = 0;
}
__global__ void wide(char* v, size_t n) { int i = blockIdx.x * blockDim.x + threadIdx.x; if (i < n) v[i] = 0; }
__global__ void wider(char* v, size_t n) { size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x; if (i < n) v[i] = 0; }
__global__ void hashed(unsigned long long* v, int n) { int i = globalIndex(); if (i < n) v[i] = i * 2654435761u; }

cudaError_t shifted(float* v, int n) { guarded<<<n >> 8, 256>>>(v, n); DONE; } // expect: grid-truncation
cudaError_t divides(float* v) { guarded<<<1024 / 256, 256>>>(v, 1024); DONE; }
cudaError_t asserted(float* v, int n) { if (n % 256) return cudaErrorInvalidValue; guarded<<<n / 256, 256>>>(v, n); DONE; }
cudaError_t corrected(float* v, int n) { int b = n / 256; if (b * 256 < n) ++b; guarded<<<b, 256>>>(v, n); DONE; }
cudaError_t strides(float* v, int n) { strided<<<n / 256, 256>>>(v, n); DONE; } // expect: maybe-empty-launch
cudaError_t tail(float* v) { int n = 1000; bare<<<n / 256, 256>>>(v); guarded<<<1, 256>>>(v + 768, n % 256); DONE; }

cudaError_t anySize(float* v, int n) { bare<<<(n - 1) / 256 + 1, 256>>>(v); DONE; } // expect: missing-bounds-guard
cudaError_t exact(float* v) { int n = 1024; bare<<<(n + 255) / 256, 256>>>(v); DONE; }
cudaError_t padded() { float* v; int n = 1000; cudaMalloc(&v, 1024 * 4); bare<<<(n + 255) / 256, 256>>>(v); DONE; }
cudaError_t writtenOut() { float* v; cudaMalloc(&v, 1000 * 4); bare<<<4, 256>>>(v); DONE; } // expect: missing-bounds-guard

cudaError_t flat(float* v) { image<<<4, 256>>>(v, 1024, 768); DONE; } // expect: dimension-mismatch
cudaError_t oneRow(float* v) { image<<<4, 256>>>(v, 1024, 1); DONE; }
cudaError_t stridesOverRows(float* v) { rows<<<4, 256>>>(v, 1024, 768); DONE; }
cudaError_t square(float* v) { guarded<<<4, dim3(16, 16)>>>(v, 64); DONE; } // expect: dimension-mismatch

cudaError_t huge(char* v) { size_t n = 3ull << 30; wide<<<n / 256, 256>>>(v, n); DONE; } // expect: index-overflow
cudaError_t hugeAndWide(char* v) { size_t n = 3ull << 30; wider<<<n / 256, 256>>>(v, n); DONE; }
cudaError_t hashes(unsigned long long* v) { hashed<<<4, 256>>>(v, 1024); DONE; }

cudaError_t swapped(float* v, int n) { guarded<<<256, (n + 255) / 256>>>(v, n); DONE; } // expect: swapped-launch-config
cudaError_t fixedBlocks(float* v, int n) { int blocks = 64, threads = (n + blocks - 1) / blocks; guarded<<<blocks, threads>>>(v, n); DONE; } // expect: unbounded-launch-size
cudaError_t comma(float* v, int w, int h) { dim3 g((w + 31) / 32, h); dim3 b; b = (8, 32); image<<<g, b>>>(v, w, h); DONE; } // expect: dim3-comma
cudaError_t commaInline(float* v, int w, int h) { image<<<(w, h), 32>>>(v, w, h); DONE; } // expect: dim3-comma
