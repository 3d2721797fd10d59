#include "flow/cuda_api.h"

#include <algorithm>
#include <cctype>
#include <initializer_list>
#include <unordered_map>

namespace warplint::flow {
namespace {

using Names = std::initializer_list<std::string_view>;
using Table = std::unordered_map<std::string_view, Api>;

Table tableOf(std::initializer_list<std::pair<Api, Names>> rows) {
  Table table;
  for (const auto& [api, names] : rows)
    for (const std::string_view name : names) table.emplace(name, api);
  return table;
}

/// Without the prefix, which tells the runtime from the driver.
const Table& cudaCalls() {
  static const Table kTable = tableOf({
      {Api::GetLastError, {"GetLastError"}},
      {Api::PeekLastError, {"PeekAtLastError"}},
      {Api::None, {"GetErrorString", "GetErrorName", "CreateChannelDesc"}},
      {Api::CreateStream, {"StreamCreate", "StreamCreateWithFlags", "StreamCreateWithPriority"}},
      {Api::CreateEvent, {"EventCreate", "EventCreateWithFlags"}},
      {Api::RecordEvent, {"EventRecord", "EventRecordWithFlags"}},
      {Api::StreamWaitEvent, {"StreamWaitEvent"}},
      {Api::BeginCapture, {"StreamBeginCapture", "StreamBeginCaptureToGraph"}},
      {Api::EndCapture, {"StreamEndCapture"}},
      {Api::InstantiateGraph, {"GraphInstantiate", "GraphInstantiateWithFlags", "GraphInstantiateWithParams"}},
      {Api::LaunchGraph, {"GraphLaunch"}},
      {Api::AllocateDevice, {"Malloc", "MallocAsync"}},
      {Api::AllocateManaged, {"MallocManaged"}},
      {Api::AllocatePinned, {"MallocHost", "HostAlloc"}},
      {Api::RegisterHost, {"HostRegister", "MemHostRegister"}},
      {Api::DevicePointerOfHost, {"HostGetDevicePointer"}},
      {Api::CopyAsync, {"MemcpyAsync"}},
      {Api::SetAsync, {"MemsetAsync"}},
      {Api::DeviceAttribute, {"DeviceGetAttribute"}},
      {Api::FunctionAttribute, {"FuncSetAttribute"}},
      {Api::WaitDevice, {"DeviceSynchronize", "ThreadSynchronize", "CtxSynchronize"}},
      {Api::Free,
       {"DeviceReset", "ThreadExit", "Free", "FreeHost", "FreeArray", "FreeMipmappedArray", "MemFree", "MemFreeHost",
        "CtxDestroy", "DevicePrimaryCtxRelease", "DevicePrimaryCtxReset", "ModuleUnload"}},
      {Api::WaitQueue, {"StreamSynchronize", "EventSynchronize"}},
      {Api::QueryQueue, {"StreamQuery", "EventQuery"}},
      // The host learns of the end of the work by other means.
      {Api::LibraryCall,
       {"StreamAddCallback", "LaunchHostFunc", "GraphicsUnmapResources", "SignalExternalSemaphoresAsync"}},
  });
  return kTable;
}

const Table& hostCalls() {
  static const Table kTable = tableOf({
      {Api::Allocate, {"malloc", "calloc", "aligned_alloc"}},
      {Api::Clock, {"now", "clock", "clock_gettime", "gettimeofday", "omp_get_wtime", "MPI_Wtime", "timespec_get"}},
      {Api::Exit, {"exit", "_exit", "_Exit", "quick_exit"}},
      {Api::AtExit, {"atexit"}},
      {Api::LibraryWait, {ir::kLibraryWait, "synchronize", "item", "cpu", "glutMainLoop"}},
  });
  return kTable;
}

bool startsWithAny(std::string_view name, Names prefixes) {
  return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return name.starts_with(prefix); });
}

bool has(std::string_view name, std::string_view part) { return name.find(part) != std::string_view::npos; }

Api classifyCuda(std::string_view name) {
  for (const std::string_view suffix : {"_ptsz", "_ptds", "_v2", "_v3"})
    if (name.ends_with(suffix)) name.remove_suffix(suffix.size());
  if (const auto found = cudaCalls().find(name); found != cudaCalls().end()) return found->second;
  const bool blocking =
      name.starts_with("Memcpy") && !name.ends_with("Async") && !has(name, "Peer") && !has(name, "DtoD");
  return blocking ? Api::Copy : Api::Other;
}

} // namespace

Api classify(const ir::Function& function) {
  const std::string_view name = function.name;
  const bool foreign =
      function.provenance == ir::Provenance::Library || function.provenance == ir::Provenance::Undeclared;
  for (const std::string_view prefix : {"cuda", "cu"}) {
    if (function.method || !name.starts_with(prefix) || name.size() == prefix.size()) continue;
    if (std::isupper(static_cast<unsigned char>(name[prefix.size()])) == 0) continue;
    const Api api = classifyCuda(name.substr(prefix.size()));
    // Projects name their own helpers in this style too.
    return api != Api::Other || function.provenance == ir::Provenance::Library ? api : Api::None;
  }
  if (!foreign) return Api::None;
  if (const auto found = hostCalls().find(name); found != hostCalls().end()) {
    // An allocator's malloc() is not the C library's.
    const bool ofC = !function.method && (function.qualified == name || function.qualified.starts_with("std::"));
    return ofC || found->second == Api::Clock || found->second == Api::LibraryWait ? found->second : Api::None;
  }
  if (startsWithAny(name, {"cublas", "cufft", "curand", "cusparse", "cusolver", "cudnn", "nccl", "nvrtc", "cutensor"}))
    return has(name, "Version") || has(name, "String") ? Api::None : Api::LibraryCall;
  const bool algorithm =
      function.qualified.starts_with("thrust::") &&
      !startsWithAny(name, {"raw_", "make_", "begin", "end", "data", "size", "get", "device_p", "on"});
  return algorithm ? Api::LibraryWait : Api::None;
}

std::optional<std::size_t> argumentRead(const ir::Function& function) {
  const auto isOneOf = [&](Names names) { return std::ranges::find(names, function.name) != names.end(); };
  if (function.provenance != ir::Provenance::Library ||
      (has(function.qualified, "::") && !function.qualified.starts_with("std::")))
    return std::nullopt;
  if (isOneOf({"memcpy", "memmove"}) || (function.method && isOneOf({"vector", "assign", "write"}))) return 1;
  const bool scans =
      isOneOf({"memcmp",      "fwrite",         "puts",    "strlen",    "accumulate", "reduce",   "inner_product",
               "copy",        "copy_n",         "copy_if", "transform", "equal",      "mismatch", "count",
               "count_if",    "find",           "find_if", "all_of",    "any_of",     "none_of",  "min_element",
               "max_element", "minmax_element", "sort",    "is_sorted"});
  return scans && !function.method ? std::optional<std::size_t>(0) : std::nullopt;
}

bool belongsToOtherApi(std::string_view name) {
  if (name.starts_with('~')) name.remove_prefix(1);
  return std::ranges::any_of(Names{"gl", "glut", "glfw", "glew", "egl", "vk", "NvSci", "NvMedia", "nvtx", "MPI_"},
                             [&](std::string_view prefix) {
                               return name.size() > prefix.size() && name.starts_with(prefix) &&
                                      std::isupper(static_cast<unsigned char>(name[prefix.size()])) != 0 &&
                                      !has(name, "CHECK");
                             });
}

bool soundsLikeCheck(std::string_view name) {
  std::string lower(name);
  std::ranges::transform(lower, lower.begin(),
                         [](unsigned char letter) { return static_cast<char>(std::tolower(letter)); });
  // The end of a status or error object checks nothing; that of a checker may.
  return has(lower, "check") || has(lower, "chk") ||
         (!name.starts_with('~') && (has(lower, "error") || has(lower, "status")));
}

} // namespace warplint::flow
