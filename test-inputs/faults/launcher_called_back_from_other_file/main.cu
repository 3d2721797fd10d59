// why: main reaches the launch of its own file only through another file, and nothing on the way checks it.
void setup(int argc, float* cells);

__global__ void fill(float* cells) { cells[threadIdx.x] = 1; }

void train(float* cells) {
  fill<<<1, 64>>>(cells);  // expect: unchecked-launch
}

int main(int argc, char**) {
  float* cells;
  if (cudaMalloc(&cells, 64 * sizeof(float)) != cudaSuccess) return 1;
  setup(argc, cells);
  return cudaDeviceSynchronize() != cudaSuccess;
}
