// Carries experiments out: copies, builds and runs each version of a program under the tracer.
#pragma once

#include "gpu/machine.h"
#include "gpu/project.h"
#include "gpu/sites.h"

#include <functional>
#include <future>
#include <mutex>

namespace warplint::verify {

struct Recipe {
  std::string build; ///< Shell commands; empty to use nvcc, and to run what it made.
  std::string run;
  std::vector<std::string> arguments;
  double timeoutSeconds = 120;
};

/// What all programs of one invocation share.
struct Bench {
  Gpu gpu;
  Toolkit toolkit;
  fs::path scratch;
  std::shared_future<fs::path> tracer; ///< Compiled while the first program is.
  std::function<void(const std::string&)> progress;
  std::time_t started = std::time(nullptr); ///< What time() gives at the start of every run.
};

class GpuLab : public Lab {
public:
  GpuLab(const Bench& bench, const Project& project, const Program& program, const Recipe& recipe);
  ~GpuLab() override;
  GpuLab(const GpuLab&) = delete;
  GpuLab& operator=(const GpuLab&) = delete;

  /// Starts a build that will be needed, beside the others.
  void prepare(const std::string& version, Mode mode = Mode::Free);

  Observation observe(const Experiment& experiment) override;
  void expect(const std::vector<Experiment>& experiments) override;
  std::optional<std::string> memory(std::uint64_t hash) override;

private:
  struct Build {
    fs::path tree;
    std::map<std::string, std::string> environment;
    Ending ending;
    std::string impossible; ///< Why it failed.
  };

  [[nodiscard]] Build build(const std::string& version, Mode mode) const;
  void compile(const std::string& version, Build& built) const;
  const Build& buildFor(const Experiment& experiment);
  [[nodiscard]] fs::path workingFolder() const;
  [[nodiscard]] fs::path executable(const fs::path& tree) const;
  [[nodiscard]] std::string argumentIn(const fs::path& tree, const std::string& argument) const;
  [[nodiscard]] Command command(const Build& build, const Experiment& experiment) const;
  Observation trace(const Experiment& experiment, const Build& build, const fs::path& folder);
  [[nodiscard]] Observation sanitize(const Experiment& experiment, const Build& build, const fs::path& folder) const;
  Observation carryOut(const Experiment& experiment, const Build& build);

  const Bench& bench_;
  const Project& project_;
  const Program& program_;
  const Recipe& recipe_;
  fs::path folder_;
  SiteResolver sites_;
  std::map<std::pair<std::string, Mode>, std::shared_future<Build>> builds_;
  std::map<std::string, Observation> ready_; ///< By Experiment::key().
  std::mutex mutex_;
  std::atomic<unsigned> runs_ = 0;
};

} // namespace warplint::verify
