// What the host and other streams do while a kernel runs.
#include <chrono>
#include <cstdlib>
#include <sys/time.h>
#define DONE return cudaGetLastError()

struct View { int* data; int n; };
struct Job { int result; int size; };
__managed__ int counter;
__global__ void put(int* v) { v[threadIdx.x] = 1; }
__global__ void get(const int* v, int* out) { out[threadIdx.x] = v[threadIdx.x]; }
__global__ void viaView(View view) { if (threadIdx.x < view.n) view.data[threadIdx.x] = 1; }
__global__ void keepsPointer(int* host, int** slot) { if (threadIdx.x == 0) *slot = host; }
__global__ void count() { atomicAdd(&counter, 1); }
__global__ void work(Job* job) { if (threadIdx.x == 0) job->result = job->size; }

cudaError_t fromMalloc() { put<<<1, 32>>>((int*)malloc(128)); DONE; } // expect: host-pointer-argument
cudaError_t inField() { View view{new int[32], 32}; viaView<<<1, 32>>>(view); DONE; } // expect: host-pointer-argument
cudaError_t registered() { int* v = new int[32]; cudaHostRegister(v, 128, 0); put<<<1, 32>>>(v); DONE; }
cudaError_t neverFollowed(int** slot) { int local; keepsPointer<<<1, 32>>>(&local, slot); DONE; }

cudaError_t managedGlobal(int* out) { count<<<1, 32>>>(); *out = counter; DONE; } // expect: read-before-sync
cudaError_t otherField(int* out) { Job* job; cudaMallocManaged(&job, sizeof *job); work<<<1, 32>>>(job); *out = job->size; DONE; }
cudaError_t otherHalf(int* out) { int* v; cudaMallocManaged(&v, 256); put<<<1, 32>>>(v); *out = v[40]; DONE; }
cudaError_t copied(int* device, int* out) {
  int* pinned;
  cudaMallocHost(&pinned, 128);
  put<<<1, 32>>>(device); // expect: read-before-sync
  cudaMemcpyAsync(pinned, device, 128, cudaMemcpyDeviceToHost);
  *out = pinned[3];
  DONE;
}
cudaError_t waitedInLoop(cudaStream_t* streams, int n, int* out) {
  int* v;
  cudaMallocManaged(&v, 128);
  put<<<1, 32, 0, streams[0]>>>(v);
  for (int i = 0; i < n; ++i) cudaStreamSynchronize(streams[i]);
  *out = v[0];
  DONE;
}

cudaError_t byTimeOfDay(int* v, long* took) {
  timeval a, b;
  gettimeofday(&a, nullptr);
  put<<<1, 32>>>(v); // expect: timing-without-sync
  gettimeofday(&b, nullptr);
  *took = b.tv_usec - a.tv_usec;
  DONE;
}
using Clock = std::chrono::steady_clock;
cudaError_t timesBoth(int* v, Clock::duration* took) {
  const auto start = Clock::now();
  put<<<1, 32>>>(v);
  took[0] = Clock::now() - start;
  cudaDeviceSynchronize();
  took[1] = Clock::now() - start;
  DONE;
}
cudaError_t pageableCopyWaits(int* v, int* host, Clock::duration* took) {
  const auto start = Clock::now();
  put<<<1, 32>>>(v);
  cudaMemcpyAsync(host, v, 128, cudaMemcpyDeviceToHost);
  *took = Clock::now() - start;
  DONE;
}

#define STREAMS cudaStream_t a, b; cudaStreamCreate(&a); cudaStreamCreate(&b)
cudaError_t upload(int* v, const int* host, int* out) {
  STREAMS;
  cudaMemcpyAsync(v, host, 128, cudaMemcpyHostToDevice, a);
  get<<<1, 32, 0, b>>>(v, out); // expect: wrong-stream
  DONE;
}
cudaError_t byEvent(int* v, int* out) {
  STREAMS;
  cudaEvent_t ready;
  cudaEventCreate(&ready);
  put<<<1, 32, 0, a>>>(v);
  cudaEventRecord(ready, a);
  cudaStreamWaitEvent(b, ready);
  get<<<1, 32, 0, b>>>(v, out);
  DONE;
}
cudaError_t byDefaultStream(int* v, int* out) { STREAMS; put<<<1, 32, 0, a>>>(v); get<<<1, 32>>>(v, out); DONE; }
cudaError_t inChunks(int* v, int* out) { STREAMS; put<<<1, 32, 0, a>>>(v); get<<<1, 32, 0, b>>>(v + 32, out); DONE; }
