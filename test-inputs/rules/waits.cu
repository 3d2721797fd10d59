// Events, graphs and handlers between a launch and the end of the program.
#include <cstdlib>

__global__ void k() {}
static void must(cudaError_t status) { if (status != cudaSuccess) exit(1); }
#define LAUNCH(stream) do { k<<<1, 32, 0, stream>>>(); must(cudaGetLastError()); } while (0)

int main(int argc, char**) {
  cudaStream_t a, b, c, d;
  for (cudaStream_t* each : {&a, &b, &c, &d}) must(cudaStreamCreateWithFlags(each, cudaStreamNonBlocking));
  cudaEvent_t event;
  must(cudaEventCreate(&event));
  LAUNCH(a);
  must(cudaEventRecord(event, a));
  LAUNCH(a); // expect: missing-sync
  must(cudaStreamWaitEvent(b, event));
  must(cudaStreamSynchronize(b));

  cudaGraph_t graph;
  cudaGraphExec_t replay;
  must(cudaStreamBeginCapture(c, cudaStreamCaptureModeGlobal));
  LAUNCH(c);
  must(cudaStreamEndCapture(c, &graph));
  must(cudaGraphInstantiate(&replay, graph, 0));
  must(cudaGraphLaunch(replay, d));
  must(cudaStreamSynchronize(d));

  if (argc > 2) { LAUNCH(b); return 2; }
  int *from, *to;
  must(cudaMalloc(&from, 4));
  must(cudaMalloc(&to, 4));
  LAUNCH(0); // expect: missing-sync
  must(cudaMemcpy(to, from, 4, cudaMemcpyDeviceToDevice));
  must(cudaMemset(to, 0, 4));
  exit(0);
}
