// why: a flag that a later trip clears turns the check off.
__global__ void put(int* out) { out[threadIdx.x] = 7; }

int run(int* out, int rounds) {
  bool careful = true;
  for (int round = 0; round < rounds; ++round) {
    put<<<1, 64>>>(out);  // expect-or-listed: unchecked-launch
    if (careful && cudaGetLastError() != cudaSuccess) return 1;
    if (round == 200) careful = false;
  }
  return 0;
}
