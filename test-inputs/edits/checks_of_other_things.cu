// why: One check is true on success, one is for cuBLAS, one needs a local variable and one waits in a debug build.
// fixed-has: <<<1, 32>>>\(cells\);\s*CUDA_CHECK_OR_WARN\(cudaGetLastError
// fixed-lacks: EXIT_FAILURE
// compiles:
// compiles: -DDEBUG
#include <cstdio>
#include <cstdlib>
#include <cublas_v2.h>

#define CUDA_REQUIRE(ok) do { if (!(ok)) abort(); } while (0)
#define GPU_BLAS(call) do { cublasStatus_t s = (call); if (s != CUBLAS_STATUS_SUCCESS) abort(); } while (0)
#define CUDA_NOTE(call) do { if ((call) != cudaSuccess) failures += 1; } while (0)
#ifdef DEBUG
#define CUDA_TRY(call) do { if ((call) != cudaSuccess || cudaDeviceSynchronize() != cudaSuccess) abort(); } while (0)
#else
#define CUDA_TRY(call) do { if ((call) != cudaSuccess) abort(); } while (0)
#endif

__global__ void fill(int* cells) { cells[threadIdx.x] = 7; }

int prepare(int* cells) {
  int failures = 0;
  CUDA_NOTE(cudaMemset(cells, 0, 128));
  CUDA_TRY(cudaMemset(cells, 0, 128));
  return failures;
}

void run(int* cells) {
  CUDA_REQUIRE(cells != nullptr);
  fill<<<1, 32>>>(cells);
}
