// PyTorch as an extension uses it: streams, guards, checks, dispatch and bindings.
#pragma once
#include <cublas_v2.h>
#include <cuda.h>
#include <cuda_runtime.h>
#include "../libraries/glog.h"
#include "tensor.h"
#define TORCH_VERSION_MAJOR 2
#define TORCH_VERSION_MINOR 5
#define TORCH_VERSION_PATCH 0

namespace c10 { namespace cuda {
struct CUDAStream {
  operator cudaStream_t() const;
  cudaStream_t stream() const;
  DeviceIndex device_index() const;
  void synchronize() const;
};
CUDAStream getCurrentCUDAStream(DeviceIndex = -1), getDefaultCUDAStream(DeviceIndex = -1),
  getStreamFromPool(bool highPriority = false, DeviceIndex = -1), getStreamFromExternal(cudaStream_t, DeviceIndex);
void setCurrentCUDAStream(CUDAStream), set_device(DeviceIndex), device_synchronize();
DeviceIndex current_device(), device_count();
namespace CUDACachingAllocator { Allocator* get(); void *raw_alloc(size_t), raw_delete(void*), emptyCache(); }
#define __WL_GUARD(name) struct name { template <class... A> explicit name(A...); void set_device(Device), set_index(DeviceIndex); };
__WL_EACH(__WL_GUARD, CUDAGuard, OptionalCUDAGuard, CUDAStreamGuard, OptionalCUDAStreamGuard)
}
__WL_EACH(__WL_GUARD, DeviceGuard, OptionalDeviceGuard, StreamGuard)
}

namespace at { namespace cuda {
using namespace c10::cuda;
cudaDeviceProp *getCurrentDeviceProperties(), *getDeviceProperties(int64_t device);
cublasHandle_t getCurrentCUDABlasHandle();
int warp_size();
int64_t getNumGPUs();
template <class T> T ATenCeilDiv(T a, T b);
namespace philox { std::tuple<uint64_t, uint64_t> unpack(PhiloxCudaState); }
namespace detail {
const Generator& getDefaultCUDAGenerator(DeviceIndex = -1);
bool canUse32BitIndexMath(const Tensor&, int64_t limit = 0);
template <class T, class Index> struct TensorInfo { T* data; Index sizes[25], strides[25]; int dims; int collapseDims(int = -1); };
template <class T, class Index> TensorInfo<T, Index> getTensorInfo(const Tensor&);
template <class T, class Index, int Dims> struct IndexToOffset { static Index get(Index, const TensorInfo<T, Index>&); };
}
} }

namespace torch {
namespace cuda { bool is_available(); size_t device_count(); void synchronize(int64_t device = -1); }
namespace autograd {
using Variable = Tensor;
using variable_list = std::vector<Tensor>;
using tensor_list = variable_list;
struct __SavedValue { template <class T> void operator=(const T&); int64_t toInt() const; double toDouble() const; bool toBool() const; };
struct AutogradContext {
  void save_for_backward(variable_list), mark_non_differentiable(variable_list), mark_dirty(variable_list);
  variable_list get_saved_variables() const;
  std::map<std::string, __SavedValue> saved_data;
};
template <class T> struct Function {
  template <class X = T, class... A> static auto apply(A&&... a) -> decltype(X::forward(nullptr, a...));
};
}
struct Library { template <class... A> Library& def(A&&...); template <class... A> Library& impl(A&&...); };
}

namespace pybind11 {
struct arg { arg(const char*); template <class T> arg& operator=(T&&); };
struct gil_scoped_release {};
template <class... Guards> struct call_guard {};
template <class... A> struct init {};
struct module_ { template <class... A> module_& def(A&&...); arg doc(); module_ def_submodule(const char*, const char* = nullptr); };
using module = module_;
struct buffer_info { void* ptr; long size, ndim; std::vector<long> shape, strides; };
template <class T, int Flags = 0> struct array_t {
  template <class... A> array_t(A...);
  buffer_info request(bool writable = false) const;
  T *data() const, *mutable_data();
  long size() const, ndim() const, shape(long axis) const;
};
template <class... T> struct class_ {
  template <class... A> class_(A&&...);
  template <class... A> class_& def(A&&...);
  template <class... A> class_& def_readwrite(A&&...);
};
}
namespace py = pybind11;

#define __WL_JOIN_NOW(a, b) a##b
#define __WL_JOIN(a, b) __WL_JOIN_NOW(a, b)
#define __WL_REGISTRATION(Type, m) static void __WL_JOIN(__warplint_registration, __LINE__)(Type& m)
#define PYBIND11_MODULE(name, m, ...) __WL_REGISTRATION(::pybind11::module_, m)
#define TORCH_LIBRARY(name, m) __WL_REGISTRATION(::torch::Library, m)
#define TORCH_LIBRARY_FRAGMENT(name, m) __WL_REGISTRATION(::torch::Library, m)
#define TORCH_LIBRARY_IMPL(name, key, m) __WL_REGISTRATION(::torch::Library, m)
#define TORCH_FN(function) function
#define TORCH_SELECTIVE_NAME(name) name
#define TORCH_SELECTIVE_SCHEMA(schema) schema

#ifdef __CUDACC__
#define __WL_TORCH_ATOMIC(name) template <class T, class V> T name(T* address, V value);
__WL_EACH(__WL_TORCH_ATOMIC, gpuAtomicAdd, gpuAtomicAddNoReturn, gpuAtomicMul, gpuAtomicMin, gpuAtomicMax)
#define __WL_TORCH_ATOMIC_ADD(T) __WL_WEAK T atomicAdd(T* address, T val);
__WL_EACH(__WL_TORCH_ATOMIC_ADD, at::Half, at::BFloat16, uint8_t, int8_t, int16_t, int64_t, bool)
#define __WL_TORCH_SHUFFLE(name) template <class T> T name(T value, int lane, int width = 32, unsigned mask = 0xffffffff);
__WL_EACH(__WL_TORCH_SHUFFLE, WARP_SHFL, WARP_SHFL_UP, WARP_SHFL_DOWN, WARP_SHFL_XOR)
#endif
template <class T> T THCCeilDiv(T a, T b);

#define TORCH_API
#define C10_API
#define C10_UNUSED
#define C10_HOST __host__
#define C10_DEVICE __device__
#define C10_HOST_DEVICE __host__ __device__
#define C10_ALWAYS_INLINE inline
#define C10_RESTRICT __restrict
#define C10_LIKELY(condition) (condition)
#define C10_UNLIKELY(condition) (condition)
#define C10_WARP_SIZE 32
#define C10_LAUNCH_BOUNDS_0 __launch_bounds__(256)
#define C10_LAUNCH_BOUNDS_1(threads) __launch_bounds__(threads)
#define C10_LAUNCH_BOUNDS_2(threads, blocks) __launch_bounds__(threads, blocks)
#define CUDA_KERNEL_ASSERT(condition) do { if (!(condition)) __builtin_trap(); } while (false)

// The messages are dropped: they run only on the way to the throw.
#define TORCH_CHECK(condition, ...) if (!(condition)) { throw ::c10::Error(); }
#define TORCH_CHECK_VALUE TORCH_CHECK
#define TORCH_CHECK_TYPE TORCH_CHECK
#define TORCH_CHECK_INDEX TORCH_CHECK
#define TORCH_CHECK_NOT_IMPLEMENTED TORCH_CHECK
#define TORCH_INTERNAL_ASSERT TORCH_CHECK
#define AT_CHECK TORCH_CHECK
#define AT_ASSERT TORCH_CHECK
#define AT_ASSERTM TORCH_CHECK
#define TORCH_CHECK_EQ(a, b) TORCH_CHECK((a) == (b))
#define TORCH_CHECK_NE(a, b) TORCH_CHECK((a) != (b))
#define TORCH_CHECK_LT(a, b) TORCH_CHECK((a) < (b))
#define TORCH_CHECK_LE(a, b) TORCH_CHECK((a) <= (b))
#define TORCH_CHECK_GT(a, b) TORCH_CHECK((a) > (b))
#define TORCH_CHECK_GE(a, b) TORCH_CHECK((a) >= (b))
#define AT_ERROR(...) throw ::c10::Error()
#define C10_THROW_ERROR(...) throw ::c10::Error()
#define TORCH_WARN(...) ::c10::str(__VA_ARGS__);
#define TORCH_WARN_ONCE TORCH_WARN
#define TORCH_INTERNAL_ASSERT_DEBUG_ONLY(...)
#define C10_CUDA_CHECK(...) do { if ((__VA_ARGS__) != cudaSuccess) throw ::c10::Error(); } while (false)
#define C10_CUDA_CHECK_WARN(...) do { if ((__VA_ARGS__) != cudaSuccess) ::c10::str(); } while (false)
#define C10_CUDA_KERNEL_LAUNCH_CHECK() C10_CUDA_CHECK(cudaGetLastError())
#define CUDA_KERNEL_ASSERT2(condition) CUDA_KERNEL_ASSERT(condition)
#define TORCH_DSA_KERNEL_ARGS void* const assertions_data, unsigned assertion_caller_id
#define TORCH_DSA_KERNEL_ARGS_PASS assertions_data, assertion_caller_id
#define TORCH_DSA_KERNEL_LAUNCH(kernel, grid, block, bytes, stream, ...) \
  do { kernel<<<grid, block, bytes, stream>>>(__VA_ARGS__, nullptr, 0); C10_CUDA_KERNEL_LAUNCH_CHECK(); } while (false)
#define AT_CUDA_CHECK(...) C10_CUDA_CHECK(__VA_ARGS__)
#define THCudaCheck(...) C10_CUDA_CHECK(__VA_ARGS__)
#define AT_CUDA_DRIVER_CHECK(call) do { if ((call) != CUDA_SUCCESS) throw ::c10::Error(); } while (false)
#define TORCH_CUDABLAS_CHECK(call) do { if ((call) != CUBLAS_STATUS_SUCCESS) throw ::c10::Error(); } while (false)

#define AT_DISPATCH_SWITCH(type, name, ...) [&] { switch (::c10::ScalarType(type)) { __VA_ARGS__ default: throw ::c10::Error(); } }()
#define AT_PRIVATE_CASE_TYPE_USING_HINT(type, alias, ...) \
  case type: { using alias = ::c10::impl::ScalarTypeToCPPTypeT<type>; return __VA_ARGS__(); }
#define AT_DISPATCH_CASE(type, ...) AT_PRIVATE_CASE_TYPE_USING_HINT(type, scalar_t, __VA_ARGS__)
#define AT_DISPATCH_INDEX_TYPES(type, name, ...) AT_DISPATCH_SWITCH(type, name, \
  AT_PRIVATE_CASE_TYPE_USING_HINT(::c10::kInt, index_t, __VA_ARGS__) AT_PRIVATE_CASE_TYPE_USING_HINT(::c10::kLong, index_t, __VA_ARGS__))
#define __WL_CASE(type, ...) AT_DISPATCH_CASE(::c10::ScalarType::type, __VA_ARGS__)
#define AT_DISPATCH_CASE_FLOATING_TYPES(...) __WL_CASE(Double, __VA_ARGS__) __WL_CASE(Float, __VA_ARGS__)
#define AT_DISPATCH_CASE_FLOATING_TYPES_AND_HALF(...) AT_DISPATCH_CASE_FLOATING_TYPES(__VA_ARGS__) __WL_CASE(Half, __VA_ARGS__)
#define AT_DISPATCH_CASE_REDUCED_FLOATING_TYPES(...) __WL_CASE(Half, __VA_ARGS__) __WL_CASE(BFloat16, __VA_ARGS__)
#define AT_DISPATCH_CASE_COMPLEX_TYPES(...) __WL_CASE(ComplexDouble, __VA_ARGS__) __WL_CASE(ComplexFloat, __VA_ARGS__)
#define AT_DISPATCH_CASE_INTEGRAL_TYPES(...) __WL_CASE(Byte, __VA_ARGS__) __WL_CASE(Char, __VA_ARGS__) __WL_CASE(Int, __VA_ARGS__) \
  __WL_CASE(Long, __VA_ARGS__) __WL_CASE(Short, __VA_ARGS__)
#define AT_DISPATCH_CASE_ALL_TYPES(...) AT_DISPATCH_CASE_INTEGRAL_TYPES(__VA_ARGS__) AT_DISPATCH_CASE_FLOATING_TYPES(__VA_ARGS__)
#define AT_DISPATCH_CASE_FLOATING_AND_COMPLEX_TYPES(...) AT_DISPATCH_CASE_FLOATING_TYPES(__VA_ARGS__) AT_DISPATCH_CASE_COMPLEX_TYPES(__VA_ARGS__)
#define AT_DISPATCH_CASE_ALL_TYPES_AND_COMPLEX(...) AT_DISPATCH_CASE_ALL_TYPES(__VA_ARGS__) AT_DISPATCH_CASE_COMPLEX_TYPES(__VA_ARGS__)

// The cases of a family, and of up to four more types.
#define __WL_DISPATCH0(cases, type, name, ...) AT_DISPATCH_SWITCH(type, name, cases(__VA_ARGS__))
#define __WL_DISPATCH1(cases, a, type, name, ...) AT_DISPATCH_SWITCH(type, name, cases(__VA_ARGS__) AT_DISPATCH_CASE(a, __VA_ARGS__))
#define __WL_DISPATCH2(cases, a, b, type, name, ...) AT_DISPATCH_SWITCH(type, name, cases(__VA_ARGS__) \
  AT_DISPATCH_CASE(a, __VA_ARGS__) AT_DISPATCH_CASE(b, __VA_ARGS__))
#define __WL_DISPATCH3(cases, a, b, c, type, name, ...) AT_DISPATCH_SWITCH(type, name, cases(__VA_ARGS__) \
  AT_DISPATCH_CASE(a, __VA_ARGS__) AT_DISPATCH_CASE(b, __VA_ARGS__) AT_DISPATCH_CASE(c, __VA_ARGS__))
#define __WL_DISPATCH4(cases, a, b, c, d, type, name, ...) AT_DISPATCH_SWITCH(type, name, cases(__VA_ARGS__) \
  AT_DISPATCH_CASE(a, __VA_ARGS__) AT_DISPATCH_CASE(b, __VA_ARGS__) AT_DISPATCH_CASE(c, __VA_ARGS__) AT_DISPATCH_CASE(d, __VA_ARGS__))
#define AT_DISPATCH_FLOATING_TYPES(...) __WL_DISPATCH0(AT_DISPATCH_CASE_FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND(...) __WL_DISPATCH1(AT_DISPATCH_CASE_FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND2(...) __WL_DISPATCH2(AT_DISPATCH_CASE_FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND3(...) __WL_DISPATCH3(AT_DISPATCH_CASE_FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND4(...) __WL_DISPATCH4(AT_DISPATCH_CASE_FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_TYPES_AND_HALF(...) __WL_DISPATCH0(AT_DISPATCH_CASE_FLOATING_TYPES_AND_HALF, __VA_ARGS__)
#define AT_DISPATCH_REDUCED_FLOATING_TYPES(...) __WL_DISPATCH0(AT_DISPATCH_CASE_REDUCED_FLOATING_TYPES, __VA_ARGS__)
#define AT_DISPATCH_INTEGRAL_TYPES(...) __WL_DISPATCH0(AT_DISPATCH_CASE_INTEGRAL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_INTEGRAL_TYPES_AND(...) __WL_DISPATCH1(AT_DISPATCH_CASE_INTEGRAL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_COMPLEX_TYPES(...) __WL_DISPATCH0(AT_DISPATCH_CASE_COMPLEX_TYPES, __VA_ARGS__)
#define AT_DISPATCH_COMPLEX_TYPES_AND(...) __WL_DISPATCH1(AT_DISPATCH_CASE_COMPLEX_TYPES, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES(...) __WL_DISPATCH0(AT_DISPATCH_CASE_ALL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND(...) __WL_DISPATCH1(AT_DISPATCH_CASE_ALL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND2(...) __WL_DISPATCH2(AT_DISPATCH_CASE_ALL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND3(...) __WL_DISPATCH3(AT_DISPATCH_CASE_ALL_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES(...) __WL_DISPATCH0(AT_DISPATCH_CASE_FLOATING_AND_COMPLEX_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES_AND1(...) __WL_DISPATCH1(AT_DISPATCH_CASE_FLOATING_AND_COMPLEX_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES_AND2(...) __WL_DISPATCH2(AT_DISPATCH_CASE_FLOATING_AND_COMPLEX_TYPES, __VA_ARGS__)
#define AT_DISPATCH_FLOATING_AND_COMPLEX_TYPES_AND3(...) __WL_DISPATCH3(AT_DISPATCH_CASE_FLOATING_AND_COMPLEX_TYPES, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX(...) __WL_DISPATCH0(AT_DISPATCH_CASE_ALL_TYPES_AND_COMPLEX, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND(...) __WL_DISPATCH1(AT_DISPATCH_CASE_ALL_TYPES_AND_COMPLEX, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND2(...) __WL_DISPATCH2(AT_DISPATCH_CASE_ALL_TYPES_AND_COMPLEX, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND3(...) __WL_DISPATCH3(AT_DISPATCH_CASE_ALL_TYPES_AND_COMPLEX, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND4(...) __WL_DISPATCH4(AT_DISPATCH_CASE_ALL_TYPES_AND_COMPLEX, __VA_ARGS__)
#define AT_DISPATCH_ALL_TYPES_AND_HALF(...) __WL_DISPATCH1(AT_DISPATCH_CASE_ALL_TYPES, ::c10::kHalf, __VA_ARGS__)
