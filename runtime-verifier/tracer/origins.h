// Names the call stack and kernel of a launch with a number that is the same in every run of one build.
#pragma once

#include "driver.h"
#include "log.h"

#include <link.h>
#include <unwind.h>

#include <array>
#include <cstdint>
#include <map>
#include <vector>

namespace warplint::tracer {

class Origins {
public:
  explicit Origins(Log& log) : log_(log) {}

  /// `function` is null for a launch that never reached the driver. A callback may not ask the driver about it.
  [[gnu::noinline]] std::uint64_t identify(CUfunction function, bool mayAskDriver) {
    std::vector<Stack>& known = known_[{function, __builtin_frame_address(0)}];
    for (const Stack& stack : known)
      if (function != nullptr && stillOnStack(stack.frames)) return stack.origin;

    std::vector<Frame> frames;
    _Unwind_Backtrace(collect, &frames);
    const std::uint64_t origin = describe(frames, function, mayAskDriver);
    if (stillOnStack(frames) && known.size() < maxKnown) known.push_back({std::move(frames), origin});
    return origin;
  }

  void name(std::uint64_t origin, const char* kernel) {
    std::string& known = kernels_[origin];
    if (!known.empty()) return;
    known = kernel != nullptr && *kernel != 0 ? kernel : "?";
    log_.write("kernel", origin, known);
  }

  const std::string& kernelOf(std::uint64_t origin) { return kernels_[origin]; }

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

  std::uint64_t describe(const std::vector<Frame>& frames, CUfunction function, bool mayAskDriver) {
    std::vector<std::pair<std::uintptr_t, std::string>> places;
    std::string identity;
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
    // The kernels of one stack go by the order in which they first come.
    std::vector<CUfunction>& functions = functions_[identity];
    const auto position = std::find(functions.begin(), functions.end(), function) - functions.begin();
    const std::uint64_t origin = std::hash<std::string>()(identity + "#" + std::to_string(position));
    if (static_cast<std::size_t>(position) == functions.size()) {
      functions.push_back(function);
      const auto ask = [&](CUfunction_attribute which) { return mayAskDriver ? attributeOf(function, which) : 0; };
      log_.write("origin", origin, ask(CU_FUNC_ATTRIBUTE_NUM_REGS), ask(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
                 ask(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES));
      for (const auto& [offset, path] : places) log_.write("frame", origin, offset, path);
    }
    return origin;
  }

  Log& log_;
  std::map<std::pair<CUfunction, void*>, std::vector<Stack>> known_;
  std::map<std::string, std::vector<CUfunction>> functions_;
  std::map<std::uint64_t, std::string> kernels_;
};

} // namespace warplint::tracer
