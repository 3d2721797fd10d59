// PyTorch's scalar types, devices and small containers.
#pragma once
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <algorithm>
#include <array>
#include <cfloat>
#include <cmath>
#include <cstdint>
#include <functional>
#include <iostream>
#include <limits>
#include <map>
#include <memory>
#include <mutex>
#include <numeric>
#include <optional>
#include <sstream>
#include <stdexcept>
#include <string>
#include <tuple>
#include <unordered_map>
#include <vector>
#include "../cuda/notation.h"

namespace c10 {
using std::optional; using std::nullopt; using std::nullopt_t; using std::make_optional; using std::string_view;
struct Error : std::exception {};
template <class... A> std::string str(const A&...);
// Stands for a parameter whose type matters to no rule.
struct __Any { template <class T> __Any(const T&); __Any(std::initializer_list<__Any>); };
using __List = std::initializer_list<__Any>;

template <class T> class ArrayRef {
public:
  using value_type = T;
  ArrayRef(); ArrayRef(const T&); ArrayRef(std::initializer_list<T>); ArrayRef(const T*, size_t);
  template <class Container, class = typename Container::value_type> ArrayRef(const Container&);
  const T &operator[](size_t) const, &at(size_t) const, &front() const, &back() const, *data() const, *begin() const, *end() const;
  size_t size() const;
  bool empty() const, equals(ArrayRef) const;
  ArrayRef slice(size_t, size_t = 0) const;
  std::vector<T> vec() const;
  friend bool operator==(ArrayRef, ArrayRef) { return true; }
  friend bool operator!=(ArrayRef, ArrayRef) { return true; }
  friend std::ostream& operator<<(std::ostream& out, ArrayRef) { return out; }
};
using IntArrayRef = ArrayRef<int64_t>;
using IntList = IntArrayRef;
template <class T, unsigned = 0> using SmallVector = std::vector<T>;
template <class T> ArrayRef<T> irange(T end);
template <class B, class T> ArrayRef<T> irange(B begin, T end);

// Arithmetic goes through float. Templates make these operators a better match than the built-in ones.
#define __WL_TORCH_OPERATOR(T, op) T operator op(const T&, const T&); template <class U> T& operator op##=(T&, const U&); \
  template <class U, class = __Number<U>> __Mixed<T, U> operator op(T, U); \
  template <class U, class = __Number<U>> __Mixed<T, U> operator op(U, T);
template <class U> using __Number = typename std::enable_if<std::is_arithmetic<U>::value>::type;
template <class T, class U> using __Mixed = typename std::conditional<std::is_floating_point<U>::value, U, T>::type;
#define __WL_TORCH_FLOAT(T, Native) \
  struct T { unsigned short x; T() = default; T(float); T(const Native&); operator float() const; operator Native() const; }; \
  T operator-(const T&); \
  __WL_TORCH_OPERATOR(T, +) __WL_TORCH_OPERATOR(T, -) __WL_TORCH_OPERATOR(T, *) __WL_TORCH_OPERATOR(T, /)
__WL_TORCH_FLOAT(Half, __half) __WL_TORCH_FLOAT(BFloat16, __nv_bfloat16)
#define __WL_TORCH_BYTE_FLOAT(T) struct T { uint8_t x; T() = default; T(float); operator float() const; };
__WL_EACH(__WL_TORCH_BYTE_FLOAT, Float8_e5m2, Float8_e4m3fn, Float8_e5m2fnuz, Float8_e4m3fnuz)
template <class T> struct complex {
  using value_type = T;
  complex() = default;
  complex(T real, T imaginary = T());
  T real() const, imag() const;
  complex operator+(complex) const, operator-(complex) const, operator*(complex) const, operator/(complex) const, &operator+=(complex);
  T real_, imag_;
};

enum class ScalarType : int8_t { Byte, Char, Short, Int, Long, Half, Float, Double, ComplexHalf, ComplexFloat, ComplexDouble,
  Bool, QInt8, QUInt8, QInt32, BFloat16, Float8_e5m2 = 23, Float8_e4m3fn, Float8_e5m2fnuz, Float8_e4m3fnuz, UInt16, UInt32, UInt64 };
#define __WL_SCALAR_TYPE(name) constexpr ScalarType k##name = ScalarType::name;
__WL_EACH(__WL_SCALAR_TYPE, Byte, Char, Short, Int, Long, Half, Float, Double, ComplexFloat, ComplexDouble, Bool, BFloat16)
__WL_EACH(__WL_SCALAR_TYPE, Float8_e5m2, Float8_e4m3fn, Float8_e5m2fnuz, Float8_e4m3fnuz, UInt16, UInt32, UInt64)
const char* toString(ScalarType);
size_t elementSize(ScalarType);
bool isFloatingType(ScalarType), isIntegralType(ScalarType, bool = false);
std::ostream& operator<<(std::ostream&, ScalarType);
template <class T> struct CppTypeToScalarType { static constexpr ScalarType value{}; };
namespace impl {
template <ScalarType Type> using ScalarTypeToCPPTypeT = __type_pack_element<(int(Type) < 16 ? int(Type) : 16), uint8_t, int8_t,
  int16_t, int, int64_t, Half, float, double, complex<Half>, complex<float>, complex<double>, bool, int8_t, uint8_t, int,
  BFloat16, Float8_e4m3fn>;
template <ScalarType Type> struct ScalarTypeToCPPType { using type = ScalarTypeToCPPTypeT<Type>; };
}

struct Scalar {
  Scalar();
  template <class T, class = decltype(double(std::declval<T>()))> Scalar(T);
  template <class T> T to() const;
  int toInt() const; int64_t toLong() const; float toFloat() const; double toDouble() const; bool toBool() const;
};

enum class DeviceType : int8_t { CPU, CUDA, HIP = 6, XLA = 9, XPU = 12, MPS, Meta, PrivateUse1 = 20, COMPILE_TIME_MAX_DEVICE_TYPES };
std::string DeviceTypeName(DeviceType, bool lowerCase = false);
std::ostream& operator<<(std::ostream&, DeviceType);
constexpr DeviceType kCPU = DeviceType::CPU, kCUDA = DeviceType::CUDA;
using DeviceIndex = int8_t;
struct Device {
  Device(DeviceType, DeviceIndex = -1);
  Device(const std::string&);
  DeviceType type() const;
  DeviceIndex index() const;
  bool is_cuda() const, is_cpu() const, has_index() const, operator==(const Device&) const, operator!=(const Device&) const;
  std::string str() const;
};
std::ostream& operator<<(std::ostream&, const Device&);
enum class MemoryFormat : int8_t { Contiguous, Preserve, ChannelsLast, ChannelsLast3d };
enum class Layout : int8_t { Strided, Sparse };
constexpr Layout kStrided = Layout::Strided;
}

namespace caffe2 {
struct TypeMeta {
  operator c10::ScalarType() const;
  c10::ScalarType toScalarType() const;
  size_t itemsize() const;
  std::string_view name() const;
  template <class T> static TypeMeta Make();
};
std::ostream& operator<<(std::ostream&, TypeMeta);
}

namespace std {
#define __WL_TORCH_LIMITS(T) template <> class numeric_limits<c10::T> : public numeric_limits<float> {};
__WL_EACH(__WL_TORCH_LIMITS, Half, BFloat16, Float8_e5m2, Float8_e4m3fn)
}
