// Grids and blocks that must fit the data and the kernel.
#include <cooperative_groups.h>
#define DONE return cudaGetLastError()
#define X (blockIdx.x * blockDim.x + threadIdx.x)
#define Y (blockIdx.y * blockDim.y + threadIdx.y)

__global__ void flat(float* v, int n) { int i = X; if (i < n) v[i] = 0; }
__global__ void oneTooMany(float* v, int n) { int i = X; if (i > n) return; v[i] = 0; }
__global__ void oneBlock(float* v, int n) { int i = threadIdx.x; if (i < n) v[i] += 1; }
__global__ void image(float* v, int w, int h) { int x = X, y = Y; if (x < w && y < h) v[y * w + x] = 0; }
__global__ void columnsOnly(float* v, int w) { int x = X, y = Y; if (x < w) v[y * w + x] = 0; }
__global__ void tiles(float* v, int w) { int x = X, y = Y; v[y * w + x] = 0; }

cudaError_t offByOne() { float* v; cudaMalloc(&v, 1000 * sizeof *v); oneTooMany<<<(1000 + 127) / 128, 128>>>(v, 1000); DONE; } // expect: missing-bounds-guard
cudaError_t roomForOne() { float* v; cudaMalloc(&v, 1001 * sizeof *v); oneTooMany<<<(1000 + 127) / 128, 128>>>(v, 1000); DONE; }
cudaError_t roomUnknown(float* v, int n) { oneTooMany<<<(n + 127) / 128, 128>>>(v, n); DONE; } // expect: missing-bounds-guard
cudaError_t rowsOpen(float* v, int w, int h) { columnsOnly<<<dim3((w + 15) / 16, (h + 15) / 16), dim3(16, 16)>>>(v, w); DONE; } // expect: missing-bounds-guard
cudaError_t wholeTiles(float* v, int w, int h) { tiles<<<dim3((w + 15) / 16, (h + 15) / 16), dim3(16, 16)>>>(v, w); DONE; } // expect: missing-bounds-guard
cudaError_t blocksRepeat(float* v, int n) { oneBlock<<<(n + 255) / 256, 256>>>(v, n); DONE; } // expect: dimension-mismatch
cudaError_t fitsOneBlock(float* v, int n) { if (n <= 256) oneBlock<<<(n + 255) / 256, 256>>>(v, n); DONE; }
cudaError_t anyBlock(float* v, int n, int t) { flat<<<n / t, t>>>(v, n); DONE; } // expect: grid-truncation
cudaError_t divides(float* v, int n, int t) { if (n % t == 0) flat<<<n / t, t>>>(v, n); DONE; }
cudaError_t swapped(float* v, int w, int h) {
  dim3 a(16, 16), b((w + a.x - 1) / a.x, (h + a.y - 1) / a.y);
  image<<<b, a>>>(v, w, h);
  image<<<a, b>>>(v, w, h); // expect: swapped-launch-config
  DONE;
}

template <int Block> __global__ void sum(float* v) {
  __shared__ float part[Block];
  part[threadIdx.x] = v[threadIdx.x];
  for (int half = Block / 2; half > 0; half >>= 1) {
    __syncthreads();
    if (threadIdx.x < half) part[threadIdx.x] += part[threadIdx.x + half];
  }
  if (threadIdx.x == 0) v[0] = part[0];
}
cudaError_t oddSum(float* v) { sum<96><<<1, 96>>>(v); DONE; } // expect: reduction-block-size
cudaError_t evenSum(float* v) { sum<128><<<1, 128>>>(v); DONE; }

__global__ void grouped(float* v) {
  auto block = cooperative_groups::this_thread_block();
  __shared__ float part[128];
  part[block.thread_rank()] = v[block.thread_rank()];
  block.sync();
  v[block.thread_rank()] = part[0];
}
cudaError_t largeGroup(float* v) { grouped<<<1, dim3(16, 16)>>>(v); DONE; } // expect: shared-array-overrun
cudaError_t smallGroup(float* v) { grouped<<<1, dim3(16, 8)>>>(v); DONE; }

#if __CUDA_ARCH__ >= 700
#define MOST 512
constexpr int kMost = 512;
#else
#define MOST 128
constexpr int kMost = 128;
#endif
__global__ void __launch_bounds__(MOST) byMacro() {}
__global__ void __launch_bounds__(kMost) byConstant() {}
__global__ void __launch_bounds__(128) always() {}
cudaError_t boundsVary() { byMacro<<<1, 512>>>(); byConstant<<<1, 512>>>(); DONE; }
cudaError_t boundsHold() { always<<<1, 512>>>(); DONE; } // expect: launch-bounds-exceeded

__global__ void formats(size_t n, bool wide) {
  const char* kept = "%zu\n";
  printf(kept, n); // expect: printf-unsupported-format
  const char* replaced = "%zu\n";
  replaced = "%lu\n";
  printf(replaced, n);
}

__global__ void staged(float* v) { extern __shared__ float part[]; part[threadIdx.x] = v[threadIdx.x]; __syncthreads(); v[threadIdx.x] = part[0]; }
cudaError_t wholeChunks(float* v, int n) { int t = n / 512 * 512; staged<<<1, t, t * sizeof(float)>>>(v); DONE; } // expect: unbounded-launch-size
