// What holds at one point of a program. Branches copy a state in constant time, and a join merges the copies into one
// whose values are choices on the branch's condition, so that correlated branches stay correlated and nothing explodes.
#pragma once

#include "symbolic/terms.h"

#include <array>

namespace warplint::symbolic {

/// Immutable maps from small integers to terms, which share their structure. 0 is the empty map.
class Maps {
public:
  using Map = std::uint32_t;

  [[nodiscard]] TermId find(Map map, std::uint32_t key) const;
  /// kNoTerm removes the entry.
  Map set(Map map, std::uint32_t key, TermId value, unsigned level = 0);
  /// In the order of their keys.
  [[nodiscard]] std::vector<std::pair<std::uint32_t, TermId>> entries(Map map) const;
  /// The keys whose values differ, in order. It costs as much as they differ.
  [[nodiscard]] std::vector<std::uint32_t> differences(Map left, Map right) const;

  /// `right`, with what `combine(key, leftValue, rightValue)` gives for each key whose values differ.
  template <typename Combine> Map merged(Map left, Map right, const Combine& combine, unsigned level = 0) {
    if (left == right) return right;
    const Node a = nodes_[left];
    const Node b = nodes_[right];
    if (areOneEntry(left, right)) {
      if (a.high == b.high) return right;
      const std::uint32_t key = a.leaf ? a.low : b.low;
      const TermId value = combine(key, a.high, b.high);
      if (value == a.high || value == b.high) return value == a.high ? left : right;
      return value == kNoTerm ? 0 : add({true, key, value});
    }
    const Map low = merged(child(left, level, false), child(right, level, false), combine, level + 1);
    const Map high = merged(child(left, level, true), child(right, level, true), combine, level + 1);
    if (!b.leaf && low == b.low && high == b.high) return right;
    return !a.leaf && low == a.low && high == a.high ? left : branch(low, high);
  }

private:
  struct Node {
    bool leaf = false;
    std::uint32_t low = 0;  ///< A leaf's key.
    std::uint32_t high = 0; ///< A leaf's value.
  };

  Map add(Node node);
  Map branch(Map low, Map high);
  /// Whether they hold one key between them.
  [[nodiscard]] bool areOneEntry(Map left, Map right) const {
    const Node& a = nodes_[left];
    const Node& b = nodes_[right];
    return (a.leaf && right == 0) || (b.leaf && left == 0) || (a.leaf && b.leaf && a.low == b.low);
  }
  [[nodiscard]] Map child(Map map, unsigned level, bool high) const;
  void collectDifferences(Map left, Map right, unsigned level, std::vector<std::uint32_t>& keys) const;

  llvm::SmallVector<Node, 0> nodes_{Node{}};
};

using Path = std::uint32_t;

struct State {
  static constexpr std::size_t kLedgers = 6;

  bool alive = true;
  Path path = 0;
  Maps::Map cells = 0;
  /// The model's own facts, which merge as values do. A missing entry is 0, or false.
  std::array<Maps::Map, kLedgers> ledgers{};
};

/// The conditions that lead to each state, as a tree.
class Paths {
public:
  explicit Paths(Terms& terms) : terms_(terms) {}

  Path extend(Path path, TermId condition);
  /// True or false if the path says so outright, else the condition itself.
  TermId decide(Path path, TermId condition);
  /// The latest first, back to `since`.
  [[nodiscard]] std::vector<TermId> conditions(Path path, Path since = 0) const;
  TermId conjunction(Path path, Path since = 0);
  [[nodiscard]] bool extends(Path path, Path start) const;

  struct Join {
    Path path = 0;
    TermId tookFirst = kNoTerm;
  };
  Join join(Path first, Path second);

private:
  struct Step {
    Path parent = 0;
    TermId condition = kNoTerm;
    std::uint32_t depth = 0;
  };

  Terms& terms_;
  std::vector<Step> steps_{Step{}};
};

} // namespace warplint::symbolic
