// The CUDA runtime API of versions 10 to 13 together, for C and C++.

// Code tests these to learn whether it has included the runtime; prelude/host_compiler.h takes them back.
#define CUDART_VERSION __WARPLINT_CUDA_VERSION
#define __CUDA_RUNTIME_H__
#define __CUDA_RUNTIME_API_H__
#define __DRIVER_TYPES_H__
#define __VECTOR_TYPES_H__

#ifndef __WARPLINT_RUNTIME
#define __WARPLINT_RUNTIME
#define __HOST_DEFINES_H__
#define __LIBRARY_TYPES_H__
#define CUDARTAPI
#define CUDART_CB
#include "qualifiers.h"
#include "runtime_types.h"

__WL_C_BEGIN
cudaError_t cudaGetLastError(void), cudaPeekAtLastError(void), cudaDeviceSynchronize(void), cudaDeviceReset(void),
  cudaProfilerStart(void), cudaProfilerStop(void), cudaCtxResetPersistingL2Cache(void);
const char *cudaGetErrorString(cudaError_t error), *cudaGetErrorName(cudaError_t error);

cudaError_t cudaGetDevice(int* device), cudaSetDevice(int device), cudaGetDeviceCount(int* count),
  cudaGetDeviceProperties(cudaDeviceProp* prop, int device), cudaDeviceGetAttribute(int* value, cudaDeviceAttr attr, int device),
  cudaSetDeviceFlags(unsigned flags), cudaDeviceSetLimit(cudaLimit limit, size_t value),
  cudaDeviceGetLimit(size_t* value, cudaLimit limit), cudaMemGetInfo(size_t* free, size_t* total);

cudaError_t cudaLaunchKernel(const void* func, dim3 gridDim, dim3 blockDim, void** args, size_t sharedMem, cudaStream_t stream),
  cudaLaunchCooperativeKernel(const void* func, dim3 gridDim, dim3 blockDim, void** args, size_t sharedMem, cudaStream_t stream),
  cudaLaunchKernelExC(const cudaLaunchConfig_t* config, const void* func, void** args),
  cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t fn, void* userData),
  cudaFuncSetAttribute(const void* func, cudaFuncAttribute attr, int value),
  cudaKernelSetAttributeForDevice(cudaKernel_t kernel, cudaFuncAttribute attr, int value, int device),
  cudaFuncGetAttributes(cudaFuncAttributes* attr, const void* func),
  cudaFuncSetCacheConfig(const void* func, cudaFuncCache config),
  cudaFuncSetSharedMemConfig(const void* func, cudaSharedMemConfig config),
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* numBlocks, const void* func, int blockSize, size_t dynamicSMemSize);

cudaError_t cudaStreamCreate(cudaStream_t* stream), cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags),
  cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority), cudaStreamDestroy(cudaStream_t stream),
  cudaStreamSynchronize(cudaStream_t stream), cudaStreamQuery(cudaStream_t stream),
  cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags __WL_OR(0)),
  cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* userData, unsigned flags),
  cudaStreamAttachMemAsync(cudaStream_t stream, const void* devPtr, size_t length __WL_OR(0), unsigned flags __WL_OR(4)),
  cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode),
  cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph, const cudaGraphNode_t* dependencies,
                                const void* dependencyData, size_t count, cudaStreamCaptureMode mode),
  cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t* graph),
  cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status),
  cudaGraphInstantiate(cudaGraphExec_t* exec, cudaGraph_t graph, ...),
  cudaGraphInstantiateWithFlags(cudaGraphExec_t* exec, cudaGraph_t graph, unsigned long long flags __WL_OR(0)),
  cudaGraphLaunch(cudaGraphExec_t exec, cudaStream_t stream);

cudaError_t cudaEventCreate(cudaEvent_t* event), cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags),
  cudaEventRecord(cudaEvent_t event, cudaStream_t stream __WL_OR(0)),
  cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream __WL_OR(0), unsigned flags __WL_OR(0)),
  cudaEventSynchronize(cudaEvent_t event), cudaEventQuery(cudaEvent_t event), cudaEventDestroy(cudaEvent_t event),
  cudaEventElapsedTime(float* ms, cudaEvent_t start, cudaEvent_t end);

cudaError_t cudaMalloc(void** devPtr, size_t size), cudaMallocHost(void** ptr, size_t size),
  cudaMallocManaged(void** devPtr, size_t size, unsigned flags __WL_OR(1)),
  cudaMallocPitch(void** devPtr, size_t* pitch, size_t width, size_t height),
  cudaMallocAsync(void** devPtr, size_t size, cudaStream_t stream),
  cudaMallocFromPoolAsync(void** ptr, size_t size, cudaMemPool_t pool, cudaStream_t stream),
  cudaHostAlloc(void** ptr, size_t size, unsigned flags), cudaHostRegister(void* ptr, size_t size, unsigned flags),
  cudaHostUnregister(void* ptr), cudaHostGetDevicePointer(void** device, void* host, unsigned flags),
  cudaFree(void* devPtr), cudaFreeHost(void* ptr), cudaFreeAsync(void* devPtr, cudaStream_t stream),
  cudaFreeArray(cudaArray_t array), cudaGetSymbolAddress(void** devPtr, const void* symbol),
  cudaGetSymbolSize(size_t* size, const void* symbol),
  cudaMalloc3D(cudaPitchedPtr* pitchedDevPtr, cudaExtent extent),
  cudaMalloc3DArray(cudaArray_t* array, const cudaChannelFormatDesc* desc, cudaExtent extent, unsigned flags __WL_OR(0)),
  cudaMemPrefetchAsync(const void* devPtr, size_t count, int device, cudaStream_t stream __WL_OR(0)),
  cudaMemAdvise(const void* devPtr, size_t count, cudaMemoryAdvise advice, int device);

// Each has a twin, name + Async, that takes a stream as well.
#define __WL_WITH_ASYNC(name, ...) cudaError_t name(__VA_ARGS__), name##Async(__VA_ARGS__, cudaStream_t stream __WL_OR(0));
__WL_WITH_ASYNC(cudaMemcpy, void* dst, const void* src, size_t count, cudaMemcpyKind kind)
__WL_WITH_ASYNC(cudaMemcpyPeer, void* dst, int dstDevice, const void* src, int srcDevice, size_t count)
__WL_WITH_ASYNC(cudaMemcpy2D, void* dst, size_t dpitch, const void* src, size_t spitch, size_t width, size_t height,
  cudaMemcpyKind kind)
__WL_WITH_ASYNC(cudaMemcpy3D, const cudaMemcpy3DParms* p)
__WL_WITH_ASYNC(cudaMemcpy3DPeer, const cudaMemcpy3DPeerParms* p)
__WL_WITH_ASYNC(cudaMemcpyToArray, cudaArray_t dst, size_t x, size_t y, const void* src, size_t count, cudaMemcpyKind kind)
__WL_WITH_ASYNC(cudaMemcpyFromArray, void* dst, cudaArray_const_t src, size_t x, size_t y, size_t count, cudaMemcpyKind kind)
__WL_WITH_ASYNC(cudaMemcpy2DToArray, cudaArray_t dst, size_t x, size_t y, const void* src, size_t spitch, size_t width,
  size_t height, cudaMemcpyKind kind)
__WL_WITH_ASYNC(cudaMemcpy2DFromArray, void* dst, size_t dpitch, cudaArray_const_t src, size_t x, size_t y, size_t width,
  size_t height, cudaMemcpyKind kind)
__WL_WITH_ASYNC(cudaMemcpyToSymbol, const void* symbol, const void* src, size_t count, size_t offset __WL_OR(0),
  cudaMemcpyKind kind __WL_OR(cudaMemcpyHostToDevice))
__WL_WITH_ASYNC(cudaMemcpyFromSymbol, void* dst, const void* symbol, size_t count, size_t offset __WL_OR(0),
  cudaMemcpyKind kind __WL_OR(cudaMemcpyDeviceToHost))
__WL_WITH_ASYNC(cudaMemset, void* devPtr, int value, size_t count)
__WL_WITH_ASYNC(cudaMemset2D, void* devPtr, size_t pitch, int value, size_t width, size_t height)
__WL_WITH_ASYNC(cudaMemset3D, cudaPitchedPtr devPtr, int value, cudaExtent extent)

cudaExtent make_cudaExtent(size_t w, size_t h, size_t d);
cudaPos make_cudaPos(size_t x, size_t y, size_t z);
cudaPitchedPtr make_cudaPitchedPtr(void* d, size_t p, size_t xsz, size_t ysz);
cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, cudaChannelFormatKind f);

#define __WL_CALL(name) cudaError_t cuda##name __WL_ANY;
__WL_EACH(__WL_CALL, ChooseDevice, GetDeviceFlags, InitDevice, SetValidDevices, DriverGetVersion, RuntimeGetVersion,
  GetDriverEntryPoint, GetDriverEntryPointByVersion, GetFuncBySymbol, GetKernel, PointerGetAttributes, HostGetFlags)
__WL_EACH(__WL_CALL, DeviceCanAccessPeer, DeviceEnablePeerAccess, DeviceDisablePeerAccess, DeviceGetP2PAttribute,
  DeviceGetPCIBusId, DeviceGetByPCIBusId, DeviceGetCacheConfig, DeviceSetCacheConfig, DeviceGetSharedMemConfig,
  DeviceSetSharedMemConfig, DeviceGetStreamPriorityRange, LaunchCooperativeKernelMultiDevice)
__WL_EACH(__WL_CALL, DeviceGetDefaultMemPool, DeviceGetMemPool, DeviceSetMemPool, DeviceGetGraphMemAttribute,
  DeviceGraphMemTrim, MemRangeGetAttribute, IpcGetMemHandle, IpcOpenMemHandle, IpcCloseMemHandle, IpcGetEventHandle,
  IpcOpenEventHandle)
__WL_EACH(__WL_CALL, MemPoolCreate, MemPoolDestroy, MemPoolGetAttribute, MemPoolSetAttribute, MemPoolGetAccess,
  MemPoolSetAccess, MemPoolTrimTo, MemPoolExportPointer, MemPoolImportPointer, MemPoolExportToShareableHandle,
  MemPoolImportFromShareableHandle)
__WL_EACH(__WL_CALL, StreamGetFlags, StreamGetPriority, StreamGetId, StreamGetAttribute, StreamSetAttribute,
  StreamGetCaptureInfo, StreamUpdateCaptureDependencies, ThreadExchangeStreamCaptureMode)
__WL_EACH(__WL_CALL, MallocArray, MallocMipmappedArray, FreeMipmappedArray, GetMipmappedArrayLevel, ArrayGetInfo,
  GetChannelDesc, Memcpy2DArrayToArray, MemcpyArrayToArray, CreateTextureObject, DestroyTextureObject,
  CreateSurfaceObject, DestroySurfaceObject)
__WL_EACH(__WL_CALL, GraphCreate, GraphClone, GraphDestroy, GraphUpload, GraphGetNodes, GraphGetEdges, GraphGetRootNodes,
  GraphNodeGetType, GraphDebugDotPrint, GraphExecDestroy, GraphExecUpdate, GraphConditionalHandleCreate)
__WL_EACH(__WL_CALL, GraphAddNode, GraphAddKernelNode, GraphAddHostNode, GraphAddEmptyNode, GraphAddChildGraphNode,
  GraphAddMemcpyNode, GraphAddMemcpyNode1D, GraphAddMemsetNode, GraphAddMemAllocNode, GraphAddMemFreeNode,
  GraphAddEventRecordNode, GraphAddEventWaitNode)
__WL_EACH(__WL_CALL, GraphAddDependencies, GraphKernelNodeGetParams, GraphKernelNodeSetParams,
  GraphExecKernelNodeSetParams, GraphSetConditional)
__WL_EACH(__WL_CALL, GraphicsGLRegisterBuffer, GraphicsGLRegisterImage, GraphicsMapResources, GraphicsUnmapResources,
  GraphicsUnregisterResource, GraphicsResourceGetMappedPointer, GraphicsResourceSetMapFlags,
  GraphicsSubResourceGetMappedArray, GLSetGLDevice, GLRegisterBufferObject, GLMapBufferObject, GLUnmapBufferObject)
__WL_EACH(__WL_CALL, ImportExternalMemory, DestroyExternalMemory, ExternalMemoryGetMappedBuffer,
  ExternalMemoryGetMappedMipmappedArray, ImportExternalSemaphore, DestroyExternalSemaphore,
  SignalExternalSemaphoresAsync, WaitExternalSemaphoresAsync, GLUnregisterBufferObject)
__WL_C_END

#ifdef __cplusplus
extern "C++" {
template <class T> cudaError_t cudaLaunchKernel(T* func, dim3 gridDim, dim3 blockDim, void** args, size_t sharedMem = 0,
                                                cudaStream_t stream = 0);
template <class T> cudaError_t cudaLaunchCooperativeKernel(T* func, dim3 gridDim, dim3 blockDim, void** args,
                                                           size_t sharedMem = 0, cudaStream_t stream = 0);
template <class... P, class... A> cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t* config, void (*kernel)(P...), A&&... args);
template <class T> cudaError_t cudaFuncSetAttribute(T* func, cudaFuncAttribute attr, int value);
template <class T> cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* attr, T* func);
template <class T> cudaError_t cudaFuncSetCacheConfig(T* func, cudaFuncCache config);
template <class T> cudaError_t cudaFuncSetSharedMemConfig(T* func, cudaSharedMemConfig config);
template <class T> cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* numBlocks, T func, int blockSize, size_t bytes);
template <class T> cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* numBlocks, T func, int blockSize,
                                                                                      size_t bytes, unsigned flags);
template <class T> cudaError_t cudaOccupancyMaxPotentialBlockSize(int* minGridSize, int* blockSize, T func, size_t bytes = 0,
                                                                  int blockSizeLimit = 0);
template <class F, class T> cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMem(int* minGridSize, int* blockSize, T func,
                                                                                       F bytesOf, int blockSizeLimit = 0);
template <class T> cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t* bytes, T func, int numBlocks, int blockSize);
template <class T> cudaError_t cudaOccupancyMaxActiveClusters(int* count, T func, const cudaLaunchConfig_t* config);
template <class T> cudaError_t cudaOccupancyMaxPotentialClusterSize(int* size, T func, const cudaLaunchConfig_t* config);

template <class T> cudaError_t cudaMalloc(T** devPtr, size_t size);
template <class T> cudaError_t cudaMallocHost(T** ptr, size_t size, unsigned flags = 0);
template <class T> cudaError_t cudaMallocManaged(T** devPtr, size_t size, unsigned flags = 1);
template <class T> cudaError_t cudaMallocPitch(T** devPtr, size_t* pitch, size_t width, size_t height);
template <class T> cudaError_t cudaMallocAsync(T** ptr, size_t size, cudaStream_t stream);
template <class T> cudaError_t cudaMallocAsync(T** ptr, size_t size, cudaMemPool_t pool, cudaStream_t stream);
template <class T> cudaError_t cudaMallocFromPoolAsync(T** ptr, size_t size, cudaMemPool_t pool, cudaStream_t stream);
template <class T> cudaError_t cudaHostAlloc(T** ptr, size_t size, unsigned flags);
template <class T> cudaError_t cudaHostGetDevicePointer(T** device, void* host, unsigned flags);
template <class T> cudaError_t cudaGetSymbolAddress(void** devPtr, const T& symbol);
template <class T> cudaError_t cudaGetSymbolSize(size_t* size, const T& symbol);
template <class T> cudaError_t cudaMemcpyToSymbol(const T& symbol, const void* src, size_t count, size_t offset = 0,
                                                  cudaMemcpyKind kind = cudaMemcpyHostToDevice);
template <class T> cudaError_t cudaMemcpyToSymbolAsync(const T& symbol, const void* src, size_t count, size_t offset = 0,
                                                       cudaMemcpyKind kind = cudaMemcpyHostToDevice, cudaStream_t stream = 0);
template <class T> cudaError_t cudaMemcpyFromSymbol(void* dst, const T& symbol, size_t count, size_t offset = 0,
                                                    cudaMemcpyKind kind = cudaMemcpyDeviceToHost);
template <class T> cudaError_t cudaMemcpyFromSymbolAsync(void* dst, const T& symbol, size_t count, size_t offset = 0,
                                                         cudaMemcpyKind kind = cudaMemcpyDeviceToHost, cudaStream_t stream = 0);
template <class T> cudaChannelFormatDesc cudaCreateChannelDesc();
cudaChannelFormatDesc cudaCreateChannelDescHalf(), cudaCreateChannelDescHalf2(), cudaCreateChannelDescHalf4();
cudaError_t cudaEventCreate(cudaEvent_t* event, unsigned flags);
cudaError_t cudaMemPrefetchAsync(const void* devPtr, size_t count, cudaMemLocation location, unsigned flags, cudaStream_t stream = 0);
cudaError_t cudaMemAdvise(const void* devPtr, size_t count, cudaMemoryAdvise advice, cudaMemLocation location);
}
#include "launch_hooks.h"
#endif
#include "removed.h"
#endif
