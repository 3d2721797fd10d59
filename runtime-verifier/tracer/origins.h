// Names the call stack and kernel of a launch with a number that is the same in every run of one build.
#pragma once

#include "driver.h"
#include "log.h"

#include <link.h>
#include <unwind.h>

#include <array>
#include <cstdint>
#include <map>
#include <set>
#include <vector>

namespace warplint::tracer {

class Origins {
public:
  explicit Origins(Log& log) : log_(log) {}

  /// `function` is null for a launch that never reached the driver.
  [[gnu::noinline]] std::uint64_t identify(CUfunction function, const char* kernel) {
    std::vector<Stack>& known = known_[{function, __builtin_frame_address(0)}];
    for (const Stack& stack : known)
      if (function != nullptr && stillOnStack(stack.frames)) return stack.origin;

    std::vector<Frame> frames;
    _Unwind_Backtrace(collect, &frames);
    const std::uint64_t origin = describe(frames, function, kernel != nullptr && *kernel != 0 ? kernel : "?");
    if (stillOnStack(frames) && known.size() < maxKnown) known.push_back({std::move(frames), origin});
    return origin;
  }

private:
  static constexpr std::size_t maxFrames = 64;
  static constexpr std::size_t maxKnown = 256;

  struct Frame {
    std::uintptr_t returnAddress;
    std::uintptr_t stackPointer;
  };
  struct Stack {
    std::vector<Frame> frames;
    std::uint64_t origin;
  };

  static _Unwind_Reason_Code collect(_Unwind_Context* context, void* list) {
    auto& frames = *static_cast<std::vector<Frame>*>(list);
    if (_Unwind_GetIP(context) != 0) frames.push_back({_Unwind_GetIP(context), _Unwind_GetCFA(context)});
    return frames.size() < maxFrames ? _URC_NO_REASON : _URC_END_OF_STACK;
  }

  /// Unwinding costs more than a launch. Where a call leaves its return address just below the caller's stack
  /// pointer, a stack seen before is recognized from those slots. Elsewhere this fails, and each launch unwinds.
  static bool stillOnStack(const std::vector<Frame>& frames) {
    return !frames.empty() && std::all_of(frames.begin() + 1, frames.end(), [](const Frame& frame) {
      // NOLINTNEXTLINE(performance-no-int-to-ptr)
      return reinterpret_cast<const std::uintptr_t*>(frame.stackPointer)[-1] == frame.returnAddress;
    });
  }

  static std::string executable() {
    std::array<char, 4096> path{};
    return readlink("/proc/self/exe", path.data(), path.size() - 1) > 0 ? path.data() : "?";
  }

  static int attribute(CUfunction function, CUfunction_attribute which) {
    int value = 0;
    if (function == nullptr || DRIVER(cuFuncGetAttribute)(&value, which, function) == CUDA_SUCCESS) return value;
    CUdevice device = 0; // The runtime passes a CUkernel in the function's place.
    DRIVER(cuCtxGetDevice)(&device);
    DRIVER(cuKernelGetAttribute)(&value, which, reinterpret_cast<CUkernel>(function), device);
    return value;
  }

  std::uint64_t describe(const std::vector<Frame>& frames, CUfunction function, const std::string& kernel) {
    std::vector<std::pair<std::uintptr_t, std::string>> places;
    std::string identity = kernel;
    for (const Frame& frame : frames) {
      Dl_info info{};
      link_map* module = nullptr;
      // NOLINTNEXTLINE(performance-no-int-to-ptr)
      void* address = reinterpret_cast<void*>(frame.returnAddress);
      if (dladdr1(address, &info, reinterpret_cast<void**>(&module), RTLD_DL_LINKMAP) == 0) continue;
      const std::string path = *module->l_name == 0 ? executable() : module->l_name;
      const std::string name = path.substr(path.rfind('/') + 1);
      const auto named = [&](const char* prefix) { return name.rfind(prefix, 0) == 0; };
      if (named("libcuda.") || named("libcupti.") || named("libcudart.") || named("libc.") || named("warplint-tracer."))
        continue;
      places.emplace_back(frame.returnAddress - module->l_addr - 1, path);
      identity += name + std::to_string(places.back().first);
    }
    const std::uint64_t origin = std::hash<std::string>()(identity);
    if (described_.insert(origin).second) {
      log_.write("origin", origin, attribute(function, CU_FUNC_ATTRIBUTE_NUM_REGS),
                 attribute(function, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
                 attribute(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES), kernel);
      for (const auto& [offset, path] : places) log_.write("frame", origin, offset, path);
    }
    return origin;
  }

  Log& log_;
  std::map<std::pair<CUfunction, void*>, std::vector<Stack>> known_;
  std::set<std::uint64_t> described_;
};

} // namespace warplint::tracer
