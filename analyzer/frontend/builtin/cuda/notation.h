// The shorthand of the built-in headers. They declare only: no rule reads a library's code.
#pragma once
#ifdef __cplusplus
#define __WL_C_BEGIN extern "C" {
#define __WL_C_END }
#define __WL_OR(value) = value
#else
#define __WL_C_BEGIN
#define __WL_C_END
#define __WL_OR(value)
#endif

// The parameters of a function whose arguments matter to no rule.
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
#define __WL_ANY (...)
#else
#define __WL_ANY ()
#endif

// Projects define some intrinsics themselves, for older GPUs or for the host. As templates, ours give way to theirs.
#define __WL_WEAK template <class = void>
#define __WL_TWO(T, name) __WL_WEAK T name(T a, T b);
#define __WL_CONVERT(R, name, A) __WL_WEAK R name(A x);

#define __WL_ENUM(name, ...) typedef enum name { __VA_ARGS__ } name;
#define __WL_STRUCT(name, ...) typedef struct name { __VA_ARGS__ } name;

// __WL_EACH(f, a, b, ...) is f(a) f(b) ..., for up to 12 items. It does not nest.
#define __WL_EACH(f, ...) __WL_EACH_OF(f, __VA_ARGS__,,,,,,,,,,,)
#define __WL_EACH_OF(f, a, b, c, d, e, g, h, i, j, k, l, m, ...) f(a) __WL_IF(f, b) __WL_IF(f, c) __WL_IF(f, d) \
  __WL_IF(f, e) __WL_IF(f, g) __WL_IF(f, h) __WL_IF(f, i) __WL_IF(f, j) __WL_IF(f, k) __WL_IF(f, l) __WL_IF(f, m) \
  __VA_OPT__(__WL_NO_MORE(__VA_ARGS__))
#define __WL_IF(f, ...) __VA_OPT__(f(__VA_ARGS__))
#define __WL_NO_MORE(first, ...) first // A thirteenth item becomes a syntax error.
