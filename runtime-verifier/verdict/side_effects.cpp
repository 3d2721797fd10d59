#include "verdict/side_effects.h"

#include "base/text.h"

#include <algorithm>

namespace warplint::verify {
namespace {

using Result = Comparison::Result;

/// Only a serial run can tell which kernel faulted.
Launches failedLaunches(Trial& trial, const std::string& version) {
  Launches failed;
  for (const Launch& launch : trial.run({version}).launches)
    if (isRefused(launch)) failed.push_back(&launch);
  for (const Launch& launch : trial.run({version, Mode::Serial}).launches)
    if (launch.fault != 0) failed.push_back(&launch);
  return failed;
}

int statusOf(const Launch& launch) { return launch.fault != 0 ? launch.fault : launch.status; }

std::string cause(const Launch& launch, const Origin& origin) {
  const std::uint64_t threads = launch.block.count();
  if (launch.fault != 0) return "the kernel faults while it runs";
  if (launch.grid.count() == 0 || threads == 0) return "a dimension is 0";
  if (threads > 1024) return text("the block has {} threads, and the limit is 1024", threads);
  if (launch.block.z > 64) return "the block's z exceeds 64";
  if (launch.grid.y > 65535 || launch.grid.z > 65535) return "the grid's y or z exceeds 65535";
  if (launch.grid.x > 0x7fffffff) return "the grid's x exceeds 2147483647";
  if (origin.maxBlock != 0 && threads > origin.maxBlock)
    return text("the kernel uses {} registers a thread{}, so the largest block that fits has {} threads, not {}",
                origin.registers, launch.status == 701 ? "" : " or has launch bounds", origin.maxBlock, threads);
  if (origin.maxBlock != 0 && launch.shared > origin.maxShared)
    return text("it asks for {} bytes of dynamic shared memory, and the kernel may have {}", launch.shared,
                origin.maxShared);
  return "the device refuses it";
}

Site inOriginal(const Trial& trial, Site site) {
  Hunks backwards = trial.hunks(site.file);
  for (Hunk& hunk : backwards) std::swap(hunk.before, hunk.after);
  const Hunk hunk = follow(backwards, site.line);
  site.line =
      std::min(hunk.after.begin + (site.line - hunk.before.begin), std::max(hunk.after.begin + 1, hunk.after.end) - 1);
  return site;
}

/// A launch that fails now, at a site where the original's launches all worked.
const Launch* brokenLaunch(Trial& trial) {
  const Launches old = failedLaunches(trial, "before");
  const Launches now = failedLaunches(trial, trial.version());
  if (now.empty()) return nullptr;
  for (const Site& site : trial.sites()) {
    const Focus focus = trial.focus(std::set{site});
    const auto from = [](const Origins& origins) {
      return [&](const Launch& launch) { return origins.contains(launch.origin); };
    };
    const bool worked = firstWhere(old, from(focus.before)) == nullptr &&
                        !trial.before(Mode::Serial).launchesFrom(focus.before).empty();
    if (const Launch* broken = firstWhere(now, from(focus.after)); broken != nullptr && worked) return broken;
  }
  return nullptr;
}

bool addsThreads(Trial& trial) {
  return std::ranges::any_of(trial.sites(), [&](const Site& site) {
    const Focus focus = trial.focus(std::set{site});
    for (std::size_t i = 0; i < std::min(focus.old.size(), focus.now.size()); ++i) {
      const Launch& old = *focus.old[i];
      const Launch& now = *focus.now[i];
      const auto grows = [&](std::uint64_t Dim::* axis) {
        return now.block.*axis > old.block.*axis || now.grid.*axis * now.block.*axis > old.grid.*axis * old.block.*axis;
      };
      if (now.status == 0 && (old.status != 0 || grows(&Dim::x) || grows(&Dim::y) || grows(&Dim::z))) return true;
    }
    return false;
  });
}

void checkAccesses(Trial& trial, Evidence& evidence) {
  const MemoryErrors now = trial.memcheck(trial.version());
  const std::string tool = now.byFences ? "fences past each allocation" : "memcheck";
  if (!now.unavailable.empty()) {
    if (evidence.outcome == Outcome::Confirmed)
      evidence.conclude(Outcome::Inconclusive, "the added threads could not be checked: " + now.unavailable);
    return;
  }
  if (now.reports.empty()) return evidence.rows.push_back({tool, "", "clean"});
  const MemoryErrors old = trial.memcheck("before");
  const auto cell = [](const MemoryErrors& errors) {
    return counted(errors.reports.size(), "bad access", "bad accesses");
  };
  evidence.rows.push_back({tool, old.unavailable.empty() ? cell(old) : "not run", cell(now)});
  evidence.output = now.reports[0];
  if (old.unavailable.empty() && old.reports.empty())
    evidence.conclude(Outcome::Refuted, "the added threads access memory out of bounds");
  else if (evidence.outcome == Outcome::Confirmed)
    evidence.conclude(Outcome::Inconclusive,
                      "the results cannot be compared: both programs access memory out of bounds");
}

Row resultRow(const std::string& what, const Comparison& comparison) {
  if (!comparison.same()) return {what, "", comparison.detail};
  return {what, "", comparison.detail.empty() ? "the same" : "the same, " + comparison.detail};
}

std::set<Site> changedSites(Trial& trial) {
  std::set<Site> sites = trial.sites();
  std::erase_if(sites, [&](const Site& site) {
    const Focus focus = trial.focus(std::set{site});
    return std::ranges::equal(focus.old, focus.now, [](const Launch* old, const Launch* now) {
      return old->grid == now->grid && old->block == now->block;
    });
  });
  return sites;
}

/// Partial results of each block change with the block. They can be passed over if what is left depends on them.
bool differsInScratchAlone(Trial& trial) {
  const Experiment fixed{trial.version(), Mode::Serial};
  return !trial.ofHarness() && trial.agree({"before", Mode::Serial}, fixed, true) &&
         !trial.agree(fixed, {trial.version(), Mode::Halve, trial.focus(changedSites(trial)).after}, true);
}

void checkResults(Trial& trial, const Allowance& allowance, Evidence& evidence) {
  const bool probed = allowance.newFormats && trial.before(Mode::Printf).impossible.empty() &&
                      trial.after(Mode::Printf).impossible.empty();
  const Mode mode = probed ? Mode::Printf : Mode::Serial;
  // A check or a wait cannot bend a value, so there it is enough that all which is steady stays the same.
  const Result enough = allowance.sameKernels ? Result::Varies : Result::Same;
  Results results = trial.compare({"before", mode}, {trial.version(), mode}, enough);
  const bool scratchDiffers = !results.memory.same() && results.output.same() && results.files.same() && !probed &&
                              differsInScratchAlone(trial);
  if (scratchDiffers) results.memory = {Result::Same, "but for what it keeps for each block"};
  for (Comparison* part : {&results.output, &results.memory, &results.files})
    if (!part->same() && part->result <= enough)
      *part = {Result::Same, "but for what varies between runs of the original"};
  // Waiting for every launch would hide a race that the fix brings in.
  if (allowance.effect == Effect::Nothing && !probed && results.output.same() && !trial.ofHarness())
    if (const Comparison free = trial.compare({"before"}, {trial.version()}, Result::Varies).output; free.different())
      results.output = free;

  if (allowance.effect == Effect::Output)
    results.output = {};
  else
    evidence.rows.push_back(resultRow(probed ? "other output" : "output", results.output));
  if (!trial.after(mode).memory.empty()) evidence.rows.push_back(resultRow("device memory", results.memory));
  if (!trial.after(mode).files.empty() || !results.files.same())
    evidence.rows.push_back(resultRow("files", results.files));
  const Comparison overall = results.overall();
  const Subject none;
  if (overall.result == Result::Varies && passes(trial.before()) && !trial.ofHarness() &&
      passesOwnTest({trial, none, trial.focus(changedSites(trial))}))
    return evidence.rows.push_back({"its own test", "passes", "passes, and fails if the launch is cut short"});
  if (overall.different())
    evidence.conclude(Outcome::Refuted, "the fix changes a result; " + overall.detail);
  else if (!overall.same())
    evidence.conclude(Outcome::Inconclusive, "the results cannot be compared; " + overall.detail);
}

/// Where the results had to change, shows how they did.
void showOutputs(Trial& trial, Evidence& evidence) {
  const std::string oldOutput = trial.before().output();
  const std::string newOutput = trial.after().output();
  const std::vector<std::string_view> old = split(oldOutput, '\n');
  const std::vector<std::string_view> now = split(newOutput, '\n');
  const auto [from, to] = std::ranges::mismatch(old, now);
  if (from != old.end() || to != now.end())
    evidence.rows.push_back(
        {"output", from != old.end() ? quotation(*from) : "", to != now.end() ? quotation(*to) : ""});
}

} // namespace

Evidence sideEffects(Trial& trial, const Allowance& allowance) {
  const Ending& old = trial.before().ending;
  const Ending& now = trial.after().ending;
  Evidence evidence{Outcome::Confirmed, "", {{"program", old.describe(), now.describe()}}};
  if (!now.succeeded()) evidence.output = trial.after().output();
  if (const Launch* broken = brokenLaunch(trial))
    return evidence.conclude(Outcome::Refuted, text("the fix breaks a launch: {} fails with {}", configuration(*broken),
                                                    statusName(statusOf(*broken))));

  const bool launchFails = !failedLaunches(trial, trial.version()).empty();
  const bool uncovered =
      launchFails && !now.succeeded() && (allowance.newChecks || allowance.effect == Effect::Anything);
  if (old.succeeded() && !now.succeeded() && !uncovered) {
    // A check also reports an error that an earlier call left behind.
    const auto error = std::ranges::find_if(trial.after().events, [](const Event& event) {
      return event.kind == Event::Kind::Status && event.status != 0;
    });
    if (!allowance.newChecks || error == trial.after().events.end())
      return evidence.conclude(Outcome::Refuted, "the fix breaks the program: it ends with " + now.describe());
    return evidence.conclude(Outcome::Inconclusive,
                             text("the results cannot be compared: the new check stops the program at {}, "
                                  "which an earlier call left",
                                  statusName(error->status)));
  }

  if (uncovered || allowance.effect == Effect::Anything || (trial.nowPasses() && allowance.effect != Effect::Races)) {
    const Subject none;
    if (!uncovered && allowance.effect != Effect::Anything && !passesOwnTest({trial, none, trial.focus(trial.sites())}))
      evidence.notComparable(
          "the original fails, and the program has no test that tells whether the new ones are right");
    showOutputs(trial, evidence);
    if (!now.succeeded() && !launchFails)
      evidence.conclude(Outcome::Inconclusive,
                        "the results cannot be compared: the program still ends with " + now.describe());
  } else {
    checkResults(trial, allowance, evidence);
  }
  if (evidence.outcome != Outcome::Refuted && addsThreads(trial)) checkAccesses(trial, evidence);
  return evidence;
}

std::vector<Failure> failures(Trial& trial) {
  std::map<std::pair<Site, int>, Failure> found;
  for (const Launch* launch : failedLaunches(trial, trial.version())) {
    const Origin& origin = trial.after(launch->fault != 0 ? Mode::Serial : Mode::Free).origins.at(launch->origin);
    Failure& failure = found[{origin.site, statusOf(*launch)}];
    if (failure.count++ == 0)
      failure = {inOriginal(trial, origin.site),
                 configuration(*launch),
                 statusName(statusOf(*launch)),
                 cause(*launch, origin),
                 origin.registers,
                 origin.maxBlock,
                 1};
  }
  std::vector<Failure> list;
  list.reserve(found.size());
  for (auto& [key, failure] : found) list.push_back(std::move(failure));
  return list;
}

} // namespace warplint::verify
