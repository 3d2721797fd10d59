// The trace cannot show what a graph does once one of its nodes is switched off.
__global__ void clear(int* cells, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) cells[i] = 0;
}

int main() {
  int* cells;
  cudaStream_t stream;
  cudaGraph_t graph;
  cudaGraphExec_t runnable;
  cudaGraphNode_t node;
  size_t nodes = 1;
  cudaMalloc(&cells, 400);
  cudaStreamCreate(&stream);
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  clear<<<1, 100, 0, stream>>>(cells, 100);
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&runnable, graph, 0);
  cudaGraphGetNodes(graph, &node, &nodes);
  cudaGraphNodeSetEnabled(runnable, node, 0);
  cudaGraphLaunch(runnable, stream);
  return cudaGetLastError() == cudaSuccess && cudaDeviceSynchronize() == cudaSuccess ? 0 : 1;
}
