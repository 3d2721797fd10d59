// nvcc's keywords. Each is undefined first, since this also follows the toolkit's own definitions.
#undef __host__
#undef __device__
#undef __global__
#undef __shared__
#undef __constant__
#undef __managed__
#undef __launch_bounds__
#undef __grid_constant__
#undef __cluster_dims__
#undef __block_size__
#undef __maxnreg__
#undef __forceinline__
#undef __inline_hint__
#undef __noinline__
#undef __align__
#undef __builtin_align__
#undef __device_builtin__
#undef __cudart_builtin__
#ifdef __cplusplus
#define __host__ __attribute__((host))
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#define __shared__ __attribute__((shared))
#define __constant__ __attribute__((constant))
// Clang has the attribute "managed" for HIP only.
#define __managed__ __attribute__((device, annotate("managed")))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#else
#define __host__
#define __device__
#define __global__
#define __shared__
#define __constant__
#define __managed__
#define __launch_bounds__(...)
#endif
#define __grid_constant__
#define __cluster_dims__(...) __attribute__((annotate("cluster")))
#define __block_size__(...) __attribute__((annotate("block size")))
#define __maxnreg__(...)
#define __forceinline__ __inline__
#define __inline_hint__
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)
#define __device_builtin__
#define __cudart_builtin__
