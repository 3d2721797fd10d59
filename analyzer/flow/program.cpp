#include "flow/program.h"

#include "flow/cuda_api.h"

#include <algorithm>

namespace warplint::flow {
using ir::NodeId;
using ir::Op;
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

/// Marks the Global nodes that are only read: those under a Load, perhaps by way of fields and items.
std::vector<bool> findReadOnlyNodes(const ir::Unit& unit) {
  std::vector<bool> readOnly(unit.nodes.size());
  for (const ir::Node& node : unit.nodes) {
    if (node.op != Op::Load) continue;
    NodeId inner = unit.childrenOf(node)[0];
    while (unit.nodes[inner].op == Op::Field || unit.nodes[inner].op == Op::Decay || unit.nodes[inner].op == Op::Offset)
      inner = unit.childrenOf(unit.nodes[inner])[0];
    readOnly[inner] = true;
  }
  return readOnly;
}

void markTables(const ir::Unit& unit, NodeId initial, std::vector<UnitOutline::Function>& functions) {
  const ir::Node& node = unit.nodes[initial];
  if (node.op == Op::Function) functions[static_cast<std::size_t>(node.value)].inTable = true;
  if (node.op == Op::Aggregate || (node.op == Op::Member && node.detail == 0))
    for (const NodeId part : unit.childrenOf(node)) markTables(unit, part, functions);
}

void dropRepeats(std::vector<std::uint32_t>& list) {
  std::ranges::sort(list);
  list.erase(std::unique(list.begin(), list.end()), list.end());
}

} // namespace

UnitOutline::UnitOutline(const ir::Unit& unit) : functions(unit.functions.size()), writtenGlobals(unit.globals.size()) {
  const std::vector<bool> readOnly = findReadOnlyNodes(unit);
  for (const ir::Global& global : unit.globals) markTables(unit, global.initial, functions);
  for (NodeId id = 1; id < unit.nodes.size(); ++id) {
    const ir::Node& node = unit.nodes[id];
    if (node.op == Op::Global && !readOnly[id]) writtenGlobals[static_cast<std::size_t>(node.value)] = true;
    if (node.op == Op::Function) functions[static_cast<std::size_t>(node.value)].mentioned = true;
  }
  for (std::uint32_t index = 0; index < unit.functions.size(); ++index) {
    const ir::Function& function = unit.functions[index];
    Function& outline = functions[index];
    for (NodeId id = function.firstNode; function.body != ir::kNoNode && id <= function.lastNode; ++id) {
      const ir::Node& node = unit.nodes[id];
      const auto value = static_cast<std::uint32_t>(node.value);
      if (node.op == Op::Call)
        outline.calls.push_back(value);
      else if (node.op == Op::Function)
        outline.mentions.push_back(value);
      else if (node.op == Op::Launch)
        outline.sites.push_back(value);
      else if (node.op == Op::CallIndirect)
        outline.ownEffects |= effect::kMayWait;
      else if (node.op == Op::Global && !readOnly[id] && !unit.globals[value].constant)
        outline.ownEffects |= effect::kWritesGlobals;
    }
    for (auto* list : {&outline.calls, &outline.mentions, &outline.sites}) dropRepeats(*list);
    if (!outline.sites.empty()) outline.ownEffects |= effect::kLaunches | effect::kUsesRuntime;
    for (const std::uint32_t named : outline.mentions)
      if (!unit.functions[named].kernel) functions[named].mentioners.push_back(index);
    for (const std::uint32_t callee : outline.calls) {
      if (callee != index) functions[callee].callers.push_back(index);
      outline.optsIn |= unit.functions[callee].name.ends_with("FuncSetAttribute");
    }
  }
}

void Program::add(std::shared_ptr<const ir::Unit> unit) {
  const ir::Unit* key = unit.get();
  if (!units_.contains(key)) units_.emplace(key, Loaded{std::move(unit), UnitOutline(*key), {}});
}

FunctionRef Program::resolve(FunctionRef function) const {
  if (function.hasBody()) return function;
  const auto found = links_.find(function);
  return found == links_.end() ? function : found->second;
}

void Program::spreadEffects() {
  std::map<FunctionRef, std::vector<FunctionRef>> users;
  std::vector<FunctionRef> work;
  for (auto& [unit, loaded] : units_) {
    loaded.effects.assign(unit->functions.size(), 0);
    for (std::uint32_t index = 0; index < unit->functions.size(); ++index) {
      const FunctionRef function{unit, index};
      const UnitOutline::Function& outline = loaded.outline.functions[index];
      loaded.effects[index] = outline.ownEffects | effectsOfCalling(*function);
      if (loaded.effects[index] != 0) work.push_back(function);
      for (const auto* list : {&outline.calls, &outline.mentions})
        for (const std::uint32_t callee : *list)
          if (!unit->functions[callee].kernel) users[resolve({unit, callee})].push_back(function);
    }
  }
  while (!work.empty()) {
    const FunctionRef function = work.back();
    work.pop_back();
    for (const FunctionRef user : users[function]) {
      std::uint8_t& known = units_.at(user.unit).effects[user.index];
      if ((known | effects(function)) != known) work.push_back(user);
      known |= effects(function);
    }
  }
}

} // namespace warplint::flow
