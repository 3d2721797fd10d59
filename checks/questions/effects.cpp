#include "checks/questions/effects.h"

#include <algorithm>
#include <map>

namespace warplint::checks {
namespace {

using ir::Op;

bool isConstructor(const ir::Function& function) {
  return function.qualified.ends_with(function.name + "::" + function.name);
}

/// Library functions that only look, though their declarations do not promise it.
bool onlyLooks(const ir::Function& function) {
  static const std::set<std::string_view> kNames{"data",
                                                 "get",
                                                 "begin",
                                                 "end",
                                                 "front",
                                                 "back",
                                                 "at",
                                                 "operator[]",
                                                 "operator*",
                                                 "operator->",
                                                 "value",
                                                 "move",
                                                 "forward",
                                                 "min",
                                                 "max",
                                                 "abs",
                                                 "ceil",
                                                 "ceilf",
                                                 "floor",
                                                 "floorf",
                                                 "sqrt",
                                                 "sqrtf",
                                                 "pow",
                                                 "powf",
                                                 "log",
                                                 "logf",
                                                 "log2",
                                                 "exp",
                                                 "expf",
                                                 "round",
                                                 "raw_pointer_cast",
                                                 "fprintf"};
  const std::string& scope = function.qualified;
  const bool ofTorch = scope.starts_with("at::") || scope.starts_with("c10::") || scope.starts_with("torch::");
  return kNames.contains(function.name) || function.name.starts_with("make_") || function.name.starts_with("__") ||
         function.name.starts_with('~') || isConstructor(function) ||
         (ofTorch && !function.name.ends_with('_') && function.name.find("rand") == std::string::npos &&
          function.name.find("philox") == std::string::npos);
}

class Effects {
public:
  explicit Effects(const ir::Unit& unit) : unit_(unit) {}

  /// `function` is the callee that has the node; null for the launch's own expressions.
  bool acts(ir::NodeId id, const ir::Function* function) {
    const ir::Node& node = unit_.nodes[id];
    if (node.op == Op::CallIndirect || node.op == Op::Launch) return true;
    if ((node.op == Op::Store || node.op == Op::Update) && !isOwn(unit_.childrenOf(node)[0], function)) return true;
    if (node.op == Op::Call && callActs(static_cast<std::uint32_t>(node.value))) return true;
    return std::ranges::any_of(unit_.childrenOf(node), [&](ir::NodeId each) { return acts(each, function); });
  }

private:
  [[nodiscard]] bool isOwn(ir::NodeId address, const ir::Function* function) const {
    const ir::Node* node = &unit_.nodes[address];
    while (node->op == Op::Field || node->op == Op::Offset || node->op == Op::Decay)
      node = &unit_.nodes[unit_.childrenOf(*node)[0]];
    if (function == nullptr) return false;
    if (node->op != Op::Load) return node->op == Op::Local;
    const ir::Node& pointer = unit_.nodes[unit_.childrenOf(*node)[0]];
    return isConstructor(*function) && pointer.op == Op::Local && pointer.value == 0;
  }

  bool callActs(std::uint32_t index) {
    const ir::Function& callee = unit_.functions[index];
    if (callee.noReturn) return false;
    if (callee.body == ir::kNoNode)
      return callee.provenance == ir::Provenance::Undeclared ||
             !(callee.provenance == ir::Provenance::Library ? onlyLooks(callee) || callee.pure : callee.pure);
    // Recursion counts as an effect.
    if (const auto [known, added] = known_.try_emplace(index, true); !added) return known->second;
    return known_[index] = acts(callee.body, &callee);
  }

  const ir::Unit& unit_;
  std::map<std::uint32_t, bool> known_;
};

} // namespace

std::set<std::uint32_t> sitesWithActingArguments(const ir::Unit& unit) {
  Effects effects(unit);
  std::set<std::uint32_t> sites;
  for (const ir::Node& node : unit.nodes)
    if (node.op == Op::Launch &&
        std::ranges::any_of(unit.childrenOf(node), [&](ir::NodeId each) { return effects.acts(each, nullptr); }))
      sites.insert(static_cast<std::uint32_t>(node.value));
  return sites;
}

} // namespace warplint::checks
