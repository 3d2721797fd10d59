#include "verdict/evidence.h"

#include "base/text.h"
#include "trace/printf_text.h"

#include <algorithm>

namespace warplint::verify {
namespace {

using Examiner = Evidence (*)(const Question&);

/// For a rule that has no experiment of its own, only the program's own test can tell.
Evidence failingProgram(const Question& question) {
  Evidence evidence;
  if (!question.trial.nowPasses()) return evidence.notShown("the original runs as well as the fixed program");
  evidence.effect = Effect::Anything;
  evidence.conclude(Outcome::Confirmed, "the program failed before, and succeeds now");
  Question ofAll = question;
  if (ofAll.focus.now.empty()) ofAll.focus = question.trial.focus(question.trial.sites());
  checkNewResults(ofAll, std::nullopt, evidence);
  return evidence;
}

Evidence otherDevice(const Question& /*question*/) {
  return Evidence().notShown("the verifier runs on one GPU, and this takes two");
}

std::string kernelOf(const Question& question) {
  return question.focus.old.empty() ? ""
                                    : question.trial.before().origins.at(question.focus.old[0]->origin).site.kernel;
}

/// For a defect that a tool of compute-sanitizer reports.
Evidence hazard(const Question& question, Mode tool, const std::string& what) {
  Trial& trial = question.trial;
  trial.expect({{"before", tool}, {trial.version(), tool}});
  const MemoryErrors old = trial.sanitize("before", tool);
  const MemoryErrors now = trial.sanitize(trial.version(), tool);
  Evidence evidence;
  if (!old.unavailable.empty() || !now.unavailable.empty())
    return evidence.notShown(old.unavailable.empty() ? now.unavailable : old.unavailable);
  const std::string kernel = kernelOf(question);
  evidence.rows.push_back(
      {text("{} reports", modeName(tool)), text("{}", old.countIn(kernel)), text("{}", now.countIn(kernel))});
  if (now.countIn(kernel) > 0) {
    evidence.output = now.reports[0];
    return evidence.remains(text("{} finds {}", modeName(tool), what));
  }
  if (old.countIn(kernel) == 0) return evidence.notShown(text("{} finds nothing with this input", modeName(tool)));
  if (question.focus.now.empty()) return launchGone(question);
  evidence.effect = Effect::Anything;
  evidence.conclude(Outcome::Confirmed, text("{} found {}, and finds none now", modeName(tool), what));
  checkNewResults(question, Reference{{"before", Mode::Serial}, "the original"}, evidence);
  return evidence;
}

Examiner examinerFor(const std::string& rule) {
  static const std::map<std::string_view, Examiner> examiners = {
      {"block-too-large", refusedLaunch},
      {"grid-too-large", refusedLaunch},
      {"empty-launch", refusedLaunch},
      {"launch-bounds-exceeded", refusedLaunch},
      {"shared-memory-too-large", refusedLaunch},
      {"maybe-empty-launch", refusedLaunch},
      {"unbounded-launch-size", refusedLaunch},
      {"too-many-registers", refusedLaunch},
      {"refused-launch", refusedLaunch},
      {"grid-block-mismatch", idleBlocks},
      {"default-stream-launch", defaultStream},
      {"wrong-device", otherDevice},
      {"shared-memory-race", sharedRace},
      {"divergent-barrier", divergentBarrier},
      {"buffer-overrun", badAccess},
      {"maybe-index-overflow", badAccess},
      {"block-not-warp-multiple", partialWarp},
      {"partial-warp-sync", shuffleInPartialWarp},
      {"reduction-block-size", unevenReduction},
      {"swapped-launch-config", swappedLaunch},
      {"dim3-comma", missingAxis},
      {"dimension-mismatch", missingAxis},
      {"grid-truncation", truncatedGrid},
      {"unchecked-launch", uncheckedLaunch},
      {"unchecked-sync", uncheckedWait},
      {"missing-sync", missingWait},
      {"read-before-sync", earlyRead},
      {"wrong-stream", wrongStream},
      {"timing-without-sync", earlyClock},
      {"missing-bounds-guard", badAccess},
      {"index-overflow", badAccess},
      {"shared-memory-too-small", badAccess},
      {"shared-array-overrun", badAccess},
      {"host-pointer-argument", badAccess},
      {"bad-memory-access", badAccess},
  };
  const auto found = examiners.find(rule);
  return found == examiners.end() ? failingProgram : found->second;
}

std::vector<PrintfCall> callsIn(const Run& run, const std::string& file, LineRange lines) {
  std::vector<PrintfCall> calls = readProbedOutput(run.ending.out).calls;
  std::erase_if(calls, [&](const PrintfCall& call) {
    return !lines.holds(call.line) || fs::path(call.file).filename() != fs::path(file).filename();
  });
  return calls;
}

/// Takes in lines added right after the call, since one printf can become several.
LineRange linesAfterFix(const Hunks& hunks, const Subject& subject) {
  LineRange lines{follow(hunks, subject.firstLine).after.begin, follow(hunks, subject.lastLine).after.end};
  for (const Hunk& hunk : hunks)
    if (hunk.after.begin == lines.end && hunk.before.begin == hunk.before.end) lines.end = hunk.after.end;
  return lines;
}

std::string hostCell(const PrintfCall& call) {
  return call.host ? quotation(*call.host) : "the values do not fit the format";
}

} // namespace

bool isPrintfRule(const std::string& rule) { return rule.starts_with("printf-"); }

Evidence examine(Trial& trial, const Subject& subject) {
  if (isPrintfRule(subject.rule)) return wrongText(trial, subject);
  const Question question{trial, subject, trial.focus(subject)};
  if (question.focus.old.empty() && !subject.file.empty()) {
    const Ending& ending = trial.before().ending;
    Evidence evidence;
    if (ending.succeeded()) return evidence.notSeen("the launch was not reached");
    evidence.output = trial.before().output();
    return evidence.notSeen("the launch was not reached: the original ends with " + ending.describe());
  }
  return examinerFor(subject.rule)(question);
}

Evidence badAccess(const Question& question) {
  Trial& trial = question.trial;
  const auto faults = [](const Launch& launch) { return launch.fault != 0; };
  const auto cell = [](const Launch* launch) { return launch != nullptr ? statusName(launch->fault) : "none"; };
  const Launch* old = firstWhere(trial.before(Mode::Serial).launchesFrom(question.focus.before), faults);
  const Launch* now = firstWhere(trial.after(Mode::Serial).launchesFrom(question.focus.after), faults);
  const std::string kernel = kernelOf(question);
  trial.expect({{"before", Mode::Memcheck}, {trial.version(), Mode::Memcheck}});
  const MemoryErrors oldErrors = trial.memcheck("before");
  const MemoryErrors newErrors = trial.memcheck(trial.version());

  Evidence evidence;
  evidence.rows.push_back({"fault in the kernel", cell(old), cell(now)});
  if (oldErrors.unavailable.empty() && newErrors.unavailable.empty())
    evidence.rows.push_back(
        {"bad accesses reported", text("{}", oldErrors.countIn(kernel)), text("{}", newErrors.countIn(kernel))});
  evidence.effect = Effect::Anything;
  if (!newErrors.reports.empty()) evidence.output = newErrors.reports[0];
  if (now != nullptr) return evidence.remains("the kernel faults with " + statusName(now->fault));
  if (newErrors.countIn(kernel) > 0) return evidence.remains("memcheck finds bad accesses in the kernel");
  if (trial.ofHarness() && contains(trial.after().ending.out, "outside"))
    return evidence.remains("the kernel reaches into a guard zone");
  if (question.focus.now.empty()) return launchGone(question);
  if (old != nullptr)
    evidence.conclude(Outcome::Confirmed, "the kernel faulted before, and completes now");
  else if (oldErrors.countIn(kernel) > 0 && newErrors.unavailable.empty())
    evidence.conclude(Outcome::Confirmed, "the kernel's bad accesses are gone");
  else if (trial.nowPasses())
    evidence.conclude(Outcome::Confirmed, "the program failed before, and succeeds now");
  else if (trial.compare({"before", Mode::Serial}, {trial.version(), Mode::Serial}).overall().same())
    return evidence.notShown("no access is bad, and the results are the same");
  else
    return evidence.notComparable("they change, and the program has no test that tells which are right");
  checkNewResults(question,
                  Reference{{"before", Mode::Roomy, question.focus.before}, "the original with memory to spare"},
                  evidence);
  return evidence;
}

Evidence sharedRace(const Question& question) { return hazard(question, Mode::Racecheck, "a race in shared memory"); }
Evidence divergentBarrier(const Question& question) { return hazard(question, Mode::Synccheck, "a divergent barrier"); }

Evidence wrongText(Trial& trial, const Subject& subject) {
  Evidence evidence;
  for (const Run* run : {&trial.before(Mode::Printf), &trial.after(Mode::Printf)}) {
    if (run->impossible.empty()) continue;
    evidence.effect = Effect::Output;
    evidence.output = run->output();
    return evidence.conclude(Outcome::Inconclusive,
                             "the results cannot be compared: the build that reads printf's values failed");
  }
  const auto old = callsIn(trial.before(Mode::Printf), subject.file, {subject.firstLine, subject.lastLine + 1});
  const auto now = callsIn(trial.after(Mode::Printf), subject.file, linesAfterFix(trial.hunks(subject.file), subject));
  if (old.empty()) return evidence.notSeen("the printf was not reached");
  if (now.empty()) return evidence.conclude(Outcome::Refuted, "the printf no longer prints");

  const auto wrongBefore = std::ranges::find_if_not(old, &PrintfCall::agrees);
  const auto wrongAfter = std::ranges::find_if_not(now, &PrintfCall::agrees);
  const PrintfCall& first = wrongBefore == old.end() ? old[0] : *wrongBefore;
  auto second = wrongAfter != now.end() ? wrongAfter : std::ranges::find(now, first.host, &PrintfCall::host);
  if (second == now.end()) second = now.begin();
  evidence.rows = {{"the device prints", quotation(first.device), quotation(second->device)},
                   {"the host's printf gives", hostCell(first), hostCell(*second)}};
  if (!std::ranges::all_of(old, [](const PrintfCall& call) { return call.host.has_value(); }))
    evidence.effect = Effect::Output;
  if (wrongAfter != now.end()) return evidence.remains("the device's text differs from the host's");
  if (wrongBefore != old.end() && first.host && second->host != first.host && old.size() == now.size())
    return evidence.conclude(Outcome::Refuted, "the fix changes what is printed");
  if (wrongBefore == old.end()) return evidence.notShown("these values print right either way");
  return evidence.conclude(Outcome::Confirmed, "the device's text differed from the host's, and agrees now");
}

} // namespace warplint::verify
