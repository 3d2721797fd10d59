// why: A return in the lambda would change its type. Outside it, the function hands the status on.
// fixed-has: <<<1, 64>>>\(cells\);\s*TRY\(
// fixed-lacks: <<<1, 32>>>\(cells\);\s*(TRY|if)
// compiles: -Xcompiler -Werror=return-type
#define TRY(call) do { cudaError_t status = (call); if (status != cudaSuccess) return status; } while (0)

__global__ void fill(int* cells) { cells[threadIdx.x] = 7; }

cudaError_t run(int* cells) {
  TRY(cudaMemset(cells, 0, 256));
  fill<<<1, 64>>>(cells);
  auto again = [&] {
    fill<<<1, 32>>>(cells);
  };
  again();
  return cudaSuccess;
}
