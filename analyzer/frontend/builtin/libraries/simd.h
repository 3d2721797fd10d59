// SSE, and the types of AVX. The rest of <immintrin.h> would take longer to parse than most projects' own code.
#pragma once
#if defined(__x86_64__) && __has_include(<nmmintrin.h>)
#include <nmmintrin.h>
#endif
#define __WL_SIMD(bits) typedef float __m##bits __attribute__((vector_size(bits / 8))); \
  typedef double __m##bits##d __attribute__((vector_size(bits / 8))); \
  typedef long long __m##bits##i __attribute__((vector_size(bits / 8)));
__WL_SIMD(256) __WL_SIMD(512)
