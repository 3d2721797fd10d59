#include "symbolic/program.h"

#include <algorithm>

namespace warplint::symbolic {
namespace {

std::uint8_t ownEffects(const ir::Outline::Function& outline) {
  std::uint8_t effects = outline.sites.empty() ? 0 : effect::kLaunches | effect::kModelled;
  if (outline.callsIndirectly) effects |= effect::kCallsUnknown;
  return outline.writesGlobals ? effects | effect::kWritesGlobals : effects;
}

} // namespace

void Program::add(const std::shared_ptr<const ir::Unit>& unit, std::set<std::string> shared) {
  for (const ir::Unit& side : unit->deviceSide) add({unit, &side}, shared);
  Loaded& loaded = units_[unit.get()] = {unit, std::move(shared)};
  for (std::size_t index = 0; index < unit->functions.size(); ++index) {
    const ir::Function& function = unit->functions[index];
    loaded.own.push_back(function.body != ir::kNoNode ? ownEffects(unit->outline.functions[index])
                                                      : describe_(function));
  }
}

FunctionRef Program::forThreads(FunctionRef function) const {
  function = resolve(function);
  return function->twin == ir::kNoTwin ? function : resolve({function.unit->deviceSide.data(), function->twin});
}

FunctionRef Program::resolve(FunctionRef function) const {
  if (function.hasBody()) return function;
  const auto found = links_.find(function);
  return found == links_.end() ? function : found->second;
}

std::vector<std::uint32_t> Program::sitesBehind(FunctionRef function, const ir::Unit& unit, bool throughTables) const {
  std::set<std::uint32_t> sites;
  std::set<FunctionRef> seen{function};
  for (std::vector<FunctionRef> work{function}; !work.empty();) {
    const FunctionRef caller = work.back();
    work.pop_back();
    const ir::Outline::Function& own = caller.outline();
    if (caller.unit == &unit) sites.insert(own.sites.begin(), own.sites.end());
    for (const auto* list : {&own.calls, &own.mentions})
      for (const std::uint32_t index : *list)
        if (const FunctionRef callee = resolve({caller.unit, index});
            (effects(callee) & effect::kLaunches) != 0 &&
            (throughTables || list == &own.calls || own.callsIndirectly || !callee.outline().inTable) &&
            seen.insert(callee).second)
          work.push_back(callee);
  }
  return {sites.begin(), sites.end()};
}

void Program::spreadEffects() {
  std::vector<std::pair<FunctionRef, FunctionRef>> uses; // What is used, and by whom.
  std::vector<FunctionRef> work;
  for (auto& [unit, loaded] : units_) {
    loaded.effects = loaded.own;
    for (std::uint32_t index = 0; index < unit->functions.size(); ++index) {
      const FunctionRef function{unit, index};
      const ir::Outline::Function& outline = unit->outline.functions[index];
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

} // namespace warplint::symbolic
