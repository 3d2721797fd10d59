// Z3, loaded when the first question needs it, so that other runs do not pay for its start.
#pragma once

#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

namespace warplint::symbolic {

struct Solution {
  enum class Outcome : std::uint8_t { Satisfiable, Unsatisfiable, OverLimit, Missing };

  Outcome outcome = Outcome::OverLimit;
  std::vector<std::int64_t> values;

  auto fields() { return std::tie(outcome, values); }
};

/// The hash of a script.
using Question = std::uint64_t;

Question questionOf(const std::string& script);
/// An answer that an earlier process got, so that Z3 need not be asked again.
void learn(Question question, const Solution& solution);

/// `script` is SMT-LIB with declarations and assertions. The values are those of the integer constants `wanted`.
Solution solve(const std::string& script, const std::vector<std::string>& wanted);

} // namespace warplint::symbolic
