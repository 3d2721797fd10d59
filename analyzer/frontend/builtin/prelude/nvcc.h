// The macros by which code knows nvcc. The parser defines the __WARPLINT_CUDA ones, from the toolkit if there is one.
#undef __CUDA__
#undef __NVPTX__
#undef __PTX__
#define __CUDACC__ 1
#define __NVCC__ 1
#define __CUDACC_VER_MAJOR__ __WARPLINT_CUDA_MAJOR
#define __CUDACC_VER_MINOR__ __WARPLINT_CUDA_MINOR
#define __CUDACC_VER_BUILD__ 0
#define __CUDA_API_VER_MAJOR__ __WARPLINT_CUDA_MAJOR
#define __CUDA_API_VER_MINOR__ __WARPLINT_CUDA_MINOR
#define __CUDACC_EXTENDED_LAMBDA__ 1
#define __CUDACC_RELAXED_CONSTEXPR__ 1
#define __nv_is_extended_device_lambda_closure_type(...) false
#define __nv_is_extended_host_device_lambda_closure_type(...) false
#define __nv_is_extended_device_lambda_with_preserved_return_type(...) false
