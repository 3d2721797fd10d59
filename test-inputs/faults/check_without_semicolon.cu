// A check of a missing header may stand alone, whatever the next line starts with.
#include "missing.h"

__global__ void kernel() {}

void beforeStore(int* done) {
  kernel<<<1, 32>>>(); CHECK_LAUNCH // silent-or-listed: unchecked-launch
  *done = 1;
}

void beforeCall(float* data) {
  kernel<<<1, 32>>>(); CUERR // silent-or-listed: unchecked-launch
  cudaFree(data);
}

void beforeIncrement(int* done) {
  kernel<<<1, 32>>>(); CUERR // silent-or-listed: unchecked-launch
  ++*done;
}

void beforeKeyword(int* done) {
  kernel<<<1, 32>>>(); CUERR // silent-or-listed: unchecked-launch
  int one = 1;
  *done = one;
}

void beforeDeclaration() {
  kernel<<<1, 32>>>(); // expect: unchecked-launch
  REAL *values = nullptr;
}
