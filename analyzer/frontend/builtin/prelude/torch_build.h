// What PyTorch's build of an extension defines. Without it, at::Half and __half compete for every operator.
#define __CUDA_NO_HALF_OPERATORS__ 1
#define __CUDA_NO_HALF2_OPERATORS__ 1
#define __CUDA_NO_HALF_CONVERSIONS__ 1
#define __CUDA_NO_BFLOAT16_CONVERSIONS__ 1
