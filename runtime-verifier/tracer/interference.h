// The ways in which an experiment interferes with the program, as the verifier asks through the environment.
#pragma once

#include "driver.h"

#include <unistd.h>

#include <array>
#include <cstdint>
#include <cstdlib>
#include <map>
#include <set>
#include <sstream>
#include <string>

namespace warplint::tracer {

inline std::string variable(const char* name) {
  const char* value = std::getenv(name); // NOLINT(concurrency-mt-unsafe)
  return value == nullptr ? "" : value;
}

class Interference {
public:
  Interference() : mode_(variable("WARPLINT_TRACE_MODE")) {
    std::istringstream origins(variable("WARPLINT_TRACE_ORIGINS"));
    for (std::uint64_t origin = 0; origins >> origin;) origins_.insert(origin);
    std::istringstream(variable("WARPLINT_TRACE_BLOCKS")) >> extra_[0] >> extra_[1] >> extra_[2];
  }

  /// Waits for each launch and copy as soon as it is issued.
  [[nodiscard]] bool serializes() const { return mode_ == "serial" || mode_ == "widen" || mode_ == "printf"; }
  [[nodiscard]] bool readsMemory() const { return serializes() || stalls(); }
  [[nodiscard]] bool watchesClocks() const { return mode_ == "clocks"; }

  void beforeLaunch(std::uint64_t origin, CUlaunchConfig& launch, bool capturing) {
    const bool chosen = origins_.count(origin) != 0;
    if (chosen && mode_ == "refuse") launch.gridDimX = 0;
    if (chosen && mode_ == "widen") {
      launch.gridDimX += extra_[0];
      launch.gridDimY += extra_[1];
      launch.gridDimZ += extra_[2];
    }
    if (chosen && mode_ == "trap" && !capturing) loadTrap();
    if (!chosen && !capturing) beforeWork(origin, launch.hStream);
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

  static void stall(CUstream stream) {
    DRIVER(cuLaunchHostFunc)(stream, [](void*) { usleep(50'000); }, nullptr);
  }

  void loadTrap() {
    const char* code = ".version 6.3\n.target sm_52\n.address_size 64\n.visible .entry fault() { trap; }\n";
    CUmodule module = nullptr;
    if (trap_ == nullptr && DRIVER(cuModuleLoadData)(&module, code) == CUDA_SUCCESS)
      DRIVER(cuModuleGetFunction)(&trap_, module, "fault");
  }

  std::string mode_;
  std::set<std::uint64_t> origins_;
  std::array<unsigned, 3> extra_{};
  std::map<std::uint64_t, unsigned> stalled_;
  CUfunction trap_ = nullptr;
};

} // namespace warplint::tracer
