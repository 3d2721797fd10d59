// why: an enumerator or a member made from an unknown macro is unknown, not 0.
__global__ void put(int* out) { out[threadIdx.x] = 7; }

enum { kWidth = GROUP_WIDTH };
struct Tuning { static constexpr int width = GROUP_WIDTH * 2; };
static int width = GROUP_WIDTH;

int main() {
  int* out;
  cudaMalloc(&out, 4096);
  put<<<1, kWidth>>>(out);  // silent: *
  put<<<1, Tuning::width>>>(out);  // silent: *
  put<<<1, width>>>(out);  // silent: *
  if (cudaGetLastError() != cudaSuccess) return 1;
  return cudaDeviceSynchronize();
}
