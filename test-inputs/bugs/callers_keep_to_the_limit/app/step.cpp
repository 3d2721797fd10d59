#include "../launch.h"

bool step(float* data, int count) {
  return fewRows(data, count < 100 ? count : 100) == cudaSuccess && anyRows(data, count) == cudaSuccess;
}
