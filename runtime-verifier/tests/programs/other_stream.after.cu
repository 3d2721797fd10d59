__global__ void idle() {}

int main() {
  cudaStream_t stream = nullptr;
  if (cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking) != cudaSuccess) return 2;
  idle<<<1, 32, 0, stream>>>();
  return cudaGetLastError() == cudaSuccess && cudaStreamSynchronize(nullptr) == cudaSuccess ? 0 : 2;
}
