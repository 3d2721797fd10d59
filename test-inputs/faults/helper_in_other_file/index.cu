#include "index.cuh"

__device__ int slotOf(int thread) { return 2 * thread; }
