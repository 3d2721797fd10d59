#include "link/exploration.h"

#include "link/parallel.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace warplint::link {
using flow::RunMode;
using flow::SiteRef;
namespace {

constexpr const char* kTooLong = "the paths that lead to it are too long or involved to follow";

bool blockDependsOnCaller(const Launch& launch) {
  return std::ranges::any_of(launch.configurations, [](const Configuration& each) { return !each.block.known(); });
}

bool definesMain(const ir::Unit& unit) { return std::ranges::any_of(unit.functions, &ir::Function::isMain); }

/// Damaged code calls it by a name that could not be tied to it.
bool hasLostCaller(FunctionRef function) {
  return std::ranges::any_of(function.unit->functions, [&](const ir::Function& each) {
    return each.provenance == ir::Provenance::Undeclared && each.name == function->name;
  });
}

} // namespace

bool Exploration::InOrder::operator()(FunctionRef left, FunctionRef right) const {
  return left.unit == right.unit ? left.index < right.index : left.unit->request.file < right.unit->request.file;
}

std::set<FunctionRef> Exploration::ancestors(FunctionRef function) const {
  std::set<FunctionRef> found{function};
  for (std::vector<FunctionRef> work{function}; !work.empty();) {
    const auto& outline = linker_.program().outline(work.back());
    work.pop_back();
    for (const auto* list : {&outline.callers, &outline.mentioners})
      for (const std::uint32_t caller : *list)
        if (found.insert({function.unit, caller}).second) work.push_back({function.unit, caller});
  }
  return found;
}

void Exploration::addEntries(FunctionRef function, const Sites& sites, Tasks& tasks, bool evenMentioned) {
  for (const FunctionRef each : ancestors(function)) {
    const auto& outline = linker_.program().outline(each);
    // A function whose address is taken gets a run of its own only if no other run calls it.
    const bool top = outline.callers.empty() && (evenMentioned || !outline.mentioned);
    if (top || each->kernel || each->isMain() || !linker_.possibleCallers(each, false).empty())
      tasks[each].insert(sites.begin(), sites.end());
  }
}

void Exploration::runAll(const Tasks& tasks, RunMode mode) {
  std::vector<FunctionRef> entries;
  std::vector<flow::RunResult*> results;
  for (const auto& [entry, sites] : tasks) {
    const auto [slot, added] = runs_.try_emplace({entry, mode});
    if (!added) continue;
    entries.push_back(entry);
    results.push_back(&slot->second);
  }
  if (entries.empty()) return;
  linker_.completeFrom(entries);
  runInParallel(entries.size(), jobs_,
                [&](std::size_t i) { *results[i] = flow::runHost(linker_.program(), settings_, entries[i], mode); });
}

Exploration::Sites Exploration::leftToCaller(FunctionRef entry, const Sites& sites) const {
  Sites open;
  for (const auto& [site, launch] : runs_.at({entry, RunMode::Normal}).sites)
    if (sites.contains(site) && (launch.statusLeftToCaller || !launch.doubt.empty() || blockDependsOnCaller(launch)))
      open.insert(site);
  return open;
}

bool Exploration::calledInContext(FunctionRef entry, SiteRef site) const {
  if (!linker_.program().outline(entry).callers.empty()) return true;
  const Location definition = entry.unit->locate(entry->span);
  if (definition.file == entry.unit->request.file) return false;
  return std::ranges::any_of(contexts_.at(site.unit->files[site.unit->sites[site.index].span.file]),
                             [&](const std::string& file) {
                               const ir::Unit& other = linker_.unit(file);
                               for (std::uint32_t index = 0; index < other.functions.size(); ++index)
                                 if (other.functions[index].name == entry->name &&
                                     !linker_.program().outline({&other, index}).callers.empty() &&
                                     other.locate(other.functions[index].span) == definition)
                                   return true;
                               return false;
                             });
}

void Exploration::mergeRun(FunctionRef entry, const Sites& sites, Tasks& next) {
  const flow::RunResult& run = runs_.at({entry, RunMode::Normal});
  const Sites open = leftToCaller(entry, sites);
  // Every launch is followed into a program's own folder, where it may end unwaited; further only if it needs a caller.
  const Callers near = linker_.callersIn(linker_.possibleCallers(entry, true), entry);
  const Callers all = open.empty() ? near : linker_.callersIn(linker_.possibleCallers(entry, false), entry);
  Sites observed;
  for (const SiteRef site : sites) {
    const auto found = run.sites.find(site);
    if (found == run.sites.end() && run.cutShort) cutOff_.insert(site);
    if (found == run.sites.end()) continue;
    observed.insert(site);
    Launch launch = found->second;
    const Callers& callers = open.contains(site) ? all : near;
    if (!callers.functions.empty() || calledInContext(entry, site)) {
      launch.unchecked.reset();
      launch.unconfirmed.reset();
      launch.doubt.clear();
      launch.waitLeftToCaller = false;
    } else if (launch.unchecked && (!callers.unreadable.empty() || hasLostCaller(entry))) {
      launch.unchecked.reset();
      launch.doubt = fmt::format("a call of '{}' may check it, but that call could not be parsed", entry->name);
    }
    table_.merge(site, std::move(launch), entry->pattern);
  }
  for (const FunctionRef caller : near.functions) addEntries(caller, observed, next, true);
  for (const FunctionRef caller : all.functions) addEntries(caller, open, next, true);
}

void Exploration::climb(Tasks tasks) {
  while (true) {
    for (auto& [entry, sites] : tasks)
      std::erase_if(sites, [&, from = entry](SiteRef site) { return !merged_.emplace(from, site).second; });
    std::erase_if(tasks, [](const auto& task) { return task.second.empty(); });
    if (tasks.empty()) return;
    runAll(tasks, RunMode::Normal);
    std::vector<std::string> callers;
    for (const auto& [entry, sites] : tasks)
      std::ranges::move(linker_.possibleCallers(entry, leftToCaller(entry, sites).empty()),
                        std::back_inserter(callers));
    linker_.load(callers);
    Tasks next;
    for (const auto& [entry, sites] : tasks) mergeRun(entry, sites, next);
    tasks = std::move(next);
  }
}

Exploration::Tasks Exploration::unreached() const {
  Tasks rest;
  for (const auto& [holder, sites] : holders_)
    for (const SiteRef site : sites)
      if (!table_.reached(site)) rest[holder].insert(site);
  return rest;
}

void Exploration::mergeConfigurations(const Tasks& tasks) {
  runAll(tasks, RunMode::Failures);
  for (const auto& [entry, sites] : tasks) {
    const flow::RunResult& run = runs_.at({entry, RunMode::Failures});
    for (const SiteRef site : sites) {
      if (const auto found = run.sites.find(site); found != run.sites.end())
        table_.merge(site, found->second, entry->pattern);
      else if (run.cutShort)
        cutOff_.insert(site);
    }
  }
}

void Exploration::reachTheRest() {
  Tasks tasks;
  for (const auto& [holder, sites] : unreached()) {
    const auto entered = [&](FunctionRef function) {
      return std::ranges::any_of(ancestors(function), [&](FunctionRef from) {
        const auto run = runs_.find({from, RunMode::Normal});
        return run != runs_.end() && run->second.entered.contains(function);
      });
    };
    Tasks callbacks;
    addEntries(holder, sites, callbacks, true);
    // Functions that only call each other have no top.
    if (callbacks.empty()) callbacks[holder] = sites;
    for (const auto& [entry, wanted] : callbacks)
      if (!entered(entry)) tasks[entry].insert(wanted.begin(), wanted.end());
  }
  climb(std::exchange(tasks, {}));

  for (const auto& [holder, sites] : unreached()) {
    for (const SiteRef site : sites)
      if (cutOff_.contains(site)) table_.doubt(site, kTooLong);
    addEntries(holder, sites, tasks, true);
  }
  mergeConfigurations(tasks);

  // What no known caller reaches is dead in a whole program. In a library, another caller may come.
  tasks = unreached();
  std::erase_if(tasks, [&](const auto& task) {
    const bool closed = task.first->signature.empty() || definesMain(*task.first.unit);
    return closed && std::ranges::none_of(task.second, [&](SiteRef site) { return cutOff_.contains(site); });
  });
  mergeConfigurations(tasks);
}

Facts Exploration::explore(const std::vector<std::string>& files) {
  std::vector<std::string> units;
  for (const std::string& file : files) {
    const std::vector<std::string>& contexts = contexts_[file] = codebase_.contextsOf(file);
    units.insert(units.end(), contexts.begin(), contexts.end());
  }
  linker_.load(units);

  Facts facts;
  for (const auto& [file, contexts] : contexts_) {
    for (const std::string& context : contexts) {
      const ir::Unit& unit = linker_.unit(context);
      std::ranges::copy_if(unit.printfs, std::back_inserter(facts.printfs),
                           [&, &own = file](const PrintfCall& call) { return call.location.file == own; });
      const flow::UnitOutline& outline = linker_.program().outline(unit);
      const std::vector<SiteRef> sites = table_.add(unit, outline, file);
      for (std::uint32_t index = 0; index < unit.functions.size(); ++index)
        for (const std::uint32_t site : outline.functions[index].sites)
          if (std::ranges::binary_search(sites, SiteRef{&unit, site})) holders_[{&unit, index}].insert({&unit, site});
    }
  }
  Tasks tasks;
  for (const auto& [holder, sites] : holders_) addEntries(holder, sites, tasks, false);
  climb(std::move(tasks));
  reachTheRest();
  facts.launches = table_.take();
  return facts;
}

} // namespace warplint::link
