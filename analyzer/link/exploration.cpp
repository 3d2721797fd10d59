#include "link/exploration.h"

#include "link/parallel.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace warplint::link {
using flow::RunMode;
using flow::RunRequest;
using flow::SiteRef;
namespace {

constexpr unsigned kInstancesAsCallers = 2;
constexpr const char* kTooLong = "the paths that lead to it are too long or involved to follow";

bool blockDependsOnCaller(const Launch& launch) {
  return std::ranges::any_of(launch.configurations, [](const Configuration& each) { return !each.block.known(); });
}

RunRequest requestFor(FunctionRef entry, SiteRef site) {
  return {entry, entry.unit == site.unit ? RunMode::Own : RunMode::Across, site.unit};
}

/// A template without arguments runs a launch of its own or of another template, which instantiations may know better.
bool isProvisional(FunctionRef entry, SiteRef site) {
  if (!entry->pattern || entry.unit != site.unit) return false;
  for (std::uint32_t index = 0; index < site.unit->functions.size(); ++index)
    if (const FunctionRef holder{site.unit, index};
        holder->pattern && std::ranges::binary_search(holder.outline().sites, site.index))
      return true;
  return false;
}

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

std::set<FunctionRef> Exploration::ancestors(FunctionRef function, bool throughTables) const {
  std::set<FunctionRef> found{function};
  for (std::vector<FunctionRef> work{function}; !work.empty();) {
    const auto& outline = work.back().outline();
    const bool follows = throughTables || !outline.inTable;
    work.pop_back();
    for (const auto* list : {&outline.callers, &outline.mentioners})
      for (const std::uint32_t caller : *list)
        if ((follows || list == &outline.callers) && found.insert({function.unit, caller}).second)
          work.push_back({function.unit, caller});
  }
  return found;
}

void Exploration::addEntries(FunctionRef function, const Sites& sites, Tasks& tasks, bool evenMentioned) {
  if (sites.empty()) return;
  // Outside a whole program, an interface's table of functions would lead into all of the project.
  const bool throughTables = function.unit->outline.definesMain;
  for (const FunctionRef each : ancestors(function, throughTables)) {
    const auto& outline = each.outline();
    // A function whose address is taken gets a run of its own only if no other run calls it.
    if (outline.mentioned && !each->lambda && !each->kernel && sites.begin()->unit == each.unit)
      behindPointer_.insert(sites.begin(), sites.end());
    const bool top = outline.callers.empty() && (evenMentioned || !outline.mentioned);
    if (top || each->kernel || each->isMain() || !linker_.possibleCallers(each, false).empty())
      tasks[each].insert(sites.begin(), sites.end());
  }
}

void Exploration::runAll(const std::vector<RunRequest>& requests) {
  std::vector<FunctionRef> entries;
  std::vector<decltype(runs_)::iterator> fresh;
  for (const RunRequest& request : requests) {
    const auto [slot, added] = runs_.try_emplace(request);
    if (!added) continue;
    entries.push_back(request.entry);
    fresh.push_back(slot);
  }
  if (entries.empty()) return;
  linker_.completeFrom(entries);
  runInParallel(fresh.size(), jobs_, [&](std::size_t i) {
    fresh[i]->second = flow::runHost(linker_.program(), settings_, fresh[i]->first);
  });
}

Exploration::Sites Exploration::leftToCaller(FunctionRef entry, const Sites& sites) const {
  Sites open;
  const flow::RunResult& run = runs_.at(requestFor(entry, *sites.begin()));
  const auto& observed = run.sites;
  for (const SiteRef site : sites) {
    const auto found = observed.find(site);
    // An entry that only hands out a launcher's address leaves everything to its caller.
    if (found == observed.end() ? site.unit == entry.unit && behindPointer_.contains(site)
                                : found->second.statusLeftToCaller || !found->second.doubt.empty() ||
                                      (!run.costly && blockDependsOnCaller(found->second)))
      open.insert(site);
  }
  return open;
}

bool Exploration::calledInContext(FunctionRef entry, SiteRef site) const {
  if (!entry.outline().callers.empty()) return true;
  const Location definition = entry.unit->locate(entry->span);
  if (definition.file == entry.unit->request.file) return false;
  return std::ranges::any_of(
      contexts_.at(site.unit->files[site.unit->sites[site.index].span.file]), [&](const std::string& file) {
        const ir::Unit& other = linker_.unit(file);
        for (std::uint32_t index = 0; index < other.functions.size(); ++index)
          if (other.functions[index].name == entry->name && !FunctionRef{&other, index}.outline().callers.empty() &&
              other.locate(other.functions[index].span) == definition)
            return true;
        return false;
      });
}

/// Clang dropped its declaration, so calls in other files cannot be tied to it.
bool Exploration::isCalledOrphan(FunctionRef entry) const {
  return entry->declaredIn.empty() && !entry->isMain() &&
         std::ranges::any_of(codebase_.unitsCalling(entry->name),
                             [&](const std::string& file) { return file != entry.unit->request.file; });
}

void Exploration::mergeRun(FunctionRef entry, const Sites& sites, Tasks& next) {
  const flow::RunResult& run = runs_.at(requestFor(entry, *sites.begin()));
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
    const bool called = !callers.functions.empty() || calledInContext(entry, site);
    (called && (launch.unchecked || !launch.doubt.empty()) ? handedUp_ : settled_).insert(site);
    if (called) {
      launch.unchecked.reset();
      launch.unconfirmed.reset();
      launch.doubt.clear();
      launch.waitLeftToCaller = false;
    } else if (launch.unchecked && (callers.untied || hasLostCaller(entry) || isCalledOrphan(entry))) {
      launch.unchecked.reset();
      launch.doubt =
          fmt::format("a call of '{}' may check it, but that call is virtual or could not be parsed", entry->name);
    } else if (launch.unchecked && (!callers.mentioners.empty() || entry.outline().mentioned)) {
      unlessCalled_.push_back({entry, site, {.unchecked = std::exchange(launch.unchecked, std::nullopt)}});
    }
    table_.merge(site, std::move(launch), isProvisional(entry, site));
  }
  for (const FunctionRef caller : near.functions) addEntries(caller, observed, next, true);
  for (const auto* users : {&all.functions, &all.mentioners})
    for (const FunctionRef user : *users) addEntries(user, open, next, true);
}

void Exploration::climb(Tasks tasks) {
  while (!tasks.empty()) {
    // By mode, then by the file of the sites.
    std::map<std::pair<RunMode, std::string_view>, Tasks> groups;
    std::vector<RunRequest> requests;
    for (const auto& [entry, sites] : tasks) {
      for (const SiteRef site : sites) {
        const RunRequest request = requestFor(entry, site);
        if (merged_[site].contains(entry)) continue;
        if (request.mode == RunMode::Across &&
            ++instancesRun_[{site, entry.unit->locate(entry->span)}] > kInstancesAsCallers)
          continue;
        merged_[site].insert(entry);
        groups[{request.mode, site.unit->request.file}][entry].insert(site);
        requests.push_back(request);
      }
    }
    runAll(requests);
    std::vector<std::string> callers;
    for (const auto& [key, fresh] : groups)
      for (const auto& [entry, sites] : fresh)
        std::ranges::move(linker_.possibleCallers(entry, leftToCaller(entry, sites).empty()),
                          std::back_inserter(callers));
    linker_.load(callers);
    tasks.clear();
    for (const auto& [key, fresh] : groups)
      for (const auto& [entry, sites] : fresh) mergeRun(entry, sites, tasks);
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
  std::vector<RunRequest> requests;
  for (const auto& [entry, sites] : tasks) requests.push_back({entry, RunMode::Failures, entry.unit});
  runAll(requests);
  for (const auto& [entry, sites] : tasks) {
    const flow::RunResult& run = runs_.at({entry, RunMode::Failures, entry.unit});
    for (const SiteRef site : sites) {
      if (const auto found = run.sites.find(site); found != run.sites.end())
        table_.merge(site, found->second, isProvisional(entry, site));
      else if (run.cutShort)
        cutOff_.insert(site);
    }
  }
}

bool Exploration::enteredFor(SiteRef site, FunctionRef function) const {
  const auto entries = merged_.find(site);
  return entries != merged_.end() && std::ranges::any_of(entries->second, [&](FunctionRef from) {
           return from != function && runs_.at(requestFor(from, site)).entered.contains(function);
         });
}

void Exploration::reachTheRest() {
  Tasks tasks;
  for (const auto& [holder, sites] : unreached()) {
    Tasks callbacks;
    addEntries(holder, sites, callbacks, true);
    // Functions that only call each other have no top.
    if (callbacks.empty()) callbacks[holder] = sites;
    for (const auto& [entry, wanted] : callbacks)
      for (const SiteRef site : wanted)
        if (!enteredFor(site, entry)) tasks[entry].insert(site);
  }
  climb(std::exchange(tasks, {}));
  for (Fallback& each : unlessCalled_)
    if (!enteredFor(each.site, each.entry))
      table_.merge(each.site, std::move(each.launch), isProvisional(each.entry, each.site));

  for (const SiteRef site : handedUp_)
    if (cutOff_.contains(site) && !settled_.contains(site)) table_.doubt(site, kTooLong);

  for (const auto& [holder, sites] : unreached()) {
    for (const SiteRef site : sites)
      if (cutOff_.contains(site)) table_.doubt(site, kTooLong);
    addEntries(holder, sites, tasks, true);
  }
  mergeConfigurations(tasks);

  // What no known caller reaches is dead in a whole program. In a library, another caller may come.
  tasks = unreached();
  std::erase_if(tasks, [&](const auto& task) {
    const bool closed = task.first->signature.empty() || task.first.unit->outline.definesMain;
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
      const std::vector<SiteRef> sites = table_.add(unit, file);
      for (std::uint32_t index = 0; index < unit.functions.size(); ++index)
        for (const std::uint32_t site : unit.outline.functions[index].sites)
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
