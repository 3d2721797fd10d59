// Loaded into the program under test through CUDA_INJECTION64_PATH. warplint-verify carries these sources and compiles
// them with the toolkit that it finds. trace/run.h describes the lines written here.
#include "calls.h"
#include "interference.h"
#include "memory.h"
#include "origins.h"

#include <sys/time.h>

#include <chrono>
#include <ctime>

namespace warplint::tracer {
namespace {

struct PendingLaunch {
  std::uint64_t origin = 0;
  CUlaunchConfig config{};
  bool captured = false;
  bool reachedDriver = false;
};

thread_local bool insideTracer = false;
thread_local int callDepth = 0;
thread_local bool clockMatters = false; ///< This thread has made a CUDA call since it last read a clock.
thread_local PendingLaunch pending;

std::uintptr_t number(const void* handle) { return reinterpret_cast<std::uintptr_t>(handle); }

std::uintptr_t streamNumber(CUstream stream) {
  if (stream == CU_STREAM_LEGACY) return 0;
  return stream == CU_STREAM_PER_THREAD ? number(&pending) : number(stream);
}

std::string tracePath() {
  const auto now = std::chrono::system_clock::now().time_since_epoch().count();
  return variable("WARPLINT_TRACE_FOLDER") + "/" + std::to_string(now) + "-" + std::to_string(getpid());
}

class Tracer {
public:
  Tracer() : log_(tracePath()), origins_(log_), memory_(log_, variable("WARPLINT_TRACE_MEMORY")) {
    log_.write("process");
  }

  [[nodiscard]] const Interference& interference() const { return interference_; }

  void observe(CUpti_CallbackDomain domain, CUpti_CallbackId id, const CUpti_CallbackData& data) {
    const std::lock_guard lock(mutex_);
    const auto [known, isNew] = calls_.try_emplace({domain, id});
    if (isNew) known->second = classify(data.functionName);
    if (known->second == Call::Other) return;
    if (data.callbackSite == CUPTI_API_ENTER) {
      enter(known->second, data);
    } else {
      leaveLaunch(known->second, data);
      leaveWait(known->second, data);
      if (statusOf(data) == 0) leaveOrdering(known->second, data);
      if (statusOf(data) == 0 && readsMemory()) leaveMemory(known->second, data);
    }
  }

  void cannotTrace(std::string_view reason) { log_.write("blind", reason); }
  void clockRead() { log_.write("clock"); }
  void kernelTook(std::uint32_t call, std::uint64_t nanoseconds) { log_.write("time", call, nanoseconds); }

  void finish() {
    const std::lock_guard lock(mutex_);
    if (getpid() != process_) return;
    if (readsMemory()) memory_.ending(nullptr);
    if (interference_.serializes()) cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
    log_.write("exit");
  }

private:
  [[nodiscard]] bool readsMemory() const { return interference_.readsMemory() && captures_ == 0; }
  [[nodiscard]] bool serializes() const { return interference_.serializes() && captures_ == 0; }

  static CUstream copyStream(Call call, const CUpti_CallbackData& data) {
    return meant(call == Call::CopyAsync ? parameters<cuMemcpyAsync_params>(data).hStream
                                         : parameters<cuMemcpy2DAsync_v2_params>(data).hStream,
                 data);
  }

  void enter(Call call, const CUpti_CallbackData& data) {
    switch (call) {
    case Call::RuntimeLaunch:
    case Call::RuntimeLaunchEx: pending.reachedDriver = false; break;
    case Call::Launch: {
      auto& asked = parameters<cuLaunchKernel_params>(data);
      enterLaunch(asked.f, data,
                  {asked.gridDimX, asked.gridDimY, asked.gridDimZ, asked.blockDimX, asked.blockDimY, asked.blockDimZ,
                   asked.sharedMemBytes, asked.hStream, nullptr, 0});
      asked.gridDimX = pending.config.gridDimX;
      asked.gridDimY = pending.config.gridDimY;
      asked.gridDimZ = pending.config.gridDimZ;
      break;
    }
    case Call::LaunchEx: {
      auto& asked = parameters<cuLaunchKernelEx_params>(data);
      if (asked.config == nullptr) break;
      enterLaunch(asked.f, data, *asked.config);
      asked.config = &pending.config;
      break;
    }
    case Call::CopyAsync:
    case Call::Copy2DAsync:
      if (captures_ == 0) interference_.beforeWork(0, copyStream(call, data));
      break;
    case Call::Free:
    case Call::FreeAsync:
      if (readsMemory()) memory_.freeing(parameters<cuMemFree_v2_params>(data).dptr);
      break;
    case Call::EndContext:
      if (readsMemory()) memory_.ending(data.context);
      break;
    default: break;
    }
  }

  void enterLaunch(CUfunction function, const CUpti_CallbackData& data, const CUlaunchConfig& config) {
    pending.origin = origins_.identify(function, data.symbolName);
    pending.config = config;
    pending.config.hStream = meant(config.hStream, data);
    pending.reachedDriver = true;
    CUstreamCaptureStatus capture = CU_STREAM_CAPTURE_STATUS_NONE;
    if (captures_ > 0) DRIVER(cuStreamIsCapturing)(pending.config.hStream, &capture);
    pending.captured = capture != CU_STREAM_CAPTURE_STATUS_NONE;
    interference_.beforeLaunch(pending.origin, pending.config, captures_ > 0);
  }

  void writeLaunch(const CUpti_CallbackData& data) {
    const CUlaunchConfig& config = pending.config;
    log_.write(pending.captured ? "capture" : "launch", streamNumber(config.hStream), pending.origin, statusOf(data),
               config.gridDimX, config.gridDimY, config.gridDimZ, config.blockDimX, config.blockDimY, config.blockDimZ,
               config.sharedMemBytes, data.correlationId);
  }

  /// Before CUDA 13, the runtime refuses a bad configuration without asking the driver.
  template <typename Asked>
  void refusedByRuntime(const Asked& asked, std::size_t shared, const CUpti_CallbackData& data) {
    pending = {};
    pending.origin = origins_.identify(nullptr, data.symbolName);
    pending.config = {asked.gridDim.x,
                      asked.gridDim.y,
                      asked.gridDim.z,
                      asked.blockDim.x,
                      asked.blockDim.y,
                      asked.blockDim.z,
                      static_cast<unsigned>(shared),
                      asked.stream,
                      nullptr,
                      0};
    writeLaunch(data);
  }

  void leaveLaunch(Call call, const CUpti_CallbackData& data) {
    if (call == Call::RuntimeLaunch && !pending.reachedDriver) {
      const auto& asked = parameters<cudaLaunchKernel_v7000_params>(data);
      refusedByRuntime(asked, asked.sharedMem, data);
    } else if (call == Call::RuntimeLaunchEx && !pending.reachedDriver) {
      if (const auto* asked = parameters<cudaLaunchKernelExC_v11060_params>(data).config)
        refusedByRuntime(*asked, asked->dynamicSmemBytes, data);
    } else if (call == Call::ReadStatus) {
      log_.write("status", 0, 0, statusOf(data));
    } else if (call == Call::Launch || call == Call::LaunchEx) {
      writeLaunch(data);
      if (statusOf(data) != 0 || captures_ > 0) return;
      interference_.afterLaunch(pending.origin, pending.config.hStream);
      if (serializes()) completeLaunch(data.symbolName != nullptr ? data.symbolName : "?");
    }
  }

  void completeLaunch(const std::string& kernel) {
    const unsigned count = ++launches_[kernel];
    if (const int status = DRIVER(cuCtxSynchronize)(); status != 0)
      log_.write("fault", 0, pending.origin, status);
    else if (snapshotted_.insert(pending.origin).second)
      memory_.afterLaunch(kernel + "#" + std::to_string(count));
  }

  static bool onDevice(CUdeviceptr address) {
    unsigned type = 0;
    return DRIVER(cuPointerGetAttribute)(&type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, address) == CUDA_SUCCESS &&
           type == CU_MEMORYTYPE_DEVICE;
  }

  void leaveWait(Call call, const CUpti_CallbackData& data) {
    const int status = statusOf(data);
    if (status == CUDA_ERROR_NOT_READY) return;
    const auto waitStream = [&](CUstream stream) {
      log_.write("wait-stream", streamNumber(meant(stream, data)), 0, status);
    };
    switch (call) {
    case Call::Free:
      if (parameters<cuMemFree_v2_params>(data).dptr == 0) break;
      [[fallthrough]];
    case Call::WaitDevice:
    case Call::EndContext: log_.write("wait-device", 0, 0, status); break;
    case Call::WaitStream: waitStream(parameters<cuStreamSynchronize_params>(data).hStream); break;
    case Call::WaitEvent:
      log_.write("wait-event", 0, number(parameters<cuEventSynchronize_params>(data).hEvent), status);
      break;
    case Call::CopyAnywhere:
      if (const auto& copy = parameters<cuMemcpy_params>(data); onDevice(copy.src) && onDevice(copy.dst)) break;
      [[fallthrough]];
    case Call::CopyToHost:
    case Call::CopyBlocking: waitStream(nullptr); break;
    case Call::EndCapture: { // Even a capture that failed is over.
      captures_ = std::max(captures_ - 1, 0);
      const CUgraph* graph = parameters<cuStreamEndCapture_params>(data).phGraph;
      log_.write("end-capture", 0, status == 0 && graph != nullptr ? number(*graph) : 0);
      break;
    }
    default: break;
    }
  }

  void leaveOrdering(Call call, const CUpti_CallbackData& data) {
    switch (call) {
    case Call::CreateStream: {
      const auto& made = parameters<cuStreamCreate_params>(data);
      log_.write("stream", number(*made.phStream), made.Flags & CU_STREAM_NON_BLOCKING);
      break;
    }
    case Call::RecordEvent: {
      const auto& record = parameters<cuEventRecord_params>(data);
      log_.write("record", streamNumber(meant(record.hStream, data)), number(record.hEvent));
      break;
    }
    case Call::Depend: {
      const auto& wait = parameters<cuStreamWaitEvent_params>(data);
      log_.write("depend", streamNumber(meant(wait.hStream, data)), number(wait.hEvent));
      break;
    }
    case Call::BeginCapture: ++captures_; break;
    case Call::Instantiate: {
      const auto& made = parameters<cuGraphInstantiateWithFlags_params>(data);
      log_.write("instantiate", number(*made.phGraphExec), number(made.hGraph));
      break;
    }
    case Call::LaunchGraph: {
      const auto& launch = parameters<cuGraphLaunch_params>(data);
      log_.write("graph", streamNumber(meant(launch.hStream, data)), number(launch.hGraph));
      if (const int status = serializes() ? DRIVER(cuCtxSynchronize)() : 0; status != 0)
        log_.write("fault", 0, 0, status);
      break;
    }
    case Call::CopyAsync:
    case Call::Copy2DAsync:
      if (captures_ == 0) log_.write("copy", streamNumber(copyStream(call, data)));
      if (serializes()) DRIVER(cuCtxSynchronize)();
      break;
    default: break;
    }
  }

  void leaveMemory(Call call, const CUpti_CallbackData& data) {
    if (call == Call::Allocate || call == Call::AllocateHost) {
      const auto& made = parameters<cuMemAlloc_v2_params>(data);
      memory_.allocated(*made.dptr, made.bytesize, data.context, call == Call::AllocateHost);
    } else if (call == Call::AllocatePitched) {
      const auto& made = parameters<cuMemAllocPitch_v2_params>(data);
      memory_.allocated(*made.dptr, *made.pPitch * made.Height, data.context, false);
    } else if (call == Call::CopyToHost) {
      const auto& copy = parameters<cuMemcpyDtoH_v2_params>(data);
      memory_.copiedToHost(copy.srcDevice, copy.dstHost, copy.ByteCount);
    }
  }

  std::mutex mutex_;
  Log log_;
  Origins origins_;
  Memory memory_;
  Interference interference_;
  std::map<std::pair<CUpti_CallbackDomain, CUpti_CallbackId>, Call> calls_;
  std::map<std::string, unsigned> launches_;
  std::set<std::uint64_t> snapshotted_;
  int captures_ = 0;
  pid_t process_ = getpid();
};

Tracer* tracer = nullptr; // Never destroyed: CUDA calls go on during exit.

void onCall(void* /*user*/, CUpti_CallbackDomain domain, CUpti_CallbackId id, const void* details) {
  if (insideTracer) return;
  const auto& data = *static_cast<const CUpti_CallbackData*>(details);
  callDepth = std::max(0, callDepth + (data.callbackSite == CUPTI_API_ENTER ? 1 : -1));
  clockMatters = tracer->interference().watchesClocks();
  insideTracer = true;
  tracer->observe(domain, id, data);
  insideTracer = false;
}

void lendBuffer(std::uint8_t** buffer, std::size_t* size, std::size_t* maxRecords) {
  *size = std::size_t{1} << 20U;
  *buffer = new std::uint8_t[*size];
  *maxRecords = 0;
}

void readBuffer(CUcontext /*context*/, std::uint32_t /*stream*/, std::uint8_t* buffer, std::size_t /*size*/,
                std::size_t filled) {
  CUpti_Activity* record = nullptr;
  while (cuptiActivityGetNextRecord(buffer, filled, &record) == CUPTI_SUCCESS) {
    if (record->kind != CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL) continue;
    // Later versions of the record only append to this one.
    const auto& kernel = *reinterpret_cast<const CUpti_ActivityKernel9*>(record);
    if (kernel.end > kernel.start) tracer->kernelTook(kernel.correlationId, kernel.end - kernel.start);
  }
  delete[] buffer;
}

void onClock() {
  if (!clockMatters || callDepth > 0 || insideTracer) return;
  clockMatters = false;
  tracer->clockRead();
}

template <typename Function> Function* fromLibc(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

void start() {
  tracer = new Tracer;
  CUpti_SubscriberHandle subscriber = nullptr;
  if (const CUptiResult result = cuptiSubscribe(&subscriber, onCall, nullptr); result != CUPTI_SUCCESS) {
    const char* name = "an unknown error";
    cuptiGetResultString(result, &name);
    tracer->cannotTrace(name);
    return;
  }
  cuptiEnableDomain(1, subscriber, CUPTI_CB_DOMAIN_RUNTIME_API);
  cuptiEnableDomain(1, subscriber, CUPTI_CB_DOMAIN_DRIVER_API);
  if (tracer->interference().serializes()) {
    cuptiActivityRegisterCallbacks(lendBuffer, readBuffer);
    cuptiActivityEnable(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL);
  }
  (void)std::atexit([] {
    insideTracer = true;
    tracer->finish();
    insideTracer = false;
  });
}

} // namespace
} // namespace warplint::tracer

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name): not our names.
extern "C" int InitializeInjection() {
  if (warplint::tracer::tracer == nullptr) warplint::tracer::start();
  return 1;
}

// These take effect only when the tracer is also preloaded.
extern "C" int clock_gettime(clockid_t id, timespec* time) noexcept {
  static auto* const real = warplint::tracer::fromLibc<int(clockid_t, timespec*)>("clock_gettime");
  warplint::tracer::onClock();
  return real(id, time);
}

extern "C" int gettimeofday(timeval* time, void* zone) noexcept {
  static auto* const real = warplint::tracer::fromLibc<int(timeval*, void*)>("gettimeofday");
  warplint::tracer::onClock();
  return real(time, zone);
}

extern "C" clock_t clock() noexcept {
  static auto* const real = warplint::tracer::fromLibc<clock_t()>("clock");
  warplint::tracer::onClock();
  return real();
}
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
