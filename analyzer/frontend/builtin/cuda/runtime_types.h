// The runtime's handles and structures. Fields that newer toolkits dropped are kept.
#pragma once
#include <stddef.h>
#include "runtime_constants.h"
#include "vector_types.h"

typedef struct CUstream_st* cudaStream_t;
typedef struct CUevent_st* cudaEvent_t;
typedef struct CUgraph_st* cudaGraph_t;
typedef struct CUgraphNode_st* cudaGraphNode_t;
typedef struct CUgraphExec_st* cudaGraphExec_t;
typedef struct CUfunc_st* cudaFunction_t;
typedef struct CUkern_st* cudaKernel_t;
typedef struct CUmemPoolHandle_st* cudaMemPool_t;
typedef struct CUexternalMemory_st* cudaExternalMemory_t;
typedef struct CUexternalSemaphore_st* cudaExternalSemaphore_t;
typedef struct cudaArray* cudaArray_t;
typedef const struct cudaArray* cudaArray_const_t;
typedef struct cudaMipmappedArray* cudaMipmappedArray_t;
typedef struct cudaGraphicsResource* cudaGraphicsResource_t;
typedef unsigned long long cudaTextureObject_t, cudaSurfaceObject_t, cudaGraphConditionalHandle;
typedef void (*cudaHostFn_t)(void*);
typedef void (*cudaStreamCallback_t)(cudaStream_t, cudaError_t, void*);
#ifndef CU_UUID_HAS_BEEN_DEFINED
#define CU_UUID_HAS_BEEN_DEFINED
typedef struct CUuuid_st { char bytes[16]; } CUuuid;
#endif
typedef struct CUuuid_st cudaUUID_t;

__WL_STRUCT(cudaDeviceProp,
  char name[256], luid[8];
  cudaUUID_t uuid;
  size_t totalGlobalMem, totalConstMem, sharedMemPerBlock, sharedMemPerBlockOptin, sharedMemPerMultiprocessor,
    reservedSharedMemPerBlock, memPitch, textureAlignment, texturePitchAlignment, surfaceAlignment;
  int major, minor, warpSize, maxThreadsPerBlock, maxThreadsDim[3], maxGridSize[3], multiProcessorCount,
    maxThreadsPerMultiProcessor, maxBlocksPerMultiProcessor, regsPerBlock, regsPerMultiprocessor;
  int clockRate, memoryClockRate, memoryBusWidth, l2CacheSize, persistingL2CacheMaxSize, accessPolicyMaxWindowSize,
    singleToDoublePrecisionPerfRatio, asyncEngineCount, computeMode, pciBusID, pciDeviceID, pciDomainID,
    multiGpuBoardGroupID;
  int maxTexture1D, maxTexture1DLinear, maxTexture1DLayered[2], maxTexture2D[2], maxTexture2DLinear[3],
    maxTexture2DLayered[3], maxTexture3D[3], maxTextureCubemap, maxSurface1D, maxSurface2D[2], maxSurface3D[3];
  int canMapHostMemory, canUseHostPointerForRegisteredMem, clusterLaunch, computePreemptionSupported, concurrentKernels,
    concurrentManagedAccess, cooperativeLaunch, cooperativeMultiDeviceLaunch, deviceOverlap,
    directManagedMemAccessFromHost, ECCEnabled, globalL1CacheSupported, hostNativeAtomicSupported,
    hostRegisterSupported, integrated, isMultiGpuBoard, kernelExecTimeoutEnabled, localL1CacheSupported, managedMemory,
    memoryPoolsSupported, pageableMemoryAccess, pageableMemoryAccessUsesHostPageTables, streamPrioritiesSupported,
    tccDriver, unifiedAddressing;)
__WL_STRUCT(cudaFuncAttributes, size_t sharedSizeBytes, constSizeBytes, localSizeBytes;
  int maxThreadsPerBlock, numRegs, ptxVersion, binaryVersion, cacheModeCA, maxDynamicSharedSizeBytes, preferredShmemCarveout;)
__WL_STRUCT(cudaPointerAttributes, cudaMemoryType type, memoryType; int device, isManaged; void *devicePointer, *hostPointer;)

__WL_STRUCT(cudaAccessPolicyWindow, void* base_ptr; size_t num_bytes; float hitRatio; cudaAccessProperty hitProp, missProp;)
typedef union cudaLaunchAttributeValue {
  char pad[64];
  cudaAccessPolicyWindow accessPolicyWindow;
  int cooperative, programmaticStreamSerializationAllowed, priority;
  struct { unsigned x, y, z; } clusterDim;
  cudaClusterSchedulingPolicy clusterSchedulingPolicyPreference;
  struct { cudaEvent_t event; int flags, triggerAtBlockStart; } programmaticEvent;
} cudaLaunchAttributeValue;
typedef struct cudaLaunchAttribute_st { cudaLaunchAttributeID id; cudaLaunchAttributeValue val; } cudaLaunchAttribute;
typedef struct cudaLaunchConfig_st {
  dim3 gridDim, blockDim; size_t dynamicSmemBytes; cudaStream_t stream; cudaLaunchAttribute* attrs; unsigned numAttrs;
} cudaLaunchConfig_t;
__WL_STRUCT(cudaLaunchParams, void* func; dim3 gridDim, blockDim; void** args; size_t sharedMem; cudaStream_t stream;)

__WL_STRUCT(cudaExtent, size_t width, height, depth;)
__WL_STRUCT(cudaPos, size_t x, y, z;)
__WL_STRUCT(cudaPitchedPtr, void* ptr; size_t pitch, xsize, ysize;)
__WL_STRUCT(cudaMemcpy3DParms, cudaArray_t srcArray; cudaPos srcPos; cudaPitchedPtr srcPtr; cudaArray_t dstArray;
  cudaPos dstPos; cudaPitchedPtr dstPtr; cudaExtent extent; cudaMemcpyKind kind;)
__WL_STRUCT(cudaMemcpy3DPeerParms, cudaArray_t srcArray; cudaPos srcPos; cudaPitchedPtr srcPtr; int srcDevice;
  cudaArray_t dstArray; cudaPos dstPos; cudaPitchedPtr dstPtr; int dstDevice; cudaExtent extent;)
__WL_STRUCT(cudaMemLocation, cudaMemLocationType type; int id;)
__WL_STRUCT(cudaMemAccessDesc, cudaMemLocation location; cudaMemAccessFlags flags;)
__WL_STRUCT(cudaMemPoolProps, cudaMemAllocationType allocType; cudaMemAllocationHandleType handleTypes;
  cudaMemLocation location; void* win32SecurityAttributes; size_t maxSize;)
__WL_STRUCT(cudaMemPoolPtrExportData, unsigned char reserved[64];)
typedef struct cudaIpcMemHandle_st { char reserved[64]; } cudaIpcMemHandle_t;
typedef struct cudaIpcEventHandle_st { char reserved[64]; } cudaIpcEventHandle_t;

__WL_STRUCT(cudaChannelFormatDesc, int x, y, z, w; cudaChannelFormatKind f;)
__WL_STRUCT(cudaResourceDesc, cudaResourceType resType;
  union {
    struct { cudaArray_t array; } array;
    struct { cudaMipmappedArray_t mipmap; } mipmap;
    struct { void* devPtr; cudaChannelFormatDesc desc; size_t sizeInBytes; } linear;
    struct { void* devPtr; cudaChannelFormatDesc desc; size_t width, height, pitchInBytes; } pitch2D;
  } res;)
__WL_STRUCT(cudaTextureDesc, cudaTextureAddressMode addressMode[3]; cudaTextureFilterMode filterMode;
  cudaTextureReadMode readMode; int sRGB; float borderColor[4]; int normalizedCoords; unsigned maxAnisotropy;
  cudaTextureFilterMode mipmapFilterMode; float mipmapLevelBias, minMipmapLevelClamp, maxMipmapLevelClamp;)

typedef union { int fd; struct { void* handle; const void* name; } win32; } __WarplintExternalHandle;
__WL_STRUCT(cudaExternalMemoryHandleDesc, cudaExternalMemoryHandleType type; __WarplintExternalHandle handle;
  unsigned long long size; unsigned flags;)
__WL_STRUCT(cudaExternalMemoryBufferDesc, unsigned long long offset, size; unsigned flags;)
__WL_STRUCT(cudaExternalMemoryMipmappedArrayDesc, unsigned long long offset; cudaChannelFormatDesc formatDesc;
  cudaExtent extent; unsigned flags, numLevels;)
__WL_STRUCT(cudaExternalSemaphoreHandleDesc, cudaExternalSemaphoreHandleType type; __WarplintExternalHandle handle;
  unsigned flags;)
__WL_STRUCT(cudaExternalSemaphoreSignalParams, struct { struct { unsigned long long value; } fence; } params; unsigned flags;)
__WL_STRUCT(cudaExternalSemaphoreWaitParams, struct { struct { unsigned long long value; } fence; } params; unsigned flags;)

__WL_STRUCT(cudaKernelNodeParams, void* func; dim3 gridDim, blockDim; unsigned sharedMemBytes; void **kernelParams, **extra;)
__WL_STRUCT(cudaMemsetParams, void* dst; size_t pitch; unsigned value, elementSize; size_t width, height;)
__WL_STRUCT(cudaHostNodeParams, cudaHostFn_t fn; void* userData;)
__WL_STRUCT(cudaMemAllocNodeParams, cudaMemPoolProps poolProps; const cudaMemAccessDesc* accessDescs;
  size_t accessDescCount, bytesize; void* dptr;)
__WL_STRUCT(cudaConditionalNodeParams, cudaGraphConditionalHandle handle; cudaGraphConditionalNodeType type;
  unsigned size; cudaGraph_t* phGraph_out;)
__WL_STRUCT(cudaGraphNodeParams, cudaGraphNodeType type; cudaKernelNodeParams kernel; cudaMemsetParams memset;
  cudaHostNodeParams host; cudaMemAllocNodeParams alloc; cudaConditionalNodeParams conditional;)
__WL_STRUCT(cudaGraphExecUpdateResultInfo, cudaGraphExecUpdateResult result; cudaGraphNode_t errorNode, errorFromNode;)
