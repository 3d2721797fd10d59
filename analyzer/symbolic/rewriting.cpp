// Terms made again from other parts.
#include "symbolic/terms.h"

namespace warplint::symbolic {

TermId Terms::rebuilt(TermId id, TermId a, TermId b, TermId c) {
  const Term term = terms_[id];
  if (a == term.a && b == term.b && c == term.c) return id;
  if (term.kind <= Kind::Max) return fold(term.kind, a, b, term.type);
  switch (term.kind) {
  case Kind::Less:
  case Kind::Equal: return compare(term.kind, a, b);
  case Kind::Not: return negate(truthOf(a));
  case Kind::And: return both(truthOf(a), truthOf(b));
  case Kind::Ite: return plainIte(truthOf(a), b, c);
  case Kind::Cast: return plain(cast(a, term.type));
  case Kind::Ceil: return plain(ceil(a));
  case Kind::Single: return plain(single(a));
  case Kind::Opaque: return opaque(a);
  case Kind::Label: return a;
  case Kind::Select: return plain(select(a, b, term.type));
  default: return make({.kind = term.kind, .type = term.type, .a = a, .b = b, .c = c, .value = term.value});
  }
}

TermId Terms::rewrite(TermId id, std::unordered_map<TermId, TermId>& memo) {
  id = plain(id);
  if (const auto known = memo.find(id); known != memo.end()) return known->second;
  const Term term = terms_[id];
  // An unknown that is made again from other parts would lose its tie to the conditions that name it.
  if (term.a == kNoTerm ||
      (isAtom(term.kind) && term.reads == 0 && (term.traits & (trait::kLoop | trait::kStatus)) == 0))
    return id;
  const TermId a = rewrite(term.a, memo);
  if (term.kind == Kind::Ite && (a == true_ || a == false_))
    return memo[id] = rewrite(a == true_ ? term.b : term.c, memo);
  const TermId b = rewrite(term.b, memo);
  const TermId c = rewrite(term.c, memo);
  return memo[id] = rebuilt(id, a, b, c);
}

TermId Terms::resolved(TermId id) {
  id = plain(id);
  const Term term = terms_[id];
  if ((term.traits & trait::kLoop) == 0) return id;
  if (const auto known = resolved_.find(id); known != resolved_.end()) return known->second;
  if (const auto definition = definitions_.find(id); definition != definitions_.end()) {
    // Through an inner loop, a variable's definition can lead back to the variable.
    if (!resolving_.insert(id).second)
      return gap(term.type, {GapKind::WidenedLoop, "nested loops change a value in a way that has no closed form", {}});
    const TermId value = resolved(definition->second);
    resolving_.erase(id);
    return resolved_[id] = value;
  }
  const TermId a = resolved(term.a);
  const TermId b = resolved(term.b);
  const TermId c = resolved(term.c);
  return resolved_[id] = rebuilt(id, a, b, c);
}

TermId Terms::exact(TermId id) {
  id = plain(id);
  const Term term = terms_[id];
  const bool narrow = term.type == Type::I32 || term.type == Type::U32;
  // A small negative offset that was converted to unsigned means what it did before.
  if (term.kind == Kind::Constant && term.type == Type::U32 && term.value >= 0xFF000000)
    return constant(wrap(term.value, Type::I32));
  const bool bitwise = term.kind >= Kind::BitAnd && term.kind <= Kind::BitXor;
  if (term.kind >= Kind::Constant || bitwise || term.type == Type::Float || terms_[term.a].type == Type::Float)
    return id;
  if (const auto known = exact_.find(id); known != exact_.end()) return known->second;
  const TermId a = exact(term.a);
  const TermId b = exact(term.b);
  const TermId c = exact(term.c);
  if (narrow && term.kind == Kind::Cast) return exact_[id] = a;
  return exact_[id] = narrow && term.kind <= Kind::Max ? fold(term.kind, a, b, Type::I64) : rebuilt(id, a, b, c);
}

} // namespace warplint::symbolic
