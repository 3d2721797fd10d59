// Records and arrays as values: a chain of stores over an unknown or zeroed base.
#include "symbolic/budget.h"
#include "symbolic/terms.h"

namespace warplint::symbolic {

TermId Terms::without(TermId aggregate, TermId key) {
  const Term term = terms_[aggregate];
  if (term.kind != Kind::With) return aggregate;
  if (term.b == key) return term.a;
  const TermId base = without(term.a, key);
  return base == term.a ? aggregate : make({.kind = Kind::With, .a = base, .b = term.b, .c = term.c});
}

TermId Terms::with(TermId aggregate, TermId key, TermId value) {
  key = integerOf(key) ? constant(terms_[plain(key)].value) : plain(key);
  unsigned entries = 0;
  for (TermId link = plain(aggregate); terms_[link].kind == Kind::With; link = terms_[link].a) ++entries;
  // Once an index is unknown, any item may have changed.
  const bool placed = terms_[key].kind == Kind::Key || terms_[key].kind == Kind::Constant;
  if (entries >= budget::kEntriesOfAggregate || !placed) aggregate = symbol(Type::Other, trait::kNoInput);
  const TermId result = make({.kind = Kind::With, .a = without(plain(aggregate), key), .b = key, .c = plain(value)});
  if (plain(aggregate) == aggregate && plain(value) == value) return result;
  return traced({.kind = Kind::With, .a = aggregate, .b = key, .c = value}, result, nullptr);
}

TermId Terms::selectUncached(TermId aggregate, TermId key, Type type) {
  const Term term = terms_[aggregate];
  switch (term.kind) {
  case Kind::Zero: return type == Type::Other ? aggregate : constant(0, type);
  case Kind::With: {
    if (term.b == key) return term.c;
    const bool named = terms_[key].kind == Kind::Key || terms_[term.b].kind == Kind::Key;
    if (named || (integerOf(key) && integerOf(term.b))) return selectUncached(term.a, key, type);
    // Of the records that an unknown index may pick, nothing is worth knowing.
    if (terms_[plain(term.c)].type == Type::Other &&
        (has(key, trait::kLoop) || !integerOf(term.b) || terms_[plain(term.c)].depth > 6))
      return make({.kind = Kind::Select, .type = type, .a = term.plain, .b = key});
    return ite(equal(key, term.b), term.c, selectUncached(term.a, key, type));
  }
  case Kind::Ite: return ite(term.a, select(term.b, key, type), select(term.c, key, type));
  case Kind::Opaque: return opaque(select(term.a, key, type));
  case Kind::Named:
  case Kind::Chosen: {
    const TermId part = select(term.a, key, type);
    if (isAddress(plainTerm(part).kind)) return part;
    return traced({.kind = term.kind, .type = terms_[part].type, .a = part, .b = key, .origin = term.origin},
                  plain(part), nullptr);
  }
  default: return make({.kind = Kind::Select, .type = type, .a = term.plain, .b = key});
  }
}

TermId Terms::select(TermId aggregate, TermId key, Type type) {
  key = integerOf(key) ? constant(terms_[plain(key)].value) : plain(key);
  if (terms_[aggregate].kind != Kind::Ite) return selectUncached(aggregate, key, type);
  const std::uint64_t slot =
      (std::uint64_t{aggregate} << 33U) | (std::uint64_t{key} << 1U) | (type == Type::Other ? 0U : 1U);
  if (const auto known = selections_.find(slot); known != selections_.end()) return known->second;
  const TermId result = selectUncached(aggregate, key, type);
  return selections_[slot] = result;
}

} // namespace warplint::symbolic
