#include "flow/program.h"

#include "flow/cuda_api.h"

#include <algorithm>

namespace warplint::flow {
namespace {

std::uint8_t effectsOfCalling(const ir::Function& callee) {
  if (callee.body != ir::kNoNode || callee.provenance == ir::Provenance::Inert) return 0;
  const Api api = classify(callee);
  if (api == Api::GetLastError || api == Api::PeekLastError) return effect::kUsesRuntime | effect::kReadsLastError;
  if (api == Api::None || api == Api::Allocate) {
    if (callee.provenance == ir::Provenance::Library) return 0;
    return effect::kMayWait | (soundsLikeCheck(callee.name) ? effect::kUsesRuntime : 0);
  }
  return effect::kUsesRuntime | (mayWait(api) ? effect::kMayWait : 0);
}

std::uint8_t ownEffects(const ir::Outline::Function& outline) {
  std::uint8_t effects = outline.sites.empty() ? 0 : effect::kLaunches | effect::kUsesRuntime;
  if (outline.callsIndirectly) effects |= effect::kMayWait;
  return outline.writesGlobals ? effects | effect::kWritesGlobals : effects;
}

} // namespace

void Program::add(std::shared_ptr<const ir::Unit> unit) {
  const ir::Unit* key = unit.get();
  if (!units_.contains(key)) units_.emplace(key, Loaded{std::move(unit), {}});
}

FunctionRef Program::resolve(FunctionRef function) const {
  if (function.hasBody()) return function;
  const auto found = links_.find(function);
  return found == links_.end() ? function : found->second;
}

bool Program::launchesIn(FunctionRef function, const ir::Unit& unit) const {
  std::set<FunctionRef> seen{function};
  for (std::vector<FunctionRef> work{function}; !work.empty();) {
    const FunctionRef caller = work.back();
    work.pop_back();
    const ir::Outline::Function& own = caller.outline();
    if (caller.unit == &unit && !own.sites.empty()) return true;
    for (const auto* list : {&own.calls, &own.mentions})
      for (const std::uint32_t index : *list)
        if (const FunctionRef callee = resolve({caller.unit, index});
            (effects(callee) & effect::kLaunches) != 0 && seen.insert(callee).second)
          work.push_back(callee);
  }
  return false;
}

void Program::spreadEffects() {
  std::vector<std::pair<FunctionRef, FunctionRef>> uses; // What is used, and by whom.
  std::vector<FunctionRef> work;
  for (auto& [unit, loaded] : units_) {
    loaded.effects.assign(unit->functions.size(), 0);
    for (std::uint32_t index = 0; index < unit->functions.size(); ++index) {
      const FunctionRef function{unit, index};
      const ir::Outline::Function& outline = unit->outline.functions[index];
      loaded.effects[index] = ownEffects(outline) | effectsOfCalling(*function);
      if (loaded.effects[index] != 0) work.push_back(function);
      for (const auto* list : {&outline.calls, &outline.mentions})
        for (const std::uint32_t callee : *list)
          if (!unit->functions[callee].kernel) uses.emplace_back(resolve({unit, callee}), function);
    }
  }
  const auto used = [](const auto& use) { return use.first; };
  std::ranges::sort(uses, {}, used);
  while (!work.empty()) {
    const FunctionRef function = work.back();
    work.pop_back();
    for (const auto& [callee, user] : std::ranges::equal_range(uses, function, {}, used)) {
      std::uint8_t& known = units_.at(user.unit).effects[user.index];
      if ((known | effects(function)) != known) work.push_back(user);
      known |= effects(function);
    }
  }
}

} // namespace warplint::flow
