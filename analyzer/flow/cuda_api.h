// The table of what CUDA, C library and clock functions do, by name.
#pragma once

#include "model/ir.h"

#include <optional>

#include <string_view>

namespace warplint::flow {

enum class Api : std::uint8_t {
  None,
  Other, ///< A CUDA call that only succeeds, and fills in what it is given.
  GetLastError,
  PeekLastError,
  CreateStream,
  CreateEvent,
  RecordEvent,
  StreamWaitEvent,
  BeginCapture,
  EndCapture,
  InstantiateGraph,
  LaunchGraph,
  AllocateDevice,
  AllocateManaged,
  AllocatePinned,
  RegisterHost,
  DevicePointerOfHost,
  CopyAsync,
  SetAsync,
  DeviceAttribute,
  FunctionAttribute,
  Allocate,
  Clock,
  Exit,
  AtExit,
  // These may wait.
  WaitDevice,
  Free,
  WaitQueue, ///< For a stream or an event.
  QueryQueue,
  Copy,
  LibraryCall, ///< Into a CUDA library, which succeeds.
  LibraryWait,
};

constexpr bool mayWait(Api api) { return api >= Api::WaitDevice; }

/// For a function without a body.
Api classify(const ir::Function& function);
/// Whether a function that cannot be seen may well read the last error.
bool soundsLikeCheck(std::string_view name);
/// The argument whose memory a function of the standard library reads on the host, if there is one.
std::optional<std::size_t> argumentRead(const ir::Function& function);
/// OpenGL, Vulkan, MPI and their kind, whose headers are often missing and which know nothing of CUDA errors.
bool belongsToOtherApi(std::string_view name);

} // namespace warplint::flow
