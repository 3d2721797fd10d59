#include "checks/rule_context.h"

namespace warplint {

Finding& RuleContext::report(const Launch& launch, std::string message, std::vector<Note> notes) {
  damaged_.push_back(launch.damaged);
  const std::string kernel = launch.configurations.empty() ? "" : launch.configurations.front().kernel;
  return findings_.emplace_back(Finding{.rule = std::string(rule_->name),
                                        .severity = rule_->severity,
                                        .location = launch.location,
                                        .message = std::move(message),
                                        .notes = std::move(notes),
                                        .function = launch.function,
                                        .kernel = kernel,
                                        .inMacro = launch.spelled});
}

Finding& RuleContext::report(const PrintfCall& call, std::string message) {
  damaged_.push_back(call.damaged);
  return findings_.emplace_back(Finding{.rule = std::string(rule_->name),
                                        .severity = rule_->severity,
                                        .location = call.location,
                                        .message = std::move(message),
                                        .function = call.function,
                                        .kernel = call.inKernel ? call.function : ""});
}

bool RuleContext::explained(const Configuration& configuration) const {
  const auto belongsTo = [&](const char* rule) { return rule_->name != rule && settings.rules.contains(rule); };
  if (configuration.comma) return belongsTo("dim3-comma");
  return configuration.swap && belongsTo("swapped-launch-config");
}

void RuleContext::run(const Rule& rule) {
  rule_ = &rule;
  rule.check(*this);
}

std::vector<Finding> RuleContext::take() {
  for (std::size_t i = 0; i < findings_.size(); ++i)
    if (damaged_[i]) findings_[i].fix.reset();
  const auto key = [](const Finding& finding) {
    return std::tie(finding.location.file, finding.location.begin, finding.rule);
  };
  std::ranges::stable_sort(findings_, {}, key);
  // A macro may hold several launches, and a template gives a printf for each instantiation.
  std::vector<Finding> merged;
  for (Finding& finding : findings_) {
    if (merged.empty() || key(merged.back()) != key(finding))
      merged.push_back(std::move(finding));
    else if (auto& fix = merged.back().fix; fix && (!finding.fix || finding.fix->edits != fix->edits))
      fix.reset();
  }
  return merged;
}

Note refusalNote() {
  return {{},
          "the launch returns cudaErrorInvalidValue (cudaErrorInvalidConfiguration before CUDA 13), and the kernel "
          "never runs"};
}

std::vector<Note> notes(std::vector<Note> trace, std::initializer_list<Note> more) {
  trace.insert(trace.end(), more);
  return trace;
}

} // namespace warplint
