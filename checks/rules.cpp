#include "checks/rules.h"

#include "checks/rule_context.h"

#include <array>

namespace warplint::checks {

extern const Rule kBlockNotWarpMultiple, kSingleThreadLaunch, kBlockTooLarge, kGridTooLarge, kEmptyLaunch,
    kLaunchBoundsExceeded, kUncheckedLaunch, kMissingSync, kPrintfUnsupportedFormat, kPrintfArgumentMismatch,
    kSwappedLaunchConfig, kDim3Comma, kDimensionMismatch, kGridTruncation, kMissingBoundsGuard, kIndexOverflow,
    kSharedMemoryTooLarge, kSharedMemoryTooSmall, kSharedArrayOverrun, kPartialWarpSync, kReductionBlockSize,
    kHostPointerArgument, kReadBeforeSync, kTimingWithoutSync, kWrongStream, kUncheckedSync, kMaybeEmptyLaunch,
    kUnboundedLaunchSize;

std::span<const Rule* const> allRules() {
  static constexpr std::array kRules{
      &kBlockNotWarpMultiple,
      &kSingleThreadLaunch,
      &kBlockTooLarge,
      &kGridTooLarge,
      &kEmptyLaunch,
      &kLaunchBoundsExceeded,
      &kUncheckedLaunch,
      &kMissingSync,
      &kPrintfUnsupportedFormat,
      &kPrintfArgumentMismatch,
      &kSwappedLaunchConfig,
      &kDim3Comma,
      &kDimensionMismatch,
      &kGridTruncation,
      &kMissingBoundsGuard,
      &kIndexOverflow,
      &kSharedMemoryTooLarge,
      &kSharedMemoryTooSmall,
      &kSharedArrayOverrun,
      &kPartialWarpSync,
      &kReductionBlockSize,
      &kHostPointerArgument,
      &kReadBeforeSync,
      &kTimingWithoutSync,
      &kWrongStream,
      &kUncheckedSync,
      &kMaybeEmptyLaunch,
      &kUnboundedLaunchSize,
  };
  return kRules;
}

const Rule* findRule(std::string_view name) {
  const auto rules = allRules();
  const auto found = std::ranges::find(rules, name, &Rule::name);
  return found != rules.end() ? *found : nullptr;
}

std::vector<Finding> runRules(const Facts& facts, const AnalysisSettings& settings, const Sources& sources) {
  RuleContext context(facts, settings, sources);
  for (const Rule* rule : allRules())
    if (settings.rules.contains(std::string(rule->name))) context.run(*rule);
  return context.take();
}

} // namespace warplint::checks
