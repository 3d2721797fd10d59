#include <cuda_runtime.h>
void guarded(float* data, cudaStream_t stream);
void careless(float* data);
void gradientOf(float* data, cudaStream_t stream);
