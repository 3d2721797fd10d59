// at::Tensor and its most used operations.
#pragma once
#include "scalars.h"

// An operation takes anything, with a braced list in the first two places.
#define __WL_OPERATION(R, name, ...) template <class... A> R name(A&&...) __VA_ARGS__; \
  template <class... A> R name(c10::__List, A&&...) __VA_ARGS__;
#define __WL_METHOD(name) __WL_OPERATION(Tensor, name, const)
#define __WL_PLAIN_METHOD(name) template <class... A> Tensor name(A&&...) const;
#define __WL_METHOD_PAIR(name) __WL_PLAIN_METHOD(name) __WL_PLAIN_METHOD(name##_)
#define __WL_FUNCTION(name) template <class... A> Tensor name(const Tensor&, A&&...);
#define __WL_SHAPE_FUNCTION(name) __WL_FUNCTION(name) template <class... A> Tensor name(c10::__Any, c10::__List, A&&...);
#define __WL_FUNCTION_PAIR(name) __WL_FUNCTION(name) __WL_FUNCTION(name##_out)
#define __WL_FACTORY(name) __WL_OPERATION(Tensor, name)

namespace c10 {
struct TensorOptions {
  TensorOptions();
  TensorOptions(ScalarType); TensorOptions(caffe2::TypeMeta); TensorOptions(Device); TensorOptions(DeviceType, DeviceIndex = -1);
  TensorOptions(Layout); TensorOptions(MemoryFormat);
#define __WL_OPTION(name) template <class First, class... A> TensorOptions name(First, A...) const;
  __WL_EACH(__WL_OPTION, dtype, device, device_index, layout, requires_grad, pinned_memory, memory_format)
  caffe2::TypeMeta dtype() const;
  Device device() const;
};
TensorOptions dtype(ScalarType), device(Device), requires_grad(bool = true);
template <class T> TensorOptions dtype();
std::ostream& operator<<(std::ostream&, const TensorOptions&);
struct DataPtr { void *get() const, *mutable_get(); };
struct Allocator { DataPtr allocate(size_t bytes) const; };
}

namespace at {
using namespace c10;

template <class T> struct DefaultPtrTraits { using PtrType = T*; };
template <class T> struct RestrictPtrTraits { using PtrType = T*; };
template <class T, size_t N, template <class> class Traits = DefaultPtrTraits, class Index = int64_t> struct TensorAccessor {
  typename std::conditional<N == 1, T&, TensorAccessor<T, N - 1, Traits, Index>>::type operator[](Index) const;
  Index size(Index dimension) const, stride(Index dimension) const;
  T* data() const;
};
#define __WL_ACCESSOR(name, ...) template <class T, size_t N, template <class> class Traits = DefaultPtrTraits __VA_ARGS__> using name
__WL_ACCESSOR(GenericPackedTensorAccessor, , class Index = int64_t) = TensorAccessor<T, N, Traits, Index>;
__WL_ACCESSOR(PackedTensorAccessor, , class Index = int64_t) = TensorAccessor<T, N, Traits, Index>;
__WL_ACCESSOR(PackedTensorAccessor32) = TensorAccessor<T, N, Traits, int32_t>;
__WL_ACCESSOR(PackedTensorAccessor64) = TensorAccessor<T, N, Traits, int64_t>;

struct DeprecatedTypeProperties {
  bool is_cuda() const;
  ScalarType scalarType() const;
  operator ScalarType() const;
};

class Tensor {
public:
  int64_t size(int64_t dim) const, stride(int64_t dim) const, numel() const, dim() const, ndimension() const,
    element_size() const, storage_offset() const, get_device() const;
  size_t nbytes() const, itemsize() const;
  IntArrayRef sizes() const, strides() const;
  ScalarType scalar_type() const;
  caffe2::TypeMeta dtype() const;
  DeprecatedTypeProperties& type() const;
  Device device() const;
  Layout layout() const;
  TensorOptions options() const;
  MemoryFormat suggest_memory_format() const;
  std::string toString() const;
  bool defined() const, is_cuda() const, is_cpu() const, is_sparse() const, is_pinned() const, is_floating_point() const,
    is_contiguous(MemoryFormat = MemoryFormat::Contiguous) const, requires_grad() const, is_same(const Tensor&) const,
    is_same_size(const Tensor&) const, is_non_overlapping_and_dense() const, is_complex() const,
    equal(const Tensor&) const;

  void *data_ptr() const, *mutable_data_ptr() const;
  const void* const_data_ptr() const;
  template <class T> T* data_ptr() const;
  template <class T> T* mutable_data_ptr() const;
  template <class T> const T* const_data_ptr() const;
  template <class T> T* data() const;
  Scalar item() const;
  template <class T> T item() const;
  template <class T, size_t N> TensorAccessor<T, N> accessor() const;
#define __WL_PACK(name, Default) template <class T, size_t N, template <class> class Traits = DefaultPtrTraits, class Index = Default> \
  TensorAccessor<T, N, Traits, Index> name() const;
  __WL_PACK(packed_accessor, int64_t) __WL_PACK(generic_packed_accessor, int64_t) __WL_PACK(packed_accessor32, int32_t)
  __WL_PACK(packed_accessor64, int64_t)

  Tensor &operator=(const Scalar&), operator[](__Any) const, operator-() const, operator~() const, &operator+=(__Any),
    &operator-=(__Any), &operator*=(__Any), &operator/=(__Any), max() const, min() const;
  std::tuple<Tensor, Tensor> max(int64_t, bool = false) const, min(int64_t, bool = false) const, sort(...) const, topk(...) const;
  std::vector<Tensor> split(...) const, chunk(...) const, unbind(...) const;
  __WL_EACH(__WL_METHOD, view, reshape, resize_, permute, expand, repeat, new_zeros, new_ones, new_empty, new_full, sum, mean)
  __WL_EACH(__WL_METHOD, index, index_put_, flip, as_strided, to)
  __WL_EACH(__WL_PLAIN_METHOD, contiguous, clone, detach, cpu, cuda, toType, type_as, view_as, reshape_as, expand_as, data, grad)
  __WL_EACH(__WL_PLAIN_METHOD, slice, narrow, select, flatten, index_select, masked_select, gather, nonzero, argsort, argmax, any, all)
  __WL_EACH(__WL_PLAIN_METHOD, zero_, fill_, copy_, resize_as_, uniform_, normal_, record_stream, mm, bmm, matmul, prod, norm)
  __WL_EACH(__WL_METHOD_PAIR, add, sub, mul, div, pow, neg, abs, exp, log, sqrt, sigmoid, clamp)
  __WL_EACH(__WL_METHOD_PAIR, transpose, t, squeeze, unsqueeze, cumsum, addmm, addmv, masked_fill, scatter, scatter_add, index_add, floor)
  __WL_EACH(__WL_METHOD_PAIR, eq, ne, lt, le, gt, ge, clamp_min, clamp_max)
};
using TensorBase = Tensor;
using TensorList = ArrayRef<Tensor>;

#define __WL_TENSOR_OPERATOR(op) Tensor operator op(const Tensor&, const Tensor&), operator op(const Tensor&, const Scalar&), \
  operator op(const Scalar&, const Tensor&);
__WL_EACH(__WL_TENSOR_OPERATOR, +, -, *, /, &, |, ==, !=, <, <=, >, >=)
std::ostream& operator<<(std::ostream&, const Tensor&);
std::optional<Device> device_of(const Tensor&);

__WL_EACH(__WL_FACTORY, empty, zeros, ones, full, rand, randn, arange, eye, tensor, cat, stack, scalar_tensor)
__WL_EACH(__WL_FACTORY, randperm, linspace, empty_strided)
template <class... A> Tensor from_blob(void*, IntArrayRef, A&&...);
template <class... A> Tensor from_blob(void*, IntArrayRef, __List, A&&...);
__WL_EACH(__WL_FUNCTION, empty_like, zeros_like, ones_like, full_like, rand_like, randn_like, where, transpose, squeeze,
  unsqueeze, nonzero, argsort)
__WL_EACH(__WL_SHAPE_FUNCTION, sum, mean, reshape, sum_out, constant_pad_nd)
__WL_EACH(__WL_FUNCTION_PAIR, mm, bmm, matmul, addmm, add, mul, cumsum, index_select, gather, clamp, softmax, sigmoid)
std::tuple<Tensor, Tensor> sort(const Tensor&, ...), topk(const Tensor&, ...), _unique(const Tensor&, ...);
std::tuple<Tensor, Tensor, Tensor> unique_dim(const Tensor&, ...), _unique2(const Tensor&, ...);

Tensor max(const Tensor&), min(const Tensor&), max(const Tensor&, const Tensor&), min(const Tensor&, const Tensor&);
std::tuple<Tensor, Tensor> max(const Tensor&, int64_t, bool = false), min(const Tensor&, int64_t, bool = false);
int64_t numel(const Tensor&), size(const Tensor&, int64_t dim);
template <class T> struct numeric_limits { static T lowest(), max(), lower_bound(), upper_bound(); };
struct Context { void alertNotDeterministic(const char*) const, lazyInitCUDA(); bool deterministicAlgorithms() const; };
Context& globalContext();

struct PhiloxCudaState { uint64_t seed_, offset_; bool captured_; };
struct CUDAGeneratorImpl {
  PhiloxCudaState philox_cuda_state(uint64_t increment);
  std::pair<uint64_t, uint64_t> philox_engine_inputs(uint64_t increment);
  std::mutex mutex_;
};
struct Generator { std::mutex& mutex(); template <class T> T* get() const; };
template <class T> T* get_generator_or_default(const std::optional<Generator>&, const Generator&);
template <class T> T* check_generator(std::optional<Generator>);

struct TensorArg { TensorArg(const Tensor&, const char*, int); const Tensor *operator->() const, &operator*() const; };
using CheckedFrom = const char*;
#define __WL_ARGUMENT_CHECK(name) void name(CheckedFrom, ArrayRef<TensorArg>), name(CheckedFrom, const TensorArg&, const TensorArg&);
__WL_EACH(__WL_ARGUMENT_CHECK, checkAllSameGPU, checkAllSameType, checkAllContiguous, checkSameGPU, checkSameType, checkContiguous)

namespace indexing {
struct Slice { template <class... A> Slice(A...); };
constexpr std::nullopt_t None = std::nullopt;
extern const Slice Ellipsis;
}

template <class T> struct __Accumulator { using type = typename std::conditional<std::is_integral<T>::value, int64_t, T>::type; };
template <> struct __Accumulator<Half> { using type = float; };
template <> struct __Accumulator<BFloat16> { using type = float; };
template <class T, bool IsCuda> using acc_type = typename __Accumulator<T>::type;
template <class T> using opmath_type = typename std::conditional<std::is_integral<T>::value, T, typename __Accumulator<T>::type>::type;
template <class T> T ceil_div(T a, T b);
template <class T> T round_up(T a, T b);
}

namespace torch {
using namespace at;
constexpr ScalarType kUInt8 = kByte, kInt8 = kChar, kInt16 = kShort, kInt32 = kInt, kInt64 = kLong, kFloat16 = kHalf,
  kFloat32 = kFloat, kFloat64 = kDouble, kU8 = kByte, kI8 = kChar, kI16 = kShort, kI32 = kInt, kI64 = kLong, kF16 = kHalf,
  kF32 = kFloat, kF64 = kDouble;
using Dtype = ScalarType;
struct NoGradGuard { NoGradGuard(); };
}
