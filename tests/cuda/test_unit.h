// Builds a unit from a string and runs its functions, with no project, linker or rules.
#pragma once

#include "cuda/host_run.h"
#include "cuda/launch_view.h"

namespace warplint::test {

class TestUnit {
public:
  explicit TestUnit(const std::string& code);

  [[nodiscard]] const ir::Unit& unit() const { return *unit_; }
  /// Throws unless a function of this name has a body.
  [[nodiscard]] cuda::FunctionRef function(const std::string& name) const;
  [[nodiscard]] std::unique_ptr<cuda::HostView> run(const std::string& name) const;
  /// Returns how many views there were.
  int forEachLaunch(const std::string& name, const std::function<void(cuda::LaunchView&)>& action) const;

private:
  std::shared_ptr<const ir::Unit> unit_;
  cuda::Program program_{cuda::effectsOfCalling};
  AnalysisSettings settings_;
};

} // namespace warplint::test
