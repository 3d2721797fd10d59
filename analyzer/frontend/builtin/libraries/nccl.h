// NCCL's communicators and collectives.
#pragma once
#include <cuda_runtime.h>
#include "../cuda/notation.h"

typedef struct ncclComm* ncclComm_t;
typedef struct { char internal[128]; } ncclUniqueId;
typedef enum { ncclSuccess, ncclUnhandledCudaError, ncclSystemError, ncclInternalError, ncclInvalidArgument,
  ncclInvalidUsage, ncclRemoteError, ncclInProgress } ncclResult_t;
typedef enum { ncclSum, ncclProd, ncclMax, ncclMin, ncclAvg } ncclRedOp_t;
typedef enum { ncclInt8, ncclChar = 0, ncclUint8, ncclInt32, ncclInt = 2, ncclUint32, ncclInt64, ncclUint64, ncclFloat16,
  ncclHalf = 6, ncclFloat32, ncclFloat = 7, ncclFloat64, ncclDouble = 8, ncclBfloat16 } ncclDataType_t;

__WL_C_BEGIN
const char* ncclGetErrorString(ncclResult_t);
#define __WL_NCCL(name) ncclResult_t nccl##name __WL_ANY;
__WL_EACH(__WL_NCCL, GetUniqueId, CommInitRank, CommInitAll, CommDestroy, CommAbort, CommCount, CommUserRank, GroupStart, GroupEnd)
__WL_EACH(__WL_NCCL, AllReduce, AllGather, Broadcast, Bcast, Reduce, ReduceScatter, Send, Recv)
__WL_C_END
