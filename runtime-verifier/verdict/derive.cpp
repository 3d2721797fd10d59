#include "verdict/derive.h"

#include "trace/printf_text.h"
#include "verdict/evidence.h"

#include <algorithm>
#include <bit>

namespace warplint::verify {
namespace {

Subject subjectAt(const Site& site, std::string rule) {
  Subject subject{std::move(rule), site.file, site.line, 0, site.line, site.line, site.kernel};
  subject.derived = true;
  return subject;
}

/// The rule that an altered configuration answers to; empty if none does.
std::string shapeRule(Trial& trial, const Launch& old, const Launch& now) {
  if (old.grid == now.block && old.block == now.grid) return "swapped-launch-config";
  if (old.block != now.block && hasPartialWarp(old)) return "block-not-warp-multiple";
  const auto axes = [](const Dim& dim) { return std::pair(dim.y > 1, dim.z > 1); };
  if (axes(old.grid) != axes(now.grid) || axes(old.block) != axes(now.block)) return "dimension-mismatch";
  if (old.block == now.block) return now.grid.count() > old.grid.count() ? "grid-truncation" : "grid-block-mismatch";
  const bool evened = !std::has_single_bit(old.block.count()) && std::has_single_bit(now.block.count());
  return evened && trial.nowPasses() ? "reduction-block-size" : "";
}

std::string launchRule(Trial& trial, const Focus& focus) {
  if (firstWhere(focus.old, isRefused) != nullptr) return "refused-launch";
  const auto faults = [](const Launch& launch) { return launch.fault != 0; };
  if (firstWhere(trial.before(Mode::Serial).launchesFrom(focus.before), faults) != nullptr) return "bad-memory-access";
  for (std::size_t i = 0; i < std::min(focus.old.size(), focus.now.size()); ++i) {
    const Launch& old = *focus.old[i];
    const Launch& now = *focus.now[i];
    if (old.grid != now.grid || old.block != now.block) return shapeRule(trial, old, now);
    if (old.unordered && !now.unordered) return "wrong-stream";
    if (trial.ofHarness() && trial.before().events[old.event].stream == 0 &&
        trial.after().events[now.event].stream != 0)
      return "default-stream-launch";
  }
  return "";
}

/// The calls between a launch and the next piece of work that `wanted` picks, summed over the launches.
std::size_t callsAfter(const Run& run, const Launches& launches, bool (*wanted)(const Event&)) {
  std::size_t count = 0;
  for (const Launch* launch : launches)
    for (auto event = run.events.begin() + launch->event + 1; event != run.events.end() && !event->isWork(); ++event)
      count += wanted(*event) ? 1 : 0;
  return count;
}

bool gains(Trial& trial, const Focus& focus, bool (*wanted)(const Event&)) {
  return callsAfter(trial.after(), focus.now, wanted) > callsAfter(trial.before(), focus.old, wanted);
}

bool editedNear(const Trial& trial, const Site& site) {
  constexpr unsigned reach = 4;
  return std::ranges::any_of(trial.hunks(site.file), [&](const Hunk& hunk) {
    return hunk.before.end > site.line && hunk.before.begin <= site.line + reach;
  });
}

class Deriver {
public:
  explicit Deriver(Trial& trial) : trial_(trial) {}

  std::vector<Subject> derive() {
    for (const Site& site : trial_.sites()) atLaunch(site);
    atFormats();
    atUnreachedLaunches();
    if (subjects_.empty()) atAccesses();
    if (subjects_.empty()) atKernels();
    if (subjects_.empty()) atUntouchedDefects();
    if (subjects_.empty()) subjects_.push_back(subjectAt({}, "change"));
    return subjects_;
  }

private:
  /// A guess counts only if the experiment bears it out.
  bool addIfMended(const Site& site, const std::string& rule) {
    const bool mended = examine(trial_, subjectAt(site, rule)).outcome == Outcome::Confirmed;
    if (mended) subjects_.push_back(subjectAt(site, rule));
    return mended;
  }

  void atLaunch(const Site& site) {
    const Focus focus = trial_.focus(std::set{site});
    const std::string rule = launchRule(trial_, focus);
    if (!rule.empty()) subjects_.push_back(subjectAt(site, rule));
    // A harness waits by itself, so only a new reading of the status is worth a look.
    const auto count = [](const Run& run) { return std::ranges::count(run.events, Event::Kind::Status, &Event::kind); };
    if (focus.now.empty() ||
        (trial_.ofHarness() && (trial_.nowPasses() || count(trial_.after()) <= count(trial_.before()))))
      return;

    const bool ranOn = !trial_.nowPasses() || rule.empty(); // Otherwise more calls follow only because it runs further.
    const bool newRead =
        ranOn && gains(trial_, focus, [](const Event& event) { return event.kind == Event::Kind::Status; });
    const bool newWait = ranOn && gains(trial_, focus, [](const Event& event) { return event.isWait(); });
    const bool edited = editedNear(trial_, site);
    bool checked = false;
    if (newRead && examine(trial_, subjectAt(site, "unchecked-launch")).outcome != Outcome::Inconclusive) {
      subjects_.push_back(subjectAt(site, "unchecked-launch"));
      checked = true;
    } else if (edited || count(trial_.after()) > count(trial_.before())) {
      checked = addIfMended(site, "unchecked-launch");
    }

    if (ranOn && firstWhere(focus.old, isAbandoned) != nullptr &&
        (newWait || firstWhere(focus.now, isAbandoned) == nullptr))
      subjects_.push_back(subjectAt(site, "missing-sync"));
    else if (rule.empty() && (newWait || (edited && !checked)) && !addIfMended(site, "timing-without-sync") &&
             !addIfMended(site, "read-before-sync"))
      addIfMended(site, "unchecked-sync");
  }

  void atFormats() {
    std::set<Site> sites;
    for (const auto& [file, hunks] : trial_.changes()) {
      if (std::ranges::none_of(
              hunks, [](const Hunk& hunk) { return hunk.touchesFormat && hunk.before.begin < hunk.before.end; }))
        continue;
      for (const PrintfCall& call : readProbedOutput(trial_.before(Mode::Printf).ending.out).calls) {
        const bool here = fs::path(call.file).filename() == fs::path(file).filename();
        const auto near = [&](const Hunk& hunk) {
          return hunk.touchesFormat && call.line + 3 >= hunk.before.begin && call.line < hunk.before.end + 3;
        };
        if (here && !call.agrees() && std::ranges::any_of(hunks, near)) sites.insert({file, call.line, ""});
      }
    }
    for (const Site& site : sites) subjects_.push_back(subjectAt(site, "printf-format"));
  }

  void atUnreachedLaunches() {
    const std::set<Site> reached = trial_.sites();
    for (const auto& change : trial_.changes()) {
      for (const Hunk& hunk : change.second) {
        // A site without a file has no debug information, and could be this one.
        const auto here = [&](const Site& site) {
          return site.file.empty() ||
                 (site.file == change.first && site.line <= hunk.launchLine && site.line + 2 >= hunk.launchLine);
        };
        if (hunk.launchLine != 0 && std::ranges::none_of(reached, here))
          subjects_.push_back(subjectAt({change.first, hunk.launchLine, ""}, "change"));
      }
    }
  }

  void atAccesses() {
    if (trial_.changes().empty()) return;
    trial_.expect({{"before", Mode::Memcheck}, {trial_.version(), Mode::Memcheck}});
    const MemoryErrors errors = trial_.memcheck("before");
    for (const Site& site : trial_.sites())
      if (errors.countIn(site.kernel) > 0) subjects_.push_back(subjectAt(site, "bad-memory-access"));
  }

  /// The launches are as they were, so the change is in the kernels.
  void atKernels() {
    if (trial_.changes().empty()) return;
    const bool sameResults = trial_.agree({"before", Mode::Serial}, {trial_.version(), Mode::Serial});
    for (const Site& site : trial_.sites())
      if (!sameResults) addIfMended(site, "grid-truncation");
    for (const auto& [tool, rule] :
         {std::pair(Mode::Racecheck, "shared-memory-race"), std::pair(Mode::Synccheck, "divergent-barrier")})
      for (const Site& site : subjects_.empty() ? trial_.sites() : std::set<Site>())
        if (trial_.sanitize("before", tool).countIn(site.kernel) > 0) subjects_.push_back(subjectAt(site, rule));
  }

  /// The change does nothing that can be seen. If a defect is in plain sight, it was presumably meant to mend that.
  void atUntouchedDefects() {
    if (trial_.nowPasses() || trial_.before().events.size() != trial_.after().events.size()) return;
    for (const Site& site : trial_.sites()) {
      if (!trial_.changes().empty() && !trial_.changes().contains(site.file)) continue;
      const Focus focus = trial_.focus(std::set{site});
      if (firstWhere(focus.old, hasPartialWarp) != nullptr)
        subjects_.push_back(subjectAt(site, "block-not-warp-multiple"));
      if (firstWhere(focus.old, isAbandoned) != nullptr && trial_.before().ending.succeeded())
        subjects_.push_back(subjectAt(site, "missing-sync"));
    }
  }

  Trial& trial_;
  std::vector<Subject> subjects_;
};

} // namespace

std::vector<Subject> deriveSubjects(Trial& trial) { return Deriver(trial).derive(); }

} // namespace warplint::verify
