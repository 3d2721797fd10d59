// What becomes of errors when calls do fail. Every other run takes them to succeed, but a fix that reads the last error
// must know which failures the program lives with.
#pragma once

#include "cuda/host_run.h"

namespace warplint::cuda {

struct ErrorFlow {
  bool isRead = false;                ///< Some path looks at the launch's status.
  bool outlived = false;              ///< After seeing a refusal, the function can return or the program succeed.
  bool absorbed = false;              ///< It can also do so without handing the status on, so the refusal may be meant.
  bool followsHandledCall = false;    ///< A call's failure, which the program got over, may still be the last error.
  bool followsHandledLaunch = false;  ///< Or a refusal of that kind.
  std::set<Location> followsVariable; ///< Launches with run-time sizes, whose refusal may still be the last error.

  void absorb(ErrorFlow other);
  auto fields() {
    return std::tie(isRead, outlived, absorbed, followsHandledCall, followsHandledLaunch, followsVariable);
  }
};

/// For the launches of `request.focus` that the run reaches.
std::map<SiteRef, ErrorFlow> followErrors(const Program& program, const AnalysisSettings& settings,
                                          const RunRequest& request);

} // namespace warplint::cuda
