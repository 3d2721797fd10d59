// why: a function that is given a stream launches on it, also in its helpers, unless it has found it to be the default one
__global__ void clear(float* data) { data[threadIdx.x] = 0; }

static void helper(float* data) { clear<<<1, 32>>>(data); }  // expect: default-stream-launch

cudaError_t run(float* data, cudaStream_t stream) {
  helper(data);
  if (stream == nullptr)
    clear<<<1, 32>>>(data);  // silent: default-stream-launch
  else
    clear<<<1, 32, 0, stream>>>(data);  // silent: default-stream-launch
  return cudaGetLastError();
}
