// What nvcc declares before the first line of a .cu file, from the toolkit's own headers.
#include "nvcc.h"
#include "implicit_headers.h"
#define __CUDA_INCLUDE_COMPILER_INTERNAL_HEADERS__
#include <crt/host_defines.h>
#undef __CUDA_INCLUDE_COMPILER_INTERNAL_HEADERS__
#include "../cuda/qualifiers.h"

#define __NV_NO_HOST_COMPILER_CHECK 1

// To nvcc, "__host__ __device__ int printf(...)" redeclares the C library's function. To Clang it is a rival.
// The toolkit's mathematics redeclares constexpr functions too, so ours takes its place.
#define __MATH_FUNCTIONS_H__
#include "../cuda/mathematics.h"
#pragma push_macro("__host__")
#pragma push_macro("__device__")
#undef __host__
#undef __device__
#define __host__
#define __device__
#include <cuda_runtime.h>
#pragma pop_macro("__host__")
#pragma pop_macro("__device__")

#include "../cuda/launch_hooks.h"
#include "../cuda/removed.h"
