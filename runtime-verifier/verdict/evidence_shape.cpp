// Defects in the grid and the block.
#include "base/text.h"
#include "verdict/evidence.h"

#include <algorithm>
#include <array>
#include <bit>

namespace warplint::verify {
namespace {

constexpr std::array<std::uint64_t Dim::*, 3> axes = {&Dim::x, &Dim::y, &Dim::z};

std::uint64_t extent(const Launch& launch, std::uint64_t Dim::* axis) { return launch.grid.*axis * launch.block.*axis; }

/// What became of an original launch. The fixed program must launch there at all.
const Launch& counterpart(const Focus& focus, const Launch* old) {
  const std::size_t index = std::ranges::find(focus.old, old) - focus.old.begin();
  return *focus.now[std::min(index, focus.now.size() - 1)];
}

/// The first launch that the fix changed, or else the first.
const Launch* firstChanged(const Focus& focus) {
  for (std::size_t i = 0; i < std::min(focus.old.size(), focus.now.size()); ++i)
    if (focus.old[i]->grid != focus.now[i]->grid || focus.old[i]->block != focus.now[i]->block) return focus.old[i];
  return focus.old[0];
}

Evidence launchGone() { return Evidence().conclude(Outcome::Refuted, "the launch no longer takes place"); }

Evidence showing(const Launch& old, const Launch& now, Effect effect) {
  return {Outcome::Inconclusive, "", {{"launch", configuration(old), configuration(now)}}, effect};
}

/// Different if more blocks change the results, which means that the launch leaves work undone.
Comparison withMoreBlocks(Trial& trial, const std::string& version, const Origins& origins, const Dim& extra) {
  const Experiment widened{version, Mode::Widen, origins, extra};
  const auto fails = [](const Launch& launch) { return launch.fault != 0 || launch.status != 0; };
  if (firstWhere(trial.run(widened).launchesFrom(origins), fails) != nullptr)
    return {Comparison::Result::Unclear, "the launch fails when it is given more blocks"};
  return trial.compare({version, Mode::Serial}, widened).overall();
}

Comparison effectOfFix(Trial& trial) {
  return trial.compare({"before", Mode::Serial}, {trial.version(), Mode::Serial}).overall();
}

std::string lanes(const Launch& launch) {
  const std::uint64_t occupied = (launch.block.count() + 31) / 32 * 32;
  const std::uint64_t idle = occupied - launch.block.count();
  return idle == 0 ? "none" : text("{} of {} ({:.0f}%)", idle, occupied, 100.0 * idle / occupied);
}

/// The median launch, in the quicker of two runs.
std::string kernelTime(Trial& trial, const std::string& version, const Origins& origins) {
  std::uint64_t best = 0;
  for (const unsigned repetition : {0U, 1U}) {
    std::vector<std::uint64_t> times;
    for (const Launch* launch : trial.run({version, Mode::Serial, {}, {}, repetition}).launchesFrom(origins))
      if (launch->nanoseconds > 0) times.push_back(launch->nanoseconds);
    std::ranges::sort(times);
    if (!times.empty() && (best == 0 || times[times.size() / 2] < best)) best = times[times.size() / 2];
  }
  if (best == 0) return "not measured";
  return best < 1'000'000 ? text("{:.1f} us", best / 1e3) : text("{:.2f} ms", best / 1e6);
}

/// For a defect that is a property of the block.
template <typename Predicate>
Evidence badBlock(const Question& question, Predicate isBad, const std::string& property) {
  const Focus& focus = question.focus;
  const Launch* old = firstWhere(focus.old, isBad);
  if (old == nullptr) return Evidence().notShown("no block " + property);
  if (focus.now.empty()) return launchGone();
  const Launch* still = firstWhere(focus.now, isBad);
  Evidence evidence = showing(*old, still != nullptr ? *still : counterpart(focus, old), Effect::Nothing);
  if (hasPartialWarp(*old))
    evidence.rows.push_back(
        {"idle lanes a block", lanes(*old), lanes(still != nullptr ? *still : counterpart(focus, old))});
  if (still != nullptr) return evidence.remains(text("a block of {} threads {}", still->block.count(), property));
  return evidence.conclude(Outcome::Confirmed, text("no block {} any more", property));
}

/// A launch that was refused has no results to compare with. What can be tested is that it was not merely cut down.
void checkCoverage(const Question& question, const Launch& old, const Launch& now, Evidence& evidence) {
  if (now.threads() >= old.threads()) return;
  Dim extra;
  for (const auto axis : axes) {
    const std::uint64_t missing = extent(old, axis) - std::min(extent(old, axis), extent(now, axis));
    extra.*axis = std::min<std::uint64_t>((missing + now.block.*axis - 1) / now.block.*axis, 64);
  }
  const Comparison wider = withMoreBlocks(question.trial, question.trial.version(), question.focus.after, extra);
  evidence.rows.push_back(
      {"threads", text("{}", old.threads()), text("{}{}", now.threads(), wider.same() ? "; more change nothing" : "")});
  if (wider.different())
    evidence.conclude(Outcome::Refuted, "the fix drops threads that had work to do; with them, " + wider.detail);
}

} // namespace

Evidence refusedLaunch(const Question& question) {
  const Focus& focus = question.focus;
  const Launch* old = firstWhere(focus.old, isRefused);
  if (old == nullptr) return Evidence().notShown("the device accepts the launch with this input");
  const std::string refusal = text("refused ({})", statusName(old->status));
  if (const Launch* still = firstWhere(focus.now, isRefused)) {
    Evidence evidence = showing(*old, *still, Effect::Anything);
    evidence.rows.push_back({"status", refusal, text("refused ({})", statusName(still->status))});
    return evidence.remains("the launch is refused");
  }
  if (old->threads() == 0 && (focus.now.empty() || focus.now.size() < focus.old.size()))
    return {Outcome::Confirmed,
            "the empty launch was refused, and is skipped now",
            {{"launch", configuration(*old), "skipped"}, {"status", refusal, "no error"}},
            Effect::Anything};
  if (focus.now.empty()) return launchGone();

  const Launch& now = counterpart(focus, old);
  const Run& serial = question.trial.after(Mode::Serial);
  const Launch* faulted =
      firstWhere(serial.launchesFrom(focus.after), [](const Launch& launch) { return launch.fault != 0; });
  Evidence evidence = showing(*old, now, Effect::Anything);
  if (serial.ending.timedOut || serial.launchesFrom(focus.after).empty() || !now.issued)
    return evidence.conclude(Outcome::Inconclusive, "the launch is accepted, but was not seen to complete");
  evidence.rows.push_back({"status", refusal, faulted != nullptr ? statusName(faulted->fault) : "accepted, completes"});
  if (faulted != nullptr) return evidence.conclude(Outcome::Refuted, "the launch is accepted, but its kernel faults");
  evidence.conclude(Outcome::Confirmed, "the launch was refused, and is accepted and completes now");
  checkCoverage(question, *old, now, evidence);
  return evidence;
}

Evidence partialWarp(const Question& question) {
  Evidence evidence = badBlock(question, hasPartialWarp, "leaves lanes idle");
  if (!evidence.rows.empty())
    evidence.rows.push_back({"kernel time", kernelTime(question.trial, "before", question.focus.before),
                             kernelTime(question.trial, question.trial.version(), question.focus.after)});
  return evidence;
}

Evidence shuffleInPartialWarp(const Question& question) {
  Evidence evidence = badBlock(question, hasPartialWarp, "ends in a partial warp");
  if (evidence.outcome != Outcome::Confirmed || effectOfFix(question.trial).same()) return evidence;
  evidence.effect = Effect::Anything;
  if (question.trial.nowPasses()) return evidence;
  return evidence.conclude(Outcome::Inconclusive, "the results cannot be compared: the warps are full and the results "
                                                  "change, but the program has no test that tells which are right");
}

Evidence unevenReduction(const Question& question) {
  const auto uneven = [](const Launch& launch) { return !std::has_single_bit(launch.block.count()); };
  Evidence evidence = badBlock(question, uneven, "halves unevenly");
  if (evidence.outcome == Outcome::Confirmed) evidence.effect = Effect::Anything;
  return evidence;
}

Evidence swappedLaunch(const Question& question) {
  const Focus& focus = question.focus;
  if (firstWhere(focus.old, isRefused) != nullptr) return refusedLaunch(question);
  if (focus.now.empty()) return launchGone();
  const Launch& old = *firstChanged(focus);
  const Launch& now = counterpart(focus, &old);
  Evidence evidence = showing(old, now, Effect::Nothing);
  if (old.grid == old.block) return evidence.notShown("the grid and the block are equal with this input");
  if (now.block == old.block) return evidence.remains("the block is unchanged");
  if (now.grid != old.block || now.block != old.grid)
    return evidence.conclude(Outcome::Inconclusive, "the configuration changed, but not by an exchange");
  if (!question.trial.nowPasses() && !question.subject.derived && effectOfFix(question.trial).different())
    evidence.effect = Effect::Anything; // The kernel depends on the size of its block, so the exchange had to tell.
  return evidence.conclude(Outcome::Confirmed, "the grid and the block have changed places");
}

Evidence missingAxis(const Question& question) {
  const Focus& focus = question.focus;
  if (firstWhere(focus.old, isRefused) != nullptr) return refusedLaunch(question);
  if (focus.now.empty()) return launchGone();
  const Launch& old = *firstChanged(focus);
  const Launch& now = counterpart(focus, &old);
  Evidence evidence = showing(old, now, Effect::Anything);
  const bool axisChanged = std::ranges::any_of(axes, [&](auto axis) {
    return (old.grid.*axis == 1) != (now.grid.*axis == 1) || (old.block.*axis == 1) != (now.block.*axis == 1);
  });
  if (question.trial.nowPasses())
    return evidence.conclude(Outcome::Confirmed, "the program failed before, and succeeds with the new shape");
  if (effectOfFix(question.trial).same()) return evidence.notShown("the results are the same with either shape");
  if (axisChanged && !question.subject.derived && effectOfFix(question.trial).different())
    return evidence.conclude(Outcome::Confirmed,
                             "the launch has the axes that the kernel uses, and that changes its results");
  return evidence.conclude(Outcome::Inconclusive, "the results cannot be compared: they change with the shape, and "
                                                  "the program has no test that tells which are right");
}

Evidence truncatedGrid(const Question& question) {
  const Focus& focus = question.focus;
  Trial& trial = question.trial;
  if (firstWhere(focus.old, isRefused) != nullptr) return refusedLaunch(question);
  if (focus.now.empty()) return launchGone();
  const Launch& old = *firstChanged(focus);
  const Launch& now = counterpart(focus, &old);
  Dim extra;
  for (const auto axis : axes) extra.*axis = now.grid.*axis > old.grid.*axis ? 1 : 0;
  if (extra == Dim()) extra.x = 1;

  const Comparison before = withMoreBlocks(trial, "before", focus.before, extra);
  const Comparison after = withMoreBlocks(trial, trial.version(), focus.after, extra);
  const auto cell = [](const Comparison& wider) {
    return wider.same() ? "changes nothing" : wider.different() ? "finds work left over" : "cannot be compared";
  };
  Evidence evidence = showing(old, now, before.same() ? Effect::Nothing : Effect::Anything);
  evidence.rows.push_back({"one more block", cell(before), cell(after)});
  if (before.same()) return evidence.notShown("the grid leaves nothing over with this input");
  if (after.different()) return evidence.remains("with one more block, " + after.detail);
  if (before.different() && after.same())
    return evidence.conclude(Outcome::Confirmed, "the grid left elements over, and covers them now");
  return evidence.conclude(Outcome::Inconclusive,
                           "the results cannot be compared: " + (after.same() ? before : after).detail);
}

} // namespace warplint::verify
