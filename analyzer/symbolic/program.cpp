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
  Loaded& loaded = parts_->units[unit.get()] = {unit, std::move(shared)};
  for (std::size_t index = 0; index < unit->functions.size(); ++index) {
    const ir::Function& function = unit->functions[index];
    loaded.own.push_back(function.body != ir::kNoNode ? ownEffects(unit->outline.functions[index])
                                                      : parts_->describe(function));
  }
}

void Program::markRemote(FunctionRef declaration) {
  parts_->remote.insert(declaration);
  std::vector<std::uint8_t>& own = parts_->units.at(declaration.unit).own;
  own[declaration.index] |= kLeadsToRemote;
  for (const auto* users : {&declaration.outline().callers, &declaration.outline().mentioners})
    for (const std::uint32_t user : *users) own[user] |= kLeadsToRemote;
}

Program Program::sparing(const std::set<FunctionRef>& read) const {
  Program view = *this;
  view.read_ = &read;
  return view;
}

std::vector<FunctionRef> Program::unreadBehind(FunctionRef function) const {
  std::vector<FunctionRef> unread;
  std::set<FunctionRef> seen;
  for (std::vector<FunctionRef> work{function}; !work.empty();) {
    const FunctionRef caller = resolve(work.back());
    work.pop_back();
    if (!isSpared(caller) || !seen.insert(caller).second) continue;
    if (isUnread(caller)) unread.push_back(caller);
    for (const auto* list : {&caller.outline().calls, &caller.outline().mentions})
      for (const std::uint32_t index : *list) work.push_back({caller.unit, index});
  }
  return unread;
}

FunctionRef Program::forThreads(FunctionRef function) const {
  function = resolve(function);
  return function->twin == ir::kNoTwin ? function : resolve({function.unit->deviceSide.data(), function->twin});
}

FunctionRef Program::resolve(FunctionRef function) const {
  if (function.hasBody()) return function;
  const auto found = parts_->links.find(function);
  return found == parts_->links.end() || isUnread(function) ? function : found->second;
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
  for (auto& [unit, loaded] : parts_->units) {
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
      std::uint8_t& known = parts_->units.at(user.unit).effects[user.index];
      if ((known | knownEffects(function)) != known) work.push_back(user);
      known |= knownEffects(function);
    }
  }
}

} // namespace warplint::symbolic
