// HIP's header says that a HIP compiler is at work, also under nvcc.
#include <hip/hip_runtime.h>

#ifdef __HIPCC__
#define VERIFY() if (hipGetLastError() != hipSuccess) abort()
#else
#define VERIFY()
#endif

__global__ void kernel() {}

void run() {
  kernel<<<1, 32>>>(); // silent: unchecked-launch
  VERIFY();
}
