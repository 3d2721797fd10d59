// Finds the function that a harness has to call for each launch, and what its inputs should show.
#include "checks/judge.h"
#include "harness/harness.h"
#include "link/exploration.h"
#include "link/parallel.h"

#include <algorithm>

namespace warplint::link {
namespace {

constexpr std::size_t kConfigurationsOfCallers = 2;

/// An instantiation can be called where its template cannot, and one for floats is the likeliest to work.
auto meritOf(FunctionRef launcher) {
  const ir::CallForm& form = launcher->call;
  return std::tuple(!form.callee.empty() && form.obstacle.empty(), !launcher->pattern,
                    form.callee.find("float") != std::string::npos);
}

} // namespace

FunctionRef Exploration::launcherOf(FunctionRef holder) {
  for (unsigned depth = 0;
       holder->lambda && !holder.outline().mentioners.empty() && depth < symbolic::budget::kDeepestCall; ++depth)
    holder.index = holder.outline().mentioners.front();
  return holder;
}

std::vector<Harness> Exploration::harnesses(const std::vector<checks::Launch>& launches,
                                            const std::function<bool(const Location&)>& wanted) {
  std::map<Location, std::pair<FunctionRef, Sites>> byPlace;
  for (const auto& [holder, sites] : holders_) {
    const FunctionRef launcher = launcherOf(holder);
    const auto isWanted = [&](cuda::SiteRef site) { return wanted(site.unit->locate((*site).span)); };
    if (launcher.unit->outline.definesMain || std::ranges::none_of(sites, isWanted)) continue;
    auto& [best, its] = byPlace.try_emplace(launcher.unit->locate(launcher->span), launcher, Sites{}).first->second;
    if (meritOf(launcher) > meritOf(best)) best = launcher;
    its.insert(sites.begin(), sites.end());
  }
  std::vector<std::pair<FunctionRef, Sites>> tasks;
  std::vector<FunctionRef> entries;
  for (const auto& [place, task] : byPlace) {
    tasks.push_back(task);
    entries.push_back(task.first);
  }
  linker_.completeFrom(entries);
  linker_.ready();

  std::vector<Harness> made(tasks.size());
  std::vector<std::set<std::string>> undefined(tasks.size());
  runInParallel(tasks.size(), jobs_, [&](std::size_t i) {
    const auto& [launcher, sites] = tasks[i];
    const auto host = cuda::runHost(linker_.program(), settings_, {launcher, cuda::RunMode::Own, launcher.unit});
    harness::Aims aims;
    for (const auto& [site, judgement] : checks::judge(*host, launcher.unit, runner_.habits()))
      for (const checks::Claim& claim : judgement.claims)
        if (!claim.values.empty()) aims.witnesses.emplace_back(claim.rule->name, claim.values);
    for (const cuda::SiteRef site : sites) {
      const auto launch = std::ranges::find(launches, site.unit->locate((*site).span), &checks::Launch::location);
      for (std::size_t k = 0; launch != launches.end() && k < launch->configurations.size(); ++k)
        if (k < kConfigurationsOfCallers) aims.configurations.emplace_back(site, launch->configurations[k]);
    }
    made[i] = harness::generate(*host, aims);
    for (const FunctionRef each : host->entered)
      for (const std::uint32_t index : each.outline().calls)
        if (const FunctionRef callee{each.unit, index};
            callee->provenance == ir::Provenance::Project && !linker_.program().resolve(callee).hasBody())
          undefined[i].insert(callee->name);
  });
  // The analysis had no need of these functions, but the linker has.
  for (std::size_t i = 0; i < made.size(); ++i)
    for (const std::string& name : undefined[i])
      if (const std::vector<Definition> found = codebase_.unitsDefining(name);
          found.size() == 1 && std::ranges::count(made[i].units, found[0].unit) == 0)
        made[i].units.push_back(found[0].unit);
  return made;
}

} // namespace warplint::link
