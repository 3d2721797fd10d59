#include "verdict/judge.h"

#include "base/text.h"
#include "verdict/derive.h"

#include <algorithm>

namespace warplint::verify {
namespace {

/// Each costs a build.
constexpr std::size_t maxFixesTriedAlone = 16;

/// Why no experiment can be made on this version, if that is so.
std::optional<Evidence> obstacle(Trial& trial) {
  const auto with = [](Outcome outcome, std::string reason, const Run& run) {
    return Evidence{outcome, std::move(reason), {}, Effect::Nothing, run.output()};
  };
  const Run& old = trial.before();
  const Run& now = trial.after();
  if (!now.impossible.empty()) return with(Outcome::Refuted, "the fix breaks the build", now);
  if (old.ending.timedOut)
    return with(Outcome::Inconclusive,
                "the results cannot be compared: the original was stopped at the time limit; see --timeout", old);
  if (now.ending.timedOut && !old.ending.succeeded())
    return with(Outcome::Inconclusive,
                "the results cannot be compared: the original fails, and the fixed program was stopped at the time "
                "limit; see --timeout",
                now);
  if (now.ending.timedOut)
    return with(Outcome::Refuted, "the fixed program hangs, and was stopped at the time limit", now);
  return std::nullopt;
}

void combine(Evidence& evidence, const Evidence& side) {
  evidence.rows.insert(evidence.rows.end(), side.rows.begin(), side.rows.end());
  const bool decides = side.outcome == Outcome::Refuted
                           ? evidence.outcome != Outcome::Refuted
                           : side.outcome == Outcome::Inconclusive && evidence.outcome == Outcome::Confirmed;
  if (decides) evidence.conclude(side.outcome, side.reason);
  if (evidence.output.empty()) evidence.output = side.output;
}

std::vector<Verdict> judgeTogether(Trial& trial, const std::vector<Subject>& subjects) {
  std::vector<Verdict> verdicts;
  const std::optional<Evidence> blocked = obstacle(trial);
  Allowance allowance;
  for (const Subject& subject : subjects) {
    verdicts.push_back({subject, blocked ? *blocked : examine(trial, subject)});
    allowance.effect = std::max(allowance.effect, verdicts.back().evidence.effect);
    const bool addsCheck = subject.rule.starts_with("unchecked-") || subject.rule.ends_with("-without-sync") ||
                           subject.rule == "missing-sync" || subject.rule == "read-before-sync";
    allowance.newChecks |= addsCheck;
    allowance.sameKernels &= addsCheck && !subject.derived;
    allowance.newFormats |= isPrintfRule(subject.rule);
  }
  if (blocked || verdicts.empty()) return verdicts;

  const Evidence side = sideEffects(trial, allowance);
  for (auto& [subject, evidence] : verdicts) {
    combine(evidence, side);
    // Equal results are the only proof that a resized block is harmless.
    const bool unproven =
        subject.rule == "block-not-warp-multiple" && allowance.effect >= Effect::Output && !trial.nowPasses();
    if (unproven && evidence.outcome == Outcome::Confirmed) {
      evidence.conclude(Outcome::Inconclusive, "the results cannot be compared: another fix changes them");
      evidence.effect = Effect::Anything;
    }
  }
  return verdicts;
}

Changes changesOf(const Case& judged, const std::string& version) {
  const auto found = judged.changes.find(version);
  return found == judged.changes.end() ? Changes() : found->second;
}

/// One bad fix should not take the others down with it. If each is good alone, they stay refuted together.
void tryAlone(const Case& judged, Runs& runs, std::vector<Verdict>& verdicts) {
  std::vector<std::pair<Verdict*, Verdict>> retried;
  bool culpritFound = false;
  for (Verdict& verdict : verdicts) {
    const bool masked = verdict.evidence.outcome == Outcome::Inconclusive &&
                        verdict.subject.rule == "block-not-warp-multiple" &&
                        verdict.evidence.effect == Effect::Anything;
    if (verdict.evidence.outcome != Outcome::Refuted && !masked) continue;
    if (verdict.subject.alone.empty() || retried.size() == maxFixesTriedAlone) continue;
    Trial trial(runs, verdict.subject.alone, changesOf(judged, verdict.subject.alone));
    Verdict alone = judgeTogether(trial, {verdict.subject})[0];
    alone.evidence.reason += " (with this fix alone)";
    culpritFound = culpritFound || alone.evidence.outcome == Outcome::Refuted;
    retried.emplace_back(&verdict, std::move(alone));
  }
  for (auto& [verdict, alone] : retried)
    if (culpritFound || verdict->evidence.outcome != Outcome::Refuted) *verdict = std::move(alone);
}

} // namespace

Judgement judge(const Case& judged, Lab& lab) {
  Runs runs(lab);
  const bool changed = judged.derive || !changesOf(judged, "after").empty();
  Trial trial(runs, changed ? "after" : "before", changesOf(judged, "after"));
  if (!trial.before().impossible.empty())
    throw Error(text("{} does not build even before the fix ({}):\n{}", judged.program, trial.before().impossible,
                     excerpt(trial.before().output())));

  std::vector<Subject> fixed;
  std::ranges::copy_if(judged.subjects, std::back_inserter(fixed),
                       [](const Subject& subject) { return subject.notFixed.empty(); });
  if (judged.derive) fixed = obstacle(trial) ? std::vector{Subject{"change"}} : deriveSubjects(trial);

  Judgement judgement{
      judged.program, judgeTogether(trial, fixed), {}, trial.after().launches.size(), trial.after().ending};
  if (fixed.size() > 1) tryAlone(judged, runs, judgement.verdicts);
  for (const Subject& subject : judged.subjects)
    if (!subject.notFixed.empty())
      judgement.verdicts.push_back(
          {subject, {Outcome::Inconclusive, "there is nothing to verify: " + subject.notFixed}});
  std::ranges::stable_sort(judgement.verdicts, {}, [](const Verdict& verdict) {
    return std::pair(verdict.subject.file, verdict.subject.line);
  });

  if (!trial.after().impossible.empty())
    judgement.ending = {};
  else if (!trial.after().ending.timedOut)
    judgement.failures = failures(trial);
  return judgement;
}

int exitStatus(const std::vector<Judgement>& judgements) {
  bool inconclusive = false;
  for (const Judgement& judgement : judgements) {
    if (!judgement.failures.empty()) return 1;
    for (const Verdict& verdict : judgement.verdicts) {
      if (verdict.evidence.outcome == Outcome::Refuted) return 1;
      inconclusive = inconclusive || verdict.evidence.outcome == Outcome::Inconclusive;
    }
    inconclusive = inconclusive || judgement.ending.timedOut || judgement.ending.crashed() ||
                   (judgement.verdicts.empty() && !judgement.ending.succeeded());
  }
  return inconclusive ? 4 : 0;
}

void mergeRepeated(std::vector<Judgement>& judgements) {
  const auto key = [](const Verdict& verdict) {
    const Subject& subject = verdict.subject;
    return text("{} {} {} {} {}", subject.rule, subject.line, subject.column, subject.kernel, subject.file);
  };
  const auto weight = [](const Verdict& verdict) {
    return std::pair(verdict.evidence.outcome, !contains(verdict.evidence.reason, "not reached"));
  };
  std::map<std::string, const Verdict*> best;
  for (const Judgement& judgement : judgements)
    for (const Verdict& verdict : judgement.verdicts)
      if (const Verdict*& kept = best[key(verdict)]; kept == nullptr || weight(verdict) > weight(*kept))
        kept = &verdict;
  std::vector<std::vector<Verdict>> merged;
  for (const Judgement& judgement : judgements)
    std::ranges::copy_if(judgement.verdicts, std::back_inserter(merged.emplace_back()), [&](const Verdict& verdict) {
      return verdict.subject.file.empty() || best[key(verdict)] == &verdict;
    });
  for (std::size_t i = 0; i < judgements.size(); ++i) judgements[i].verdicts = std::move(merged[i]);
}

} // namespace warplint::verify
