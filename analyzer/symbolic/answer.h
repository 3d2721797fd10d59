// The three answers to a question. There is no conversion to bool, so "no" cannot be confused with "unknown".
#pragma once

#include "model/gap.h"
#include "symbolic/evaluator.h"

#include <variant>

namespace warplint::symbolic {

class Answer {
public:
  static Answer yes(Assignment witness) { return Answer(std::move(witness)); }
  static Answer no() { return Answer(Proof{}); }
  static Answer unknown(Gap gap) { return Answer(std::move(gap)); }

  /// Values that were replayed and do meet the question; null unless the answer is yes.
  [[nodiscard]] const Assignment* witness() const& { return std::get_if<Assignment>(&value_); }
  [[nodiscard]] bool found() const { return std::holds_alternative<Assignment>(value_); }
  /// No values meet the question, whatever the code that was left out does.
  [[nodiscard]] bool refuted() const { return std::holds_alternative<Proof>(value_); }
  /// Null unless the answer is unknown.
  [[nodiscard]] const Gap* gap() const& { return std::get_if<Gap>(&value_); }

  void witness() const&& = delete;
  void gap() const&& = delete;

private:
  struct Proof {};
  using Value = std::variant<Assignment, Proof, Gap>;

  explicit Answer(Value value) : value_(std::move(value)) {}

  Value value_;
};

} // namespace warplint::symbolic
