// What each CUDA call means to the tracer. Calls are told by name, since their numbers come and go between toolkits.
#pragma once

#include <cupti.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string_view>

namespace warplint::tracer {

enum class Call : std::uint8_t {
  // An experiment may act on these, so they pass through entry_points.h.
  Launch,
  LaunchEx,
  LaunchGraph,
  CopyAsync,
  Copy2DAsync,
  Allocate,
  AllocatePitched,
  AllocateHost,
  Free,
  FreeAsync,
  EndContext,
  // These are only watched.
  Other,
  Unknown, ///< It may launch or wait, in a way that the trace cannot show.
  RuntimeLaunch,
  RuntimeLaunchEx,
  ReadStatus,
  CreateStream,
  RecordEvent,
  Depend,
  WaitDevice,
  WaitStream,
  WaitEvent,
  BeginCapture,
  EndCapture,
  Instantiate,
  UpdateGraph,
  CloneGraph,
  AddChildGraph,
  CopyToHost,
  CopyBlocking,
  CopyAnywhere,
  Copy2D,
  Copy3D,
  Enqueue,         ///< Work for the stream that it names.
  EnqueueOnDevice, ///< Work for the default stream, which the host does not wait for.
  MapMemory,
};

struct Meaning {
  std::string_view function;
  Call call = Call::Other;
  std::size_t streamOffset = 0; ///< Among the parameters of a call that queues work.
};

inline bool mentionsAny(std::string_view name, std::initializer_list<std::string_view> parts) {
  return std::any_of(parts.begin(), parts.end(),
                     [&](std::string_view part) { return name.find(part) != std::string_view::npos; });
}

/// For a function of the driver that the table lacks.
inline bool mayLaunchOrWait(std::string_view name) {
  if (mentionsAny(name, {"Get", "Prefetch", "Discard", "Attach", "Notification"})) return false;
  // Building a graph does nothing yet, but a captured launch that is changed is no longer the one in the trace.
  if (mentionsAny(name, {"cuGraph"}))
    return mentionsAny(name, {"KernelNodeSetParams", "ExecNodeSetParams", "GraphNodeSetParams", "SetEnabled"});
  return mentionsAny(name, {"Launch", "Synchronize", "Wait", "Memcpy", "Memset", "MemOp", "Async"});
}

#define WARPLINT_QUEUES(name, call, parameters) {#name, Call::call, offsetof(parameters##_params, hStream)}

inline Meaning classify(std::string_view function) {
  static const std::initializer_list<Meaning> table = {
      {"cuLaunchKernel", Call::Launch},
      {"cuLaunchCooperativeKernel", Call::Launch},
      {"cuLaunchKernelEx", Call::LaunchEx},
      {"cudaLaunchKernel", Call::RuntimeLaunch}, // And __cudaLaunchKernel, which <<<>>> calls since CUDA 13.
      {"cudaLaunchCooperativeKernel", Call::RuntimeLaunch},
      {"cudaLaunchKernelExC", Call::RuntimeLaunchEx},
      {"cudaGetLastError", Call::ReadStatus},
      {"cudaPeekAtLastError", Call::ReadStatus},
      {"cuStreamCreate", Call::CreateStream},
      {"cuStreamCreateWithPriority", Call::CreateStream},
      {"cuEventRecord", Call::RecordEvent},
      {"cuEventRecordWithFlags", Call::RecordEvent},
      {"cuStreamWaitEvent", Call::Depend},
      {"cuCtxSynchronize", Call::WaitDevice},
      {"cuStreamSynchronize", Call::WaitStream},
      {"cuStreamQuery", Call::WaitStream},
      {"cuEventSynchronize", Call::WaitEvent},
      {"cuEventQuery", Call::WaitEvent},
      {"cuDevicePrimaryCtxReset", Call::EndContext},
      {"cuCtxDestroy", Call::EndContext},
      {"cuStreamBeginCapture", Call::BeginCapture},
      {"cuStreamBeginCaptureToGraph", Call::BeginCapture},
      {"cuStreamEndCapture", Call::EndCapture},
      {"cuGraphInstantiate", Call::Instantiate},
      {"cuGraphInstantiateWithFlags", Call::Instantiate},
      {"cuGraphInstantiateWithParams", Call::Instantiate},
      {"cuGraphExecUpdate", Call::UpdateGraph},
      {"cuGraphClone", Call::CloneGraph},
      {"cuGraphAddChildGraphNode", Call::AddChildGraph},
      {"cuGraphLaunch", Call::LaunchGraph},
      {"cuMemcpyDtoH", Call::CopyToHost},
      {"cuMemcpyHtoD", Call::CopyBlocking},
      {"cuMemcpyAtoH", Call::CopyBlocking},
      {"cuMemcpyHtoA", Call::CopyBlocking},
      {"cuMemcpy2D", Call::Copy2D},
      {"cuMemcpy2DUnaligned", Call::Copy2D},
      {"cuMemcpy3D", Call::Copy3D},
      {"cuMemcpy", Call::CopyAnywhere},
      {"cuMemcpyDtoD", Call::EnqueueOnDevice},
      {"cuMemcpyDtoA", Call::EnqueueOnDevice},
      {"cuMemcpyAtoD", Call::EnqueueOnDevice},
      {"cuMemcpyAtoA", Call::EnqueueOnDevice},
      {"cuMemcpyPeer", Call::EnqueueOnDevice},
      {"cuMemcpy3DPeer", Call::EnqueueOnDevice},
      {"cuMemsetD8", Call::EnqueueOnDevice},
      {"cuMemsetD16", Call::EnqueueOnDevice},
      {"cuMemsetD32", Call::EnqueueOnDevice},
      {"cuMemsetD2D8", Call::EnqueueOnDevice},
      {"cuMemsetD2D16", Call::EnqueueOnDevice},
      {"cuMemsetD2D32", Call::EnqueueOnDevice},
      WARPLINT_QUEUES(cuMemcpyAsync, CopyAsync, cuMemcpyAsync),
      WARPLINT_QUEUES(cuMemcpyHtoDAsync, CopyAsync, cuMemcpyHtoDAsync_v2),
      WARPLINT_QUEUES(cuMemcpyDtoHAsync, CopyAsync, cuMemcpyDtoHAsync_v2),
      WARPLINT_QUEUES(cuMemcpyDtoDAsync, CopyAsync, cuMemcpyDtoDAsync_v2),
      WARPLINT_QUEUES(cuMemsetD8Async, CopyAsync, cuMemsetD8Async),
      WARPLINT_QUEUES(cuMemsetD16Async, CopyAsync, cuMemsetD16Async),
      WARPLINT_QUEUES(cuMemsetD32Async, CopyAsync, cuMemsetD32Async),
      WARPLINT_QUEUES(cuMemcpy2DAsync, Copy2DAsync, cuMemcpy2DAsync_v2),
      WARPLINT_QUEUES(cuMemcpy3DAsync, Copy2DAsync, cuMemcpy3DAsync_v2),
      WARPLINT_QUEUES(cuMemcpy3DPeerAsync, Copy2DAsync, cuMemcpy3DPeerAsync),
      WARPLINT_QUEUES(cuMemcpyPeerAsync, Enqueue, cuMemcpyPeerAsync),
      WARPLINT_QUEUES(cuMemcpyHtoAAsync, Enqueue, cuMemcpyHtoAAsync_v2),
      WARPLINT_QUEUES(cuMemcpyAtoHAsync, Enqueue, cuMemcpyAtoHAsync_v2),
      WARPLINT_QUEUES(cuMemsetD2D8Async, Enqueue, cuMemsetD2D8Async),
      WARPLINT_QUEUES(cuMemsetD2D16Async, Enqueue, cuMemsetD2D16Async),
      WARPLINT_QUEUES(cuMemsetD2D32Async, Enqueue, cuMemsetD2D32Async),
      WARPLINT_QUEUES(cuLaunchHostFunc, Enqueue, cuLaunchHostFunc),
      WARPLINT_QUEUES(cuStreamAddCallback, Enqueue, cuStreamAddCallback),
#if CUDA_VERSION >= 13000 // The second versions have one parameter less.
      WARPLINT_QUEUES(cuMemcpyBatchAsync_v2, Enqueue, cuMemcpyBatchAsync_v2),
      WARPLINT_QUEUES(cuMemcpy3DBatchAsync_v2, Enqueue, cuMemcpy3DBatchAsync_v2),
#endif
#if CUDA_VERSION >= 12080
      WARPLINT_QUEUES(cuMemcpyBatchAsync, Enqueue, cuMemcpyBatchAsync),
      WARPLINT_QUEUES(cuMemcpy3DBatchAsync, Enqueue, cuMemcpy3DBatchAsync),
#endif
      {"cuMemAlloc", Call::Allocate},
      {"cuMemAllocManaged", Call::Allocate},
      {"cuMemAllocAsync", Call::Allocate},
      {"cuMemAllocFromPoolAsync", Call::Allocate},
      {"cuMemAllocPitch", Call::AllocatePitched},
      {"cuMemHostAlloc", Call::AllocateHost},
      {"cuMemAllocHost", Call::AllocateHost},
      {"cuMemMap", Call::MapMemory},
      {"cuMemFree", Call::Free},
      {"cuMemFreeHost", Call::Free},
      {"cuMemFreeAsync", Call::FreeAsync},
  };
  function.remove_prefix(std::min(function.size(), function.find_first_not_of('_')));
  // What follows a name, such as _v2 or _ptsz, does not count.
  for (const Meaning& each : table)
    if (function.substr(0, each.function.size()) == each.function &&
        (function.size() == each.function.size() || function[each.function.size()] == '_'))
      return each;
  const bool ofDriver = function.substr(0, 4) != "cuda";
  return {"", ofDriver && mayLaunchOrWait(function) ? Call::Unknown : Call::Other};
}

/// The calls of one kind begin with the same parameters, so one structure serves for them all.
template <typename Parameters> const Parameters& parameters(const CUpti_CallbackData& data) {
  return *static_cast<const Parameters*>(data.functionParams);
}

inline int statusOf(const CUpti_CallbackData& data) { return *static_cast<const int*>(data.functionReturnValue); }

inline bool isPerThread(std::string_view function) { return mentionsAny(function, {"_ptsz", "_ptds"}); }

/// The stream that a call means by `stream`.
inline CUstream meant(CUstream stream, bool perThread) {
  if (stream != nullptr) return stream;
  return perThread ? CU_STREAM_PER_THREAD : CU_STREAM_LEGACY;
}

} // namespace warplint::tracer
