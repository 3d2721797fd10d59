// The ways in which an experiment interferes with the program, as the verifier asks through the environment.
// trace/lab.h describes the modes.
#pragma once

#include "driver.h"

#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstdint>
#include <cstdlib>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace warplint::tracer {

inline std::string variable(const char* name) {
  const char* value = std::getenv(name); // NOLINT(concurrency-mt-unsafe)
  return value == nullptr ? "" : value;
}

inline std::vector<std::uint64_t> numbersIn(const char* name) {
  std::vector<std::uint64_t> numbers;
  const std::string list = variable(name);
  char* end = nullptr;
  for (const char* next = list.c_str();; next = end) {
    const std::uint64_t number = std::strtoull(next, &end, 10);
    if (end == next) return numbers;
    numbers.push_back(number);
  }
}

/// How many threads of the host are inside the driver, and how often they have asked whether work is done.
inline std::atomic<int> callsUnderWay = 0;
inline std::atomic<unsigned> polls = 0;

class Interference {
public:
  Interference()
      : mode_(variable("WARPLINT_TRACE_MODE")), kernels_(" " + variable("WARPLINT_TRACE_KERNELS") + " "),
        extra_(numbersIn("WARPLINT_TRACE_BLOCKS")),
        spared_(std::strtoull(variable("WARPLINT_TRACE_SPARED").c_str(), nullptr, 10)),
        serializes_(mode_ != "free" && mode_ != "refuse" && mode_ != "trap" && mode_ != "stall" && mode_ != "clocks") {
    for (const std::uint64_t origin : numbersIn("WARPLINT_TRACE_ORIGINS")) origins_.insert(origin);
    extra_.resize(3);
  }

  /// Waits for each launch and copy as soon as it is issued.
  [[nodiscard]] bool serializes() const { return serializes_; }
  [[nodiscard]] bool readsMemory() const { return serializes() || stalls(); }
  [[nodiscard]] bool watchesClocks() const { return mode_ == "clocks"; }
  [[nodiscard]] bool fences() const { return mode_ == "fence"; }
  /// Bytes to add to each allocation.
  [[nodiscard]] std::size_t padding() const {
    return mode_ == "roomy" || mode_ == "widen" || mode_ == "pieces" || fences() ? std::size_t{1} << 18U : 0;
  }
  [[nodiscard]] bool cutsIntoPieces(const std::string& kernel) const {
    return mode_ == "pieces" && kernels_.find(" " + kernel + " ") != std::string::npos;
  }
  /// Whether the program is to take a launch with no blocks for a good one.
  [[nodiscard]] bool hidesRefusal(std::uint64_t origin) const {
    return (mode_ == "halve" || mode_ == "skip") && origins_.count(origin) != 0;
  }

  void beforeLaunch(std::uint64_t origin, CUfunction function, CUlaunchConfig& launch, bool capturing) {
    if (origins_.count(origin) == 0) {
      if (!capturing) beforeWork(origin, launch.hStream);
    } else if (mode_ == "skip" || (mode_ == "refuse" && ++launches_ > spared_)) {
      launch.gridDimX = 0;
    } else if (mode_ == "halve") {
      const std::array axes{&launch.gridDimX, &launch.gridDimY, &launch.gridDimZ};
      **std::max_element(axes.begin(), axes.end(), [](const unsigned* a, const unsigned* b) { return *a < *b; }) /= 2;
    } else if (mode_ == "widen") {
      launch.gridDimX += extra_[0];
      launch.gridDimY += extra_[1];
      launch.gridDimZ += extra_[2];
    } else if (mode_ == "roomy") {
      launch.sharedMemBytes =
          std::max(launch.sharedMemBytes, attributeOf(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES));
    } else if (mode_ == "trap" && !capturing) {
      loadTrap();
    }
  }

  /// Holds the work back, so that a race with it is lost every time. Copies have origin 0.
  void beforeWork(std::uint64_t origin, CUstream stream) {
    if (stalls() && ++stalled_[origin] <= maxStalls) stall(stream);
  }

  /// The fault comes late, as that of a real kernel does: the launch's own check cannot see it.
  void afterLaunch(std::uint64_t origin, CUstream stream) {
    if (trap_ == nullptr || origins_.erase(origin) == 0) return;
    stall(stream);
    DRIVER(cuLaunchKernel)(trap_, 1, 1, 1, 1, 1, 1, 0, stream, nullptr, nullptr);
  }

private:
  static constexpr unsigned maxStalls = 8;

  [[nodiscard]] bool stalls() const { return mode_ == "stall"; }

  /// Only time that the host spends waiting for the device counts, so a sleep does not outlast it.
  static void holdBack(void* /*nothing*/) {
    constexpr int tickMicroseconds = 5000;
    constexpr int ticksOfWaiting = 10;
    constexpr int mostTicks = 600;
    const unsigned earlier = polls;
    for (int ticks = 0, waited = 0; ticks < mostTicks && waited < ticksOfWaiting; ++ticks) {
      usleep(tickMicroseconds);
      waited += callsUnderWay > 0 || polls != earlier ? 1 : 0;
    }
  }

  static void stall(CUstream stream) { DRIVER(cuLaunchHostFunc)(stream, holdBack, nullptr); }

  void loadTrap() {
    const char* code = ".version 6.3\n.target sm_52\n.address_size 64\n.visible .entry fault() { trap; }\n";
    CUmodule module = nullptr;
    if (trap_ == nullptr && DRIVER(cuModuleLoadData)(&module, code) == CUDA_SUCCESS)
      DRIVER(cuModuleGetFunction)(&trap_, module, "fault");
  }

  std::string mode_;
  std::string kernels_;
  std::vector<std::uint64_t> extra_;
  std::uint64_t spared_;
  bool serializes_;
  std::uint64_t launches_ = 0;
  std::set<std::uint64_t> origins_;
  std::map<std::uint64_t, unsigned> stalled_;
  CUfunction trap_ = nullptr;
};

} // namespace warplint::tracer
