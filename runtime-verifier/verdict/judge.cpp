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
  if (now.impossible == unfitHarness) return with(Outcome::Inconclusive, "after the fix, " + now.impossible, now);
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
  const auto changing =
      std::ranges::count_if(verdicts, [](const Verdict& each) { return each.evidence.effect >= Effect::Output; });
  const auto refusals = std::ranges::count_if(
      verdicts, [](const Verdict& each) { return std::ranges::count(each.evidence.rows, "status", &Row::what) != 0; });
  const bool matchesReference = std::ranges::any_of(verdicts, [](const Verdict& each) {
    return each.evidence.byReference && each.evidence.outcome == Outcome::Confirmed;
  });
  std::set<std::string> unknownCalls = trial.before().unknownCalls;
  unknownCalls.insert(trial.after().unknownCalls.begin(), trial.after().unknownCalls.end());
  for (auto& [subject, evidence, reproduced] : verdicts) {
    // Equal results are the only proof that a resized block is harmless. One reference serves all refused launches.
    evidence.masked =
        subject.rule == "block-not-warp-multiple"
            ? evidence.outcome == Outcome::Confirmed && changing > 0 && !matchesReference
            : evidence.byReference && evidence.outcome != Outcome::Confirmed && changing > 1 && changing > refusals;
    if (evidence.masked) evidence.notComparable("another fix changes them");
    combine(evidence, side);
    if (evidence.outcome != Outcome::Inconclusive && !unknownCalls.empty())
      evidence.conclude(
          Outcome::Inconclusive,
          text("the program calls {}, which may launch or wait in a way that is not traced", *unknownCalls.begin()));
  }
  return verdicts;
}

/// One bad fix should not take the others down with it. If each is good alone, they stay refuted together.
void tryAlone(const Case& judged, Runs& runs, const Baseline& baseline, std::vector<Verdict>& verdicts) {
  std::vector<std::pair<Verdict*, Verdict>> retried;
  bool culpritFound = false;
  for (Verdict& verdict : verdicts) {
    if (verdict.evidence.outcome != Outcome::Refuted && !verdict.evidence.masked) continue;
    if (verdict.subject.alone.empty() || retried.size() == maxFixesTriedAlone) continue;
    Trial trial(runs, verdict.subject.alone, changesOf(judged, verdict.subject.alone));
    trial.baseline = baseline;
    Verdict alone = judgeTogether(trial, {verdict.subject})[0];
    alone.evidence.reason += " (with this fix alone)";
    culpritFound = culpritFound || alone.evidence.outcome == Outcome::Refuted;
    retried.emplace_back(&verdict, std::move(alone));
  }
  for (auto& [verdict, alone] : retried)
    if (culpritFound || verdict->evidence.outcome != Outcome::Refuted) *verdict = std::move(alone);
}

} // namespace

Changes changesOf(const Case& judged, const std::string& version) {
  const auto found = judged.changes.find(version);
  return found == judged.changes.end() ? Changes() : found->second;
}

Judgement judgeFixes(const Case& judged, Runs& runs, const Baseline& baseline) {
  const bool changed = judged.derive || !changesOf(judged, "after").empty();
  Trial trial(runs, changed ? "after" : "before", changesOf(judged, "after"));
  trial.baseline = baseline;
  std::vector<Subject> fixed;
  std::ranges::copy_if(judged.subjects, std::back_inserter(fixed),
                       [](const Subject& subject) { return subject.notFixed.empty(); });
  if (judged.derive) fixed = obstacle(trial) ? std::vector{Subject{"change"}} : deriveSubjects(trial);

  Judgement judgement{
      judged.program, judgeTogether(trial, fixed), {}, trial.after().launches.size(), trial.after().ending,
      judged.launcher};
  if (fixed.size() > 1) tryAlone(judged, runs, baseline, judgement.verdicts);
  if (!trial.after().impossible.empty())
    judgement.ending = {};
  else if (!trial.after().ending.timedOut)
    judgement.failures = failures(trial);
  return judgement;
}

Verdict reproduce(const Subject& subject, Runs& runs) {
  // Judged against itself, a program keeps every defect that shows.
  Trial trial(runs, "before", {});
  Evidence evidence = trial.before().ending.timedOut ? Evidence().notSeen("the program was stopped at the time limit")
                                                     : examine(trial, subject);
  const bool shows = evidence.outcome == Outcome::Refuted;
  for (Row& row : evidence.rows) row.after.clear();
  evidence.conclude(
      Outcome::Inconclusive,
      text("{}; {}", subject.notFixed, replaceAll(evidence.reason, "the defect remains", "it was reproduced")));
  return {subject, evidence, shows};
}

Judgement judge(const Case& judged, Lab& lab) {
  Judgement judgement;
  if (judged.launcher.empty()) {
    Runs runs(lab);
    if (const Run& original = runs.get({"before"}); !original.impossible.empty())
      throw Error(text("{} does not build even before the fix ({}):\n{}", judged.program, original.impossible,
                       excerpt(original.output())));
    judgement = judgeFixes(judged, runs, {});
    for (const Subject& subject : judged.subjects)
      if (!subject.notFixed.empty()) judgement.verdicts.push_back(reproduce(subject, runs));
  } else {
    judgement = judgeHarness(judged, lab);
  }
  std::ranges::stable_sort(judgement.verdicts, {}, [](const Verdict& verdict) {
    return std::pair(verdict.subject.file, verdict.subject.line);
  });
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
    return std::tuple(verdict.evidence.outcome, verdict.reproduced, !contains(verdict.evidence.reason, "not reached"));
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
