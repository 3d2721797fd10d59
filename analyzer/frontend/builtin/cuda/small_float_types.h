// __half and __nv_bfloat16, with their pairs.
#pragma once
#include "runtime.h"
typedef struct __attribute__((aligned(2))) { unsigned short x; } __half_raw;
typedef struct __attribute__((aligned(4))) { unsigned short x, y; } __half2_raw;
typedef struct __attribute__((aligned(2))) { unsigned short x; } __nv_bfloat16_raw;
typedef struct __attribute__((aligned(4))) { unsigned short x, y; } __nv_bfloat162_raw;

#ifdef __cplusplus
#include "device.h"
extern "C++" {
struct __half;
struct __nv_bfloat16;

template <bool> struct __wl_if {};
template <> struct __wl_if<true> { typedef int holds; };

// With a conversion function for each number type, Clang tries hundreds of built-in operators on every a * b.
#define __WL_FROM(T) __WL_SELF(T value); __WL_SELF& operator=(T value);
#define __WL_SMALL_FLOAT(Other, Raw) \
  __WL_SELF() = default; \
  explicit __WL_SELF(Other value); \
  constexpr __WL_SELF(const Raw& raw) : __x(raw.x) {} \
  operator Raw() const; \
  __WL_SELF(double value); \
  __WL_SELF& operator=(double value); \
  volatile __WL_SELF& operator=(const Raw& raw) volatile; \
  operator Raw() const volatile; \
  template <class T, typename __wl_if<__is_arithmetic(T)>::holds = 0> operator T() const; \
  __WL_EACH(__WL_FROM, float, short, unsigned short, int, unsigned, long, unsigned long, long long, unsigned long long) \
  unsigned short __x;
#define __WL_SELF __half
struct __half { __WL_SMALL_FLOAT(__nv_bfloat16, __half_raw) };
#undef __WL_SELF
#define __WL_SELF __nv_bfloat16
struct __nv_bfloat16 { __WL_SMALL_FLOAT(__half, __nv_bfloat16_raw) };
#undef __WL_SELF
#define __WL_SMALL_PAIR(P, T) struct alignas(4) P { \
  T x, y; P() = default; constexpr P(const T& a, const T& b) : x(a), y(b) {} P(const P##_raw&); operator P##_raw() const; };
__WL_SMALL_PAIR(__half2, __half) __WL_SMALL_PAIR(__nv_bfloat162, __nv_bfloat16)

#define __WL_OPERATOR(T, op) __WL_WEAK T operator op(const T&, const T&); __WL_WEAK T& operator op##=(T&, const T&);
#define __WL_RELATION(T, op) __WL_WEAK bool operator op(const T&, const T&);
#define __WL_SMALL_OPERATIONS(T) \
  __WL_OPERATOR(T, +) __WL_OPERATOR(T, -) __WL_OPERATOR(T, *) __WL_OPERATOR(T, /) __WL_RELATION(T, ==) __WL_RELATION(T, !=) \
  __WL_RELATION(T, <) __WL_RELATION(T, >) __WL_RELATION(T, <=) __WL_RELATION(T, >=) \
  __WL_WEAK T operator-(const T&); __WL_WEAK T operator+(const T&); T &operator++(T&), &operator--(T&); \
  __WL_WEAK T atomicAdd(T* address, T val); __WL_SHUFFLES(T)
__WL_EACH(__WL_SMALL_OPERATIONS, __half, __half2, __nv_bfloat16, __nv_bfloat162)

// `name` and `pair` spell the types within the names of conversions.
#define __WL_SMALL_CONVERSIONS(T, P, name, pair) \
  __WL_CONVERT(T, __float2##name, float) __WL_CONVERT(T, __double2##name, double) __WL_CONVERT(float, __##name##2float, T) \
  __WL_ROUNDED(T, __float2##name, float) __WL_ROUNDED(T, __int2##name, int) __WL_ROUNDED(T, __uint2##name, unsigned) \
  __WL_ROUNDED(T, __short2##name, short) __WL_ROUNDED(T, __ushort2##name, unsigned short) __WL_ROUNDED(T, __ll2##name, long long) \
  __WL_ROUNDED(int, __##name##2int, T) __WL_ROUNDED(unsigned, __##name##2uint, T) __WL_ROUNDED(short, __##name##2short, T) \
  __WL_CONVERT(P, __float2##pair##_rn, float) __WL_CONVERT(P, __float22##pair##_rn, float2) \
  __WL_CONVERT(float2, __##pair##2float2, P) __WL_CONVERT(P, __##name##2##pair, T) \
  __WL_WEAK P __floats2##pair##_rn(float, float); __WL_WEAK P __halves2##pair(T, T); __WL_WEAK P make_##pair(T, T); \
  __WL_CONVERT(float, __low2float, P) __WL_CONVERT(float, __high2float, P) \
  T __low2##name(P), __high2##name(P), __short_as_##name(short), __ushort_as_##name(unsigned short); \
  P __low2##pair(P), __high2##pair(P), __lows2##pair(P, P), __highs2##pair(P, P), __lowhigh2highlow(P); \
  short __##name##_as_short(T); unsigned short __##name##_as_ushort(T); \
  int __hisinf(T); bool __hisnan(T); P __hisnan2(P), __h2div(P, P), __hcmadd(P, P, P);
__WL_SMALL_CONVERSIONS(__half, __half2, half, half2)
__WL_SMALL_CONVERSIONS(__nv_bfloat16, __nv_bfloat162, bfloat16, bfloat162)

#define __WL_BOTH(f, op) f(op, __half, __half2) f(op, __nv_bfloat16, __nv_bfloat162)
#define __WL_ARITHMETIC_OF(op, T, P) __WL_TWO(T, __h##op) __WL_TWO(P, __h##op##2) \
  T __h##op##_rn(T, T), __h##op##_sat(T, T), __h##op##_nan(T, T); P __h##op##2_rn(P, P), __h##op##2_sat(P, P), __h##op##2_nan(P, P);
#define __WL_COMPARISON_OF(op, T, P) bool __h##op(T, T), __h##op##u(T, T), __hb##op##2(P, P); P __h##op##2(P, P); \
  __WL_WEAK unsigned __h##op##2_mask(P, P);
#define __WL_FUNCTION_OF(op, T, P) __WL_CONVERT(T, h##op, T) __WL_CONVERT(P, h2##op, P)
#define __WL_SIGN_OF(op, T, P) __WL_CONVERT(T, __h##op, T) __WL_CONVERT(P, __h##op##2, P)
#define __WL_FUSED_OF(end, T, P) __WL_WEAK T __hfma##end(T, T, T); __WL_WEAK P __hfma2##end(P, P, P);
#define __WL_SMALL_ARITHMETIC(op) __WL_BOTH(__WL_ARITHMETIC_OF, op)
#define __WL_SMALL_COMPARISON(op) __WL_BOTH(__WL_COMPARISON_OF, op)
#define __WL_SMALL_FUNCTION(op) __WL_BOTH(__WL_FUNCTION_OF, op)
__WL_EACH(__WL_SMALL_ARITHMETIC, add, sub, mul, div, min, max)
__WL_EACH(__WL_SMALL_COMPARISON, eq, ne, lt, le, gt, ge)
__WL_EACH(__WL_SMALL_FUNCTION, sqrt, rsqrt, rcp, exp, exp2, exp10, log, log2, log10, sin, cos, tanh)
__WL_EACH(__WL_SMALL_FUNCTION, ceil, floor, rint, trunc)
__WL_BOTH(__WL_SIGN_OF, neg) __WL_BOTH(__WL_SIGN_OF, abs)
__WL_BOTH(__WL_FUSED_OF, ) __WL_BOTH(__WL_FUSED_OF, _sat) __WL_BOTH(__WL_FUSED_OF, _relu)
}
#endif
