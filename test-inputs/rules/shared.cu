// Shared memory, shuffles and reductions.
#include <cooperative_groups.h>
#define DONE return cudaGetLastError()

__global__ void staged(float* v, int width) {
  extern __shared__ float row[];
  for (int c = threadIdx.x; c < width; c += blockDim.x) row[c] = v[c];
  __syncthreads();
  v[threadIdx.x] = row[0];
}
__global__ void optional(float* v, bool staging) { extern __shared__ float row[]; if (staging) row[threadIdx.x] = 0; v[threadIdx.x] = 0; }
__global__ void mixed(float* v) { __shared__ float fixed[4096]; extern __shared__ float rest[]; fixed[threadIdx.x] = rest[0]; __syncthreads(); v[threadIdx.x] = fixed[0]; }
__global__ void tiled(float* v) { __shared__ float tile[16][16]; tile[threadIdx.y][threadIdx.x] = 0; __syncthreads(); v[threadIdx.x] = tile[0][0]; }
__global__ void perWarp(float* v) { __shared__ float part[8]; if (threadIdx.x % 32 == 0) part[threadIdx.x / 32] = 0; __syncthreads(); v[threadIdx.x] = part[0]; }
__global__ void firstFew(float* v) { __shared__ float few[32]; if (threadIdx.x < 32) few[threadIdx.x] = 0; __syncthreads(); v[threadIdx.x] = few[0]; }
__global__ void halo(float* v) { __shared__ float line[80]; for (int j = -8; j <= 8; ++j) v[threadIdx.x] += line[threadIdx.x + 8 + j]; }
__global__ void byRank(float* v) {
  extern __shared__ float sums[];
  if (cooperative_groups::this_thread_block().thread_rank() < 32) v[threadIdx.x] = sums[threadIdx.x + 32];
}
__global__ void shuffled(int* v) { v[threadIdx.x] = __shfl_down_sync(~0u, v[threadIdx.x], 16); }
__global__ void firstWarp(int* v) { if (threadIdx.x < 32) v[threadIdx.x] = __shfl_down_sync(~0u, v[threadIdx.x], 16); }
__global__ void halves(int* v) { v[threadIdx.x] = __shfl_xor_sync(~0u, v[threadIdx.x], 8, 16); }
__device__ void fold(int* v) { for (unsigned s = blockDim.x >> 1; s; s >>= 1) { if (threadIdx.x < s) v[threadIdx.x] += v[threadIdx.x + s]; __syncthreads(); } }
__global__ void folded(int* v) { fold(v); }
__global__ void foldedUp(int* v) { for (int n = blockDim.x; n > 1; n = (n + 1) / 2) { if (threadIdx.x < n / 2) v[threadIdx.x] += v[threadIdx.x + (n + 1) / 2]; __syncthreads(); } }

cudaError_t elements(float* v) { staged<<<1, 256, 1024>>>(v, 1024); DONE; } // expect: shared-memory-too-small
cudaError_t anyWidth(float* v, int w) { staged<<<1, 32, w>>>(v, w); DONE; } // expect: shared-memory-too-small
cudaError_t bytes(float* v, int w) { staged<<<1, 32, w * sizeof(float)>>>(v, w); DONE; }
cudaError_t switchedOff(float* v, bool s) { optional<<<1, 32, s ? 128 : 0>>>(v, s); DONE; }
cudaError_t together(float* v) { mixed<<<1, 32, 40 * 1024>>>(v); DONE; } // expect: shared-memory-too-large
cudaError_t atTheLimit(float* v) { mixed<<<1, 32, 32 * 1024>>>(v); DONE; }
cudaError_t beyondEveryGpu(float* v) { staged<<<1, 32, 300 * 1024>>>(v, 32); DONE; } // expect: shared-memory-too-large
cudaError_t wideTile(float* v) { tiled<<<1, dim3(32, 8)>>>(v); DONE; } // expect: shared-array-overrun
cudaError_t fittingTile(float* v) { tiled<<<1, dim3(16, 16)>>>(v); DONE; }
cudaError_t manyWarps(float* v) { perWarp<<<1, 512>>>(v); DONE; } // expect: shared-array-overrun
cudaError_t eightWarps(float* v) { perWarp<<<1, 256>>>(v); firstFew<<<1, 256>>>(v); halo<<<1, 64>>>(v); byRank<<<1, 256, 1024>>>(v); DONE; }
cudaError_t partial(int* v) { shuffled<<<1, 48>>>(v); DONE; } // expect: partial-warp-sync, block-not-warp-multiple
cudaError_t partialUnreached(int* v) { firstWarp<<<1, 48>>>(v); DONE; } // expect: block-not-warp-multiple
cudaError_t partialByHalves(int* v) { halves<<<1, 48>>>(v); DONE; } // expect: block-not-warp-multiple
cudaError_t odd(int* v) { folded<<<1, 96>>>(v); DONE; } // expect: reduction-block-size
cudaError_t even(int* v) { folded<<<1, 128>>>(v); foldedUp<<<1, 96>>>(v); DONE; }
