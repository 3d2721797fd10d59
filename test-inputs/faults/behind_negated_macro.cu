// why: the launches stand in the #else of a test for no CUDA, and behind a version.
#if !defined(HAVE_ACCELERATOR) || defined(ACCELERATOR_DISABLED)
void run(int*) {}
#else
#if BACKEND_LEVEL >= 3
__global__ void put(int* out) { out[threadIdx.x] = 7; }

void run(int* out) { put<<<1, 2048>>>(out); }  // expect-or-listed: block-too-large
#endif
#endif
