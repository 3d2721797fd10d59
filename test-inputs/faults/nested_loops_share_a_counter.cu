// why: an inner loop starts from a variable of the outer one and decides how that changes. The launch is still judged.
__global__ void walk(int* out, int n) {
  __shared__ int seen[16];
  bool found = false;
  for (int at = 0; at < n && !found; ++at) {
    int next = found ? at : at + 1;
    while (next < n && !found) {
      if (next % 5 == 0) found = true;
      ++next;
    }
    out[at] = seen[0];
  }
  seen[threadIdx.x] = found;
}

cudaError_t run(int* out, int n) {
  walk<<<1, 32>>>(out, n);  // expect: shared-array-overrun
  return cudaGetLastError();
}
