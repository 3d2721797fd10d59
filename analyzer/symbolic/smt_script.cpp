#include "symbolic/smt_script.h"

#include "symbolic/evaluator.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace warplint::symbolic {
namespace {

/// Below this, a float holds integers exactly, and a quotient that is no integer is never rounded to one.
constexpr Wide kExactInFloat = Wide{1} << 24;

std::string literal(Wide value) { return value < 0 ? fmt::format("(- {})", -value) : fmt::format("{}", value); }

class Writer {
public:
  Writer(const Terms& terms, Intervals& intervals) : terms_(terms), intervals_(intervals) {}

  SmtScript write(std::span<const TermId> conditions) && {
    for (const TermId condition : conditions) require(truth(condition));
    return std::move(script_);
  }

private:
  void require(const std::string& condition) { script_.text += fmt::format("(assert {})\n", condition); }

  /// Names count up, so that equal questions have equal scripts.
  std::string declare(const char* sort) {
    std::string name = fmt::format("v{}", count_++);
    script_.text += fmt::format("(declare-const {} {})\n", name, sort);
    return name;
  }
  std::string define(const char* sort, const std::string& body) {
    if (!body.starts_with('(')) return body;
    std::string name = fmt::format("v{}", count_++);
    script_.text += fmt::format("(define-const {} {} {})\n", name, sort, body);
    return name;
  }
  std::string anyIn(Interval range) {
    std::string name = declare("Int");
    require(fmt::format("(<= {} {} {})", literal(range.low), name, literal(range.high)));
    return name;
  }

  std::string fitted(const std::string& value, Interval range, Type type) {
    const Interval whole = Interval::of(type);
    if (range.within(whole)) return value;
    const Wide period = whole.high - whole.low + 1;
    const std::string name = define("Int", value);
    if (!range.within({whole.low - period, whole.high + period}))
      return fmt::format("(+ (mod (- {0} {1}) {2}) {1})", name, literal(whole.low), period);
    std::string result = name;
    if (range.low < whole.low)
      result = fmt::format("(ite (< {0} {1}) (+ {0} {2}) {3})", name, literal(whole.low), period, result);
    if (range.high > whole.high)
      result = fmt::format("(ite (> {0} {1}) (- {0} {2}) {3})", name, literal(whole.high), period, result);
    return result;
  }
  std::string numberAs(TermId id, Type type) { return fitted(number(id), intervals_.of(id), type); }

  /// Division that rounds towards zero.
  std::string quotient(const std::string& left, const std::string& right, bool natural) {
    return natural ? fmt::format("(div {} {})", left, right)
                   : fmt::format("(ite (>= {0} 0) (div {0} {1}) (- (div (- {0}) {1})))", left, right);
  }

  /// One case for each amount keeps the formula linear.
  std::string shifted(const Term& term, const std::string& value, const std::string& amount) {
    const Interval amounts = intervals_.of(term.b);
    const Wide last = std::clamp<Wide>(amounts.high, 0, ir::bitsOf(term.type) - 1);
    const auto by = [&](Wide bits) {
      return fmt::format("({} {} {})", term.kind == Kind::Shl ? "*" : "div", value, Wide{1} << bits);
    };
    std::string result = by(last);
    for (Wide bits = last - 1; bits >= std::max<Wide>(amounts.low, 0); --bits)
      result = fmt::format("(ite (= {} {}) {} {})", amount, bits, by(bits), result);
    return result;
  }

  /// The sum of the runs of bits that the mask keeps.
  static std::string masked(const std::string& value, std::int64_t mask) {
    if (mask < 0) return fmt::format("(- {} {})", value, masked(value, ~mask));
    std::string sum = "(+ 0";
    for (auto rest = static_cast<std::uint64_t>(mask); rest != 0;) {
      const int low = std::countr_zero(rest);
      const int high = low + std::countr_one(rest >> low);
      sum += fmt::format(" (- (mod {0} {1}) (mod {0} {2}))", value, Wide{1} << high, Wide{1} << low);
      rest &= ~std::uint64_t{0} << high;
    }
    return sum + ")";
  }

  std::string bitwise(TermId id, const std::string& left, const std::string& right) {
    const Term& term = terms_[id];
    const auto mask = terms_.integerOf(term.b) ? terms_.integerOf(term.b) : terms_.integerOf(term.a);
    std::string common;
    if (mask) {
      common = masked(terms_.integerOf(term.b) ? left : right, *mask);
    } else {
      common = anyIn(Interval::of(term.type));
      for (const std::string& side : {left, right})
        require(fmt::format("(=> (>= {0} 0) (<= 0 {1} {0}))", side, common));
    }
    if (term.kind == Kind::BitAnd) return common;
    return fmt::format("(- (+ {} {}) (* {} {}))", left, right, term.kind == Kind::BitOr ? 1 : 2, common);
  }

  std::string arithmetic(TermId id) {
    const Term& term = terms_[id];
    if (term.kind <= Kind::Mul) {
      const std::string left = number(term.a);
      const std::string result = fmt::format("({} {} {})", "+-*"[static_cast<int>(term.kind)], left, number(term.b));
      return overflowIsUndefined(term.type) ? result : fitted(result, intervals_.exact(id), term.type);
    }
    const Type type = comparedAs(term.type, term.type);
    const std::string left = define("Int", numberAs(term.a, type));
    const std::string right = define("Int", numberAs(term.b, type));
    const bool natural = type == Type::U64 || intervals_.of(term.a).low >= 0;
    std::string result;
    if (term.kind == Kind::Div)
      result = quotient(left, right, natural);
    else if (term.kind == Kind::Rem)
      result = natural ? fmt::format("(mod {} {})", left, right)
                       : fmt::format("(ite (>= {0} 0) (mod {0} {1}) (- (mod (- {0}) {1})))", left, right);
    else if (term.kind <= Kind::Shr)
      result = shifted(term, left, right);
    else if (term.kind <= Kind::BitXor)
      return bitwise(id, left, right);
    else
      result = fmt::format("(ite ({2} {0} {1}) {0} {1})", left, right, term.kind == Kind::Min ? '<' : '>');
    return fitted(result, intervals_.exact(id), term.type);
  }

  /// The integer that a floating value was converted from; empty if it is none.
  std::string wholeOf(TermId id) {
    const Term& term = terms_[id];
    if (term.type != Type::Float) return number(id);
    if (term.kind == Kind::Single || term.kind == Kind::Cast) return wholeOf(term.a);
    const auto value = std::bit_cast<double>(term.value);
    const bool whole = term.kind == Kind::Constant && std::abs(value) < 0x1p53 && value == std::floor(value);
    return whole ? literal(static_cast<std::int64_t>(value)) : "";
  }

  /// Counts of blocks often pass through floating point: ceil(n / 256.0).
  std::string fromFloat(TermId id) {
    std::string any = anyIn(Interval::of(terms_[id].type));
    TermId inner = terms_[id].a;
    bool roundsUp = false;
    for (; terms_[inner].kind == Kind::Ceil || terms_[inner].kind == Kind::Single; inner = terms_[inner].a)
      roundsUp |= terms_[inner].kind == Kind::Ceil;
    const bool divides = terms_[inner].kind == Kind::Div && terms_[inner].type == Type::Float;
    const std::string top = wholeOf(divides ? terms_[inner].a : inner);
    const std::string bottom = divides ? wholeOf(terms_[inner].b) : "1";
    if (top.empty() || bottom.empty() || ir::bitsOf(terms_[id].type) < 32) return any;
    return fmt::format("(ite (and (<= 0 {0} {2}) (<= 1 {1} {2})) (div {3} {1}) {4})", top, bottom, kExactInFloat,
                       roundsUp ? fmt::format("(+ {} {} (- 1))", top, bottom) : top, any);
  }

  std::string numberBody(TermId id) {
    const Term& term = terms_[id];
    const bool floats =
        terms_[term.a].type == Type::Float || terms_[term.b].type == Type::Float || terms_[term.c].type == Type::Float;
    if (isAtom(term.kind) && term.type != Type::Float) {
      script_.atoms.push_back(id);
      return script_.names.emplace_back(anyIn(intervals_.of(id)));
    }
    if (term.kind == Kind::Cast && floats && term.type != Type::Float) return fromFloat(id);
    if (term.kind >= Kind::Less && term.kind <= Kind::And) return fmt::format("(ite {} 1 0)", truth(id));
    if (term.type == Type::Float || (floats && term.kind < Kind::Constant)) return anyIn(Interval::of(term.type));
    if (term.kind <= Kind::Max) return arithmetic(id);
    switch (term.kind) {
    case Kind::Constant: return literal(numberOf(term.value, term.type));
    case Kind::Status:
    case Kind::Zero: return "0";
    case Kind::Opaque:
    case Kind::Label: return number(term.a);
    case Kind::Cast: return numberAs(term.a, term.type);
    case Kind::Ite: {
      const std::string test = truth(term.a);
      const std::string then = number(term.b);
      return fmt::format("(ite {} {} {})", test, then, number(term.c));
    }
    case Kind::Item: {
      const std::string base = number(term.a);
      return fmt::format("(+ {} (* {} {}))", base, std::max<std::int64_t>(term.value, 1), number(term.b));
    }
    default: return literal(numberOfAddress(id));
    }
  }

  std::string truthBody(TermId id) {
    const Term& term = terms_[id];
    if (term.kind == Kind::Not) return fmt::format("(not {})", truth(term.a));
    if (term.kind == Kind::And) {
      const std::string left = truth(term.a);
      return fmt::format("(and {} {})", left, truth(term.b));
    }
    if (term.kind != Kind::Less && term.kind != Kind::Equal) return fmt::format("(distinct {} 0)", number(id));
    const Type type = comparedAs(terms_[term.a].type, terms_[term.b].type);
    if (type == Type::Float) return declare("Bool");
    const std::string left = numberAs(term.a, type);
    return fmt::format("({} {} {})", term.kind == Kind::Less ? '<' : '=', left, numberAs(term.b, type));
  }

  std::string number(TermId id) {
    if (const auto known = numbers_.find(id); known != numbers_.end()) return known->second;
    const std::string body = numberBody(id);
    return numbers_[id] = terms_[id].kind == Kind::Constant ? body : define("Int", body);
  }
  std::string truth(TermId id) {
    if (const auto known = truths_.find(id); known != truths_.end()) return known->second;
    const std::string body = truthBody(id);
    return truths_[id] = define("Bool", body);
  }

  const Terms& terms_;
  Intervals& intervals_;
  SmtScript script_;
  std::unordered_map<TermId, std::string> numbers_;
  std::unordered_map<TermId, std::string> truths_;
  unsigned count_ = 0;
};

} // namespace

SmtScript writeScript(const Terms& terms, Intervals& intervals, std::span<const TermId> conditions) {
  return Writer(terms, intervals).write(conditions);
}

} // namespace warplint::symbolic
