// why: a barrier must stand between a write and another warp's use of the cell, also from one trip of a loop to the next
#include <cooperative_groups.h>
namespace cg = cooperative_groups;

template <bool Waits> __global__ void tiles(const float* in, float* out, int n) {
  __shared__ float tile[128];
  float sum = 0;
  for (int base = 0; base < n; base += 128) {
    tile[threadIdx.x] = in[base + threadIdx.x];
    __syncthreads();
    for (int k = 0; k < 128; ++k) sum += tile[k];
    if (Waits) __syncthreads();
  }
  out[threadIdx.x] = sum;
}

template <int Buffers> __global__ void alternate(const float* in, float* out, int steps) {
  __shared__ float held[Buffers][64];
  for (int step = 0; step < steps; ++step) {
    held[step % Buffers][threadIdx.x] = in[step * 64 + threadIdx.x];
    __syncthreads();
    out[step * 64 + threadIdx.x] = held[step % Buffers][63 - threadIdx.x];
  }
}

template <int Wait> __global__ void halve(float* data) {
  extern __shared__ float part[];
  part[threadIdx.x] = data[threadIdx.x];
  __syncthreads();
  for (unsigned half = blockDim.x / 2; half > 0; half >>= 1) {
    if (threadIdx.x < half) part[threadIdx.x] += part[threadIdx.x + half];
    if (Wait == 1) __syncwarp();
    if (Wait == 2) cg::sync(cg::this_thread_block());
  }
  if (threadIdx.x == 0) data[0] = part[0];
}

template <bool Waits> __global__ void counts(const int* keys, int* out) {
  __shared__ int bins[256];
  bins[threadIdx.x] = 0;
  __syncthreads();
  atomicAdd(&bins[threadIdx.x / 64], keys[threadIdx.x]);
  if (Waits) __syncthreads();
  out[threadIdx.x] = bins[threadIdx.x];
}

template <bool Waits> __global__ void gather(const int* from, float* data) {
  __shared__ float held[64];
  held[threadIdx.x] = data[threadIdx.x];
  if (Waits) __syncthreads();
  data[threadIdx.x] = held[from[threadIdx.x]];
}

template <bool Waits> __global__ void byTile(float* data) {
  __shared__ float totals[4];
  auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  if (warp.thread_rank() == 0) totals[warp.meta_group_rank()] = data[threadIdx.x];
  if (Waits) __syncthreads(); else warp.sync();
  data[threadIdx.x] = totals[0] + totals[3];
}

__global__ void sameValue(const int* in, int* out) {
  __shared__ int size;
  size = in[blockIdx.x];
  out[threadIdx.x] = size;
}

__global__ void flagged(const int* in, int* out) {
  __shared__ int found;
  if (threadIdx.x == 0) found = -1;
  __syncthreads();
  if (in[threadIdx.x] == 7) found = threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = found;
}

__global__ void laneByAssembly(float* data) {
  __shared__ float held[32];
  unsigned lane;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  held[lane] = data[threadIdx.x];
  data[threadIdx.x] = held[lane] * 2;
}

__global__ void modes(float* data, int mode) {
  __shared__ float held[64];
  if (mode == 0) held[threadIdx.x] = data[threadIdx.x];
  if (mode == 1) held[63 - threadIdx.x] = data[threadIdx.x];
  __syncthreads();
  data[threadIdx.x] = held[threadIdx.x];
}

__global__ void inStep(int* data) {
  __shared__ volatile int held[64];
  held[threadIdx.x] = data[threadIdx.x];
  if (threadIdx.x < 16) data[threadIdx.x] = held[threadIdx.x + 16];
}

cudaError_t run(float* a, float* b, int* c, int n) {
  tiles<false><<<1, 128>>>(a, b, n);    // expect: shared-memory-race
  tiles<true><<<1, 128>>>(a, b, n);     // silent: *
  tiles<false><<<1, 128>>>(a, b, 128);  // silent: *
  alternate<1><<<1, 64>>>(a, b, n);     // expect: shared-memory-race
  alternate<2><<<1, 64>>>(a, b, n);     // silent: *
  halve<1><<<1, 256, 1024>>>(a);        // expect: shared-memory-race
  halve<1><<<1, 32, 128>>>(a);          // silent: *
  halve<2><<<1, 256, 1024>>>(a);        // silent: *
  counts<false><<<1, 256>>>(c, c);      // expect: shared-memory-race
  counts<true><<<1, 256>>>(c, c);       // silent: *
  gather<false><<<1, 64>>>(c, a);       // expect: shared-memory-race
  gather<true><<<1, 64>>>(c, a);        // silent: *
  byTile<false><<<1, 128>>>(a);         // expect: shared-memory-race
  byTile<true><<<1, 128>>>(a);          // silent: *
  sameValue<<<4, 64>>>(c, c);           // silent: *
  flagged<<<1, 64>>>(c, c);             // silent: *
  laneByAssembly<<<1, 32>>>(a);         // silent: *
  modes<<<1, 64>>>(a, n);               // silent: *
  inStep<<<1, 32>>>(c);                 // silent: *
  return cudaGetLastError();
}

__global__ void foldByWideIndex(const float* values, float* sum) {
  __shared__ float parts[256];
  const size_t own = threadIdx.x;
  parts[own] = values[own];
  for (int half = blockDim.x / 2; half > 0; half /= 2)
    if (own < half) parts[own] += parts[own + half];
  if (own == 0) *sum = parts[0];
}

cudaError_t runWideIndex(const float* values, float* sum) {
  foldByWideIndex<<<1, 256>>>(values, sum);  // expect: shared-memory-race
  return cudaGetLastError();
}

template <bool Waits> __global__ void packBits(const float* values, unsigned* words) {
  __shared__ unsigned packed[1024];
  for (int row = 0; row < 32; ++row) {
    const unsigned bits = __ballot_sync(~0u, values[row * 1024 + threadIdx.x] > 0);
    if (threadIdx.x % 32 == 0) packed[row * 32 + threadIdx.x / 32] = bits;
  }
  if (Waits) __syncthreads();
  words[threadIdx.x] = packed[threadIdx.x];
}

cudaError_t runPacking(const float* values, unsigned* words) {
  packBits<false><<<1, 1024>>>(values, words);  // expect: shared-memory-race
  packBits<true><<<1, 1024>>>(values, words);   // silent: *
  return cudaGetLastError();
}
