#include "checks/findings.h"

#include "checks/rule_context.h"
#include "checks/rules.h"

namespace warplint::checks {
namespace {

std::string causeOf(const Claim& claim, const Launch& launch) {
  if (claim.rule->sharedBy == Sharing::Place) return fmt::format("{}:{}", claim.place.file, claim.place.begin);
  const std::size_t arguments = launch.kernelText.find('<');
  if (claim.rule->sharedBy == Sharing::None || (arguments == std::string::npos && !launch.spelled.valid())) return "";
  // A size that is written out at each launch has to be edited at each.
  if (!claim.rule->strict && claim.witness.empty() && claim.notes.empty() && !launch.spelled.valid()) return "";
  std::string cause =
      fmt::format("{} {} {} {} {}", launch.functionLocation.begin, launch.kernelText.substr(0, arguments),
                  launch.text[0], launch.text[1], claim.message);
  for (const Note& note : claim.notes) cause += note.message;
  return cause;
}

Finding findingOf(const Claim& claim, const Launch& launch, Editor& editor) {
  Finding finding{.rule = std::string(claim.rule->name),
                  .severity = claim.severity.value_or(claim.rule->severity),
                  .location = launch.location,
                  .message = claim.message,
                  .notes = claim.notes,
                  .fix = claim.rule->mend != nullptr && !launch.damaged ? claim.rule->mend(editor, launch, claim)
                                                                        : std::nullopt,
                  .function = launch.function,
                  .kernel = launch.configurations.empty() ? "" : launch.configurations.front().kernel,
                  .blockThreads = claim.blockThreads,
                  .inMacro = launch.spelled,
                  .witness = claim.witness,
                  .cause = causeOf(claim, launch)};
  if (auto note = claim.rule->lastNote != nullptr ? claim.rule->lastNote(editor, launch) : std::nullopt)
    finding.notes.push_back(std::move(*note));
  return finding;
}

/// Under NDEBUG a run sees no assert(), but one that limits an input still says which inputs the launcher is for.
bool meetsIdleAssertion(const Claim& claim, const Launch& launch, Editor& editor) {
  const auto silences = [](std::string_view flag) { return flag.substr(0, flag.find('=')) == "-DNDEBUG"; };
  const Location& function = launch.functionLocation;
  if (!claim.restsOnInputs || function.file != launch.location.file ||
      std::ranges::none_of(launch.surroundings->macroFlags, silences))
    return false;
  const ScannedFile* file = editor.file(function.file);
  const std::size_t end = file != nullptr ? file->tokenAt(launch.location.begin) : 0;
  for (std::size_t at = file != nullptr ? file->tokenAt(function.begin) : 0; at < end; ++at) {
    bool limits = false;
    bool ofInput = false;
    for (const bool asserts = file->text(at) == "assert"; asserts && at < end && file->text(at) != ";"; ++at) {
      const std::string_view word = file->text(at);
      limits |= word == "%" || word == "<" || word == "&";
      ofInput |= std::ranges::count(claim.witness, word, &Input::name) != 0 && file->text(at + 1) != ">";
    }
    if (limits && ofInput) return true;
  }
  return false;
}

/// A macro may hold several launches, and a template gives a printf for each instantiation.
std::vector<Finding> merged(std::vector<Finding> findings) {
  const auto key = [](const Finding& finding) {
    return std::tie(finding.location.file, finding.location.begin, finding.rule);
  };
  std::ranges::stable_sort(findings, {}, key);
  std::vector<Finding> kept;
  for (Finding& finding : findings) {
    if (kept.empty() || key(kept.back()) != key(finding))
      kept.push_back(std::move(finding));
    else if (auto& fix = kept.back().fix; fix && (!finding.fix || finding.fix->edits != fix->edits))
      fix.reset();
  }
  return kept;
}

} // namespace

std::vector<Finding> findingsOf(const Records& records, const AnalysisSettings& settings, const Sources& sources,
                                ProjectIndex index, const ResourcesOf& resourcesOf) {
  Editor editor(records.launches, sources, std::move(index));
  std::vector<Finding> findings;
  // Once in each file, so that a file gets the same findings alone as with its tree.
  std::set<std::tuple<const Rule*, Location, std::string_view>> faultsOfKernels;
  for (const Launch& launch : records.launches) {
    std::set<const Rule*> reported;
    for (const Claim& claim : launch.claims) {
      if (reported.contains(claim.rule) || (claim.conditional && !claim.rule->stands(launch)) ||
          meetsIdleAssertion(claim, launch, editor))
        continue;
      const auto message =
          claim.rule->byResources != nullptr ? claim.rule->byResources(claim, resourcesOf(claim.unit)) : claim.message;
      if (!message) continue;
      reported.insert(claim.rule);
      if (claim.ofKernel && !faultsOfKernels.emplace(claim.rule, claim.place, launch.location.file).second) continue;
      findings.push_back(findingOf(claim, launch, editor));
      findings.back().message = *message;
    }
  }
  for (const Rule* rule : selectedRules(settings))
    if (PrintfContext context(*rule, records.printfs, editor, findings); rule->checkPrintf != nullptr)
      rule->checkPrintf(context);
  return merged(std::move(findings));
}

} // namespace warplint::checks
