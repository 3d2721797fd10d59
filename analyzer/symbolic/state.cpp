#include "symbolic/state.h"

#include <algorithm>

namespace warplint::symbolic {

Maps::Map Maps::add(Node node) {
  nodes_.push_back(node);
  return static_cast<Map>(nodes_.size() - 1);
}

Maps::Map Maps::branch(Map low, Map high) {
  if (low == 0 && (high == 0 || nodes_[high].leaf)) return high;
  return high == 0 && nodes_[low].leaf ? low : add({false, low, high});
}

/// A leaf acts as a branch that holds it on one side.
Maps::Map Maps::child(Map map, unsigned level, bool high) const {
  const Node& node = nodes_[map];
  if (!node.leaf) return high ? node.high : node.low;
  return (((node.low >> level) & 1U) != 0) == high ? map : 0;
}

TermId Maps::find(Map map, std::uint32_t key) const {
  for (unsigned level = 0; map != 0 && !nodes_[map].leaf; ++level) map = child(map, level, ((key >> level) & 1U) != 0);
  return map != 0 && nodes_[map].low == key ? nodes_[map].high : kNoTerm;
}

Maps::Map Maps::set(Map map, std::uint32_t key, TermId value, unsigned level) {
  const Node node = nodes_[map];
  if (map == 0 || (node.leaf && node.low == key)) {
    if (value == kNoTerm) return 0;
    return node.high == value ? map : add({true, key, value});
  }
  const bool high = ((key >> level) & 1U) != 0;
  const Map old = child(map, level, high);
  const Map changed = set(old, key, value, level + 1);
  if (changed == old) return map;
  const Map other = child(map, level, !high);
  return high ? branch(other, changed) : branch(changed, other);
}

void Maps::collectDifferences(Map left, Map right, unsigned level, std::vector<std::uint32_t>& keys) const {
  if (left == right) return;
  const Node& a = nodes_[left];
  const Node& b = nodes_[right];
  if (areOneEntry(left, right)) {
    if (a.high != b.high) keys.push_back(a.leaf ? a.low : b.low);
    return;
  }
  for (const bool high : {false, true})
    collectDifferences(child(left, level, high), child(right, level, high), level + 1, keys);
}

std::vector<std::uint32_t> Maps::differences(Map left, Map right) const {
  std::vector<std::uint32_t> keys;
  collectDifferences(left, right, 0, keys);
  std::ranges::sort(keys);
  return keys;
}

std::vector<std::pair<std::uint32_t, TermId>> Maps::entries(Map map) const {
  std::vector<std::pair<std::uint32_t, TermId>> all;
  for (const std::uint32_t key : differences(map, 0)) all.emplace_back(key, find(map, key));
  return all;
}

Path Paths::extend(Path path, TermId condition) {
  if (terms_.isTrue(condition)) return path;
  steps_.push_back({path, condition, steps_[path].depth + 1});
  return static_cast<Path>(steps_.size() - 1);
}

TermId Paths::decide(Path path, TermId condition) {
  if (terms_.isTrue(condition) || terms_.isFalse(condition)) return condition;
  // Only a shortcut: the prover sees the whole path.
  constexpr unsigned kStepsLookedBack = 64;
  const TermId opposite = terms_.negate(condition);
  for (unsigned step = 0; path != 0 && step < kStepsLookedBack; path = steps_[path].parent, ++step) {
    const TermId known = steps_[path].condition;
    if (known == condition || known == opposite) return terms_.truth(known == condition);
  }
  return condition;
}

std::vector<TermId> Paths::conditions(Path path, Path since) const {
  std::vector<TermId> all;
  // At the end of an `else if` chain on one value, the last test says what all the others do.
  const auto pins = [&](const Term& test) { return test.kind == Kind::Equal && terms_[test.b].kind == Kind::Constant; };
  const Term* pinned = nullptr;
  for (; path != since && path != 0; path = steps_[path].parent) {
    const Term& test = terms_[steps_[path].condition];
    const Term& denied = terms_[test.a];
    if (pinned != nullptr && test.kind == Kind::Not && pins(denied) && denied.a == pinned->a &&
        ir::isInteger(terms_[denied.b].type) && terms_[denied.b].type == terms_[pinned->b].type &&
        denied.b != pinned->b)
      continue;
    if (since == 0 && pins(test)) pinned = &test;
    all.push_back(steps_[path].condition);
  }
  return all;
}

TermId Paths::conjunction(Path path, Path since) {
  TermId all = terms_.truth(true);
  for (; path != since && path != 0; path = steps_[path].parent) all = terms_.both(steps_[path].condition, all);
  return all;
}

bool Paths::extends(Path path, Path start) const {
  while (steps_[path].depth > steps_[start].depth) path = steps_[path].parent;
  return path == start;
}

Paths::Join Paths::join(Path first, Path second) {
  Path left = first;
  Path right = second;
  TermId leftStart = kNoTerm;
  TermId rightStart = kNoTerm;
  while (left != right) {
    const bool leftDeeper = steps_[left].depth >= steps_[right].depth;
    Path& deeper = leftDeeper ? left : right;
    (leftDeeper ? leftStart : rightStart) = steps_[deeper].condition;
    deeper = steps_[deeper].parent;
  }
  const TermId leftOnly = conjunction(first, left);
  const TermId rightOnly = conjunction(second, left);
  TermId tookFirst = leftOnly;
  if (leftStart == kNoTerm)
    tookFirst = rightStart == kNoTerm ? terms_.symbol(Type::Bool) : terms_.negate(rightOnly);
  else if (leftStart == terms_.negate(rightStart == kNoTerm ? leftStart : rightStart))
    tookFirst = leftStart;
  return {extend(left, terms_.either(leftOnly, rightOnly)), tookFirst};
}

} // namespace warplint::symbolic
