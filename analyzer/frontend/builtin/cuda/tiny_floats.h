// Floating-point types of eight bits and fewer.
#ifndef __CUDA_FP8_H__
#define __CUDA_FP8_H__
#include "small_floats.h"
typedef unsigned char __nv_fp8_storage_t, __nv_fp4_storage_t, __nv_fp4x2_storage_t;
typedef unsigned short __nv_fp8x2_storage_t, __nv_fp4x4_storage_t;
typedef unsigned __nv_fp8x4_storage_t;
__WL_ENUM(__nv_saturation_t, __NV_NOSAT, __NV_SATFINITE)
__WL_ENUM(__nv_fp8_interpretation_t, __NV_E4M3, __NV_E5M2)
__WL_ENUM(__nv_fp4_interpretation_t, __NV_E2M1)
__nv_fp8_storage_t __nv_cvt_float_to_fp8 __WL_ANY, __nv_cvt_double_to_fp8 __WL_ANY, __nv_cvt_halfraw_to_fp8 __WL_ANY,
  __nv_cvt_bfloat16raw_to_fp8 __WL_ANY, __nv_cvt_float_to_e8m0 __WL_ANY, __nv_cvt_float_to_fp4 __WL_ANY,
  __nv_cvt_float2_to_fp4x2 __WL_ANY;
__nv_fp8x2_storage_t __nv_cvt_float2_to_fp8x2 __WL_ANY, __nv_cvt_halfraw2_to_fp8x2 __WL_ANY,
  __nv_cvt_bfloat16raw2_to_fp8x2 __WL_ANY;
__half_raw __nv_cvt_fp8_to_halfraw __WL_ANY, __nv_cvt_fp4_to_halfraw __WL_ANY;
__half2_raw __nv_cvt_fp8x2_to_halfraw2 __WL_ANY, __nv_cvt_fp4x2_to_halfraw2 __WL_ANY;
__nv_bfloat16_raw __nv_cvt_e8m0_to_bf16raw __WL_ANY;

#ifdef __cplusplus
#define __CUDA_FP8_TYPES_EXIST__
#define __WL_TINY_FLOAT(size, format) extern "C++" struct __nv_##size##_##format { \
  __nv_##size##_storage_t __x; \
  __nv_##size##_##format() = default; \
  template <class... From> explicit __nv_##size##_##format(From...); \
  template <class To> explicit operator To() const; };
#define __WL_FP8(format) __WL_TINY_FLOAT(fp8, format) __WL_TINY_FLOAT(fp8x2, format) __WL_TINY_FLOAT(fp8x4, format)
__WL_EACH(__WL_FP8, e4m3, e5m2, e8m0)
__WL_TINY_FLOAT(fp4, e2m1) __WL_TINY_FLOAT(fp4x2, e2m1) __WL_TINY_FLOAT(fp4x4, e2m1)
#endif
#endif
