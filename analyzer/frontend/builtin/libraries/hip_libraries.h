// HIP's libraries as nvcc sees them.
#pragma once
#include <hip/hip_runtime.h>
#include <cooperative_groups.h>
#include <cub/cub.cuh>
#include <cuda_bf16.h>

namespace hipcub = cub;
using __hip_bfloat16 = __nv_bfloat16;
