// What each CUDA call means to the tracer. Calls are told by name, since their numbers come and go between toolkits.
#pragma once

#include <cupti.h>

#include <cstdint>
#include <initializer_list>
#include <string_view>
#include <utility>

namespace warplint::tracer {

enum class Call : std::uint8_t {
  Other,
  Launch,
  LaunchEx,
  RuntimeLaunch,
  RuntimeLaunchEx,
  ReadStatus,
  CreateStream,
  RecordEvent,
  Depend,
  WaitDevice,
  WaitStream,
  WaitEvent,
  EndContext,
  BeginCapture,
  EndCapture,
  Instantiate,
  LaunchGraph,
  CopyToHost,
  CopyBlocking,
  CopyAnywhere,
  CopyAsync,
  Copy2DAsync,
  Allocate,
  AllocatePitched,
  AllocateHost,
  Free,
  FreeAsync,
};

inline Call classify(std::string_view function) {
  static const std::initializer_list<std::pair<std::string_view, Call>> calls = {
      {"cuLaunchKernel", Call::Launch},
      {"cuLaunchCooperativeKernel", Call::Launch},
      {"cuLaunchKernelEx", Call::LaunchEx},
      {"cudaLaunchKernel", Call::RuntimeLaunch},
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
      {"cuGraphLaunch", Call::LaunchGraph},
      {"cuMemcpyDtoH", Call::CopyToHost},
      {"cuMemcpyHtoD", Call::CopyBlocking},
      {"cuMemcpyAtoH", Call::CopyBlocking},
      {"cuMemcpyHtoA", Call::CopyBlocking},
      {"cuMemcpy2D", Call::CopyBlocking},
      {"cuMemcpy2DUnaligned", Call::CopyBlocking},
      {"cuMemcpy3D", Call::CopyBlocking},
      {"cuMemcpy", Call::CopyAnywhere},
      {"cuMemcpyAsync", Call::CopyAsync},
      {"cuMemcpyHtoDAsync", Call::CopyAsync},
      {"cuMemcpyDtoHAsync", Call::CopyAsync},
      {"cuMemcpyDtoDAsync", Call::CopyAsync},
      {"cuMemsetD8Async", Call::CopyAsync},
      {"cuMemsetD32Async", Call::CopyAsync},
      {"cuMemcpy2DAsync", Call::Copy2DAsync},
      {"cuMemcpy3DAsync", Call::Copy2DAsync},
      {"cuMemAlloc", Call::Allocate},
      {"cuMemAllocManaged", Call::Allocate},
      {"cuMemAllocAsync", Call::Allocate},
      {"cuMemAllocFromPoolAsync", Call::Allocate},
      {"cuMemAllocPitch", Call::AllocatePitched},
      {"cuMemHostAlloc", Call::AllocateHost},
      {"cuMemAllocHost", Call::AllocateHost},
      {"cuMemFree", Call::Free},
      {"cuMemFreeHost", Call::Free},
      {"cuMemFreeAsync", Call::FreeAsync},
  };
  const std::string_view plain = function.substr(0, function.find('_')); // Without _v2, _ptsz and the like.
  for (const auto& [name, call] : calls)
    if (name == plain) return call;
  return Call::Other;
}

/// The calls of one kind begin with the same parameters, so one structure serves for them all. The driver reads its
/// arguments from this very structure, which is how an experiment changes a launch.
template <typename Parameters> Parameters& parameters(const CUpti_CallbackData& data) {
  return *static_cast<Parameters*>(const_cast<void*>(data.functionParams));
}

inline int statusOf(const CUpti_CallbackData& data) { return *static_cast<const int*>(data.functionReturnValue); }

/// The stream that the call means by `stream`.
inline CUstream meant(CUstream stream, const CUpti_CallbackData& data) {
  if (stream != nullptr) return stream;
  return std::string_view(data.functionName).find("_pt") != std::string_view::npos ? CU_STREAM_PER_THREAD
                                                                                   : CU_STREAM_LEGACY;
}

} // namespace warplint::tracer
