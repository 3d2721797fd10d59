// What the operators compute from known values, as the target's integer types do.
#include "symbolic/terms.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

namespace warplint::symbolic {
namespace {

std::optional<std::int64_t> computeReal(Kind kind, double left, double right) {
  const auto bits = [](double value) { return std::bit_cast<std::int64_t>(value); };
  switch (kind) {
  case Kind::Add: return bits(left + right);
  case Kind::Sub: return bits(left - right);
  case Kind::Mul: return bits(left * right);
  case Kind::Div: return right == 0 ? std::nullopt : std::optional(bits(left / right));
  case Kind::Min: return bits(std::min(left, right));
  case Kind::Max: return bits(std::max(left, right));
  case Kind::Ceil: return bits(std::ceil(left));
  case Kind::Single: return bits(static_cast<float>(left));
  case Kind::Less: return left < right;
  case Kind::Equal: return left == right;
  default: return std::nullopt;
  }
}

} // namespace

std::int64_t wrap(std::int64_t value, Type type) {
  if (type == Type::Bool) return value != 0 ? 1 : 0;
  const unsigned spare = 64 - ir::bitsOf(type);
  const std::uint64_t raised = static_cast<std::uint64_t>(value) << spare;
  return ir::isUnsigned(type) ? static_cast<std::int64_t>(raised >> spare) : static_cast<std::int64_t>(raised) >> spare;
}

Type comparedAs(Type left, Type right) {
  if (left == Type::Float || right == Type::Float) return Type::Float;
  return left == Type::U64 || right == Type::U64 ? Type::U64 : Type::I64;
}

std::optional<std::int64_t> compute(Kind kind, std::int64_t left, std::int64_t right, Type type) {
  if (type == Type::Float) return computeReal(kind, std::bit_cast<double>(left), std::bit_cast<double>(right));
  const auto a = static_cast<std::uint64_t>(left);
  const auto b = static_cast<std::uint64_t>(right);
  const bool natural = type == Type::U64;
  const bool below = natural ? a < b : left < right;
  const auto wrapped = [&](std::uint64_t value) { return wrap(static_cast<std::int64_t>(value), type); };
  if ((kind == Kind::Div || kind == Kind::Rem) &&
      (right == 0 || (right == -1 && left == std::numeric_limits<std::int64_t>::min())))
    return std::nullopt;
  if ((kind == Kind::Shl || kind == Kind::Shr) && b >= ir::bitsOf(type)) return std::nullopt;
  switch (kind) {
  case Kind::Add: return wrapped(a + b);
  case Kind::Sub: return wrapped(a - b);
  case Kind::Mul: return wrapped(a * b);
  case Kind::Div: return natural ? wrapped(a / b) : wrap(left / right, type);
  case Kind::Rem: return natural ? wrapped(a % b) : wrap(left % right, type);
  case Kind::Shl: return wrapped(a << b);
  case Kind::Shr: return natural ? wrapped(a >> b) : left >> right;
  case Kind::BitAnd: return wrapped(a & b);
  case Kind::BitOr: return wrapped(a | b);
  case Kind::BitXor: return wrapped(a ^ b);
  case Kind::Min: return below ? left : right;
  case Kind::Max: return below ? right : left;
  case Kind::Less: return below;
  case Kind::Equal: return left == right;
  default: return std::nullopt;
  }
}

std::optional<std::int64_t> computeMath(std::string_view function, std::int64_t first, std::int64_t second) {
  if (function.ends_with('f')) function.remove_suffix(1);
  const auto x = std::bit_cast<double>(first);
  double result = std::numeric_limits<double>::quiet_NaN();
  if (function == "sqrt")
    result = std::sqrt(x);
  else if (function == "floor")
    result = std::floor(x);
  else if (function == "round")
    result = std::round(x);
  else if (function == "log2")
    result = std::log2(x);
  else if (function == "abs" || function == "fabs")
    result = std::abs(x);
  else if (function == "pow")
    result = std::pow(x, std::bit_cast<double>(second));
  return std::isfinite(result) ? std::optional(std::bit_cast<std::int64_t>(result)) : std::nullopt;
}

std::int64_t convert(std::int64_t value, Type from, Type to) {
  if (from == to) return value;
  if (to == Type::Float)
    return std::bit_cast<std::int64_t>(from == Type::U64 ? static_cast<double>(static_cast<std::uint64_t>(value))
                                                         : static_cast<double>(value));
  if (from != Type::Float) return wrap(value, to);
  const auto real = std::bit_cast<double>(value);
  if (to == Type::Bool) return real != 0 ? 1 : 0;
  return std::abs(real) < 0x1p62 ? wrap(static_cast<std::int64_t>(real), to) : 0;
}

} // namespace warplint::symbolic
