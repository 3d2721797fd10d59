// why: std::array, std::string and a smart pointer hold host memory.
#include <array>
#include <memory>
#include <vector>
__global__ void put(int* out) { out[threadIdx.x] = 7; }

cudaError_t run() {
  std::array<int, 32> fixed;
  put<<<1, 32>>>(fixed.data());  // expect: host-pointer-argument
  auto owned = std::make_unique<int[]>(32);
  put<<<1, 32>>>(owned.get());  // expect: host-pointer-argument
  std::vector<int> pinned(32);
  cudaHostRegister(pinned.data(), 128, cudaHostRegisterMapped);
  put<<<1, 32>>>(pinned.data());  // silent: host-pointer-argument
  return cudaGetLastError();
}
