#include <cuda_runtime.h>
cudaError_t fewRows(float* data, int count);
cudaError_t anyRows(float* data, int count);
