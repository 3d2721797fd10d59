// Preloaded into the program under test, and started through CUDA_INJECTION64_PATH. warplint-verify carries these
// sources and compiles them with the toolkit that it finds. trace/run.h describes the lines written here.
#include "c_library.h"
#include "entry_points.h"
#include "interference.h"
#include "memory.h"
#include "origins.h"
#include "pieces.h"
#include "watcher.h"

namespace warplint::tracer {
namespace {

/// The launch that this thread is making.
struct PendingLaunch {
  std::uint64_t origin = 0;
  CUlaunchConfig config{};
  bool captured = false;
  bool intercepted = false;
  bool reachedDriver = false;
  std::uint32_t correlation = 0;
};

thread_local bool insideTracer = false;
thread_local bool intercepting = false;
thread_local int callDepth = 0;
thread_local bool clockMatters = false; ///< This thread has made a CUDA call since it last read a clock.
thread_local PendingLaunch pending;

template <typename Pointer> Pointer as(Word word) { return reinterpret_cast<Pointer>(word); }

std::string tracePath() {
  timespec now{};
  clock_gettime(CLOCK_REALTIME, &now);
  return variable("WARPLINT_TRACE_FOLDER") + "/" + std::to_string((now.tv_sec * 1'000'000'000) + now.tv_nsec) + "-" +
         std::to_string(getpid());
}

/// While it lives, this thread has the tracer to itself, and the calls that it makes are not the program's.
class OwnWork {
public:
  explicit OwnWork(std::mutex& mutex) : lock_(mutex) {
    insideTracer = true;
    ++callsUnderWay;
  }
  ~OwnWork() {
    --callsUnderWay;
    insideTracer = false;
  }
  OwnWork(const OwnWork&) = delete;
  OwnWork& operator=(const OwnWork&) = delete;

private:
  std::lock_guard<std::mutex> lock_;
};

class Tracer {
public:
  Tracer()
      : log_(tracePath()), origins_(log_), watcher_(log_),
        memory_(log_, variable("WARPLINT_TRACE_MEMORY"), interference_.fences()) {
    log_.write("process");
  }

  [[nodiscard]] const Interference& interference() const { return interference_; }
  Log& log() { return log_; }

  void observe(CUpti_CallbackDomain domain, CUpti_CallbackId id, const CUpti_CallbackData& data) {
    const OwnWork own(mutex_);
    const auto [known, isNew] = meanings_.try_emplace({domain, id});
    if (isNew) known->second = classify(data.functionName);
    const Call call = known->second.call;
    const bool ofRuntime = call == Call::RuntimeLaunch || call == Call::RuntimeLaunchEx;
    if (data.callbackSite == CUPTI_API_ENTER) {
      if (ofRuntime) pending.reachedDriver = false;
      if (call == Call::WaitStream || call == Call::WaitEvent) ++polls;
    } else if (call == Call::Launch || call == Call::LaunchEx) {
      launched(call, data);
    } else if (ofRuntime) {
      if (!pending.reachedDriver) refusedByRuntime(call, data);
    } else if (call != Call::Other) {
      watcher_.returned(known->second, data);
      if (call == Call::CopyToHost && statusOf(data) == 0 && readsMemory()) {
        const auto& copy = parameters<cuMemcpyDtoH_v2_params>(data);
        memory_.copiedToHost(copy.srcDevice, copy.dstHost, copy.ByteCount);
      }
    }
  }

  int carryOut(const EntryPoint& entry, Arguments arguments) {
    if (entry.call == Call::Launch || entry.call == Call::LaunchEx) return launch(entry, arguments);
    if (!interference_.readsMemory()) return entry(arguments);
    const std::size_t padding = entry.call == Call::Allocate && arguments[1] != 0 ? interference_.padding() : 0;
    arguments[1] += padding;
    prepare(entry, arguments);
    const int status = entry(arguments);
    if (status == 0) complete(entry, arguments, padding);
    return status;
  }

  void finish() {
    if (getpid() != process_) return;
    const OwnWork own(mutex_);
    if (readsMemory()) memory_.ending(nullptr);
    if (interference_.serializes()) cuptiActivityFlushAll(CUPTI_ACTIVITY_FLAG_FLUSH_FORCED);
    log_.write("exit");
  }

private:
  [[nodiscard]] bool readsMemory() const { return interference_.readsMemory() && !watcher_.capturing(); }
  [[nodiscard]] bool serializes() const { return interference_.serializes() && !watcher_.capturing(); }

  static CUcontext currentContext() {
    CUcontext context = nullptr;
    DRIVER(cuCtxGetCurrent)(&context);
    return context;
  }

  void prepare(const EntryPoint& entry, const Arguments& arguments) {
    const OwnWork own(mutex_);
    if (!readsMemory()) return;
    if (entry.call == Call::CopyAsync || entry.call == Call::Copy2DAsync)
      interference_.beforeWork(0,
                               meant(as<CUstream>(arguments[entry.call == Call::CopyAsync ? 3 : 1]), entry.perThread));
    if (entry.call == Call::Free || entry.call == Call::FreeAsync) memory_.freeing(arguments[0]);
    if (entry.call == Call::EndContext) memory_.ending(currentContext());
  }

  void complete(const EntryPoint& entry, const Arguments& arguments, std::size_t padding) {
    const OwnWork own(mutex_);
    if (!readsMemory()) return;
    if (entry.call == Call::Allocate || entry.call == Call::AllocateHost || entry.call == Call::AllocatePitched) {
      const std::size_t size =
          entry.call == Call::AllocatePitched ? *as<std::size_t*>(arguments[1]) * arguments[3] : arguments[1] - padding;
      memory_.allocated(*as<CUdeviceptr*>(arguments[0]), size, padding, currentContext(),
                        entry.call == Call::AllocateHost);
    } else if (entry.call <= Call::Copy2DAsync && serializes()) {
      if (const int status = DRIVER(cuCtxSynchronize)(); status != 0 && entry.call == Call::LaunchGraph)
        log_.write("fault", 0, 0, status);
    }
  }

  int launch(const EntryPoint& entry, Arguments arguments) {
    const bool extended = entry.call == Call::LaunchEx;
    if (arguments[0] == 0) return entry(arguments);
    const auto size = [&](std::size_t index) { return static_cast<unsigned>(arguments[index]); };
    auto* const function = as<CUfunction>(arguments[extended ? 1 : 0]);
    CUlaunchConfig config = extended ? *as<const CUlaunchConfig*>(arguments[0])
                                     : CUlaunchConfig{size(1), size(2), size(3), size(4),
                                                      size(5), size(6), size(7), as<CUstream>(arguments[8]),
                                                      nullptr, 0};
    config.hStream = meant(config.hStream, entry.perThread);
    beforeLaunch(function, config);
    if (extended) {
      arguments[0] = number(&pending.config);
    } else {
      const CUlaunchConfig& changed = pending.config;
      arguments[1] = changed.gridDimX;
      arguments[2] = changed.gridDimY;
      arguments[3] = changed.gridDimZ;
      arguments[7] = changed.sharedMemBytes;
    }
    int status = entry(arguments);

    const OwnWork own(mutex_);
    pending.intercepted = false;
    if (status != 0 && interference_.hidesRefusal(pending.origin)) status = 0;
    if (status != 0 && serializes() && interference_.cutsIntoPieces(origins_.kernelOf(pending.origin)) &&
        Pieces(function, config, as<void**>(arguments[extended ? 2 : 9]))
            .run(variable("WARPLINT_TRACE_WHOLE_BLOCKS").empty()))
      status = 0;
    writeLaunch(status);
    if (status == 0 && !watcher_.capturing()) afterLaunch();
    return status;
  }

  void beforeLaunch(CUfunction function, const CUlaunchConfig& config) {
    const OwnWork own(mutex_);
    CUstreamCaptureStatus capture = CU_STREAM_CAPTURE_STATUS_NONE;
    if (watcher_.capturing()) DRIVER(cuStreamIsCapturing)(config.hStream, &capture);
    pending = {origins_.identify(function, true), config, capture != CU_STREAM_CAPTURE_STATUS_NONE, true, true};
    interference_.beforeLaunch(pending.origin, function, pending.config, watcher_.capturing());
  }

  void afterLaunch() {
    interference_.afterLaunch(pending.origin, pending.config.hStream);
    if (!serializes()) return;
    const std::string& kernel = origins_.kernelOf(pending.origin);
    const unsigned count = ++launches_[kernel];
    if (const int status = DRIVER(cuCtxSynchronize)(); status != 0)
      log_.write("fault", 0, pending.origin, status);
    else if (snapshotted_.insert(pending.origin).second)
      memory_.afterLaunch(kernel + "#" + std::to_string(count));
  }

  void writeLaunch(int status) {
    const CUlaunchConfig& config = pending.config;
    log_.write(pending.captured ? "capture" : "launch", streamNumber(config.hStream), pending.origin, status,
               config.gridDimX, config.gridDimY, config.gridDimZ, config.blockDimX, config.blockDimY, config.blockDimZ,
               config.sharedMemBytes, pending.correlation);
  }

  /// A library may get to the driver by a way of its own. Its launch is then written down, and left as it is.
  void launched(Call call, const CUpti_CallbackData& data) {
    if (!pending.intercepted) {
      const auto& plain = parameters<cuLaunchKernel_params>(data);
      const auto& extended = parameters<cuLaunchKernelEx_params>(data);
      if (call == Call::LaunchEx && extended.config == nullptr) return;
      pending = {origins_.identify(call == Call::Launch ? plain.f : extended.f, false),
                 call == Call::LaunchEx
                     ? *extended.config
                     : CUlaunchConfig{plain.gridDimX, plain.gridDimY, plain.gridDimZ, plain.blockDimX, plain.blockDimY,
                                      plain.blockDimZ, plain.sharedMemBytes, plain.hStream, nullptr, 0},
                 watcher_.capturing(), false, true};
      pending.config.hStream = meant(pending.config.hStream, isPerThread(data.functionName));
    }
    pending.correlation = data.correlationId;
    origins_.name(pending.origin, data.symbolName);
    if (!pending.intercepted) writeLaunch(statusOf(data));
  }

  /// Before CUDA 13, the runtime refuses a bad configuration without asking the driver.
  void refusedByRuntime(Call call, const CUpti_CallbackData& data) {
    const auto write = [&](const auto& asked, std::size_t shared) {
      pending = {origins_.identify(nullptr, false),
                 {asked.gridDim.x, asked.gridDim.y, asked.gridDim.z, asked.blockDim.x, asked.blockDim.y,
                  asked.blockDim.z, static_cast<unsigned>(shared), asked.stream, nullptr, 0}};
      origins_.name(pending.origin, data.symbolName);
      writeLaunch(statusOf(data));
    };
    if (data.functionParams == nullptr || statusOf(data) == 0) {
      log_.write("unknown", std::string_view(data.functionName));
    } else if (call == Call::RuntimeLaunch) {
      const auto& asked = parameters<cudaLaunchKernel_v7000_params>(data);
      write(asked, asked.sharedMem);
    } else if (const auto* asked = parameters<cudaLaunchKernelExC_v11060_params>(data).config) {
      write(*asked, asked->dynamicSmemBytes);
    }
  }

  std::mutex mutex_;
  Interference interference_;
  Log log_;
  Origins origins_;
  Watcher watcher_;
  Memory memory_;
  std::map<std::pair<CUpti_CallbackDomain, CUpti_CallbackId>, Meaning> meanings_;
  std::map<std::string, unsigned> launches_;
  std::set<std::uint64_t> snapshotted_;
  pid_t process_ = getpid();
};

Tracer* tracer = nullptr; // Never destroyed: CUDA calls go on during exit.

/// Files are written down only by a process that comes to use CUDA, so those of a test runner do not count.
std::mutex filesMutex;
std::vector<std::pair<std::string, bool>>& filesBeforeStart() {
  static auto* const files = new std::vector<std::pair<std::string, bool>>;
  return *files;
}

void onCall(void* /*user*/, CUpti_CallbackDomain domain, CUpti_CallbackId id, const void* details) {
  if (insideTracer) return;
  const auto& data = *static_cast<const CUpti_CallbackData*>(details);
  const int depth = std::max(0, callDepth + (data.callbackSite == CUPTI_API_ENTER ? 1 : -1));
  callsUnderWay += depth - std::exchange(callDepth, depth);
  clockMatters = tracer->interference().watchesClocks();
  tracer->observe(domain, id, data);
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
    if (kernel.end > kernel.start) tracer->log().write("time", kernel.correlationId, kernel.end - kernel.start);
  }
  delete[] buffer;
}

void subscribe() {
  CUpti_SubscriberHandle subscriber = nullptr;
  if (const CUptiResult result = cuptiSubscribe(&subscriber, onCall, nullptr); result != CUPTI_SUCCESS) {
    const char* name = "an unknown error";
    cuptiGetResultString(result, &name);
    return tracer->log().write("blind", std::string_view(name));
  }
  cuptiEnableDomain(1, subscriber, CUPTI_CB_DOMAIN_RUNTIME_API);
  cuptiEnableDomain(1, subscriber, CUPTI_CB_DOMAIN_DRIVER_API);
  if (tracer->interference().serializes()) {
    cuptiActivityRegisterCallbacks(lendBuffer, readBuffer);
    cuptiActivityEnable(CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL);
  }
  (void)std::atexit([] { tracer->finish(); });
}

void start() {
  noteOpened(STDOUT_FILENO, true);
  insideTracer = true;
  {
    const std::lock_guard lock(filesMutex);
    tracer = new Tracer;
    for (const auto& [path, existed] : filesBeforeStart()) tracer->log().write("wrote", existed, path);
  }
  subscribe();
  insideTracer = false;
}

} // namespace

int intercept(const EntryPoint& entry, const Arguments& arguments) {
  if (tracer == nullptr || intercepting || insideTracer) return entry(arguments);
  intercepting = true;
  const int status = tracer->carryOut(entry, arguments);
  intercepting = false;
  return status;
}

void onClock() {
  if (!clockMatters || callDepth > 0 || insideTracer) return;
  clockMatters = false;
  tracer->log().write("clock");
}

void onWrite(const std::string& path, bool existed) {
  if (insideTracer || callDepth > 0 || mentionsAny(path, {"\n", "/.nv/", "/.cache/", "/__pycache__/"})) return;
  for (const char* system : {"/dev/", "/proc/", "/sys/"})
    if (path.rfind(system, 0) == 0) return;
  const std::lock_guard lock(filesMutex);
  if (tracer != nullptr)
    tracer->log().write("wrote", existed, path);
  else
    filesBeforeStart().emplace_back(path, existed);
}

} // namespace warplint::tracer

extern "C" int InitializeInjection() { // NOLINT(readability-identifier-naming): the driver's name for it.
  if (warplint::tracer::tracer == nullptr) warplint::tracer::start();
  return 1;
}
