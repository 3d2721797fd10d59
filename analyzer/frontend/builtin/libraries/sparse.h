// The handles and most used calls of cuSPARSE and cuSOLVER.
#pragma once
#include <cuda_runtime.h>
#include "../cuda/notation.h"

typedef enum { CUSPARSE_STATUS_SUCCESS } cusparseStatus_t;
typedef enum { CUSOLVER_STATUS_SUCCESS } cusolverStatus_t;
typedef enum { CUSPARSE_OPERATION_NON_TRANSPOSE, CUSPARSE_OPERATION_TRANSPOSE } cusparseOperation_t;
typedef enum { CUSPARSE_INDEX_BASE_ZERO, CUSPARSE_INDEX_BASE_ONE } cusparseIndexBase_t;
typedef enum { CUSPARSE_INDEX_32I = 2, CUSPARSE_INDEX_64I } cusparseIndexType_t;
typedef enum { CUSPARSE_MATRIX_TYPE_GENERAL } cusparseMatrixType_t;
typedef enum { CUSPARSE_SPMV_ALG_DEFAULT } cusparseSpMVAlg_t;
typedef enum { CUSPARSE_SPMM_ALG_DEFAULT } cusparseSpMMAlg_t;
typedef struct cusparseContext* cusparseHandle_t;
typedef struct cusolverDnContext* cusolverDnHandle_t;
typedef struct cusolverSpContext* cusolverSpHandle_t;

__WL_C_BEGIN
const char* cusparseGetErrorString(cusparseStatus_t);
#define __WL_SPARSE(name) cusparseStatus_t cusparse##name __WL_ANY;
#define __WL_SPARSE_DESCRIPTOR(name) typedef struct cusparse##name##Descr* cusparse##name##Descr_t;
#define __WL_SOLVER(name) cusolverStatus_t cusolver##name __WL_ANY;
__WL_EACH(__WL_SPARSE_DESCRIPTOR, Mat, SpMat, DnMat, DnVec)
__WL_EACH(__WL_SPARSE, Create, Destroy, SetStream, CreateMatDescr, DestroyMatDescr, SetMatType, SetMatIndexBase, SpMV,
  SpMV_bufferSize, SpMM, SpMM_bufferSize)
__WL_EACH(__WL_SPARSE, CreateCsr, CreateCoo, CreateDnVec, CreateDnMat, DestroySpMat, DestroyDnVec, DestroyDnMat)
__WL_EACH(__WL_SOLVER, DnCreate, DnDestroy, DnSetStream, SpCreate, SpDestroy, SpSetStream)
__WL_C_END
