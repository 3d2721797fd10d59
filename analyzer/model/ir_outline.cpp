#include "model/ir.h"

#include <algorithm>
#include <utility>

namespace warplint::ir {
namespace {

/// Marks the Global nodes that are only read: those under a Load, perhaps by way of fields and items.
std::vector<bool> findReadOnlyNodes(const Unit& unit) {
  std::vector<bool> readOnly(unit.nodes.size());
  for (const Node& node : unit.nodes) {
    if (node.op != Op::Load) continue;
    NodeId inner = unit.childrenOf(node)[0];
    while (unit.nodes[inner].op == Op::Field || unit.nodes[inner].op == Op::Decay || unit.nodes[inner].op == Op::Offset)
      inner = unit.childrenOf(unit.nodes[inner])[0];
    readOnly[inner] = true;
  }
  return readOnly;
}

void markTables(const Unit& unit, NodeId initial, std::vector<Outline::Function>& functions) {
  const Node& node = unit.nodes[initial];
  if (node.op == Op::Function) functions[static_cast<std::size_t>(node.value)].inTable = true;
  if (node.op == Op::Aggregate || (node.op == Op::Member && node.detail == 0))
    for (const NodeId part : unit.childrenOf(node)) markTables(unit, part, functions);
}

void dropRepeats(std::vector<std::uint32_t>& list) {
  std::ranges::sort(list);
  list.erase(std::unique(list.begin(), list.end()), list.end());
}

void markAfterSetDevice(const Unit& unit, std::vector<Outline::Function>& functions) {
  const auto selects = [&](std::uint32_t index) {
    const std::string& name = unit.functions[index].name;
    return name.ends_with("SetDevice") || name == "setDevice" || name == "set_device";
  };
  std::vector<std::uint32_t> work;
  for (std::uint32_t index = 0; index < functions.size(); ++index)
    for (const std::uint32_t caller : selects(index) ? functions[index].callers : std::vector<std::uint32_t>{}) {
      work.push_back(caller);
      work.insert(work.end(), functions[caller].callers.begin(), functions[caller].callers.end());
    }
  while (!work.empty()) {
    Outline::Function& function = functions[work.back()];
    work.pop_back();
    if (std::exchange(function.afterSetDevice, true)) continue;
    work.insert(work.end(), function.calls.begin(), function.calls.end());
    work.insert(work.end(), function.mentions.begin(), function.mentions.end());
  }
}

} // namespace

Outline outlineOf(const Unit& unit) {
  std::vector<Outline::Function> functions(unit.functions.size());
  std::vector<std::uint8_t> writtenGlobals(unit.globals.size());
  std::vector<std::uint32_t> optingIn;
  const std::vector<bool> readOnly = findReadOnlyNodes(unit);
  for (const Global& global : unit.globals) markTables(unit, global.initial, functions);
  for (NodeId id = 1; id < unit.nodes.size(); ++id) {
    const Node& node = unit.nodes[id];
    if (node.op == Op::Global && !readOnly[id]) writtenGlobals[static_cast<std::size_t>(node.value)] = 1;
    if (node.op == Op::Function) functions[static_cast<std::size_t>(node.value)].mentioned = true;
  }
  for (std::uint32_t index = 0; index < unit.functions.size(); ++index) {
    const Function& function = unit.functions[index];
    Outline::Function& outline = functions[index];
    for (NodeId id = function.firstNode; function.body != kNoNode && id <= function.lastNode; ++id) {
      const Node& node = unit.nodes[id];
      const auto value = static_cast<std::uint32_t>(node.value);
      if (node.op == Op::Call)
        outline.calls.push_back(value);
      else if (node.op == Op::Function)
        outline.mentions.push_back(value);
      else if (node.op == Op::Launch)
        outline.sites.push_back(value);
      else if (node.op == Op::CallIndirect)
        outline.callsIndirectly = true;
      else if (node.op == Op::Global && !readOnly[id] && !unit.globals[value].constant)
        outline.writesGlobals = true;
    }
    for (auto* list : {&outline.calls, &outline.mentions, &outline.sites}) dropRepeats(*list);
    for (const std::uint32_t named : outline.mentions)
      if (!unit.functions[named].kernel) functions[named].mentioners.push_back(index);
    for (const std::uint32_t callee : outline.calls) {
      if (callee != index) functions[callee].callers.push_back(index);
      if (unit.functions[callee].name.find("SetAttribute") != std::string::npos &&
          unit.functions[callee].name.starts_with("cu"))
        optingIn.push_back(index);
    }
  }
  markAfterSetDevice(unit, functions);
  return {std::move(functions), std::move(writtenGlobals), std::move(optingIn),
          std::ranges::any_of(unit.functions, &Function::isMain)};
}

} // namespace warplint::ir
