// The functions that Clang calls to configure a launch: on the host, in two spellings, and on the device.
#pragma once
extern "C" {
#ifndef __DEVICE_FUNCTIONS_H__ // Or the toolkit has declared it.
unsigned __cudaPushCallConfiguration(dim3 gridDim, dim3 blockDim, size_t sharedMem = 0, struct CUstream_st* stream = 0);
#endif
cudaError_t cudaConfigureCall(dim3 gridDim, dim3 blockDim, size_t sharedMem = 0, cudaStream_t stream = 0);
void* cudaGetParameterBuffer(size_t alignment, size_t size);
cudaError_t cudaLaunchDevice(void* func, void* parameterBuffer, dim3 gridDim, dim3 blockDim, unsigned sharedMem = 0,
                             cudaStream_t stream = 0);
}
