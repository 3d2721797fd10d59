#include "link/run_store.h"

#include "checks/rules.h"
#include "model/archive.h"

#include <algorithm>

namespace warplint::link {
namespace {

// Beyond those in use: for an edit that is undone, for other settings, and for the unit's other files.
constexpr std::size_t kSpareRuns = 256;
constexpr std::size_t kSpareSolutions = 2048;

struct StoredSite {
  std::size_t site = 0;
  checks::Judgement judgement;
  std::vector<std::string> rules; ///< Of its claims.

  auto fields() { return std::tie(site, judgement, rules); }
};

/// Functions and sites are positions in the excerpt, and places are shrunk to it.
struct StoredRun {
  std::vector<StoredSite> sites;
  std::vector<std::size_t> entered;
  std::optional<Gap> lostPath;
  bool costly = false;
  bool abandoned = false;

  auto fields() { return std::tie(sites, entered, lostPath, costly, abandoned); }
};

/// Nothing if the run speaks of something outside its excerpt.
std::optional<StoredRun> detached(const RunResult& run, const Excerpt& excerpt) {
  StoredRun stored{.lostPath = run.lostPath, .costly = run.costly, .abandoned = run.abandoned};
  for (std::size_t index = 0; index < excerpt.sites.size(); ++index)
    if (const auto site = run.sites.find(excerpt.sites[index]); site != run.sites.end()) {
      stored.sites.push_back({index, site->second});
      for (const checks::Claim& claim : site->second.claims) stored.sites.back().rules.emplace_back(claim.rule->name);
    }
  for (std::size_t index = 0; index < excerpt.functions.size(); ++index)
    if (run.entered.contains(excerpt.functions[index])) stored.entered.push_back(index);
  bool inside = stored.sites.size() == run.sites.size() && stored.entered.size() == run.entered.size();
  archive::changeEach<Location>(stored, [&](Location& place) { inside &= excerpt.shrink(place); });
  return inside ? std::optional(std::move(stored)) : std::nullopt;
}

RunResult attached(StoredRun stored, const Excerpt& excerpt) {
  archive::changeEach<Location>(stored, [&](Location& place) { excerpt.expand(place); });
  RunResult run{.lostPath = std::move(stored.lostPath), .costly = stored.costly, .abandoned = stored.abandoned};
  for (auto& [site, judgement, rules] : stored.sites) {
    for (std::size_t i = 0; i < judgement.claims.size(); ++i) judgement.claims[i].rule = checks::findRule(rules.at(i));
    run.sites[excerpt.sites.at(site)] = std::move(judgement);
  }
  for (const std::size_t index : stored.entered) run.entered.insert(excerpt.functions.at(index));
  return run;
}

} // namespace

const checks::Judgement* RunResult::find(cuda::SiteRef site) const {
  const auto found = sites.find(site);
  return found != sites.end() && found->second.reached ? &found->second : nullptr;
}

RunStore::RunStore(std::string_view saved) : earlier_(archive::read<Contents>(saved).value_or(Contents())) {
  for (const Entry& run : earlier_.runs) earlierRuns_.emplace(run.key, &run.bytes);
}

std::optional<std::string> RunStore::save() {
  if (!added_) return std::nullopt;
  const auto newest = [](const std::map<std::uint64_t, std::string>& used, const std::vector<Entry>& earlier,
                         std::size_t spare) {
    std::vector<Entry> entries;
    entries.reserve(used.size());
    for (const auto& [key, bytes] : used) entries.push_back({key, bytes});
    for (const Entry& each : earlier)
      if (entries.size() < (2 * used.size()) + spare && !used.contains(each.key)) entries.push_back(each);
    return entries;
  };
  return archive::write(
      Contents{newest(runs_, earlier_.runs, kSpareRuns), newest(solutions_, earlier_.solutions, kSpareSolutions)});
}

std::optional<RunResult> RunStore::find(std::uint64_t key, const Excerpt& excerpt) {
  std::unique_lock lock(mutex_);
  const auto found = earlierRuns_.find(key);
  if (found == earlierRuns_.end()) {
    // A run that an edit changed still asks most of what it did.
    for (std::size_t i = 0; !taught_ && i < earlier_.solutions.size(); ++i)
      if (const auto solution = archive::read<symbolic::Solution>(earlier_.solutions[i].bytes))
        symbolic::learn(earlier_.solutions[i].key, *solution);
    taught_ = true;
    return std::nullopt;
  }
  runs_.emplace(key, *found->second);
  lock.unlock();
  auto stored = archive::read<StoredRun>(*found->second);
  return stored ? std::optional(attached(std::move(*stored), excerpt)) : std::nullopt;
}

void RunStore::add(std::uint64_t key, const Excerpt& excerpt, const RunResult& run, const Solutions& solutions) {
  const auto stored = detached(run, excerpt);
  const bool lacksSolver = std::ranges::any_of(
      solutions, [](const auto& each) { return each.second.outcome == symbolic::Solution::Outcome::Missing; });
  if (!stored || lacksSolver) return;
  std::string bytes = archive::write(*stored);
  const std::scoped_lock lock(mutex_);
  runs_.emplace(key, std::move(bytes));
  for (const auto& [question, solution] : solutions) solutions_.emplace(question, archive::write(solution));
  added_ = true;
}

} // namespace warplint::link
