// Keeps all that a lab observed, so that the same verdicts can be reached again with no GPU.
#pragma once

#include "base/json.h"
#include "trace/lab.h"

namespace warplint::verify {

class RecordingLab : public Lab {
public:
  explicit RecordingLab(Lab& lab) : lab_(lab) {}

  Observation observe(const Experiment& experiment) override;
  void expect(const std::vector<Experiment>& experiments) override { lab_.expect(experiments); }
  std::optional<std::string> memory(std::uint64_t hash) override;

  [[nodiscard]] Json recording(const Case& judged, const std::string& gpu) const;

private:
  Lab& lab_;
  Json runs_ = Json::array();
  std::map<std::uint64_t, std::string> memory_;
};

class RecordedLab : public Lab {
public:
  explicit RecordedLab(const Json& recording);

  /// Throws Error for an experiment that was not recorded.
  Observation observe(const Experiment& experiment) override;
  std::optional<std::string> memory(std::uint64_t hash) override;

  Case judged;
  std::map<std::string, Observation> runs; ///< By Experiment::key().

private:
  std::map<std::uint64_t, std::string> memory_;
};

} // namespace warplint::verify
