// Computes terms from concrete values. This is their meaning: every witness is replayed here before it is believed.
#pragma once

#include "symbolic/terms.h"

#include <utility>

namespace warplint::symbolic {

/// Values of atoms. Floating ones are the bits of a double.
using Assignment = std::unordered_map<TermId, std::int64_t>;

/// Addresses and aggregates only need to differ from zero and from each other.
constexpr std::int64_t numberOfAddress(TermId id) { return (std::int64_t{id} + 1) << 36; }

class Evaluator {
public:
  explicit Evaluator(const Terms& terms) : terms_(terms) {}

  /// Nothing if an atom has no value, or the program's behaviour is undefined: signed overflow, division by zero.
  std::optional<std::int64_t> evaluate(TermId term, const Assignment& assignment);
  /// Under the assignment of the last evaluate(), whose work it shares.
  std::optional<std::int64_t> also(TermId term);
  std::optional<std::int64_t> alsoAs(TermId term, Type type);
  /// The first atom without a value that was met since evaluate().
  [[nodiscard]] TermId blocking() const { return blocking_; }
  [[nodiscard]] std::size_t work() const { return work_; }

  const std::vector<TermId>& atomsOf(TermId term);
  /// Calls `action` once for each term that the values of `roots` are computed from, themselves included.
  template <typename Action> void visit(std::vector<TermId> roots, Action action) {
    visited_.resize(std::max(visited_.size(), terms_.size()));
    ++visit_;
    while (!roots.empty()) {
      const TermId id = roots.back();
      roots.pop_back();
      if (id == kNoTerm || std::exchange(visited_[id], visit_) == visit_) continue;
      action(id);
      const Term& term = terms_[id];
      if (term.kind == Kind::Item) roots.insert(roots.end(), {term.b, term.a});
      if (term.kind < Kind::Constant) roots.insert(roots.end(), {term.c, term.b, term.a});
    }
  }

private:
  struct Slot {
    std::uint32_t round = 0;
    std::optional<std::int64_t> value;
  };

  std::optional<std::int64_t> compute(TermId id);

  const Terms& terms_;
  std::vector<Slot> slots_;
  std::uint32_t round_ = 0;
  std::vector<std::uint32_t> visited_; ///< For each term, the last visit that met it.
  std::uint32_t visit_ = 0;
  const Assignment* assignment_ = nullptr;
  TermId blocking_ = kNoTerm;
  std::size_t work_ = 0;
  std::unordered_map<TermId, std::vector<TermId>> atoms_;
};

} // namespace warplint::symbolic
