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

Evidence showing(const Launch& old, const Launch& now, Effect effect) {
  return {Outcome::Inconclusive, "", {{"launch", configuration(old), configuration(now)}}, effect};
}

/// Different if more blocks change the results, which means that the launch leaves work undone.
Comparison withMoreBlocks(Trial& trial, const std::string& version, const Origins& origins, const Dim& extra) {
  const Experiment widened{version, Mode::Widen, origins, extra};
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

/// That of the median launch.
std::string kernelTime(Trial& trial, const std::string& version, const Origins& origins) {
  std::vector<std::uint64_t> times;
  for (const Launch* launch : trial.run({version, Mode::Serial}).launchesFrom(origins))
    if (launch->nanoseconds > 0) times.push_back(launch->nanoseconds);
  if (times.empty()) return "not measured";
  std::ranges::sort(times);
  const std::uint64_t median = times[times.size() / 2];
  return median < 1'000'000 ? text("{:.1f} us", median / 1e3) : text("{:.2f} ms", median / 1e6);
}

/// For a defect that is a property of the block.
template <typename Predicate>
Evidence badBlock(const Question& question, Predicate isBad, const std::string& property) {
  const Focus& focus = question.focus;
  const Launch* old = firstWhere(focus.old, isBad);
  if (old == nullptr) return Evidence().notShown("no block " + property);
  if (focus.now.empty()) return launchGone(question);
  const Launch* still = firstWhere(focus.now, isBad);
  Evidence evidence = showing(*old, still != nullptr ? *still : counterpart(focus, old), Effect::Nothing);
  if (hasPartialWarp(*old))
    evidence.rows.push_back(
        {"idle lanes a block", lanes(*old), lanes(still != nullptr ? *still : counterpart(focus, old))});
  if (still != nullptr) return evidence.remains(text("a block of {} threads {}", still->block.count(), property));
  return evidence.conclude(Outcome::Confirmed, text("no block {} any more", property));
}

/// The old kernels, with enough blocks to reach as far as the fixed launches do. Launches that grew alike count too, as
/// one may work on what another leaves.
Reference widenedOriginal(const Question& question) {
  const Focus& focus = question.focus;
  Origins origins = focus.before;
  for (const Site& site : question.trial.sites()) {
    const Focus other = question.trial.focus(std::set{site});
    const auto same = [](const Launch* first, const Launch* second) {
      return first->grid == second->grid && first->block == second->block;
    };
    if (!other.old.empty() && !other.now.empty() && !same(other.old[0], other.now[0]) &&
        same(other.old[0], focus.old[0]) && same(other.now[0], focus.now[0]))
      origins.insert(other.before.begin(), other.before.end());
  }
  Dim extra;
  for (std::size_t i = 0; i < std::min(focus.old.size(), focus.now.size()); ++i)
    for (const auto axis : axes) {
      const Launch& old = *focus.old[i];
      const std::uint64_t block = std::max<std::uint64_t>(old.block.*axis, 1);
      const std::uint64_t blocks = (extent(*focus.now[i], axis) + block - 1) / block;
      extra.*axis = std::max(extra.*axis, blocks - std::min(blocks, old.grid.*axis));
    }
  // A kernel that strides now reaches any distance.
  constexpr std::uint64_t manyBlocks = 1 << 16;
  if (extra == Dim()) extra.x = manyBlocks;
  return {{"before", Mode::Widen, origins, extra}, "the original with more blocks"};
}

/// The kernels that were refused and no longer are, each run over its old index space.
Reference originalInPieces(Trial& trial) {
  Reference reference{{"before", Mode::Pieces}, "the original in pieces", true};
  std::set<std::string> stillRefused;
  for (const Launch& launch : trial.after().launches)
    if (isRefused(launch)) stillRefused.insert(trial.after().origins.at(launch.origin).site.kernel);
  for (const Launch& launch : trial.before().launches)
    if (const Origin& origin = trial.before().origins.at(launch.origin);
        isRefused(launch) && !stillRefused.contains(origin.site.kernel))
      reference.experiment.kernels.insert(origin.symbol);
  return reference;
}

/// With no kernel that strides, one more block finds the items that a grid leaves over.
void checkCoverage(const Question& question, const Dim& extra, Evidence& evidence) {
  if (evidence.outcome != Outcome::Confirmed) return;
  const Comparison wider = withMoreBlocks(question.trial, question.trial.version(), question.focus.after, extra);
  if (wider.different())
    evidence.conclude(Outcome::Refuted, "the fix leaves work undone; with one more block, " + wider.detail);
  else if (!wider.same())
    evidence.notComparable(wider.detail);
}

Dim grownAxes(const Launch& old, const Launch& now) {
  Dim extra;
  for (const auto axis : axes) extra.*axis = extent(now, axis) > extent(old, axis) ? 1 : 0;
  if (extra == Dim()) extra.x = 1;
  return extra;
}

} // namespace

Evidence launchGone(const Question& question) {
  if (question.trial.after().ending.succeeded())
    return Evidence().conclude(Outcome::Refuted, "the launch no longer takes place");
  Evidence evidence{.effect = Effect::Anything};
  return evidence.notComparable("the fixed program stops before the launch");
}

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
  if (old->threads() == 0 && focus.now.size() < focus.old.size()) {
    Evidence evidence{Outcome::Confirmed,
                      "the empty launch was refused, and is skipped now",
                      {{"launch", configuration(*old), "skipped"}, {"status", refusal, "no error"}},
                      Effect::Anything};
    checkNewResults(question, originalInPieces(question.trial), evidence);
    // A grid can also be empty because it was rounded down.
    const Experiment oneBlock{"before",
                              Mode::Widen,
                              focus.before,
                              {old->grid.x == 0 ? 1U : 0U, old->grid.y == 0 ? 1U : 0U, old->grid.z == 0 ? 1U : 0U}};
    const Run& widened = question.trial.run(oneBlock);
    if (evidence.outcome == Outcome::Confirmed && passes(widened) &&
        question.trial.compare(oneBlock, {question.trial.version(), Mode::Serial}).overall().different())
      evidence.notComparable("the launch is skipped, though one block of it finds work to do");
    return evidence;
  }
  if (focus.now.empty()) return launchGone(question);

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
  checkNewResults(question, old->threads() == 0 ? widenedOriginal(question) : originalInPieces(question.trial),
                  evidence);
  if (old->threads() == 0) checkCoverage(question, grownAxes(*old, now), evidence);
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
  checkNewResults(question, std::nullopt, evidence);
  return evidence;
}

Evidence unevenReduction(const Question& question) {
  const auto uneven = [](const Launch& launch) { return !std::has_single_bit(launch.block.count()); };
  Evidence evidence = badBlock(question, uneven, "halves unevenly");
  if (evidence.outcome != Outcome::Confirmed) return evidence;
  evidence.effect = Effect::Anything;
  checkNewResults(question, Reference{{"before", Mode::Serial}, "the original"}, evidence);
  return evidence;
}

Evidence swappedLaunch(const Question& question) {
  const Focus& focus = question.focus;
  if (firstWhere(focus.old, isRefused) != nullptr) return refusedLaunch(question);
  if (focus.now.empty()) return launchGone(question);
  const Launch& old = *firstChanged(focus);
  const Launch& now = counterpart(focus, &old);
  Evidence evidence = showing(old, now, Effect::Nothing);
  if (old.grid == old.block) return evidence.notShown("the grid and the block are equal with this input");
  if (question.trial.version() == "before") return evidence.notShown("the device accepts the launch with this input");
  if (now.block == old.block) return evidence.remains("the block is unchanged");
  if (now.grid != old.block || now.block != old.grid)
    return evidence.conclude(Outcome::Inconclusive, "the configuration changed, but not by an exchange");
  evidence.conclude(Outcome::Confirmed, "the grid and the block have changed places");
  if (!effectOfFix(question.trial).different()) return evidence;
  evidence.effect = Effect::Anything; // The kernel depends on the size of its block.
  checkNewResults(question, std::nullopt, evidence);
  return evidence;
}

Evidence idleBlocks(const Question& question) {
  const Focus& focus = question.focus;
  Trial& trial = question.trial;
  if (firstWhere(focus.old, isRefused) != nullptr) return refusedLaunch(question);
  if (focus.now.empty()) return launchGone(question);
  const Launch& old = *firstChanged(focus);
  const Launch& now = counterpart(focus, &old);
  Evidence evidence = showing(old, now, Effect::Nothing);
  const auto halfIsIdle = [&](const std::string& version, const Origins& origins) {
    return trial.agree({version, Mode::Serial}, {version, Mode::Halve, origins}) &&
           !trial.agree({version, Mode::Serial}, {version, Mode::Skip, origins});
  };
  if (!halfIsIdle("before", focus.before)) return evidence.notShown("half of the blocks are not idle with this input");
  if (now.threads() >= old.threads())
    return evidence.remains("half of the blocks can go with no change in the results");
  return evidence.conclude(Outcome::Confirmed, "half of the blocks or more were idle, and the grid is smaller now");
}

Evidence missingAxis(const Question& question) {
  const Focus& focus = question.focus;
  if (firstWhere(focus.old, isRefused) != nullptr) return refusedLaunch(question);
  if (focus.now.empty()) return launchGone(question);
  const Launch& old = *firstChanged(focus);
  const Launch& now = counterpart(focus, &old);
  Evidence evidence = showing(old, now, Effect::Anything);
  if (old.grid == now.grid && old.block == now.block)
    for (const auto axis : {&Dim::y, &Dim::z}) {
      Dim extra;
      extra.*axis = 1;
      if (extent(now, axis) == 1 &&
          withMoreBlocks(question.trial, question.trial.version(), focus.after, extra).different())
        return evidence.remains("a second row of blocks changes the results");
    }
  if (effectOfFix(question.trial).same()) return evidence.notShown("the results are the same with either shape");
  evidence.conclude(Outcome::Confirmed, "the launch has the axes that the kernel uses, and that changes its results");
  checkNewResults(question, widenedOriginal(question), evidence);
  if (evidence.byReference) checkCoverage(question, grownAxes(old, now), evidence);
  return evidence;
}

Evidence truncatedGrid(const Question& question) {
  const Focus& focus = question.focus;
  Trial& trial = question.trial;
  if (firstWhere(focus.old, isRefused) != nullptr) return refusedLaunch(question);
  if (focus.now.empty()) return launchGone(question);
  const Launch& old = *firstChanged(focus);
  const Launch& now = counterpart(focus, &old);
  Dim extra = grownAxes(old, now);
  if (old.grid == now.grid && old.block == now.block)
    for (const auto axis : axes) extra.*axis = extent(old, axis) > 1 ? 1 : extra.*axis;

  trial.expect({{"before", Mode::Widen, focus.before, extra}, {trial.version(), Mode::Widen, focus.after, extra}});
  const Comparison before = withMoreBlocks(trial, "before", focus.before, extra);
  const Comparison after = withMoreBlocks(trial, trial.version(), focus.after, extra);
  const auto cell = [](const Comparison& wider) {
    return wider.same() ? "changes nothing" : wider.different() ? "finds work left over" : "cannot be compared";
  };
  Evidence evidence = showing(old, now, before.same() ? Effect::Nothing : Effect::Anything);
  evidence.rows.push_back({"one more block", cell(before), cell(after)});
  if (before.same()) return evidence.notShown("the grid leaves nothing over with this input");
  if (after.different()) return evidence.remains("with one more block, " + after.detail);
  if (!before.different() || !after.same()) return evidence.notComparable((after.same() ? before : after).detail);
  evidence.conclude(Outcome::Confirmed, "the grid left elements over, and covers them now");
  checkNewResults(question, widenedOriginal(question), evidence);
  return evidence;
}

} // namespace warplint::verify
