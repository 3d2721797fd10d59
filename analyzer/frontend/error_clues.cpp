#include "frontend/error_clues.h"

#include "frontend/builtin_files.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <array>

namespace warplint::frontend {
namespace {

/// Whether `name` is one of the blank-separated `patterns`, where a final * stands for any ending.
bool matches(llvm::StringRef name, llvm::StringRef patterns) {
  return llvm::any_of(llvm::split(patterns, ' '), [&](llvm::StringRef pattern) {
    return pattern.consume_back("*") ? name.starts_with(pattern) : name == pattern;
  });
}

constexpr llvm::StringLiteral torchNames = "at c10 torch AT_* C10_* TORCH_* THC* gpuAtomic*";
constexpr llvm::StringLiteral toolkitNames = "cub* curand* cufft* cusparse* cusolver* thrust* THRUST_* CCCL_* _CCCL_* "
                                             "wmma nvcuda cooperative_groups";
constexpr llvm::StringLiteral toolkitLikeNames =
    "__* cuda* CU* nv* NV* atomic* make_* tex1D* tex2D* tex3D* surf1D* surf2D* surf3D*";

constexpr llvm::StringLiteral newerKeywords =
    "concept requires consteval constinit char8_t co_await co_return co_yield";
constexpr llvm::StringLiteral newerNames =
    "span ranges views numbers bit_cast bit_ceil bit_floor bit_width popcount countl_zero countr_zero has_single_bit "
    "source_location integral floating_point same_as remove_cvref_t type_identity type_identity_t ssize midpoint lerp "
    "is_constant_evaluated starts_with ends_with contains auto operator<=";

struct Implied {
  llvm::StringLiteral header;
  llvm::StringLiteral names;
};

constexpr std::array implied = {
    Implied{"torch/types.h", torchNames},
    Implied{"ATen/cuda/CUDAContext.h", torchNames},
    Implied{"cuda_bf16.h", "half half2 __half* __float2half* nv_bfloat16* __nv_bfloat16*"},
    Implied{"cooperative_groups.h", "cooperative_groups"},
    Implied{"thrust/device_vector.h", "thrust"},
    Implied{"cub/cub.cuh", "cub"},
    Implied{"cuda.h", "CUresult CUstream CUfunction CUdeviceptr cuLaunchKernel"},
    Implied{"cublas_v2.h", "cublasHandle_t cublasStatus_t"},
    Implied{"curand_kernel.h", "curandState*"},
    Implied{"hip/hip_runtime.h", "hipLaunchKernelGGL"},
    Implied{"c10/cuda/CUDADeviceAssertion.h", "TORCH_DSA_KERNEL_*"},
    Implied{"cuda_runtime.h", "cudaError_t cudaStream_t dim3"},
};

bool isDriverName(llvm::StringRef name) { return name.size() > 2 && name.starts_with("cu") && llvm::isUpper(name[2]); }

} // namespace

void ErrorClues::noteUnknownName(std::string_view name) {
  needsNewerStandard |= matches(name, newerKeywords);
  wantsNewerStandard |= matches(name, newerNames);
  wantsTorch |= matches(name, torchNames);
  wantsToolkit |= matches(name, toolkitNames) || isDriverName(name);
  // Projects have macros of their own with this prefix, and the toolkit has next to none.
  mayWantToolkit |= matches(name, toolkitLikeNames) && !matches(name, "CUDA_*");
  for (const Implied& entry : implied)
    if (matches(name, entry.names)) impliedHeaders.insert(entry.header.str());
}

void ErrorClues::noteMismatch(std::string_view message) {
  bool quoted = false;
  for (const llvm::StringRef part : llvm::split(message, '\'')) {
    llvm::SmallVector<llvm::StringRef> names;
    if (quoted) llvm::SplitString(part, names, " :<>,*&()[]");
    quoted = !quoted;
    for (const llvm::StringRef name : names) {
      wantsNewerStandard |= matches(name, newerNames);
      wantsTorch |= matches(name, "at c10 torch");
      wantsToolkit |= matches(name, "nvcuda cub thrust cooperative_groups");
      mayWantToolkit |= matches(name, "cuda* CU* __half* __nv*");
    }
  }
}

void ErrorClues::noteBuiltinFile(std::string_view path) {
  (path.starts_with(builtinPath("torch/"))  ? wantsTorch
   : path.starts_with(builtinPath("cccl/")) ? wantsToolkit
                                            : mayWantToolkit) = true;
}

} // namespace warplint::frontend
