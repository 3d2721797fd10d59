#include "symbolic/evaluator.h"

namespace warplint::symbolic {
namespace {

bool overflows(Kind kind, std::int64_t left, std::int64_t right, Type type) {
  if (!overflowIsUndefined(type) || kind > Kind::Mul) return false;
  std::int64_t exact = 0;
  bool carried = false;
  if (kind == Kind::Mul)
    carried = __builtin_mul_overflow(left, right, &exact);
  else
    carried =
        kind == Kind::Add ? __builtin_add_overflow(left, right, &exact) : __builtin_sub_overflow(left, right, &exact);
  return carried || wrap(exact, type) != exact;
}

} // namespace

std::optional<std::int64_t> Evaluator::alsoAs(TermId term, Type type) {
  const auto result = also(term);
  const Type own = terms_[term].type;
  return result && (own == Type::Float) != (type == Type::Float) ? convert(*result, own, type) : result;
}

std::optional<std::int64_t> Evaluator::compute(TermId id) {
  const Term& term = terms_[id];
  if (isAtom(term.kind)) {
    if (const auto given = assignment_->find(id); given != assignment_->end()) return given->second;
    if (blocking_ == kNoTerm) blocking_ = id;
    return std::nullopt;
  }
  switch (term.kind) {
  case Kind::Constant: return term.value;
  case Kind::Status:
  case Kind::Zero: return 0;
  case Kind::Opaque:
  case Kind::Label: return also(term.a);
  case Kind::Not: {
    const auto inner = also(term.a);
    return inner ? std::optional<std::int64_t>(*inner == 0) : std::nullopt;
  }
  case Kind::And: {
    const TermId before = blocking_;
    const auto left = also(term.a);
    const auto right = left == 0 ? left : also(term.b);
    if (right == 0) blocking_ = before;
    return right == 0 || left ? right : std::nullopt;
  }
  case Kind::Ite: {
    const auto test = also(term.a);
    return test ? alsoAs(*test != 0 ? term.b : term.c, term.type) : std::nullopt;
  }
  case Kind::Cast: {
    const auto inner = also(term.a);
    return inner ? std::optional(convert(*inner, terms_[term.a].type, term.type)) : std::nullopt;
  }
  case Kind::Ceil:
  case Kind::Single: {
    const auto inner = alsoAs(term.a, Type::Float);
    return inner ? symbolic::compute(term.kind, *inner, 0, Type::Float) : std::nullopt;
  }
  case Kind::Item: {
    const auto base = also(term.a);
    const auto index = base ? also(term.b) : std::nullopt;
    const auto bytes =
        index ? symbolic::compute(Kind::Mul, *index, std::max<std::int64_t>(term.value, 1), Type::I64) : std::nullopt;
    return base && bytes ? symbolic::compute(Kind::Add, *base, *bytes, Type::I64) : std::nullopt;
  }
  default:
    if (term.kind > Kind::Equal) return numberOfAddress(id);
  }
  const Type type = term.kind >= Kind::Less ? comparedAs(terms_[term.a].type, terms_[term.b].type) : term.type;
  const auto left = alsoAs(term.a, type);
  const auto right = left ? alsoAs(term.b, type) : std::nullopt;
  if (!left || !right || overflows(term.kind, *left, *right, type)) return std::nullopt;
  return symbolic::compute(term.kind, *left, *right, type);
}

std::optional<std::int64_t> Evaluator::also(TermId term) {
  if (slots_[term].round == round_) return slots_[term].value;
  ++work_;
  const auto result = compute(term);
  slots_[term] = {round_, result};
  return result;
}

std::optional<std::int64_t> Evaluator::evaluate(TermId term, const Assignment& assignment) {
  if (slots_.size() < terms_.size()) slots_.resize(terms_.size() + (terms_.size() / 2));
  ++round_;
  assignment_ = &assignment;
  blocking_ = kNoTerm;
  return also(terms_.plain(term));
}

const std::vector<TermId>& Evaluator::atomsOf(TermId term) {
  const auto [entry, added] = atoms_.try_emplace(terms_.plain(term));
  std::vector<TermId>& atoms = entry->second;
  if (added)
    visit({entry->first}, [&](TermId id) {
      if (isAtom(terms_[id].kind)) atoms.push_back(id);
    });
  return atoms;
}

} // namespace warplint::symbolic
