// The mathematics that CUDA adds to the C library's, for the host and the device.
#pragma once
#include "notation.h"
extern "C++" {
#define __WL_MIN_MAX(R, A, B) __WL_WEAK R min(A a, B b); __WL_WEAK R max(A a, B b);
#define __WL_MIXED_MIN_MAX(Wide, Narrow) __WL_MIN_MAX(Wide, Wide, Wide) __WL_MIN_MAX(Narrow, Narrow, Narrow) \
  __WL_MIN_MAX(Wide, Wide, Narrow) __WL_MIN_MAX(Wide, Narrow, Wide)
__WL_MIXED_MIN_MAX(unsigned, int) __WL_MIXED_MIN_MAX(unsigned long, long) __WL_MIXED_MIN_MAX(unsigned long long, long long)
__WL_MIXED_MIN_MAX(double, float)
__WL_TWO(unsigned, umin) __WL_TWO(unsigned, umax) __WL_TWO(long long, llmin) __WL_TWO(long long, llmax)
__WL_TWO(unsigned long long, ullmin) __WL_TWO(unsigned long long, ullmax)

#define __WL_FAST(name) __WL_CONVERT(float, name, float)
__WL_EACH(__WL_FAST, __expf, __exp10f, __logf, __log2f, __log10f, __sinf, __cosf, __tanf, __tanhf, __saturatef, saturate)
__WL_TWO(float, __powf) __WL_TWO(float, __fdividef) __WL_TWO(float, fdividef) __WL_TWO(float, rhypotf) __WL_TWO(double, rhypot)
#define __WL_MATH(name) __WL_CONVERT(float, name##f, float) __WL_CONVERT(double, name, double) __WL_CONVERT(float, name, float) \
  template <class T, class = decltype(T() % 2)> double name(T x);
__WL_EACH(__WL_MATH, rsqrt, rcbrt, sinpi, cospi, erfinv, erfcinv, erfcx, normcdf, normcdfinv, cyl_bessel_i0, cyl_bessel_i1, exp10)
#define __WL_SINE_AND_COSINE(T, name) __WL_WEAK void name(T x, T* sine, T* cosine);
__WL_SINE_AND_COSINE(float, __sincosf) __WL_SINE_AND_COSINE(float, sincos) __WL_SINE_AND_COSINE(float, sincospif)
__WL_SINE_AND_COSINE(float, sincospi) __WL_SINE_AND_COSINE(double, sincospi)
float norm3df(float, float, float), rnorm3df(float, float, float), norm4df(float, float, float, float),
  rnorm4df(float, float, float, float), normf(int, const float*);
double norm3d(double, double, double), rnorm3d(double, double, double), norm4d(double, double, double, double);
}
