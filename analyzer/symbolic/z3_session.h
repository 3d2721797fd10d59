// Z3, loaded when the first question needs it, so that other runs do not pay for its start.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

struct _Z3_context;

namespace warplint::symbolic {

class Z3Session {
public:
  enum class Outcome : std::uint8_t { Satisfiable, Unsatisfiable, OverLimit, Missing };
  struct Result {
    Outcome outcome = Outcome::OverLimit;
    std::vector<std::int64_t> values;
  };

  Z3Session() = default;
  ~Z3Session();
  Z3Session(const Z3Session&) = delete;
  Z3Session& operator=(const Z3Session&) = delete;

  /// `script` is SMT-LIB with declarations and assertions. The values are those of the integer constants `wanted`.
  Result check(const std::string& script, const std::vector<std::string>& wanted);

private:
  _Z3_context* context_ = nullptr;
};

} // namespace warplint::symbolic
