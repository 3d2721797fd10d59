// What device code can use without an #include: the index variables, intrinsics and atomics.
#pragma once
#include "runtime.h"
#ifdef __cplusplus
#include "mathematics.h"
extern "C++" {
extern const __device__ uint3 threadIdx, blockIdx;
extern const __device__ dim3 blockDim, gridDim;
extern const __device__ int warpSize;

void __syncthreads(), __syncwarp(unsigned mask = 0xffffffff), __threadfence(), __threadfence_block(), __threadfence_system(),
  __brkpt(), __prof_trigger(int), cudaGridDependencySynchronize(), cudaTriggerProgrammaticLaunchCompletion();
__attribute__((noreturn)) void __trap();
int __syncthreads_count(int predicate), __syncthreads_and(int predicate), __syncthreads_or(int predicate);
__WL_WEAK void __nanosleep(unsigned nanoseconds);
__WL_WEAK long long clock64();
void __pipeline_memcpy_async(void* to, const void* from, size_t size, size_t zeros = 0), __pipeline_commit(),
  __pipeline_wait_prior(size_t);
unsigned __isGlobal(const void*), __isShared(const void*), __isConstant(const void*), __isLocal(const void*);
size_t __cvta_generic_to_shared(const void*), __cvta_generic_to_global(const void*), __cvta_generic_to_local(const void*);
void *__cvta_shared_to_generic(size_t), *__cvta_global_to_generic(size_t);

// Warps.
__WL_WEAK unsigned __activemask();
__WL_WEAK unsigned __ballot(int predicate);
__WL_WEAK unsigned __ballot_sync(unsigned mask, int predicate);
#define __WL_VOTE(name) __WL_WEAK int name(int predicate); __WL_WEAK int name##_sync(unsigned mask, int predicate);
__WL_EACH(__WL_VOTE, __all, __any, __uni)
#define __WL_SHUFFLE(name, Lane, T) __WL_WEAK T name##_sync(unsigned mask, T var, Lane lane, int width = 32); \
  __WL_WEAK T name(T var, Lane lane, int width = 32);
#define __WL_SHUFFLES(T) __WL_SHUFFLE(__shfl, int, T) __WL_SHUFFLE(__shfl_up, unsigned, T) \
  __WL_SHUFFLE(__shfl_down, unsigned, T) __WL_SHUFFLE(__shfl_xor, int, T)
__WL_EACH(__WL_SHUFFLES, int, unsigned, long, unsigned long, long long, unsigned long long, float, double)
template <class T> unsigned __match_any_sync(unsigned mask, T value);
template <class T> unsigned __match_all_sync(unsigned mask, T value, int* predicate);
#define __WL_REDUCE(op) __WL_WEAK int __reduce_##op##_sync(unsigned mask, int value); \
  __WL_WEAK unsigned __reduce_##op##_sync(unsigned mask, unsigned value);
__WL_EACH(__WL_REDUCE, add, min, max, and, or, xor)

// Atomics and cached access.
#define __WL_ATOMIC(name, T, ...) __WL_WEAK T name(T* address, __VA_ARGS__); __WL_WEAK T name##_block(T* address, __VA_ARGS__); \
  __WL_WEAK T name##_system(T* address, __VA_ARGS__);
#define __WL_INTEGER_ATOMICS(T) __WL_ATOMIC(atomicMin, T, T val) __WL_ATOMIC(atomicMax, T, T val) \
  __WL_ATOMIC(atomicAnd, T, T val) __WL_ATOMIC(atomicOr, T, T val) __WL_ATOMIC(atomicXor, T, T val)
#define __WL_ATOMIC_ADD(T) __WL_ATOMIC(atomicAdd, T, T val)
#define __WL_ATOMIC_EXCHANGE(T) __WL_ATOMIC(atomicExch, T, T val)
#define __WL_ATOMIC_SWAP(T) __WL_ATOMIC(atomicCAS, T, T compare, T val)
__WL_EACH(__WL_INTEGER_ATOMICS, int, unsigned, long long, unsigned long long)
__WL_EACH(__WL_ATOMIC_ADD, int, unsigned, unsigned long long, float, double, float2, float4)
__WL_EACH(__WL_ATOMIC_EXCHANGE, int, unsigned, unsigned long long, float)
__WL_EACH(__WL_ATOMIC_SWAP, int, unsigned, unsigned long long, unsigned short)
__WL_ATOMIC(atomicSub, int, int val) __WL_ATOMIC(atomicSub, unsigned, unsigned val)
__WL_ATOMIC(atomicInc, unsigned, unsigned val) __WL_ATOMIC(atomicDec, unsigned, unsigned val)
#define __WL_LOAD(name) template <class T, class... None> T name(const T* address, None...);
#define __WL_STORE(name) template <class T, class V> void name(T* address, V value);
__WL_EACH(__WL_LOAD, __ldg, __ldca, __ldcg, __ldcs, __ldcv, __ldlu)
__WL_EACH(__WL_STORE, __stcg, __stcs, __stwb, __stwt)

// Integers.
__WL_TWO(int, __mul24) __WL_TWO(int, __mulhi) __WL_TWO(int, __hadd) __WL_TWO(int, __rhadd) __WL_TWO(long long, __mul64hi)
__WL_TWO(unsigned long long, __umul64hi)
#define __WL_UNSIGNED_PAIR(name) __WL_TWO(unsigned, name)
__WL_EACH(__WL_UNSIGNED_PAIR, __umul24, __umulhi, __uhadd, __urhadd)
#define __WL_PACKED(op) __WL_TWO(unsigned, __v##op##2) __WL_TWO(unsigned, __v##op##4)
__WL_EACH(__WL_PACKED, add, addss, addus, sub, subss, subus, maxs, maxu, mins, minu, avgs, avgu)
__WL_EACH(__WL_PACKED, cmpeq, cmpne, cmpges, cmpgeu, cmpgts, cmpgtu, cmples, cmpleu, cmplts, cmpltu, seteq, setne)
__WL_EACH(__WL_PACKED, absdiffs, absdiffu, sads, sadu, haddu)
#define __WL_UNSIGNED_SINGLE(name) __WL_CONVERT(unsigned, name, unsigned)
__WL_EACH(__WL_UNSIGNED_SINGLE, __brev, __vabs2, __vabs4, __vneg2, __vneg4, __vabsss2, __vabsss4)
__WL_CONVERT(int, __clz, int) __WL_CONVERT(int, __clzll, long long) __WL_CONVERT(int, __ffs, int)
__WL_CONVERT(int, __ffsll, long long) __WL_CONVERT(int, __popc, unsigned) __WL_CONVERT(int, __popcll, unsigned long long)
__WL_CONVERT(unsigned long long, __brevll, unsigned long long)
#define __WL_UNSIGNED_TRIPLE(name) __WL_WEAK unsigned name(unsigned a, unsigned b, unsigned c);
__WL_EACH(__WL_UNSIGNED_TRIPLE, __byte_perm, __funnelshift_l, __funnelshift_lc, __funnelshift_r, __funnelshift_rc, __usad,
  __sad, __fns)
#define __WL_DOT(name) template <class A, class B, class C> C name(A a, B b, C c);
__WL_EACH(__WL_DOT, __dp4a, __dp2a_lo, __dp2a_hi)

// Floating point.
__WL_CONVERT(int, __float_as_int, float) __WL_CONVERT(unsigned, __float_as_uint, float)
__WL_CONVERT(float, __int_as_float, int) __WL_CONVERT(float, __uint_as_float, unsigned)
__WL_CONVERT(long long, __double_as_longlong, double) __WL_CONVERT(double, __longlong_as_double, long long)
__WL_CONVERT(int, __double2hiint, double) __WL_CONVERT(int, __double2loint, double)
double __hiloint2double(int high, int low), __int2double_rn(int), __uint2double_rn(unsigned);
#define __WL_ROUNDED(R, name, ...) R name##_rn(__VA_ARGS__), name##_rz(__VA_ARGS__), name##_ru(__VA_ARGS__), name##_rd(__VA_ARGS__);
#define __WL_INTEGER_CONVERSIONS(name, T) __WL_ROUNDED(T, __float2##name, float) __WL_ROUNDED(T, __double2##name, double) \
  __WL_ROUNDED(float, __##name##2float, T)
__WL_INTEGER_CONVERSIONS(int, int) __WL_INTEGER_CONVERSIONS(uint, unsigned) __WL_INTEGER_CONVERSIONS(ll, long long)
__WL_INTEGER_CONVERSIONS(ull, unsigned long long)
__WL_ROUNDED(double, __ll2double, long long) __WL_ROUNDED(double, __ull2double, unsigned long long)
__WL_ROUNDED(float, __double2float, double)
#define __WL_ROUNDED_PAIR(op) __WL_ROUNDED(float, __f##op, float, float) __WL_ROUNDED(double, __d##op, double, double)
#define __WL_ROUNDED_SINGLE(op) __WL_ROUNDED(float, __f##op, float) __WL_ROUNDED(double, __d##op, double)
__WL_EACH(__WL_ROUNDED_PAIR, add, sub, mul, div)
__WL_EACH(__WL_ROUNDED_SINGLE, rcp, sqrt, rsqrt)
__WL_ROUNDED(float, __fmaf, float, float, float) __WL_ROUNDED(float, __fmaf_ieee, float, float, float)
__WL_ROUNDED(double, __fma, double, double, double)

// Textures and surfaces.
#define __WL_TEXTURE_OBJECT_READ(name) template <class T, class... A> T name(cudaTextureObject_t, A...); \
  template <class T, class... A> void name(T* to, cudaTextureObject_t, A...);
__WL_EACH(__WL_TEXTURE_OBJECT_READ, tex1Dfetch, tex1D, tex2D, tex3D, tex1DLod, tex2DLod, tex3DLod, tex1DLayered,
  tex2DLayered, texCubemap, tex2Dgather, tex2DGrad)
#define __WL_SURFACE_OBJECT_ACCESS(shape) __WL_TEXTURE_OBJECT_READ(surf##shape##read) \
  template <class T, class... A> void surf##shape##write(T value, cudaSurfaceObject_t, A...);
__WL_EACH(__WL_SURFACE_OBJECT_ACCESS, 1D, 2D, 3D, 1DLayered, 2DLayered, Cubemap)
}
#endif
