// cuBLAS and cuBLASLt.
#ifndef CUBLAS_API_H_
#define CUBLAS_API_H_
#define CUBLAS_V2_H_
#include <cuComplex.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <stdint.h>
#include "../cuda/notation.h"
#define CUBLAS_VER_MAJOR __WARPLINT_CUDA_MAJOR
#define CUBLAS_VER_MINOR __WARPLINT_CUDA_MINOR
#define CUBLAS_VERSION (CUBLAS_VER_MAJOR * 10000 + CUBLAS_VER_MINOR * 100)

typedef struct cublasContext* cublasHandle_t;
typedef enum { CUBLAS_STATUS_SUCCESS, CUBLAS_STATUS_NOT_INITIALIZED, CUBLAS_STATUS_ALLOC_FAILED = 3,
  CUBLAS_STATUS_INVALID_VALUE = 7, CUBLAS_STATUS_ARCH_MISMATCH, CUBLAS_STATUS_MAPPING_ERROR = 11,
  CUBLAS_STATUS_EXECUTION_FAILED = 13, CUBLAS_STATUS_INTERNAL_ERROR, CUBLAS_STATUS_NOT_SUPPORTED,
  CUBLAS_STATUS_LICENSE_ERROR } cublasStatus_t;
typedef enum { CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C } cublasOperation_t;
typedef enum { CUBLAS_FILL_MODE_LOWER, CUBLAS_FILL_MODE_UPPER, CUBLAS_FILL_MODE_FULL } cublasFillMode_t;
typedef enum { CUBLAS_DIAG_NON_UNIT, CUBLAS_DIAG_UNIT } cublasDiagType_t;
typedef enum { CUBLAS_SIDE_LEFT, CUBLAS_SIDE_RIGHT } cublasSideMode_t;
typedef enum { CUBLAS_POINTER_MODE_HOST, CUBLAS_POINTER_MODE_DEVICE } cublasPointerMode_t;
typedef enum { CUBLAS_GEMM_DFALT = -1, CUBLAS_GEMM_DEFAULT = -1, CUBLAS_GEMM_ALGO0, CUBLAS_GEMM_DEFAULT_TENSOR_OP = 99,
  CUBLAS_GEMM_DFALT_TENSOR_OP = 99, CUBLAS_GEMM_ALGO0_TENSOR_OP } cublasGemmAlgo_t;
typedef enum { CUBLAS_DEFAULT_MATH, CUBLAS_TENSOR_OP_MATH, CUBLAS_PEDANTIC_MATH, CUBLAS_TF32_TENSOR_OP_MATH,
  CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION = 16 } cublasMath_t;
typedef enum { CUBLAS_COMPUTE_16F = 64, CUBLAS_COMPUTE_32F = 68, CUBLAS_COMPUTE_32F_PEDANTIC, CUBLAS_COMPUTE_64F,
  CUBLAS_COMPUTE_32I = 72, CUBLAS_COMPUTE_32F_FAST_16F = 74, CUBLAS_COMPUTE_32F_FAST_16BF,
  CUBLAS_COMPUTE_32F_FAST_TF32 = 77 } cublasComputeType_t;
typedef cudaDataType_t cublasDataType_t;

typedef struct cublasLtContext* cublasLtHandle_t;
#define __WL_LT_DESCRIPTOR(name) typedef struct { uint64_t data[8]; } cublasLt##name##Opaque_t, *cublasLt##name##_t;
__WL_EACH(__WL_LT_DESCRIPTOR, MatmulDesc, MatrixLayout, MatmulPreference)
typedef enum { CUBLASLT_POINTER_MODE_HOST, CUBLASLT_POINTER_MODE_DEVICE, CUBLASLT_POINTER_MODE_DEVICE_VECTOR,
  CUBLASLT_POINTER_MODE_ALPHA_DEVICE_VECTOR_BETA_ZERO } cublasLtPointerMode_t;
typedef struct { uint64_t data[8]; } cublasLtMatmulAlgo_t;
typedef struct { cublasLtMatmulAlgo_t algo; size_t workspaceSize; cublasStatus_t state; float wavesCount; }
  cublasLtMatmulHeuristicResult_t;
typedef enum { CUBLASLT_EPILOGUE_DEFAULT = 1, CUBLASLT_EPILOGUE_RELU, CUBLASLT_EPILOGUE_BIAS = 4,
  CUBLASLT_EPILOGUE_RELU_BIAS = 6, CUBLASLT_EPILOGUE_GELU = 32, CUBLASLT_EPILOGUE_GELU_BIAS = 36,
  CUBLASLT_EPILOGUE_GELU_AUX = 160, CUBLASLT_EPILOGUE_GELU_AUX_BIAS = 164, CUBLASLT_EPILOGUE_DGELU = 192,
  CUBLASLT_EPILOGUE_DGELU_BGRAD = 208, CUBLASLT_EPILOGUE_BGRADA = 256, CUBLASLT_EPILOGUE_BGRADB = 512 } cublasLtEpilogue_t;
typedef enum { CUBLASLT_MATMUL_DESC_COMPUTE_TYPE, CUBLASLT_MATMUL_DESC_SCALE_TYPE, CUBLASLT_MATMUL_DESC_POINTER_MODE,
  CUBLASLT_MATMUL_DESC_TRANSA, CUBLASLT_MATMUL_DESC_TRANSB, CUBLASLT_MATMUL_DESC_EPILOGUE = 7,
  CUBLASLT_MATMUL_DESC_BIAS_POINTER, CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER = 11, CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD,
  CUBLASLT_MATMUL_DESC_A_SCALE_POINTER = 17, CUBLASLT_MATMUL_DESC_B_SCALE_POINTER,
  CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE = 26 } cublasLtMatmulDescAttributes_t;
typedef enum { CUBLASLT_MATRIX_LAYOUT_TYPE, CUBLASLT_MATRIX_LAYOUT_ORDER, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT = 5,
  CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET } cublasLtMatrixLayoutAttribute_t;
typedef enum { CUBLASLT_ORDER_COL, CUBLASLT_ORDER_ROW } cublasLtOrder_t;
typedef enum { CUBLASLT_MATMUL_PREF_SEARCH_MODE, CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES } cublasLtMatmulPreferenceAttributes_t;

__WL_C_BEGIN
const char *cublasGetStatusString(cublasStatus_t), *cublasGetStatusName(cublasStatus_t);
cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream);
#define __WL_BLAS(name) cublasStatus_t cublas##name __WL_ANY;
#define __WL_TYPED_BLAS(name) __WL_BLAS(S##name) __WL_BLAS(D##name) __WL_BLAS(C##name) __WL_BLAS(Z##name)
__WL_EACH(__WL_BLAS, Create, Destroy, GetVersion, GetStream, SetMathMode, GetMathMode, SetPointerMode, GetPointerMode,
  SetWorkspace, Init, Shutdown)
__WL_EACH(__WL_BLAS, SetVector, GetVector, SetMatrix, GetMatrix, SetVectorAsync, GetVectorAsync, SetMatrixAsync,
  GetMatrixAsync, Isamax, Idamax, Isamin, Idamin)
__WL_EACH(__WL_BLAS, GemmEx, GemmBatchedEx, GemmStridedBatchedEx, SgemmEx, Hgemm, HgemmBatched, HgemmStridedBatched, DotEx,
  AxpyEx, ScalEx, Nrm2Ex)
__WL_EACH(__WL_TYPED_BLAS, axpy, copy, dot, nrm2, asum, scal, swap, gemv, ger, symv, trsv, geam)
__WL_EACH(__WL_TYPED_BLAS, gemm, gemmBatched, gemmStridedBatched, symm, syrk, trsm, trsmBatched, trmm, dgmm, getrfBatched,
  getriBatched, getrsBatched)
__WL_EACH(__WL_BLAS, LtCreate, LtDestroy, LtMatmul, LtMatmulDescCreate, LtMatmulDescDestroy, LtMatmulDescSetAttribute,
  LtMatrixLayoutCreate, LtMatrixLayoutDestroy, LtMatrixLayoutSetAttribute, LtMatmulAlgoGetHeuristic)
__WL_EACH(__WL_BLAS, LtMatmulPreferenceCreate, LtMatmulPreferenceDestroy, LtMatmulPreferenceSetAttribute, LtMatmulDescInit,
  LtMatrixLayoutInit, LtMatmulPreferenceInit, Create_v2, Destroy_v2, SetStream_v2)
__WL_C_END
#endif
