// Runs host code from one entry point.
#pragma once

#include "cuda/host_view.h"

namespace warplint::cuda {

enum class RunMode : std::uint8_t {
  Own,      ///< For the launches of the entry's own unit. Launchers elsewhere are followed only where they matter.
  Across,   ///< For the launches of one other unit. The rest are followed only while the run is short.
  Onward,   ///< As Across, but shorter: the launches need no caller, which can only add findings.
  Local,    ///< As Own, but only to see whether a function settles its launches by itself. No kernel is read.
  Failures, ///< CUDA calls may fail, to reach the launches of fallback paths. Only configurations count.
};

constexpr bool isAcross(RunMode mode) { return mode == RunMode::Across || mode == RunMode::Onward; }

struct RunRequest {
  FunctionRef entry;
  RunMode mode = RunMode::Own;
  const ir::Unit* focus = nullptr; ///< The unit whose launches the run is for.

  auto operator<=>(const RunRequest&) const = default;
};

/// For Program: what a function without a body can do.
std::uint8_t effectsOfCalling(const ir::Function& function);

/// Null if the program is sparing, and the run turns on what it left unread.
std::unique_ptr<HostView> runHost(const Program& program, const AnalysisSettings& settings, const RunRequest& request);

} // namespace warplint::cuda
