#include "cuda/api_table.h"

namespace warplint::cuda {
namespace {

using enum Action;
using enum Basis;
using ir::Space;

constexpr Effect kUnknown{.waits = Wait::Maybe};
constexpr std::string_view kOnDevice = "cuda_cub device_ptr device_reference device_vector counting_iterator";

constexpr Effect copy(Argument target, Argument source, Argument bytes, Argument kind, Argument stream = kNone,
                      Argument rows = kNone) {
  return {Copy, stream == kNone ? Wait::Stream : Wait::No, LastError::Kept, stream, target, source, bytes, rows, kind};
}

/// A copy whose name tells where it goes.
constexpr Effect copyTo(Space space, Argument target, Argument source, Argument bytes, Argument stream = kNone) {
  Effect effect = copy(target, source, bytes, kNone, stream);
  effect.space = space;
  return effect;
}

constexpr Effect fill(Argument bytes, Argument stream = kNone, Argument rows = kNone) {
  return {.action = Fill, .stream = stream, .target = 0, .bytes = bytes, .rows = rows};
}

constexpr Effect allocate(Space space, Argument bytes = 1, bool pooled = false) {
  return {.action = Allocate, .target = 0, .bytes = bytes, .space = space, .pooled = pooled};
}

// NOLINTBEGIN(modernize-avoid-c-arrays)
// clang-format off
constexpr ApiRow kRows[] = {
  // Errors.
  {"cudaGetLastError", {.error = LastError::Returned}},
  {"cudaPeekAtLastError", {.error = LastError::Peeked}},

  // Waits. A reset or a destroyed context ends all work, so nothing of it is left running.
  {"cudaDeviceSynchronize cudaThreadSynchronize cudaDeviceReset cudaThreadExit", {.waits = Wait::Device}},
  {"cuCtxSynchronize cuCtxDestroy cuDevicePrimaryCtxReset", {.waits = Wait::Device}, Driver},
  {"cuDevicePrimaryCtxRelease cuModuleUnload cuCtxDetach", kUnknown, Driver},
  {"cudaStreamSynchronize cudaEventSynchronize", {.waits = Wait::Stream, .stream = 0}},
  {"cuStreamSynchronize cuEventSynchronize", {.waits = Wait::Stream, .stream = 0}, Driver},
  {"cudaStreamQuery cudaEventQuery cuStreamQuery cuEventQuery", {.action = Query, .stream = 0}},

  // Streams and events.
  {"cudaStreamCreate cudaStreamCreateWithFlags cudaStreamCreateWithPriority cuStreamCreate cuStreamCreateWithPriority",
   {.action = CreateStream, .target = 0, .kind = 1}},
  {"cudaEventRecord cudaEventRecordWithFlags cuEventRecord cuEventRecordWithFlags", {.action = RecordEvent, .stream = 1, .target = 0}},
  {"cudaStreamWaitEvent cuStreamWaitEvent", {.action = AwaitEvent, .stream = 0, .source = 1}},
  {"cuStreamWaitValue* cuStreamBatchMemOp cuCtxWaitEvent cuCtxRecordEvent", {Reorder}, Driver},
  {"cudaWaitExternalSemaphoresAsync cuWaitExternalSemaphoresAsync", {Reorder}},
  {"cuStreamWriteValue*", {.action = Enqueue, .stream = 0}, Driver},
  {"cudaLaunchHostFunc cudaStreamAddCallback cuLaunchHostFunc cuStreamAddCallback", {.action = Notify, .stream = 0}, Measured},
  // A graphics API goes on after these, and the host may learn of the end of the work from it.
  {"cudaGraphicsUnmapResources cuGraphicsUnmapResources cudaGLUnmapBufferObject cudaSignalExternalSemaphoresAsync "
   "cuSignalExternalSemaphoresAsync", kUnknown},

  // Graphs.
  {"cudaStreamBeginCapture cudaStreamBeginCaptureToGraph cuStreamBeginCapture", {.action = BeginCapture, .stream = 0}},
  {"cudaStreamEndCapture cuStreamEndCapture", {.action = EndCapture, .target = 1}},
  {"cudaGraphInstantiate* cuGraphInstantiate* cudaGraphClone cuGraphClone", {.action = Alias, .target = 0, .source = 1}},
  {"cudaGraphLaunch cuGraphLaunch", {.action = LaunchGraph, .stream = 1, .source = 0}},

  // Memory.
  {"cudaMalloc cuMemAlloc", allocate(Space::Device), Measured},
  {"cudaMallocPitch cuMemAllocPitch", allocate(Space::Device, kNone)},
  {"cudaMallocAsync cudaMallocFromPoolAsync cuMemAllocAsync cuMemAllocFromPoolAsync", allocate(Space::Device, 1, true)},
  {"cudaMallocManaged cuMemAllocManaged", allocate(Space::Managed), Measured},
  {"cudaMallocHost cudaHostAlloc cuMemAllocHost cuMemHostAlloc", allocate(Space::Pinned), Measured},
  {"cudaFree cudaFreeHost cudaFreeArray cudaFreeMipmappedArray cuMemFree cuMemFreeHost", {.action = Free, .target = 0}, Measured},
  {"cudaFreeAsync cuMemFreeAsync", {.action = Enqueue, .stream = 1}, Measured},
  {"cudaHostRegister cuMemHostRegister", {.action = RegisterHost, .target = 0}},
  {"cudaHostUnregister cuMemHostUnregister", {.waits = Wait::Device}, Measured},
  {"cudaHostGetDevicePointer cuMemHostGetDevicePointer cudaGetKernel cudaGetFuncBySymbol cuKernelGetFunction",
   {.action = Alias, .target = 0, .source = 1}},
  {"cudaMemPrefetchAsync cuMemPrefetchAsync", {.action = Enqueue, .stream = kLast}},

  // Copies.
  {"cudaMemcpy", copy(0, 1, 2, 3), Measured},
  {"cudaMemcpyAsync", copy(0, 1, 2, 3, 4), Measured},
  {"cudaMemcpy2D", copy(0, 2, 1, 6, kNone, 5)},
  {"cudaMemcpy2DAsync", copy(0, 2, 1, 6, 7, 5), Measured},
  {"cudaMemcpyToSymbol", copy(0, 1, 2, 4)},
  {"cudaMemcpyToSymbolAsync", copy(0, 1, 2, 4, 5)},
  {"cudaMemcpyFromSymbol", copy(0, 1, 2, 4)},
  {"cudaMemcpyFromSymbolAsync", copy(0, 1, 2, 4, 5)},
  {"cudaMemcpyToArray cudaMemcpy2DToArray", copy(kNone, 3, kNone, kLast)},
  {"cudaMemcpyFromArray cudaMemcpy2DFromArray", copy(0, kNone, kNone, kLast)},
  {"cudaMemcpyFromArrayAsync", copy(0, kNone, 4, 5, 6)},
  {"cudaMemcpy2DFromArrayAsync", copy(0, kNone, 1, 7, 8, 6)},
  {"cudaMemcpyToArrayAsync cudaMemcpy2DToArrayAsync cudaMemcpy3DPeerAsync", {.action = Enqueue, .stream = kLast}},
  {"cudaMemcpyPeer", {.action = Copy, .target = 0, .source = 2, .bytes = 4, .space = Space::Device}, Measured},
  {"cudaMemcpyPeerAsync cuMemcpyPeerAsync", copyTo(Space::Device, 0, 2, 4, 5)},
  {"cudaMemcpy3DPeer cuMemcpyPeer cuMemcpyAtoA cuMemcpyAtoD cuMemcpyDtoA", {Enqueue}},
  {"cudaMemcpy3D", {.action = Copy, .waits = Wait::Stream, .kind = 0}},
  {"cudaMemcpy3DAsync", {.action = Copy, .stream = 1, .kind = 0}},
  {"cuMemcpy", copy(0, 1, 2, kNone), Driver},
  {"cuMemcpyAsync", copy(0, 1, 2, kNone, 3), Driver},
  {"cuMemcpyHtoD cuMemcpyDtoH", copy(0, 1, 2, kNone), Measured},
  {"cuMemcpyDtoHAsync", copy(0, 1, 2, kNone, 3), Driver},
  {"cuMemcpyHtoDAsync cuMemcpyDtoDAsync", copyTo(Space::Device, 0, 1, 2, 3), Driver},
  {"cuMemcpyDtoD", {.action = Copy, .target = 0, .source = 1, .bytes = 2, .space = Space::Device}, Measured},
  {"cuMemcpyHtoA cuMemcpyAtoH", {.action = Enqueue, .waits = Wait::Stream}, Driver},
  {"cudaMemset cuMemsetD8", fill(2), Measured},
  {"cudaMemsetAsync cuMemsetD8Async", fill(2, 3)},
  {"cudaMemset2D", fill(1, kNone, 4)},
  {"cudaMemset2DAsync", fill(1, 5, 4)},
  {"cudaMemset3D", {Enqueue}},
  {"cudaMemset3DAsync", {.action = Enqueue, .stream = 3}},
  {"cuMemsetD*Async", fill(kNone, kLast), Driver},
  {"cuMemsetD*", fill(kNone), Measured},

  // Devices and kernels.
  {"cudaGetDevice cuCtxGetDevice", {.action = GetDevice, .target = 0}},
  {"cudaSetDevice", {.action = SetDevice, .source = 0}, Measured},
  {"cuCtxSetCurrent cuCtxPushCurrent cuCtxPopCurrent", {GuardDevice}, Driver},
  {"cudaDeviceGetAttribute cuDeviceGetAttribute", {.action = DeviceAttribute, .target = 0, .kind = 1}},
  {"cudaGetDeviceProperties", {.action = DeviceProperties, .target = 0}},
  {"cudaFuncSetAttribute cuFuncSetAttribute cudaKernelSetAttributeForDevice", {.action = OptIn, .target = 0, .bytes = 2, .kind = 1}},
  {"cuKernelSetAttribute", {.action = OptIn, .target = 2, .bytes = 1, .kind = 0}, Driver},
  {"cudaEventCreate* cuEventCreate cudaGraphCreate cuGraphCreate cuCtxCreate cuModuleLoad* cudaCreateTextureObject "
   "cudaCreateSurfaceObject cudaMemPoolCreate", {.action = CreateHandle, .target = 0}},

  // These only ask, set up or tear down, and neither wait nor enqueue.
  {"cudaGet* cudaCreateChannelDesc* cudaDeviceGet* cudaDeviceSet* cudaDeviceCan* cudaDevice*PeerAccess cudaSet* "
   "cudaChooseDevice cudaInitDevice cuda*GetVersion cudaFunc* cudaOccupancy* cudaMemGetInfo cudaPointerGetAttributes "
   "cudaStreamDestroy cudaStreamGet* cudaStreamSet* cudaStreamIsCapturing cudaStreamUpdate* cudaStreamAttachMemAsync "
   "cudaEventDestroy cudaEventElapsedTime cudaGraph[A-Z]* cudaMalloc*Array cudaMalloc3D cudaArrayGet* cudaMemAdvise "
   "cudaMemRange* cudaMemPool* cudaHostGetFlags cudaDestroy*Object cudaBind* cudaUnbindTexture cudaIpcGet* cudaIpcOpen* "
   "cudaGraphicsMap* cudaGraphics*Register* cudaGraphics*Get* cudaGraphics*Set* cudaImportExternal* "
   "cudaExternalMemoryGet* cudaProfilerStart cudaThreadExchange* cudaLibrary*", {}},
  {"cuInit cuGet* cuDriverGetVersion cuDeviceGet* cuDeviceTotalMem cuDeviceCan* cuDevicePrimaryCtxRetain cuCtxGet* "
   "cuCtxSet* cuModuleGet* cuLibraryGet* cuLibraryLoad* cuLink* cuFunc* cuKernelGet* cuOccupancy* cuMemGet* cuPointer* "
   "cuStreamDestroy cuStreamGet* cuStreamIsCapturing cuEventDestroy cuEventElapsedTime cuGraph[A-Z]* cuTensorMap* "
   "cuMemAddress* cuMemCreate cuMemMap cuMemSetAccess nvrtc* nvJitLink*", {}, Driver},

  {"cuCadd* cuCsub* cuCmul* cuCdiv* cuCabs* cuCreal* cuCimag* cuCfma* cuConj* cuComplex*", {}, Standard},

  // cuBLAS.
  {"cublasSetStream cudnnSetStream cusparseSetStream cusolver*SetStream cufftSetStream curandSetStream",
   {.action = BindStream, .stream = 1, .target = 0}, Libraries},
  {"cublasSetPointerMode", {.action = PointerMode, .target = 0, .source = 1}, Cublas},
  {"cublasCreate cudnnCreate cusparseCreate cusolver*Create curandCreateGenerator cufftCreate cufftPlan*",
   {.action = CreateHandle, .target = 0}, Libraries},
  {"cublasDestroy", {.waits = Wait::Device}, Measured},
  {"cublasGetVector cublasSetVector", copy(4, 2, kNone, kNone), Measured},
  {"cublasGetMatrix cublasSetMatrix", copy(5, 3, kNone, kNone), Measured},
  {"cublasGetVectorAsync cublasSetVectorAsync", copy(4, 2, kNone, kNone, 6), Measured},
  {"cublasGetMatrixAsync cublasSetMatrixAsync", copy(5, 3, kNone, kNone, 7), Cublas},
  {"cublas*dot cublas*dotu cublas*dotc cublasDot*Ex cublas*nrm2 cublasNrm2Ex cublas*asum cublasAsumEx cublasI*amax* cublasI*amin*",
   {.action = Enqueue, .waits = Wait::ForResult, .stream = kOfHandle}, Measured},
  {"cublas*rotg* cublas*rotmg*", {}, Cublas},
  {"cublasLtMatmul cublasLtMatrixTransform", {.action = Enqueue, .stream = kLast}, Cublas},
  {"cublasGet* cublasSet* cublasLt*", {}, Cublas},
  {"cublas*emm* cublas*emv* cublas*axpy cublasAxpyEx cublas*scal cublasScalEx cublas*copy cublas*swap cublas*ger* cublas*geam "
   "cublas*dgmm cublas*syr* cublas*her* cublas*sym* cublas*trs* cublas*trm* cublas*bmv cublas*rot cublas*getr*Batched",
   {.action = Enqueue, .stream = kOfHandle}, Measured},

  // Its kin.
  {"cufftExec* cufftXtExec curandGenerate curandGenerateUniform* curandGenerateNormal* curandGenerateLog*",
   {.action = Enqueue, .stream = kOfHandle}, Measured},
  {"cudnn*Forward* cudnn*Backward* cudnnAddTensor cudnnOpTensor cudnnTransformTensor cusparseSpMV cusparseSpMM",
   {.action = Enqueue, .stream = kOfHandle}, Libraries},
  {"ncclAllReduce ncclReduce* ncclBroadcast ncclBcast ncclAllGather ncclSend ncclRecv", {.action = Enqueue, .stream = kLast}, Libraries},
  {"cudnnGet* cudnnSet* cudnn*Descriptor cusparseGet* cusparseSet* cusparseCreate* cusparseDestroy[A-Z]* cus*_bufferSize "
   "curandSet* curandGet* cufftGet* ncclGet* ncclGroupStart ncclCommCount ncclCommUserRank", {}, Libraries},

  // CUB.
  {"cub::Debug", {.error = LastError::Returned}, Measured},
  {"cub::Device[A-Z]*::*", {.action = Enqueue, .error = LastError::Returned, .stream = kLast}, Measured},
  {"cub::CachingDeviceAllocator.*", {.waits = Wait::Maybe, .error = LastError::Unknown}, Cccl},

  // Thrust.
  {"thrust::raw_pointer_cast", {.action = Alias, .source = 0}, Cccl},
  {"thrust::*.on", {.action = OnStream, .stream = 1}, Cccl},
  {"#free", {.waits = Wait::Device}, Measured},
  {"#deleter", kUnknown, Standard},
  {"thrust::device_free", {.waits = Wait::Device, .error = LastError::Erased}, Measured},
  {"thrust::device_reference.operator& thrust::device_reference.device_reference", {}, Cccl},
  {"thrust::device_reference.* thrust::reference.*", {.action = Enqueue, .waits = Wait::Stream, .error = LastError::Erased}, Measured},
  {"thrust::raw_* thrust::make_* thrust::device_pointer_cast thrust::device_malloc thrust::*iterator* thrust::*_ptr.* "
   "thrust::pointer.* thrust::*.begin thrust::*.end thrust::*.cbegin thrust::*.cend thrust::*.rbegin thrust::*.rend "
   "thrust::*.data thrust::*.size thrust::*.empty thrust::*.capacity thrust::*.operator[] thrust::*.operator() "
   "thrust::*.front thrust::*.back thrust::operator* thrust::complex.* thrust::*random::* thrust::get thrust::min "
   "thrust::max thrust::distance thrust::tuple.* thrust::pair.* thrust::*error*", {}, Cccl},
  {"thrust::*", {}, Cccl, "host_t seq_t system::cpp system::omp system::tbb"},
  {"thrust::host_vector.host_vector thrust::host_vector.operator=",
   {.action = Enqueue, .waits = Wait::Stream, .error = LastError::Erased}, Measured, "device_vector device_ptr"},
  {"thrust::device_vector.device_vector thrust::device_vector.operator=",
   {.action = Enqueue, .waits = Wait::Stream, .error = LastError::Erased}, Measured, "host_vector std::vector"},
  {"thrust::host_vector.*", {}, Cccl},
  {"thrust::device_vector.device_vector", {.action = Enqueue, .waits = Wait::Stream, .error = LastError::Thrown}, Measured, "long"},
  {"thrust::device_vector.device_vector", {}, Cccl, "()"},
  {"thrust::*.*", {.waits = Wait::Maybe, .error = LastError::Unknown}, Cccl},
  {"thrust::copy thrust::copy_n", {.action = Enqueue, .waits = Wait::Maybe, .error = LastError::Unknown, .stream = kOfPolicy}, Cccl,
   "nosync counting_iterator transform_iterator zip_iterator permutation_iterator constant_iterator"},
  {"thrust::copy thrust::copy_n", {.action = Enqueue, .waits = Wait::Stream, .error = LastError::Erased, .stream = kOfPolicy}, Measured, kOnDevice},
  {"thrust::fill* thrust::for_each* thrust::transform thrust::transform_if thrust::sequence thrust::tabulate thrust::generate* "
   "thrust::gather* thrust::scatter* thrust::replace*",
   {.action = Enqueue, .error = LastError::Thrown, .stream = kOfPolicy}, Measured, "nosync"},
  {"thrust::reduce thrust::transform_reduce thrust::count* thrust::inner_product",
   {.action = Enqueue, .waits = Wait::Stream, .error = LastError::Thrown, .stream = kOfPolicy}, Measured, "nosync"},
  {"thrust::*", {.action = Enqueue, .waits = Wait::Maybe, .error = LastError::Thrown, .stream = kOfPolicy}, Cccl, "nosync"},
  // These free their temporary memory, which waits for the device unless the policy has an allocator.
  {"thrust::*sort* thrust::*scan* thrust::*reduce* thrust::count* thrust::m*_element",
   {.action = Enqueue, .waits = Wait::Device, .error = LastError::Thrown}, Measured, "(thrust::device_ptr (thrust::detail::normal_iterator<thrust::device_ptr"},
  {"thrust::*", {.action = Enqueue, .waits = Wait::Stream, .error = LastError::Thrown, .stream = kOfPolicy}, Measured, kOnDevice},
  {"thrust::*", {}, Measured, "("},

  // PyTorch. An operation on a tensor may be on the CPU, so only the calls on streams and devices surely wait.
  {"c10::cuda::device_synchronize at::cuda::device_synchronize torch::cuda::synchronize", {.waits = Wait::Device}, Torch},
  {"c10::cuda::stream_synchronize at::cuda::stream_synchronize c10::cuda::CUDAStream.synchronize", {.waits = Wait::Stream, .stream = 0}, Torch},
  {"*::getCurrentCUDAStream", {CurrentStream}, Torch},
  {"c10::cuda::CUDAStream.stream c10::cuda::CUDAStream.operator*", {Unwrap}, Torch},
  {"c10::cuda::set_device c10::cuda::*Guard.* c10::*DeviceGuard.* c10::*StreamGuard.*", {GuardDevice}, Torch},
  {"c10::cuda::current_device", {GetDevice}, Torch},
  {"c10::cuda::c10_cuda_check_implementation", {}, Torch},
  {"*Tensor*.item *Tensor*.cpu *Tensor*.equal at::cuda::CUDAEvent.synchronize .item .cpu .synchronize", kUnknown, Torch},
  {"at::*.size* at::*.stride* at::*.numel at::*.dim at::*.ndimension at::*.*size at::*.nbytes at::*.storage* "
   "at::*.get_device at::*.device at::*.scalar_type at::*.scalarType at::*.dtype at::*.type at::*.layout at::*.options "
   "at::*.is_* at::*.has_* at::*.defined at::*.requires_grad at::*.suggest_memory_format at::*.toString at::*.*data_ptr "
   "at::*.data at::*.*accessor* at::*Accessor*.* at::*.view* at::*.slice at::*.narrow at::*.select at::*.permute "
   "at::*.transpose* at::*.t at::*.*squeeze* at::*.expand* at::*.as_strided at::*.detach at::*.split at::*.chunk "
   "at::*.unbind at::*.new_empty at::*.record_stream at::*.operator= at::Tensor.operator[] at::Tensor.Tensor at::TensorArg.* at::Deprecated* "
   "at::Context.* at::*Generator* at::*Philox* at::empty* at::from_blob at::check* at::device_of at::globalContext "
   "at::get_generator_or_default at::ceil_div at::round_up at::numel at::size at::transpose at::*squeeze at::indexing::* "
   "at::numeric_limits::* at::cuda::get* at::cuda::warp_size at::cuda::ATenCeilDiv at::cuda::detail::* at::detail::* "
   "torch::empty* torch::from_blob torch::cuda::is_available torch::cuda::device_count torch::Library.* "
   "torch::NoGradGuard.* torch::autograd::AutogradContext.* torch::autograd::__* torch::detail::*", {}, Torch},
  {"c10::cuda::CUDACachingAllocator::emptyCache c10::cuda::memcpy_and_sync", kUnknown, Torch},
  {"c10::*", {}, Torch},

  // The C and C++ libraries.
  {"malloc valloc alloca __builtin_alloca", {.action = Allocate, .bytes = 0}, Standard},
  {"aligned_alloc memalign realloc", {.action = Allocate, .bytes = 1}, Standard},
  {"calloc", {.action = Allocate, .bytes = 0, .rows = 1}, Standard},
  {"strdup", {Allocate}, Standard},
  {"posix_memalign", allocate(Space::Host, 2), Standard},
  {"*::now clock clock_gettime gettimeofday omp_get_wtime MPI_Wtime timespec_get", {Clock}, Standard},
  {"exit _exit _Exit quick_exit", {Exit}, Standard},
  {"atexit", {AtExit}, Standard},
  {"pthread_mutex_lock pthread_barrier_wait sem_wait unique_lock.unique_lock future.get __basic_future.wait", {AwaitThread}, Standard},
  {"glutDisplayFunc glutIdleFunc glutReshapeFunc glutKeyboardFunc glutSpecialFunc glutMouseFunc glutMotionFunc "
   "glutPassiveMotionFunc glutTimerFunc glutCloseFunc", {OnEvent}, Standard},
  {"glutMainLoop", {EventLoop}, Standard},
  {"memcpy memmove vector.vector vector.assign basic_ostream.write", {.action = ReadHost, .source = 1}, Standard},
  {"memcmp fwrite puts strlen accumulate reduce inner_product copy copy_n copy_if transform equal mismatch count count_if "
   "find find_if all_of any_of none_of min_element max_element minmax_element sort is_sorted",
   {.action = ReadHost, .source = 0}, Standard},

  // Anything else of a GPU library.
  {"cuda[A-Z]* cu[A-Z]* cublas* cufft* curand[A-Z]* cusparse* cusolver* cudnn* cutensor* nccl* npp[a-z]*", kUnknown, Unlisted},
  {"thrust::* at::* torch::*", {.waits = Wait::Maybe, .error = LastError::Unknown}, Unlisted},
};
// clang-format on
// NOLINTEND(modernize-avoid-c-arrays)

} // namespace

std::span<const ApiRow> apiTable() { return kRows; }

} // namespace warplint::cuda
