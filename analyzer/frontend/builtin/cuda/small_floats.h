// The plain names of the 16-bit floats. The types are in the precompiled header; these must wait for an #include.
#ifndef __CUDA_FP16_H__
#define __CUDA_FP16_H__
#define __CUDA_BF16_H__
#include "small_float_types.h"
#ifdef __cplusplus
#define __CUDA_FP16_TYPES_EXIST__
#define __CUDA_BF16_TYPES_EXIST__
typedef __half half, __nv_half, nv_half;
typedef __half2 half2, __nv_half2, nv_half2;
typedef __nv_bfloat16 nv_bfloat16;
typedef __nv_bfloat162 nv_bfloat162;
#define CUDART_INF_FP16 __ushort_as_half(0x7C00)
#define CUDART_MAX_NORMAL_FP16 __ushort_as_half(0x7BFF)
#define CUDART_ZERO_FP16 __ushort_as_half(0)
#define CUDART_ONE_FP16 __ushort_as_half(0x3C00)
#define CUDART_INF_BF16 __ushort_as_bfloat16(0x7F80)
#define CUDART_ZERO_BF16 __ushort_as_bfloat16(0)
#define CUDART_ONE_BF16 __ushort_as_bfloat16(0x3F80)
#endif
#endif
