// why: A goto from the first launch would jump past the declaration of `bytes`. From the second it does not.
// fixed-lacks: <<<1, 32>>>\(cells\);\s*TRY
// fixed-has: <<<1, 64>>>\(cells\);\s*TRY
// compiles:
#define TRY(call) do { if ((call) != cudaSuccess) goto done; } while (0)

__global__ void fill(int* cells) { cells[threadIdx.x] = 7; }

void run(int* cells, bool early) {
  if (early) {
    fill<<<1, 32>>>(cells);
    return;
  }
  const int bytes = 256;
  TRY(cudaMemset(cells, 0, bytes));
  fill<<<1, 64>>>(cells);
done:
  cudaFree(cells);
}
