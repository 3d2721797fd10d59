// A stream's callback tells the host that the work is done. By itself it waits for nothing.
#include <semaphore.h>

__global__ void clear(float* data) { data[threadIdx.x] = 0; }
sem_t done;
void signal(void*) { sem_post(&done); }

int main(int argc, char**) {
  float* data;
  cudaMalloc(&data, 64 * sizeof(float));
  sem_init(&done, 0, 0);
  if (argc > 1) {
    clear<<<1, 64>>>(data); // silent: missing-sync
    cudaLaunchHostFunc(0, signal, nullptr);
    sem_wait(&done);
    return cudaGetLastError() != cudaSuccess;
  }
  clear<<<1, 64>>>(data); // expect: missing-sync
  cudaLaunchHostFunc(0, signal, nullptr);
  return cudaGetLastError() != cudaSuccess;
}
