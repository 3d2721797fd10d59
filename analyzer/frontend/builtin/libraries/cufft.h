// cuFFT.
#ifndef _CUFFT_H_
#define _CUFFT_H_
#include <cuComplex.h>
#include "../cuda/notation.h"
#define CUFFT_FORWARD (-1)
#define CUFFT_INVERSE 1

typedef enum cufftResult_t { CUFFT_SUCCESS, CUFFT_INVALID_PLAN, CUFFT_ALLOC_FAILED, CUFFT_INVALID_TYPE, CUFFT_INVALID_VALUE,
  CUFFT_INTERNAL_ERROR, CUFFT_EXEC_FAILED, CUFFT_SETUP_FAILED, CUFFT_INVALID_SIZE, CUFFT_UNALIGNED_DATA,
  CUFFT_INCOMPLETE_PARAMETER_LIST, CUFFT_INVALID_DEVICE, CUFFT_PARSE_ERROR, CUFFT_NO_WORKSPACE, CUFFT_NOT_IMPLEMENTED,
  CUFFT_LICENSE_ERROR, CUFFT_NOT_SUPPORTED, CUFFT_MISSING_DEPENDENCY, CUFFT_NVRTC_FAILURE, CUFFT_NVJITLINK_FAILURE,
  CUFFT_NVSHMEM_FAILURE } cufftResult, cufftResult_t;
typedef enum cufftType_t { CUFFT_C2C = 0x29, CUFFT_R2C, CUFFT_C2R = 0x2c, CUFFT_Z2Z = 0x69, CUFFT_D2Z, CUFFT_Z2D = 0x6c } cufftType;
typedef int cufftHandle;
typedef float cufftReal;
typedef double cufftDoubleReal;
typedef cuComplex cufftComplex;
typedef cuDoubleComplex cufftDoubleComplex;

typedef enum { CUFFT_XT_FORMAT_INPUT, CUFFT_XT_FORMAT_OUTPUT, CUFFT_XT_FORMAT_INPLACE, CUFFT_XT_FORMAT_INPLACE_SHUFFLED } cufftXtSubFormat;
typedef enum { CUFFT_COPY_HOST_TO_DEVICE, CUFFT_COPY_DEVICE_TO_HOST, CUFFT_COPY_DEVICE_TO_DEVICE } cufftXtCopyType;
typedef enum { CUFFT_CB_LD_COMPLEX, CUFFT_CB_LD_COMPLEX_DOUBLE, CUFFT_CB_LD_REAL, CUFFT_CB_LD_REAL_DOUBLE,
  CUFFT_CB_ST_COMPLEX, CUFFT_CB_ST_COMPLEX_DOUBLE, CUFFT_CB_ST_REAL } cufftXtCallbackType;
typedef cufftComplex (*cufftCallbackLoadC)(void*, size_t, void*, void*);
typedef cufftReal (*cufftCallbackLoadR)(void*, size_t, void*, void*);
typedef void (*cufftCallbackStoreC)(void*, size_t, cufftComplex, void*, void*);
typedef struct { int version, nGPUs, GPUs[64]; void* data[64]; size_t size[64]; } cudaXtDesc;
typedef struct { int version; cudaXtDesc* descriptor; int subFormat; } cudaLibXtDesc;

__WL_C_BEGIN
#define __WL_FFT(name) cufftResult cufft##name __WL_ANY;
__WL_EACH(__WL_FFT, Create, Destroy, SetStream, Plan1d, Plan2d, Plan3d, PlanMany, MakePlan1d, MakePlan2d, MakePlan3d,
  MakePlanMany, GetSize)
__WL_EACH(__WL_FFT, ExecC2C, ExecR2C, ExecC2R, ExecZ2Z, ExecD2Z, ExecZ2D, SetWorkArea, SetAutoAllocation)
__WL_EACH(__WL_FFT, XtSetGPUs, XtMalloc, XtMemcpy, XtFree, XtExec, XtExecDescriptorC2C, XtMakePlanMany, XtSetCallback)
__WL_C_END
#endif
