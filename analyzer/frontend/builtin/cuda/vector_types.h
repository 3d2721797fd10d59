// int2, float4, dim3 and their kin.
#pragma once
#include "notation.h"

#ifdef __cplusplus
#define __WL_MAKER extern "C++" __WL_WEAK
#else
#define __WL_MAKER
#endif
#define __WL_VECTORS(name, T) \
  typedef struct name##1 { T x; } name##1; \
  typedef struct __attribute__((aligned(2 * sizeof(T)))) name##2 { T x, y; } name##2; \
  typedef struct name##3 { T x, y, z; } name##3; \
  typedef struct __attribute__((aligned(sizeof(T) < 4 ? 4 * sizeof(T) : 16))) name##4 { T x, y, z, w; } name##4; \
  __WL_MAKER name##1 make_##name##1(T x); \
  __WL_MAKER name##2 make_##name##2(T x, T y); \
  __WL_MAKER name##3 make_##name##3(T x, T y, T z); \
  __WL_MAKER name##4 make_##name##4(T x, T y, T z, T w);
__WL_VECTORS(char, signed char) __WL_VECTORS(uchar, unsigned char)
__WL_VECTORS(short, short) __WL_VECTORS(ushort, unsigned short)
__WL_VECTORS(int, int) __WL_VECTORS(uint, unsigned)
__WL_VECTORS(long, long) __WL_VECTORS(ulong, unsigned long)
__WL_VECTORS(longlong, long long) __WL_VECTORS(ulonglong, unsigned long long)
__WL_VECTORS(float, float) __WL_VECTORS(double, double)

#define __WL_ALIGNED_VECTOR(name, T, bytes) \
  typedef struct __attribute__((aligned(bytes))) name##4_##bytes##a { T x, y, z, w; } name##4_##bytes##a; \
  __WL_MAKER name##4_##bytes##a make_##name##4_##bytes##a(T x, T y, T z, T w);
#define __WL_ALIGNED_VECTORS(name, T) __WL_ALIGNED_VECTOR(name, T, 16) __WL_ALIGNED_VECTOR(name, T, 32)
__WL_ALIGNED_VECTORS(long, long) __WL_ALIGNED_VECTORS(ulong, unsigned long) __WL_ALIGNED_VECTORS(double, double)
__WL_ALIGNED_VECTORS(longlong, long long) __WL_ALIGNED_VECTORS(ulonglong, unsigned long long)

typedef struct dim3 {
  unsigned x, y, z;
#ifdef __cplusplus
  constexpr dim3(unsigned vx = 1, unsigned vy = 1, unsigned vz = 1) : x(vx), y(vy), z(vz) {}
  constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
  constexpr operator uint3() const { return uint3{x, y, z}; }
#endif
} dim3;
