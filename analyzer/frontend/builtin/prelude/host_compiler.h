// A .c or .cpp file is not compiled by nvcc, and has not included the runtime yet, whatever the prelude holds.
#undef __CUDA__
#undef __NVPTX__
#undef __PTX__
#undef __CUDACC__
#undef __NVCC__
#undef __CUDACC_VER_MAJOR__
#undef __CUDACC_VER_MINOR__
#undef __CUDACC_VER_BUILD__
#undef __CUDACC_EXTENDED_LAMBDA__
#undef __CUDACC_RELAXED_CONSTEXPR__
#undef CUDART_VERSION
#undef __CUDA_RUNTIME_H__
#undef __CUDA_RUNTIME_API_H__
#undef __DRIVER_TYPES_H__
#undef __VECTOR_TYPES_H__
