// The base of a small C++ library, for machines without the headers of one: type traits, utilities and exceptions.
#pragma once
#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#ifndef PRId64
#include <inttypes.h>
#endif
#include "../cuda/notation.h"
#undef isnan
#undef isinf
#undef isfinite
#undef signbit

void *operator new(size_t, void*) noexcept, *operator new[](size_t, void*) noexcept;

namespace std {
#define __WL_USING(name) using ::name;
__WL_EACH(__WL_USING, size_t, ptrdiff_t, int8_t, int16_t, int32_t, int64_t, uint8_t, uint16_t, uint32_t, uint64_t, intptr_t, uintptr_t)
__WL_EACH(__WL_USING, printf, fprintf, sprintf, snprintf, puts, fputs, fflush, fopen, fclose, fread, fwrite, FILE)
__WL_EACH(__WL_USING, malloc, calloc, realloc, free, exit, abort, atoi, atof, strtol, getenv, rand, srand)
__WL_EACH(__WL_USING, memcpy, memmove, memset, memcmp, strlen, strcmp, strncmp, strcpy, time, clock, clock_t, time_t)
using nullptr_t = decltype(nullptr);
}

// The C++ library's overloads of the C library's mathematics.
#define __WL_FLOAT1(name) __WL_CONVERT(float, name, float) template <class T, class = decltype(T() % 2)> double name(T); \
  namespace std { using ::name; using ::name##f; }
#define __WL_FLOAT2(name) template <class A, class B, class R = decltype(A() + B() + 0.0f)> R name(A, B); \
  namespace std { using ::name; using ::name##f; }
#define __WL_CLASSIFY(name) template <class T> bool name(T); namespace std { using ::name; }
__WL_EACH(__WL_FLOAT1, sin, cos, tan, asin, acos, atan, tanh, erf, exp, exp2, log, log2)
__WL_EACH(__WL_FLOAT1, log10, sqrt, cbrt, fabs, ceil, floor, round, trunc)
__WL_EACH(__WL_FLOAT2, pow, fmin, fmax, fmod, atan2, hypot, copysign)
__WL_EACH(__WL_CLASSIFY, isnan, isinf, isfinite, signbit)
template <class T, class = decltype(T() * 1.0)> T abs(T);

namespace std {
using ::abs;

template <class T, T V> struct integral_constant { static constexpr T value = V; constexpr operator T() const { return V; } };
template <bool V> using bool_constant = integral_constant<bool, V>;
using true_type = bool_constant<true>;
using false_type = bool_constant<false>;
#define __WL_TRAIT(name) template <class T> struct name : bool_constant<__##name(T)> {}; \
  template <class T> constexpr bool name##_v = __##name(T);
#define __WL_RELATION_TRAIT(name) template <class A, class B> struct name : bool_constant<__##name(A, B)> {}; \
  template <class A, class B> constexpr bool name##_v = __##name(A, B);
#define __WL_TRANSFORM(name) template <class T> struct name { using type = __##name(T); }; template <class T> using name##_t = __##name(T);
__WL_EACH(__WL_TRAIT, is_void, is_integral, is_floating_point, is_arithmetic, is_signed, is_unsigned, is_pointer, is_const,
  is_enum, is_class, is_trivially_copyable, is_reference)
__WL_EACH(__WL_RELATION_TRAIT, is_same, is_base_of, is_convertible)
__WL_EACH(__WL_TRANSFORM, decay, remove_cv, remove_const, remove_pointer, make_signed, make_unsigned, underlying_type)
template <class T> struct remove_reference { using type = __remove_reference_t(T); };
template <class T> using remove_reference_t = __remove_reference_t(T);
template <bool, class T = void> struct enable_if {};
template <class T> struct enable_if<true, T> { using type = T; };
template <bool C, class T = void> using enable_if_t = typename enable_if<C, T>::type;
template <bool C, class A, class B> using conditional_t = __type_pack_element<C, B, A>;
template <bool C, class A, class B> struct conditional { using type = conditional_t<C, A, B>; };
template <class...> using void_t = void;

template <class T> T&& declval();
template <class T> constexpr remove_reference_t<T>&& move(T&& value) noexcept { return static_cast<remove_reference_t<T>&&>(value); }
template <class T> constexpr T&& forward(remove_reference_t<T>& value) noexcept { return static_cast<T&&>(value); }
template <class T> void swap(T&, T&);
template <class T> class initializer_list {
  const T* first_;
  size_t size_;
public:
  constexpr size_t size() const { return size_; }
  constexpr const T* begin() const { return first_; }
  constexpr const T* end() const { return first_ + size_; }
};
template <class T> constexpr const T& min(const T& a, const T& b) { return b < a ? b : a; }
template <class T> constexpr const T& max(const T& a, const T& b) { return a < b ? b : a; }
template <class T> constexpr const T& clamp(const T& v, const T& low, const T& high) { return v < low ? low : high < v ? high : v; }
template <class T> T min(initializer_list<T>);
template <class T> T max(initializer_list<T>);

template <class T> class numeric_limits {
  static constexpr bool isFloat = __is_same(T, float);
public:
  static constexpr bool is_integer = __is_integral(T), is_signed = __is_signed(T);
  static constexpr T max() {
    if constexpr (is_integer) return T(~0ULL >> (64 - 8 * sizeof(T) + is_signed));
    else return T(isFloat ? FLT_MAX : DBL_MAX);
  }
  static constexpr T lowest() {
    if constexpr (is_integer) return T(is_signed ? -max() - 1 : 0);
    else return T(isFloat ? -FLT_MAX : -DBL_MAX);
  }
  static constexpr T min() { return is_integer ? lowest() : T(isFloat ? FLT_MIN : DBL_MIN); }
  static constexpr T epsilon() { return T(isFloat ? FLT_EPSILON : DBL_EPSILON); }
  static constexpr T infinity() { return T(__builtin_inff()); }
  static constexpr T quiet_NaN() { return T(__builtin_nanf("")); }
};

template <class A, class B> struct pair { A first; B second; pair() = default; pair(const A&, const B&); };
template <class A, class B> pair<A, B> make_pair(A, B);
template <class... T> struct tuple {
  template <class... A> tuple(const A&...);
};
template <class... T> tuple<T...> make_tuple(T...);
template <class... T> tuple<T&...> tie(T&...);
template <size_t I, class... T> __type_pack_element<I, T...>& get(const tuple<T...>&);
template <class> struct tuple_size;
template <size_t, class> struct tuple_element;
template <class... T> struct tuple_size<tuple<T...>> : integral_constant<size_t, sizeof...(T)> {};
template <size_t I, class... T> struct tuple_element<I, tuple<T...>> { using type = __type_pack_element<I, T...>; };

struct nullopt_t {};
constexpr nullopt_t nullopt{};
template <class T> struct optional {
  optional(nullopt_t = {});
  optional(const T&);
  explicit operator bool() const;
  bool has_value() const;
  T &value() const, &operator*() const, *operator->() const, value_or(const T&) const;
};
template <class T> optional<T> make_optional(T);

template <class> class function;
template <class R, class... A> class function<R(A...)> {
public:
  function();
  template <class F> function(F);
  explicit operator bool() const;
  R operator()(A...) const;
};
#define __WL_STD_FUNCTOR(name) template <class T = void> struct name { template <class A, class... B> A operator()(A, B...) const; };
#define __WL_STD_PREDICATE(name) template <class T = void> struct name { template <class... A> bool operator()(A...) const; };
__WL_EACH(__WL_STD_FUNCTOR, plus, minus, multiplies, divides, modulus, negate, bit_and, bit_or, bit_xor)
__WL_EACH(__WL_STD_PREDICATE, less, greater, less_equal, greater_equal, equal_to, not_equal_to, logical_and, logical_or, logical_not)

class type_info { public: const char* name() const; bool operator==(const type_info&) const; };
class exception { public: virtual ~exception(); virtual const char* what() const noexcept; };
#define __WL_EXCEPTION(name) struct name : exception { template <class... Text> explicit name(const Text&...); };
__WL_EACH(__WL_EXCEPTION, runtime_error, logic_error, invalid_argument, out_of_range, length_error, bad_alloc)
[[noreturn]] void terminate();
}
