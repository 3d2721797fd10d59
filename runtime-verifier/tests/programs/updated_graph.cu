// The launch gets to the device through a clone and an update, among copies and fills of every kind.
#include <cstdio>

__global__ void add(int* cells, int amount) { atomicAdd(&cells[threadIdx.x], amount); }

cudaGraph_t captured(cudaStream_t stream, int* cells, int amount) {
  cudaGraph_t graph;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  add<<<1, 32, 0, stream>>>(cells, amount);
  cudaStreamEndCapture(stream, &graph);
  return graph;
}

int main() {
  int *cells, *other;
  cudaStream_t stream;
  cudaMalloc(&cells, 128);
  cudaMalloc(&other, 128);
  cudaStreamCreate(&stream);
  cudaMemset2DAsync(other, 64, 0, 64, 2, stream);
  cudaMemcpyPeerAsync(cells, 0, other, 0, 128, stream);
#if CUDART_VERSION >= 13000
  void* targets[] = {cells};
  const void* sources[] = {other};
  size_t sizes[] = {128}, first = 0;
  cudaMemcpyAttributes attributes{cudaMemcpySrcAccessOrderStream};
  cudaMemcpyBatchAsync(targets, sources, sizes, 1, &attributes, &first, 1, stream);
#endif
  cudaGraph_t clone;
  cudaGraphExec_t runnable;
  cudaGraphExecUpdateResultInfo update;
  cudaGraphClone(&clone, captured(stream, cells, 1));
  cudaGraphInstantiate(&runnable, clone, 0);
  cudaGraphLaunch(runnable, stream);
  cudaGraphExecUpdate(runnable, captured(stream, cells, 2), &update);
  cudaGraphLaunch(runnable, stream);
  cudaMemcpy2D(other, 64, cells, 64, 64, 2, cudaMemcpyDeviceToDevice);
  return cudaGetLastError() == cudaSuccess ? 0 : 1;
}
