// Memory that passes between the host and a kernel.
#include <algorithm>
#include <chrono>
#include <string>
#include <vector>
#define DONE return cudaGetLastError()
#define WAIT if (cudaDeviceSynchronize() != cudaSuccess) abort()

struct Queue { int size; int threads; int* items; };
__managed__ int total;
int table[32] = {1, 2, 3};
__global__ void k() {}
__global__ void count(int* n) { atomicAdd(n, 1); }
__global__ void countAll() { total = 3; }
__global__ void grow(Queue* queue) { queue->size = 5; }
__global__ void fill(Queue* queue) { queue->items[threadIdx.x] = 1; }
__global__ void put(int* v) { v[threadIdx.x] = 1; }
__global__ void get(const int* v, int* out) { out[threadIdx.x] = v[threadIdx.x]; }
__global__ void spell(const char* text, int* out) { out[threadIdx.x] = text[threadIdx.x]; }

cudaError_t counted() { int* n; cudaMallocManaged(&n, 4); *n = 0; count<<<1, 32>>>(n); WAIT; k<<<*n, 32>>>(); DONE; }
cudaError_t countedThere(int* n) { *n = 0; count<<<1, 32>>>(n); WAIT; k<<<*n, 32>>>(); DONE; }
cudaError_t countedAll() { total = 0; countAll<<<1, 32>>>(); WAIT; k<<<total, 32>>>(); DONE; }
cudaError_t otherField() {
  Queue* queue;
  cudaMallocManaged(&queue, sizeof *queue);
  *queue = {0, 2048, nullptr};
  grow<<<1, 32>>>(queue);
  WAIT;
  k<<<queue->size, 32>>>();
  k<<<1, queue->threads>>>(); // expect: block-too-large
  DONE;
}

cudaError_t inManaged() { Queue* q; cudaMallocManaged(&q, sizeof *q); q->items = new int[32]; fill<<<1, 32>>>(q); DONE; } // expect: host-pointer-argument
cudaError_t inCopy(bool) {
  Queue host{0, 0, new int[32]}, *device;
  cudaMalloc(&device, sizeof host);
  cudaMemcpy(device, &host, sizeof host, cudaMemcpyHostToDevice);
  fill<<<1, 32>>>(device); // expect: host-pointer-argument
  DONE;
}
cudaError_t patchedCopy(int* items) {
  Queue host{0, 0, new int[32]}, *device;
  cudaMalloc(&device, sizeof host);
  cudaMemcpy(device, &host, sizeof host, cudaMemcpyHostToDevice);
  cudaMemcpy(&device->items, &items, sizeof items, cudaMemcpyHostToDevice);
  fill<<<1, 32>>>(device);
  DONE;
}
cudaError_t globalTable(int* out) { get<<<1, 32>>>(table, out); DONE; } // expect: host-pointer-argument
cudaError_t literal(int* out) { spell<<<1, 32>>>("a text of at least 32 characters", out); DONE; } // expect: host-pointer-argument
cudaError_t text(const std::string& name, int* out) { spell<<<1, 32>>>(name.c_str(), out); DONE; } // expect: host-pointer-argument

cudaError_t scanned(int* out) { int* v; cudaMallocManaged(&v, 128); put<<<1, 32>>>(v); *out = *std::max_element(v, v + 32); DONE; } // expect: read-before-sync
cudaError_t copied(int* out) { int* v; cudaMallocManaged(&v, 128); put<<<1, 32>>>(v); *out = std::vector<int>(v, v + 32)[0]; DONE; } // expect: read-before-sync
cudaError_t scannedLater(int* out) { int* v; cudaMallocManaged(&v, 128); put<<<1, 32>>>(v); WAIT; *out = *std::max_element(v, v + 32); DONE; }

cudaError_t streams(int* n, int* m, int* v, int* out) {
  cudaStream_t side;
  cudaStreamCreateWithFlags(&side, cudaStreamNonBlocking);
  cudaMemsetAsync(n, 0, 4, side);
  count<<<1, 32>>>(n); // expect: wrong-stream
  count<<<1, 32, 0, side>>>(m);
  count<<<1, 32>>>(m);
  put<<<1, 32, 0, cudaStreamPerThread>>>(v);
  get<<<1, 32>>>(v, out);
  DONE;
}

static double now() { return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count(); }
cudaError_t summed(double* t) { *t = -now(); k<<<1, 32>>>(); *t += now(); DONE; } // expect: timing-without-sync
cudaError_t summedLater(double* t) { *t = -now(); k<<<1, 32>>>(); WAIT; *t += now(); DONE; }
