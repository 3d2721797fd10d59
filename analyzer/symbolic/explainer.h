// Reads traced terms: where a value came from, how it was written, and whether it is a count of blocks.
#pragma once

#include "model/finding.h"
#include "symbolic/memory.h"

namespace warplint::symbolic {

/// An extent divided by a block size.
struct Quotient {
  TermId extent = kNoTerm;
  TermId divisor = kNoTerm;
  TermId division = kNoTerm;
  TermId padding = kNoTerm; ///< A literal that stands for the divisor less one.
  bool roundsUp = false;
  bool addsOne = false; ///< Whatever the remainder, as n / b + 1 does.
  bool clamped = false;
  bool raised = false;   ///< By a lower clamp, as in max(n / 32, 1).
  bool adjusted = false; ///< Changed afterwards in some other way, so neither rounding is certain.
};

class Explainer {
public:
  /// `witness` settles the choices in the traces. Names are given as `function` knows them.
  Explainer(Memory& memory, const Assignment& witness, const ir::Function& function)
      : memory_(memory), terms_(memory.terms), witness_(witness), function_(function) {}

  /// Appends the definitions through which the value came, the nearest first.
  void trace(TermId value, std::vector<Note>& notes);
  std::optional<Quotient> quotient(TermId value);
  std::string render(TermId value, bool expand = true);
  /// The nearest name of the value in this function; empty if it has none.
  std::string_view nameOf(TermId value);
  /// The Named term for an unknown that one of `values` is computed from, or else for the least that is made of it.
  TermId namedInput(TermId atom, std::span<const TermId> values);
  /// The name that a Named term gives.
  std::string spelling(TermId named);
  std::optional<Location> commaIn(TermId value);
  /// Steps over names, casts and settled choices.
  TermId peel(TermId value);

private:
  /// What the term merely passes on; kNoTerm if it computes something.
  TermId inner(TermId value);
  /// A lambda sees the variables of the function around it.
  [[nodiscard]] bool isOwn(const Origin& origin) const;
  std::optional<Quotient> divided(TermId division);
  void addends(TermId value, bool negative, std::vector<std::pair<TermId, bool>>& parts);
  std::string renderOperand(TermId value, int precedence);

  Memory& memory_;
  Terms& terms_;
  const Assignment& witness_;
  const ir::Function& function_;
  unsigned budget_ = 2000; ///< Traces share their parts, so a walk can be far longer than they are large.
};

} // namespace warplint::symbolic
