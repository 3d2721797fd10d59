// The CUDA driver API. Functions have the names that programs write, without the _v2 that the toolkit's macros add.
#ifndef __cuda_cuda_h__
#define __cuda_cuda_h__
#include <stdint.h>
#include <stdlib.h>
#include "notation.h"
#define CUDA_VERSION __WARPLINT_CUDA_VERSION
#define CUDAAPI
#define CUDA_CB

typedef enum cudaError_enum {
  CUDA_SUCCESS, CUDA_ERROR_INVALID_VALUE, CUDA_ERROR_OUT_OF_MEMORY, CUDA_ERROR_NOT_INITIALIZED, CUDA_ERROR_DEINITIALIZED,
  CUDA_ERROR_NO_DEVICE = 100, CUDA_ERROR_INVALID_DEVICE, CUDA_ERROR_INVALID_IMAGE = 200, CUDA_ERROR_INVALID_CONTEXT,
  CUDA_ERROR_NO_BINARY_FOR_GPU = 209, CUDA_ERROR_INVALID_PTX = 218, CUDA_ERROR_FILE_NOT_FOUND = 301,
  CUDA_ERROR_INVALID_HANDLE = 400, CUDA_ERROR_NOT_FOUND = 500, CUDA_ERROR_NOT_READY = 600, CUDA_ERROR_ILLEGAL_ADDRESS = 700,
  CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES, CUDA_ERROR_LAUNCH_TIMEOUT, CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED = 704,
  CUDA_ERROR_LAUNCH_FAILED = 719, CUDA_ERROR_NOT_PERMITTED = 800, CUDA_ERROR_NOT_SUPPORTED, CUDA_ERROR_UNKNOWN = 999
} CUresult;

typedef int CUdevice;
typedef unsigned long long CUdeviceptr, CUtexObject, CUsurfObject, CUmemGenericAllocationHandle;
typedef uint32_t cuuint32_t;
typedef uint64_t cuuint64_t;
typedef struct CUctx_st* CUcontext;
typedef struct CUmod_st* CUmodule;
typedef struct CUlib_st* CUlibrary;
typedef struct CUfunc_st* CUfunction;
typedef struct CUkern_st* CUkernel;
typedef struct CUstream_st* CUstream;
typedef struct CUevent_st* CUevent;
typedef struct CUarray_st* CUarray;
typedef struct CUgraph_st* CUgraph;
typedef struct CUgraphExec_st* CUgraphExec;
typedef struct CUlinkState_st* CUlinkState;
typedef struct CUgraphicsResource_st* CUgraphicsResource;
#ifndef CU_UUID_HAS_BEEN_DEFINED
#define CU_UUID_HAS_BEEN_DEFINED
typedef struct CUuuid_st { char bytes[16]; } CUuuid;
#endif

#define __WL_DRIVER_ENUM(name, ...) typedef enum name##_enum { __VA_ARGS__ } name;
__WL_DRIVER_ENUM(CUdevice_attribute, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK = 1, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X,
  CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X,
  CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK,
  CU_DEVICE_ATTRIBUTE_TOTAL_CONSTANT_MEMORY, CU_DEVICE_ATTRIBUTE_WARP_SIZE, CU_DEVICE_ATTRIBUTE_MAX_PITCH,
  CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK, CU_DEVICE_ATTRIBUTE_CLOCK_RATE, CU_DEVICE_ATTRIBUTE_TEXTURE_ALIGNMENT,
  CU_DEVICE_ATTRIBUTE_GPU_OVERLAP, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT,
  CU_DEVICE_ATTRIBUTE_INTEGRATED, CU_DEVICE_ATTRIBUTE_CAN_MAP_HOST_MEMORY, CU_DEVICE_ATTRIBUTE_COMPUTE_MODE,
  CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE = 36, CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH, CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE,
  CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR, CU_DEVICE_ATTRIBUTE_UNIFIED_ADDRESSING = 41,
  CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR = 75, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR,
  CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR = 81, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN = 97,
  CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED = 102, CU_DEVICE_ATTRIBUTE_VIRTUAL_ADDRESS_MANAGEMENT_SUPPORTED = 102,
  CU_DEVICE_ATTRIBUTE_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR_SUPPORTED, CU_DEVICE_ATTRIBUTE_GENERIC_COMPRESSION_SUPPORTED = 107)
__WL_DRIVER_ENUM(CUfunction_attribute, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES,
  CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES, CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, CU_FUNC_ATTRIBUTE_NUM_REGS,
  CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES = 8, CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT)
__WL_DRIVER_ENUM(CUcomputemode, CU_COMPUTEMODE_DEFAULT, CU_COMPUTEMODE_PROHIBITED = 2, CU_COMPUTEMODE_EXCLUSIVE_PROCESS)
__WL_DRIVER_ENUM(CUctx_flags, CU_CTX_SCHED_AUTO, CU_CTX_SCHED_SPIN, CU_CTX_SCHED_YIELD, CU_CTX_SCHED_BLOCKING_SYNC = 4,
  CU_CTX_BLOCKING_SYNC = 4, CU_CTX_MAP_HOST = 8)
__WL_DRIVER_ENUM(CUstream_flags, CU_STREAM_DEFAULT, CU_STREAM_NON_BLOCKING)
__WL_DRIVER_ENUM(CUevent_flags, CU_EVENT_DEFAULT, CU_EVENT_BLOCKING_SYNC, CU_EVENT_DISABLE_TIMING)
__WL_DRIVER_ENUM(CUjit_option, CU_JIT_MAX_REGISTERS, CU_JIT_THREADS_PER_BLOCK, CU_JIT_WALL_TIME, CU_JIT_INFO_LOG_BUFFER,
  CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES, CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, CU_JIT_LOG_VERBOSE = 12)
__WL_DRIVER_ENUM(CUjitInputType, CU_JIT_INPUT_CUBIN, CU_JIT_INPUT_PTX)
__WL_DRIVER_ENUM(CUmemorytype, CU_MEMORYTYPE_HOST = 1, CU_MEMORYTYPE_DEVICE, CU_MEMORYTYPE_ARRAY, CU_MEMORYTYPE_UNIFIED)
__WL_DRIVER_ENUM(CUpointer_attribute, CU_POINTER_ATTRIBUTE_CONTEXT = 1, CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
  CU_POINTER_ATTRIBUTE_DEVICE_POINTER, CU_POINTER_ATTRIBUTE_RANGE_START_ADDR = 11)
__WL_DRIVER_ENUM(CUmemLocationType, CU_MEM_LOCATION_TYPE_INVALID, CU_MEM_LOCATION_TYPE_DEVICE, CU_MEM_LOCATION_TYPE_HOST)
__WL_DRIVER_ENUM(CUmemAllocationType, CU_MEM_ALLOCATION_TYPE_INVALID, CU_MEM_ALLOCATION_TYPE_PINNED)
__WL_DRIVER_ENUM(CUmemAllocationHandleType, CU_MEM_HANDLE_TYPE_NONE, CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR,
  CU_MEM_HANDLE_TYPE_WIN32)
__WL_DRIVER_ENUM(CUmemAccess_flags, CU_MEM_ACCESS_FLAGS_PROT_NONE, CU_MEM_ACCESS_FLAGS_PROT_READ,
  CU_MEM_ACCESS_FLAGS_PROT_READWRITE = 3)
__WL_DRIVER_ENUM(CUmemAllocationGranularity_flags, CU_MEM_ALLOC_GRANULARITY_MINIMUM, CU_MEM_ALLOC_GRANULARITY_RECOMMENDED)
__WL_DRIVER_ENUM(CUmemAllocationCompType, CU_MEM_ALLOCATION_COMP_NONE, CU_MEM_ALLOCATION_COMP_GENERIC)
__WL_DRIVER_ENUM(CUlaunchAttributeID, CU_LAUNCH_ATTRIBUTE_IGNORE, CU_LAUNCH_ATTRIBUTE_COOPERATIVE = 2,
  CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION = 4, CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION = 6)
__WL_DRIVER_ENUM(CUtensorMapDataType, CU_TENSOR_MAP_DATA_TYPE_UINT8, CU_TENSOR_MAP_DATA_TYPE_UINT16,
  CU_TENSOR_MAP_DATA_TYPE_UINT32, CU_TENSOR_MAP_DATA_TYPE_INT32, CU_TENSOR_MAP_DATA_TYPE_UINT64, CU_TENSOR_MAP_DATA_TYPE_INT64,
  CU_TENSOR_MAP_DATA_TYPE_FLOAT16, CU_TENSOR_MAP_DATA_TYPE_FLOAT32, CU_TENSOR_MAP_DATA_TYPE_FLOAT64,
  CU_TENSOR_MAP_DATA_TYPE_BFLOAT16)
__WL_DRIVER_ENUM(CUtensorMapInterleave, CU_TENSOR_MAP_INTERLEAVE_NONE)
__WL_DRIVER_ENUM(CUtensorMapSwizzle, CU_TENSOR_MAP_SWIZZLE_NONE, CU_TENSOR_MAP_SWIZZLE_32B, CU_TENSOR_MAP_SWIZZLE_64B,
  CU_TENSOR_MAP_SWIZZLE_128B)
__WL_DRIVER_ENUM(CUtensorMapL2promotion, CU_TENSOR_MAP_L2_PROMOTION_NONE, CU_TENSOR_MAP_L2_PROMOTION_L2_64B,
  CU_TENSOR_MAP_L2_PROMOTION_L2_128B, CU_TENSOR_MAP_L2_PROMOTION_L2_256B)
__WL_DRIVER_ENUM(CUtensorMapFloatOOBfill, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE)
#define CU_STREAM_LEGACY ((CUstream)1)
#define CU_STREAM_PER_THREAD ((CUstream)2)
#define CU_LAUNCH_PARAM_END ((void*)0)
#define CU_LAUNCH_PARAM_BUFFER_POINTER ((void*)1)
#define CU_LAUNCH_PARAM_BUFFER_SIZE ((void*)2)
#define CU_MEMHOSTALLOC_PORTABLE 1
#define CU_MEMHOSTALLOC_DEVICEMAP 2
enum { CU_MEM_ATTACH_GLOBAL = 1, CU_MEM_ATTACH_HOST };

#define __WL_DRIVER_STRUCT(name, ...) typedef struct name##_st { __VA_ARGS__ } name;
__WL_DRIVER_STRUCT(CUmemLocation, CUmemLocationType type; int id;)
__WL_DRIVER_STRUCT(CUmemAccessDesc, CUmemLocation location; CUmemAccess_flags flags;)
__WL_DRIVER_STRUCT(CUmemAllocationProp, CUmemAllocationType type; CUmemAllocationHandleType requestedHandleTypes;
  CUmemLocation location; void* win32HandleMetaData; struct { unsigned char compressionType, gpuDirectRDMACapable; } allocFlags;)
__WL_DRIVER_STRUCT(CUctxCreateParams, void* execAffinityParams; int numExecAffinityParams; void* cigParams;)
__WL_DRIVER_STRUCT(CUtensorMap, cuuint64_t opaque[16];)
__WL_DRIVER_STRUCT(CUlaunchAttribute, CUlaunchAttributeID id;
  union { int cooperative, programmaticStreamSerializationAllowed; struct { unsigned x, y, z; } clusterDim; } value;)
__WL_DRIVER_STRUCT(CUlaunchConfig, unsigned gridDimX, gridDimY, gridDimZ, blockDimX, blockDimY, blockDimZ, sharedMemBytes;
  CUstream hStream; CUlaunchAttribute* attrs; unsigned numAttrs;)

__WL_C_BEGIN
#define __WL_LAUNCH_SHAPE CUfunction f, unsigned gridDimX, unsigned gridDimY, unsigned gridDimZ, unsigned blockDimX, \
  unsigned blockDimY, unsigned blockDimZ, unsigned sharedMemBytes, CUstream hStream, void** kernelParams
CUresult cuLaunchKernel(__WL_LAUNCH_SHAPE, void** extra), cuLaunchCooperativeKernel(__WL_LAUNCH_SHAPE),
  cuLaunchKernelEx(const CUlaunchConfig* config, CUfunction f, void** kernelParams, void** extra),
  cuFuncSetAttribute(CUfunction f, CUfunction_attribute attrib, int value),
  cuKernelSetAttribute(CUfunction_attribute attrib, int value, CUkernel kernel, CUdevice device),
  cuDeviceGetAttribute(int* value, CUdevice_attribute attrib, CUdevice device), cuCtxSynchronize(void),
  cuStreamCreate(CUstream* stream, unsigned flags), cuStreamSynchronize(CUstream stream), cuStreamQuery(CUstream stream),
  cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags), cuEventRecord(CUevent event, CUstream stream),
  cuEventSynchronize(CUevent event), cuEventQuery(CUevent event), cuGraphLaunch(CUgraphExec graph, CUstream stream),
  cuMemAlloc(CUdeviceptr* dptr, size_t bytes), cuMemAllocManaged(CUdeviceptr* dptr, size_t bytes, unsigned flags),
  cuMemFree(CUdeviceptr dptr), cuGetErrorString(CUresult error, const char** text), cuGetErrorName(CUresult error, const char** text);
#define __WL_DRIVER_COPY(name, To, From) CUresult name(To dst, From src, size_t bytes), \
  name##Async(To dst, From src, size_t bytes, CUstream stream);
__WL_DRIVER_COPY(cuMemcpy, CUdeviceptr, CUdeviceptr) __WL_DRIVER_COPY(cuMemcpyDtoD, CUdeviceptr, CUdeviceptr)
__WL_DRIVER_COPY(cuMemcpyHtoD, CUdeviceptr, const void*) __WL_DRIVER_COPY(cuMemcpyDtoH, void*, CUdeviceptr)
__WL_DRIVER_COPY(cuMemsetD8, CUdeviceptr, unsigned char) __WL_DRIVER_COPY(cuMemsetD32, CUdeviceptr, unsigned)

#define __WL_DRIVER_CALL(name) CUresult cu##name __WL_ANY;
__WL_EACH(__WL_DRIVER_CALL, Init, DriverGetVersion, GetProcAddress, DeviceGet, DeviceGetCount, DeviceGetName, DeviceGetUuid,
  DeviceTotalMem, DeviceComputeCapability, DeviceCanAccessPeer, DevicePrimaryCtxRetain, DevicePrimaryCtxRelease)
__WL_EACH(__WL_DRIVER_CALL, CtxCreate, CtxDestroy, CtxDetach, CtxGetCurrent, CtxSetCurrent, CtxPushCurrent, CtxPopCurrent,
  CtxGetDevice, CtxGetApiVersion, CtxEnablePeerAccess, CtxDisablePeerAccess, CtxSetLimit)
__WL_EACH(__WL_DRIVER_CALL, ModuleLoad, ModuleLoadData, ModuleLoadDataEx, ModuleLoadFatBinary, ModuleUnload,
  ModuleGetFunction, ModuleGetGlobal, LinkCreate, LinkAddData, LinkAddFile, LinkComplete, LinkDestroy)
__WL_EACH(__WL_DRIVER_CALL, LibraryLoadData, LibraryGetKernel, LibraryUnload, KernelGetFunction, FuncGetAttribute,
  FuncSetCacheConfig, OccupancyMaxActiveBlocksPerMultiprocessor, OccupancyMaxPotentialBlockSize, TensorMapEncodeTiled,
  ProfilerStart, ProfilerStop)
__WL_EACH(__WL_DRIVER_CALL, StreamDestroy, StreamCreateWithPriority, StreamWaitValue32, StreamWriteValue32, EventCreate,
  EventDestroy, EventElapsedTime, PointerGetAttribute, MemGetInfo, MemGetAddressRange, MemAllocAsync, MemFreeAsync)
__WL_EACH(__WL_DRIVER_CALL, MemAllocHost, MemAllocPitch, MemFreeHost, MemHostAlloc, MemHostRegister, MemHostUnregister,
  MemHostGetDevicePointer)
__WL_EACH(__WL_DRIVER_CALL, MemAddressReserve, MemAddressFree, MemCreate, MemRelease, MemMap, MemUnmap, MemSetAccess,
  MemGetAllocationGranularity, MemExportToShareableHandle, MemImportFromShareableHandle)
__WL_C_END
#endif
