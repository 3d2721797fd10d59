// why: each guard can hold, though no small guess meets it.
__global__ void put(int* out) { out[threadIdx.x] = 7; }

cudaError_t run(int* out, int a, int b, unsigned flags) {
  if (a * 3 + b == 10007 && b > 5000 && a > 1000) put<<<1, 2048>>>(out);  // expect: block-too-large
  if ((flags & 0xF0F0) == 0xA050 && flags % 7 == 3) put<<<1, 2048>>>(out);  // expect: block-too-large
  if (a % 2 == 1 && a % 4 == 2) put<<<1, 2048>>>(out);  // silent: block-too-large
  if (a > b && b > a + 1) put<<<1, 2048>>>(out);  // silent: block-too-large
  return cudaGetLastError();
}
