// why: a kernel node of a graph is a launch.
__global__ void put(int* out) { out[threadIdx.x] = 7; }

cudaError_t build(cudaGraph_t graph, int* out) {
  void* arguments[] = {&out};
  cudaKernelNodeParams node = {};
  node.func = (void*)put;
  node.gridDim = dim3(1);
  node.blockDim = dim3(2048);
  node.kernelParams = arguments;
  cudaGraphNode_t added;
  if (cudaError_t status = cudaGraphAddKernelNode(&added, graph, nullptr, 0, &node)) return status;  // expect: block-too-large
  node.blockDim = dim3(256);
  return cudaGraphAddKernelNode(&added, graph, nullptr, 0, &node);  // silent: *
}
