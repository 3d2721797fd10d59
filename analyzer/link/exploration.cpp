#include "link/exploration.h"

#include "model/gpu_limits.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace warplint::link {
using cuda::RunMode;
using cuda::RunRequest;
using cuda::SiteRef;
namespace {

constexpr unsigned kInstancesAsCallers = 2;
/// Sizes that come from further away than this are a library's inputs, unless a program's own folder passes them on.
constexpr unsigned kFilesAskedForSizes = 2;

bool dependsOnCaller(const Judgement& launch) {
  return launch.kernelUnknown ||
         std::ranges::any_of(launch.configurations, [](const Configuration& each) { return !each.block.known(); });
}

bool dependsOnInputs(const Judgement& launch) {
  return launch.asksCallers || std::ranges::any_of(launch.claims, &checks::Claim::restsOnInputs);
}

/// A size that was lost on the way may well be large, but is often round by design.
bool holdsForLostSize(const checks::Claim& claim) {
  return claim.forAnySize || (claim.rule->strict && std::ranges::any_of(claim.witness, [](const Input& each) {
                                return each.value > gpu::kMaxThreads;
                              }));
}

/// Takes out what only holds if no caller makes up for it.
Judgement takeLastWord(Judgement& launch) {
  Judgement taken{.check = std::exchange(launch.check, {})};
  std::ranges::copy_if(launch.claims, std::back_inserter(taken.claims), &checks::Claim::unlessCalled);
  std::erase_if(launch.claims, [](const checks::Claim& each) { return each.unlessCalled; });
  return taken;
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

void Exploration::noteMissed(const RunResult& run, SiteRef site) {
  if (const auto skipped = run.sites.find(site); skipped != run.sites.end() && !skipped->second.gaps.empty())
    cutOff_.try_emplace(site, *skipped->second.gaps.begin());
  else if (run.lostPath)
    cutOff_.try_emplace(site, *run.lostPath);
}

void Exploration::keepDoubts(const RunResult& run, FunctionRef entry, SiteRef site) {
  const auto skipped = run.sites.find(site);
  Judgement doubts{.check = {.gap = run.lostPath}, .wait = {.gap = run.lostPath}};
  if (skipped != run.sites.end()) doubts = {.check = {.gap = skipped->second.check.gap}, .wait = skipped->second.wait};
  ifOpen_.push_back({entry, site, std::move(doubts)});
}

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

Exploration::Open Exploration::openFor(FunctionRef entry, SiteRef site) const {
  const auto found = open_.find({entry, site});
  return found != open_.end() ? found->second : Open{true, true, true, true};
}

RunRequest Exploration::requestFor(FunctionRef entry, SiteRef site) const {
  const Open open = openFor(entry, site);
  const RunMode across = open.check || open.block ? RunMode::Across : RunMode::Onward;
  return {entry, entry.unit == site.unit ? RunMode::Own : across, site.unit};
}

void Exploration::addCaller(FunctionRef caller, const Sites& sites, FunctionRef callee, Tasks& tasks) {
  Tasks added;
  addEntries(caller, sites, added, true);
  for (const auto& [entry, wanted] : added)
    for (const SiteRef site : wanted) {
      const Judgement* found = runOf(callee, site).find(site);
      const Open asked = openFor(callee, site);
      tasks[entry].insert(site);
      runner_.noteWay(*site.unit, *callee.unit);
      if (entry.unit == site.unit) continue;
      const unsigned files = asked.files + (entry.unit != callee.unit ? 1 : 0);
      Open& open = open_.try_emplace({entry, site}, Open{.files = files}).first->second;
      open.files = std::min(open.files, files);
      open.check |= asked.check && (found == nullptr || found->check.leftToCaller);
      open.block |= asked.block && (found == nullptr || dependsOnCaller(*found));
      open.inputs |= asked.inputs && found != nullptr && dependsOnInputs(*found);
      open.kernel |= asked.kernel && (found == nullptr || found->kernelUnknown);
    }
}

void Exploration::reopen(Tasks& tasks) {
  for (const RunRequest& request : runner_.outdated())
    for (auto each = merged_.lower_bound({request.focus, 0});
         each != merged_.end() && each->first.unit == request.focus; ++each) {
      auto& [site, entries] = *each;
      if (const auto merged = entries.find(request.entry); merged == entries.end() || merged->second != request)
        continue;
      entries.erase(request.entry);
      tasks[request.entry].insert(site);
    }
}

Exploration::Sites Exploration::leftToCaller(FunctionRef entry, const Sites& sites) const {
  Sites open;
  const RunResult& run = runOf(entry, *sites.begin());
  for (const SiteRef site : sites) {
    const Judgement* found = run.find(site);
    const Open asked = openFor(entry, site);
    // An entry that only hands out a launcher's address leaves everything to its caller.
    if (found == nullptr
            ? site.unit == entry.unit && behindPointer_.contains(site)
            : (asked.check && (found->check.leftToCaller || found->check.gap)) ||
                  (!run.costly && asked.files < kFilesAskedForSizes &&
                   ((asked.block && dependsOnCaller(*found)) || (asked.inputs && dependsOnInputs(*found)))))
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

bool Exploration::isOutermost(FunctionRef entry) {
  Callers callers = linker_.callersIn(linker_.possibleCallers(entry, false), entry);
  for (const std::uint32_t user : entry.outline().mentioners) callers.mentioners.push_back({entry.unit, user});
  const auto binds = [](FunctionRef user) {
    return user->name.starts_with("__warplint_registration") || user->name.starts_with("pybind11_init") ||
           user->name.starts_with("TORCH_LIBRARY");
  };
  return callers.functions.empty() && entry.outline().callers.empty() && !callers.untied && !hasLostCaller(entry) &&
         !isCalledOrphan(entry) && !entry->overrides && std::ranges::all_of(callers.mentioners, binds) &&
         (!entry.outline().mentioned || !callers.mentioners.empty());
}

void Exploration::mergeRun(FunctionRef entry, const Sites& sites, Tasks& next) {
  const RunResult& run = runOf(entry, *sites.begin());
  const Sites open = leftToCaller(entry, sites);
  // Every launch is followed into a program's own folder, where it may end unwaited; further only if it needs a caller.
  const Callers near = linker_.callersIn(linker_.possibleCallers(entry, true), entry);
  const Callers all = open.empty() ? near : linker_.callersIn(linker_.possibleCallers(entry, false), entry);
  Sites observed;
  for (const SiteRef site : sites) {
    if (run.find(site) == nullptr) {
      noteMissed(run, site);
      keepDoubts(run, entry, site);
      continue;
    }
    observed.insert(site);
    Judgement launch = *run.find(site);
    const Callers& callers = open.contains(site) ? all : near;
    const bool called = !callers.functions.empty() || calledInContext(entry, site);
    if (std::ranges::any_of(launch.claims, &checks::Claim::ofOutermost) &&
        (calledInContext(entry, site) || !isOutermost(entry)))
      std::erase_if(launch.claims, [](const checks::Claim& each) { return each.ofOutermost; });
    Judgement onInputs;
    std::ranges::copy_if(launch.claims, std::back_inserter(onInputs.claims), &checks::Claim::restsOnInputs);
    std::erase_if(launch.claims, [](const checks::Claim& each) { return each.restsOnInputs; });
    if (!onInputs.claims.empty()) unlessDecided_.push_back({entry, site, std::move(onInputs)});
    if (called) {
      takeLastWord(launch);
      launch.wait = {.leftToCaller = launch.wait.leftToCaller && run.costly && !open.contains(site)};
      launch.kernelUnknown = false;
    } else if (launch.check.missed && (callers.untied || hasLostCaller(entry) || isCalledOrphan(entry))) {
      takeLastWord(launch);
      launch.check.gap = {
          GapKind::UnseenCode,
          fmt::format("a call of '{}' may check it, but that call is virtual or could not be parsed", entry->name)};
    } else if (launch.check.missed && (!callers.mentioners.empty() || entry.outline().mentioned)) {
      unlessCalled_.push_back({entry, site, takeLastWord(launch)});
    }
    if (open_.contains({entry, site}))
      ifOpen_.push_back({entry,
                         site,
                         {.check = {.gap = std::exchange(launch.check.gap, {})},
                          .obstacle = std::exchange(launch.obstacle, {}),
                          .cutOff = std::exchange(launch.cutOff, {}),
                          .someKernelUnread = std::exchange(launch.someKernelUnread, false)}});
    table_.merge(site, std::move(launch), isProvisional(entry, site));
  }
  if (!run.costly)
    for (const FunctionRef caller : near.functions) addCaller(caller, observed, entry, next);
  for (const auto* users : {&all.functions, &all.mentioners})
    for (const FunctionRef user : *users) addCaller(user, open, entry, next);
}

void Exploration::climb(Tasks tasks) {
  while (!tasks.empty()) {
    reopen(tasks);
    // By mode, then by the file of the sites.
    std::map<std::pair<RunMode, std::string_view>, Tasks> groups;
    std::vector<RunRequest> requests;
    for (const auto& [entry, sites] : tasks) {
      for (const SiteRef site : sites) {
        const RunRequest request = requestFor(entry, site);
        if (merged_[site].contains(entry)) continue;
        if (cuda::isAcross(request.mode)) {
          std::set<FunctionRef>& instances = instancesRun_[{site, entry.unit->locate(entry->span)}];
          if (instances.size() < kInstancesAsCallers) instances.insert(entry);
          if (!instances.contains(entry)) continue;
        }
        merged_[site].emplace(entry, request);
        groups[{request.mode, site.unit->request.file}][entry].insert(site);
        requests.push_back(request);
      }
    }
    runner_.runAll(requests);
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
  runner_.runAll(requests);
  for (const auto& [entry, sites] : tasks) {
    const RunResult& run = runner_.at({entry, RunMode::Failures, entry.unit});
    for (const SiteRef site : sites) {
      if (const Judgement* found = run.find(site))
        table_.merge(site, *found, isProvisional(entry, site));
      else
        noteMissed(run, site);
    }
  }
}

bool Exploration::enteredFor(SiteRef site, FunctionRef function) const {
  const auto entries = merged_.find(site);
  return entries != merged_.end() && std::ranges::any_of(entries->second, [&](const auto& from) {
           return from.first != function && runner_.at(from.second).entered.contains(function);
         });
}

bool Exploration::decidedAbove(SiteRef site, FunctionRef function) const {
  return std::ranges::any_of(merged_.at(site), [&](const auto& from) {
    const RunResult& run = runner_.at(from.second);
    const Judgement* found = run.find(site);
    return from.first != function && run.entered.contains(function) &&
           !runOf(function, site).entered.contains(from.first) && found != nullptr && !found->sizesLost &&
           std::ranges::count(found->gaps, GapKind::Limit, &Gap::kind) == 0;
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
      table_.merge(each.site, std::move(each.judgement), isProvisional(each.entry, each.site));
  for (Fallback& each : unlessDecided_)
    if (!decidedAbove(each.site, each.entry)) {
      if (enteredFor(each.site, each.entry)) std::erase_if(each.judgement.claims, std::not_fn(holdsForLostSize));
      table_.merge(each.site, std::move(each.judgement), isProvisional(each.entry, each.site));
    }

  for (auto& [entry, site, judgement] : ifOpen_) {
    const Open open = openFor(entry, site);
    if (!open.check) judgement.check.gap.reset();
    if (!open.block) judgement.cutOff.reset();
    // Its own unit has read the kernel for any caller.
    if (!open.kernel) judgement.obstacle.reset();
    judgement.someKernelUnread &= open.kernel;
    table_.merge(site, std::move(judgement), false);
  }

  for (const auto& [holder, sites] : unreached()) {
    for (const SiteRef site : sites)
      if (cutOff_.contains(site))
        table_.merge(
            site, {.check = {.gap = cutOff_.at(site)}, .wait = {.gap = cutOff_.at(site)}, .cutOff = cutOff_.at(site)},
            false);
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

/// A run from a launch's own function covers every caller, those behind a limit included.
void Exploration::settleLocally() {
  std::vector<RunRequest> requests;
  for (const auto& [holder, sites] : holders_)
    if (std::ranges::any_of(sites, [&](SiteRef site) { return table_.isCutOff(site); }))
      requests.push_back({holder, RunMode::Local, holder.unit});
  runner_.runAll(requests);
  struct Settled {
    SiteRef site;
    bool block = true;
    bool check = true;
  };
  std::map<std::pair<Location, std::uint32_t>, Settled> all;
  for (const RunRequest& request : requests)
    for (const SiteRef site : holders_.at(request.entry)) {
      const RunResult& run = runner_.at(request);
      const Judgement* local = run.find(site);
      Settled& settled =
          all.try_emplace({site.unit->locate((*site).span), (*site).spelled.begin}, Settled{site}).first->second;
      const bool whole = !run.lostPath && (local != nullptr || !run.sites.contains(site));
      settled.block &= whole && (local == nullptr || (!local->cutOff && !dependsOnCaller(*local)));
      settled.check &=
          whole && (local == nullptr || (!local->check.missed && !local->check.gap && !local->check.leftToCaller));
    }
  for (const auto& [key, each] : all) table_.settle(each.site, each.block, each.check);
}

/// Sizes that were lost on the way come at run time all the same, and the launcher's parameters stand for them.
void Exploration::judgeLaunchersAlone() {
  std::map<RunRequest, Sites> wanted;
  std::map<SiteRef, unsigned> instances;
  for (const auto& [holder, sites] : holders_) {
    const FunctionRef launcher = launcherOf(holder);
    for (const SiteRef site : sites)
      if (table_.lostSizes(site) && !merged_[site].contains(launcher) && ++instances[site] <= kInstancesAsCallers)
        wanted[{launcher, RunMode::Own, launcher.unit}].insert(site);
  }
  std::vector<RunRequest> requests;
  requests.reserve(wanted.size());
  for (const auto& [request, sites] : wanted) requests.push_back(request);
  std::ranges::sort(requests, InOrder{}, &RunRequest::entry);
  runner_.runAll(requests);
  for (const RunRequest& request : requests)
    for (const SiteRef site : wanted.at(request)) {
      const Judgement* found = runner_.at(request).find(site);
      if (found == nullptr) continue;
      Judgement onInputs;
      std::ranges::copy_if(found->claims, std::back_inserter(onInputs.claims), holdsForLostSize);
      table_.merge(site, std::move(onInputs), isProvisional(request.entry, site));
    }
}

void Exploration::followErrors() {
  std::map<RunRequest, Sites> wanted;
  for (const auto& [holder, sites] : holders_)
    for (const SiteRef site : sites) {
      if (!table_.needsErrorFlow(site)) continue;
      // Its own function shows what a run from further up may stop short of.
      wanted[{holder, RunMode::Own, holder.unit}].insert(site);
      for (const auto& [entry, request] : merged_[site])
        if (runner_.at(request).find(site) != nullptr) wanted[request].insert(site);
    }
  std::vector<RunRequest> requests;
  requests.reserve(wanted.size());
  for (const auto& [request, sites] : wanted) requests.push_back(request);
  std::vector<RunResult> flows = runner_.followErrors(requests);
  for (std::size_t i = 0; i < requests.size(); ++i)
    for (const SiteRef site : wanted.at(requests[i]))
      table_.merge(site, {.errors = std::move(flows[i].sites[site].errors)}, false);
}

checks::Records Exploration::explore(const std::vector<std::string>& files) {
  std::vector<std::string> units;
  for (const std::string& file : files) {
    const std::vector<std::string>& contexts = contexts_[file] = codebase_.contextsOf(file);
    units.insert(units.end(), contexts.begin(), contexts.end());
  }
  linker_.load(units);

  checks::Records records;
  for (const auto& [file, contexts] : contexts_) {
    for (const std::string& context : contexts) {
      const ir::Unit& unit = linker_.unit(context);
      std::ranges::copy_if(unit.printfs, std::back_inserter(records.printfs),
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
  settleLocally();
  judgeLaunchersAlone();
  followErrors();
  runner_.keep();
  records.launches = table_.take();
  return records;
}

} // namespace warplint::link
