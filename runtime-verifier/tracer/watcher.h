// Writes down the calls that order work, from CUPTI's callbacks. It makes no CUDA call itself.
#pragma once

#include "calls.h"
#include "log.h"

#include <map>

namespace warplint::tracer {

inline std::uintptr_t number(const void* handle) { return reinterpret_cast<std::uintptr_t>(handle); }

inline std::uintptr_t streamNumber(CUstream stream) {
  static thread_local char ofThread = 0;
  if (stream == CU_STREAM_LEGACY) return 0;
  return stream == CU_STREAM_PER_THREAD ? number(&ofThread) : number(stream);
}

class Watcher {
public:
  explicit Watcher(Log& log) : log_(log) {}

  [[nodiscard]] bool capturing() const { return captures_ > 0; }

  void returned(const Meaning& meaning, const CUpti_CallbackData& data) {
    if (meaning.call == Call::ReadStatus) log_.write("status", 0, 0, statusOf(data));
    if (meaning.call == Call::Unknown) log_.write("unknown", std::string_view(data.functionName));
    if (statusOf(data) != CUDA_ERROR_NOT_READY) noteWait(meaning.call, data);
    if (statusOf(data) != 0) return;
    noteOrder(meaning, data);
    noteGraph(meaning.call, data);
    noteAllocation(meaning.call, data);
  }

private:
  static std::uintptr_t streamIn(const CUpti_CallbackData& data, CUstream stream) {
    return streamNumber(meant(stream, isPerThread(data.functionName)));
  }

  [[nodiscard]] bool onDevice(CUdeviceptr address) const {
    const auto above = deviceMemory_.upper_bound(address);
    return above != deviceMemory_.begin() && address < std::prev(above)->second;
  }

  template <typename Copy> [[nodiscard]] bool staysOnDevice(const Copy& copy) const {
    const auto isDevice = [&](CUmemorytype type, CUdeviceptr address) {
      return type == CU_MEMORYTYPE_UNIFIED ? onDevice(address) : type != CU_MEMORYTYPE_HOST;
    };
    return isDevice(copy.srcMemoryType, copy.srcDevice) && isDevice(copy.dstMemoryType, copy.dstDevice);
  }

  void noteWait(Call call, const CUpti_CallbackData& data) {
    const int status = statusOf(data);
    // A copy waits only if the host takes part in it.
    const auto copied = [&](bool withinDevice) {
      log_.write(withinDevice ? "copy" : "wait-stream", streamIn(data, nullptr), 0, status);
    };
    switch (call) {
    case Call::Free:
      if (parameters<cuMemFree_v2_params>(data).dptr == 0) break;
      [[fallthrough]];
    case Call::WaitDevice:
    case Call::EndContext: log_.write("wait-device", 0, 0, status); break;
    case Call::WaitStream:
      log_.write("wait-stream", streamIn(data, parameters<cuStreamSynchronize_params>(data).hStream), 0, status);
      break;
    case Call::WaitEvent:
      log_.write("wait-event", 0, number(parameters<cuEventSynchronize_params>(data).hEvent), status);
      break;
    case Call::CopyAnywhere:
      copied(onDevice(parameters<cuMemcpy_params>(data).src) && onDevice(parameters<cuMemcpy_params>(data).dst));
      break;
    case Call::Copy2D: copied(staysOnDevice(*parameters<cuMemcpy2D_v2_params>(data).pCopy)); break;
    case Call::Copy3D: copied(staysOnDevice(*parameters<cuMemcpy3D_v2_params>(data).pCopy)); break;
    case Call::EnqueueOnDevice: copied(true); break;
    case Call::CopyToHost:
    case Call::CopyBlocking: copied(false); break;
    case Call::EndCapture: { // Even a capture that failed is over.
      captures_ = std::max(captures_ - 1, 0);
      const CUgraph* graph = parameters<cuStreamEndCapture_params>(data).phGraph;
      log_.write("end-capture", 0, status == 0 && graph != nullptr ? number(*graph) : 0);
      break;
    }
    default: break;
    }
  }

  void noteOrder(const Meaning& meaning, const CUpti_CallbackData& data) {
    switch (meaning.call) {
    case Call::CreateStream: {
      const auto& made = parameters<cuStreamCreate_params>(data);
      log_.write("stream", number(*made.phStream), made.Flags & CU_STREAM_NON_BLOCKING);
      break;
    }
    case Call::RecordEvent: {
      const auto& record = parameters<cuEventRecord_params>(data);
      log_.write("record", streamIn(data, record.hStream), number(record.hEvent));
      break;
    }
    case Call::Depend: {
      const auto& wait = parameters<cuStreamWaitEvent_params>(data);
      log_.write("depend", streamIn(data, wait.hStream), number(wait.hEvent));
      break;
    }
    case Call::CopyAsync:
    case Call::Copy2DAsync:
    case Call::Enqueue: {
      const char* stream = static_cast<const char*>(data.functionParams) + meaning.streamOffset;
      if (!capturing()) log_.write("copy", streamIn(data, *reinterpret_cast<const CUstream*>(stream)));
      break;
    }
    default: break;
    }
  }

  void noteGraph(Call call, const CUpti_CallbackData& data) {
    if (call == Call::BeginCapture) {
      ++captures_;
    } else if (call == Call::Instantiate) {
      const auto& made = parameters<cuGraphInstantiateWithFlags_params>(data);
      log_.write("instantiate", number(*made.phGraphExec), number(made.hGraph));
    } else if (call == Call::UpdateGraph) {
      const auto& update = parameters<cuGraphExecUpdate_v2_params>(data);
      log_.write("instantiate", number(update.hGraphExec), number(update.hGraph));
    } else if (call == Call::CloneGraph) {
      const auto& clone = parameters<cuGraphClone_params>(data);
      log_.write("instantiate", number(*clone.phGraphClone), number(clone.originalGraph));
    } else if (call == Call::AddChildGraph) {
      const auto& child = parameters<cuGraphAddChildGraphNode_params>(data);
      log_.write("embed", number(child.hGraph), number(child.childGraph));
    } else if (call == Call::LaunchGraph) {
      const auto& launch = parameters<cuGraphLaunch_params>(data);
      log_.write("graph", streamIn(data, launch.hStream), number(launch.hGraph));
    }
  }

  void noteAllocation(Call call, const CUpti_CallbackData& data) {
    if (call == Call::Allocate) {
      const auto& made = parameters<cuMemAlloc_v2_params>(data);
      deviceMemory_[*made.dptr] = *made.dptr + made.bytesize;
    } else if (call == Call::AllocatePitched) {
      const auto& made = parameters<cuMemAllocPitch_v2_params>(data);
      deviceMemory_[*made.dptr] = *made.dptr + (*made.pPitch * made.Height);
    } else if (call == Call::MapMemory) {
      const auto& mapped = parameters<cuMemMap_params>(data);
      deviceMemory_[mapped.ptr] = mapped.ptr + mapped.size;
    } else if (call == Call::Free || call == Call::FreeAsync) {
      deviceMemory_.erase(parameters<cuMemFree_v2_params>(data).dptr);
    }
  }

  Log& log_;
  std::map<CUdeviceptr, CUdeviceptr> deviceMemory_; ///< From the start to the end.
  int captures_ = 0;
};

} // namespace warplint::tracer
