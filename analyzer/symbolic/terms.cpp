#include "symbolic/terms.h"

#include "symbolic/budget.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace warplint::symbolic {
using ir::Operator;
namespace {

std::uint32_t hashOf(const Term& term) {
  std::uint64_t hash = static_cast<std::uint64_t>(term.value) * 0x9E3779B97F4A7C15ULL;
  for (const std::uint64_t part :
       {std::uint64_t{term.a}, std::uint64_t{term.b}, std::uint64_t{term.c}, static_cast<std::uint64_t>(term.kind)})
    hash = (hash ^ part ^ (hash >> 29U)) * 0xBF58476D1CE4E5B9ULL;
  return static_cast<std::uint32_t>(hash >> 32U);
}

/// Memory is one atom whatever type it is read as.
bool identical(const Term& left, const Term& right) {
  return left.kind == right.kind && left.a == right.a && left.b == right.b && left.c == right.c &&
         left.value == right.value && (left.type == right.type || left.kind == Kind::Select);
}

bool preservesValue(Type from, Type to) {
  if (!ir::isInteger(from) || !ir::isInteger(to) || to == Type::Bool) return false;
  return ir::bitsOf(from) < ir::bitsOf(to) && (ir::isUnsigned(from) || !ir::isUnsigned(to));
}

} // namespace

Gap Cause::gap() const { return {kind, fmt::format(fmt::runtime(reason), origin.name), origin.location()}; }

Terms::Terms() : terms_(1), table_(1024), true_(constant(1, Type::Bool)), false_(constant(0, Type::Bool)) {}

void Terms::grow() {
  std::vector<Slot> larger(table_.size() * 4);
  for (const Slot each : table_) {
    if (each.id == kNoTerm) continue;
    std::size_t slot = each.hash & (larger.size() - 1);
    while (larger[slot].id != kNoTerm) slot = (slot + 1) & (larger.size() - 1);
    larger[slot] = each;
  }
  table_ = std::move(larger);
}

TermId Terms::make(Term shape) {
  // A term's newest part is most likely in the processor's cache, and the table is not.
  constexpr unsigned kListed = 4;
  const auto known = [&](TermId id) {
    if (terms_[id].type == Type::Other) terms_[id].type = shape.type;
    return id;
  };
  if (const TermId newest = std::max({shape.a, shape.b, shape.c})) {
    unsigned listed = 0;
    for (TermId user = terms_[newest].firstUser; user != kNoTerm; user = terms_[user].nextUser, ++listed)
      if (identical(terms_[user], shape)) return known(user);
    if (listed < kListed) {
      const TermId id = append(shape);
      terms_[id].nextUser = std::exchange(terms_[newest].firstUser, id);
      return id;
    }
  }
  if (unique_ * 2 > table_.size()) grow();
  const std::uint32_t hash = hashOf(shape);
  std::size_t slot = hash & (table_.size() - 1);
  for (; table_[slot].id != kNoTerm; slot = (slot + 1) & (table_.size() - 1))
    if (table_[slot].hash == hash && identical(terms_[table_[slot].id], shape)) return known(table_[slot].id);
  ++unique_;
  table_[slot] = {hash, append(shape)};
  return table_[slot].id;
}

TermId Terms::append(Term shape) {
  shape.firstUser = shape.nextUser = kNoTerm;
  const std::uint8_t own = shape.traits;
  for (const TermId part : {shape.a, shape.b, shape.c}) {
    shape.traits |= terms_[part].traits;
    if (shape.kind != Kind::Label) shape.reads |= terms_[part].reads;
    shape.depth = std::max(shape.depth, terms_[part].depth + 1);
  }
  if (isAtom(shape.kind) || isAddress(shape.kind) || shape.kind == Kind::Opaque || shape.kind == Kind::Ite)
    shape.traits = (shape.traits & ~trait::kChoice) | own;
  shape.plain = static_cast<TermId>(terms_.size());
  terms_.push_back(shape);
  return shape.plain;
}

TermId Terms::traced(Term shape, TermId plain, const Origin* origin) {
  shape.firstUser = shape.nextUser = kNoTerm;
  shape.depth = 1;
  for (const TermId part : {shape.a, shape.b, shape.c})
    if (terms_[part].plain != part) shape.depth = std::max(shape.depth, terms_[part].depth + 1);
  if (shape.depth > budget::kDeepestTrace) return plain;
  shape.plain = plain;
  if (origin != nullptr && origin->unit != nullptr) {
    shape.origin = static_cast<std::uint32_t>(origins_.size());
    origins_.push_back(*origin);
  }
  terms_.push_back(shape);
  return static_cast<TermId>(terms_.size() - 1);
}

TermId Terms::mark(Kind kind, TermId value, const Origin& origin) {
  const bool literal = kind == Kind::Constant;
  return traced({.kind = kind,
                 .type = terms_[value].type,
                 .a = literal ? kNoTerm : value,
                 .value = literal ? terms_[value].value : 0},
                plain(value), &origin);
}

TermId Terms::constant(std::int64_t value, Type type) {
  return make({.kind = Kind::Constant, .type = type, .value = type == Type::Float ? value : wrap(value, type)});
}

TermId Terms::symbol(Type type, std::uint8_t traits) {
  return append({.kind = Kind::Symbol, .type = type, .traits = traits, .value = ++symbols_});
}

TermId Terms::gap(Type type, const Cause& cause) {
  const TermId id = symbol(type, trait::kGap | trait::kNoInput);
  causes_.emplace(id, cause);
  return id;
}

Gap Terms::gapIn(TermId id) const {
  for (id = plain(id); !causes_.contains(id);) {
    const Term& term = terms_[id];
    const std::array parts{term.a, term.b, term.c};
    const auto* next = std::ranges::find_if(parts, [&](TermId part) { return has(part, trait::kGap); });
    if (next == parts.end()) return {};
    id = *next;
  }
  return causes_.at(id).gap();
}

TermId Terms::key(std::string_view name) {
  const auto [entry, added] = keys_.try_emplace(name, kNoTerm);
  if (added) {
    entry->second = make({.kind = Kind::Key, .value = static_cast<std::int64_t>(keyNames_.size())});
    keyNames_.push_back(name);
  }
  return entry->second;
}

TermId Terms::apply(TermId left, TermId right, Type type) {
  return make({.kind = Kind::Apply, .type = type, .a = plain(left), .b = plain(right)});
}

std::optional<std::int64_t> Terms::integerOf(TermId id) const {
  const Term& term = terms_[plain(id)];
  return term.kind == Kind::Constant && term.type != Type::Float ? std::optional(term.value) : std::nullopt;
}

TermId Terms::bare(TermId id) const {
  id = plain(id);
  while (terms_[id].kind == Kind::Cast && terms_[id].type != Type::Float && terms_[terms_[id].a].type != Type::Float)
    id = terms_[id].a;
  return id;
}

bool Terms::same(TermId left, TermId right) const {
  return bare(left) == bare(right) || (integerOf(left) && integerOf(left) == integerOf(right));
}

TermId Terms::fold(Kind kind, TermId left, TermId right, Type type) {
  const Term a = terms_[left];
  const Term b = terms_[right];
  if (a.kind == Kind::Constant && b.kind == Kind::Constant) {
    const auto result =
        compute(kind, convert(a.value, a.type, a.type == Type::Float || type == Type::Float ? type : a.type),
                convert(b.value, b.type, b.type == Type::Float || type == Type::Float ? type : b.type), type);
    return result ? constant(*result, type) : symbol(type, trait::kNoInput);
  }
  if (std::max(a.depth, b.depth) > budget::kDeepestValue)
    return gap(type, {GapKind::Limit, "a value is computed in too many steps to follow"});
  if (kind == Kind::Min) return plainIte(less(left, right), left, right);
  const auto x = integerOf(left);
  const auto y = integerOf(right);
  if (y == 0 && (kind == Kind::Add || kind == Kind::Sub || kind == Kind::Shl || kind == Kind::Shr)) return left;
  if (y == 1 && (kind == Kind::Mul || kind == Kind::Div)) return left;
  if ((x == 0 && kind == Kind::Add) || (x == 1 && kind == Kind::Mul)) return right;
  if ((x == 0 || y == 0) && kind == Kind::Mul) return constant(0, type);
  return make({.kind = kind, .type = type, .a = left, .b = right});
}

TermId Terms::arithmetic(Kind kind, TermId left, TermId right, Type type, const Origin* origin) {
  return traced({.kind = kind, .type = type, .a = left, .b = right}, fold(kind, plain(left), plain(right), type),
                origin);
}

TermId Terms::binary(Operator op, TermId left, TermId right, Type type, const Origin* origin) {
  switch (op) {
  case Operator::Less: return less(left, right);
  case Operator::Greater: return less(right, left);
  case Operator::LessEqual: return negate(less(right, left));
  case Operator::GreaterEqual: return negate(less(left, right));
  case Operator::Equal: return equal(left, right);
  case Operator::NotEqual: return negate(equal(left, right));
  case Operator::Min: return arithmetic(Kind::Min, left, right, type, origin);
  case Operator::Max: return arithmetic(Kind::Max, left, right, type, origin);
  default: return arithmetic(static_cast<Kind>(op), left, right, type, origin);
  }
}

TermId Terms::cast(TermId value, Type type) {
  if (type == Type::Bool) return truthOf(value);
  if ((!ir::isInteger(type) && type != Type::Float) || terms_[value].type == type) return value;
  const Term term = plainTerm(value);
  TermId result = term.plain;
  if (term.kind == Kind::Constant)
    result = constant(convert(term.value, term.type, type), type);
  else if (term.type != type && term.kind != Kind::Status && !preservesValue(term.type, type))
    result = make({.kind = Kind::Cast, .type = type, .a = result});
  return traced({.kind = Kind::Cast, .type = type, .a = value}, result, nullptr);
}

TermId Terms::ceil(TermId value) {
  const Term term = plainTerm(value);
  const TermId result = term.kind == Kind::Constant
                            ? constant(compute(Kind::Ceil, term.value, 0, Type::Float).value_or(0), Type::Float)
                            : make({.kind = Kind::Ceil, .type = Type::Float, .a = term.plain});
  return traced({.kind = Kind::Ceil, .type = Type::Float, .a = value}, result, nullptr);
}

TermId Terms::single(TermId value) {
  const Term term = plainTerm(value);
  TermId result = term.plain;
  if (term.kind == Kind::Constant)
    result = constant(compute(Kind::Single, convert(term.value, term.type, Type::Float), 0, Type::Float).value_or(0),
                      Type::Float);
  else if (term.kind != Kind::Single)
    result = make({.kind = Kind::Single, .type = Type::Float, .a = term.plain});
  return traced({.kind = Kind::Single, .type = Type::Float, .a = value}, result, nullptr);
}

TermId Terms::label(TermId value, std::int64_t tag, std::uint32_t reads) {
  const Type type = plainTerm(value).type;
  const TermId result = make({.kind = Kind::Label, .type = type, .a = plain(value), .value = tag, .reads = reads});
  return traced({.kind = Kind::Label, .type = type, .a = value}, result, nullptr);
}

TermId Terms::opaque(TermId value) {
  const Term term = plainTerm(value);
  if ((term.traits & trait::kChoice) == 0 || term.type == Type::Bool) return value;
  return make({.kind = Kind::Opaque, .type = term.type, .traits = trait::kLoop, .a = term.plain});
}

TermId Terms::compare(Kind kind, TermId left, TermId right) {
  const Term a = terms_[left];
  const Term b = terms_[right];
  if (left == right && a.type != Type::Float) return truth(kind == Kind::Equal);
  if (a.kind == Kind::Constant && b.kind == Kind::Constant) {
    const Type type = comparedAs(a.type, b.type);
    return truth(compute(kind, convert(a.value, a.type, type), convert(b.value, b.type, type), type) == 1);
  }
  // A choice between constants, such as a function's error code, compares as its condition.
  constexpr std::uint32_t kShallow = 24;
  const auto choosesConstant = [&](const Term& term) {
    return term.kind == Kind::Ite && term.depth < kShallow && (integerOf(term.b) || integerOf(term.c));
  };
  if (choosesConstant(a) && b.kind == Kind::Constant)
    return plainIte(a.a, compare(kind, a.b, right), compare(kind, a.c, right));
  if (choosesConstant(b) && a.kind == Kind::Constant)
    return plainIte(b.a, compare(kind, left, b.b), compare(kind, left, b.c));
  if (kind == Kind::Less && integerOf(right) == 0 && ir::isUnsigned(a.type)) return false_;
  if (kind == Kind::Equal) {
    if (a.kind == Kind::Constant) return compare(kind, right, left);
    if (a.type == Type::Bool && integerOf(right) == 0) return negate(left);
    if (a.type == Type::Bool && integerOf(right) == 1) return left;
    const auto exists = [](const Term& term) {
      return term.kind == Kind::Object || term.kind == Kind::Function || term.kind == Kind::Handle;
    };
    const bool real = exists(a) || (a.kind == Kind::Item && exists(terms_[a.a])) || a.kind == Kind::FieldOf;
    if ((real && b.kind == Kind::Constant) || (exists(a) && exists(b))) return false_;
    if (b.kind == Kind::Constant && b.type != Type::Float)
      right = constant(b.value);
    else if (b.kind != Kind::Constant && right < left)
      std::swap(left, right);
  }
  return make({.kind = kind, .type = Type::Bool, .a = left, .b = right});
}

TermId Terms::less(TermId left, TermId right) { return compare(Kind::Less, plain(left), plain(right)); }

TermId Terms::equal(TermId left, TermId right) { return compare(Kind::Equal, plain(left), plain(right)); }

TermId Terms::truthOf(TermId value) {
  const Term term = plainTerm(value);
  return term.type == Type::Bool
             ? term.plain
             : negate(equal(value, constant(0, term.type == Type::Float ? Type::Float : Type::I64)));
}

TermId Terms::negate(TermId condition) {
  if (condition == true_ || condition == false_) return truth(condition == false_);
  return terms_[condition].kind == Kind::Not ? terms_[condition].a
                                             : make({.kind = Kind::Not, .type = Type::Bool, .a = condition});
}

bool Terms::opposite(TermId left, TermId right) const {
  return (terms_[left].kind == Kind::Not && terms_[left].a == right) ||
         (terms_[right].kind == Kind::Not && terms_[right].a == left);
}

TermId Terms::both(TermId left, TermId right) {
  if (left == true_ || left == right) return right;
  if (right == true_) return left;
  if (left == false_ || right == false_ || opposite(left, right)) return false_;
  for (const auto& [whole, part] : {std::pair(left, right), std::pair(right, left)}) {
    const Term& term = terms_[whole];
    if (term.kind != Kind::And) continue;
    if (term.a == part || term.b == part) return whole;
    if (opposite(term.a, part) || opposite(term.b, part)) return false_;
  }
  return make({.kind = Kind::And, .type = Type::Bool, .a = left, .b = right});
}

TermId Terms::either(TermId left, TermId right) { return negate(both(negate(left), negate(right))); }

TermId Terms::plainIte(TermId condition, TermId then, TermId otherwise) {
  if (condition == true_ || then == otherwise) return then;
  if (condition == false_) return otherwise;
  const Term test = terms_[condition];
  if (test.kind == Kind::Not) return plainIte(test.a, otherwise, then);
  if (terms_[then].kind == Kind::Ite && terms_[then].a == condition)
    return plainIte(condition, terms_[then].b, otherwise);
  if (terms_[otherwise].kind == Kind::Ite && terms_[otherwise].a == condition)
    return plainIte(condition, then, terms_[otherwise].c);
  const Type type =
      terms_[then].type != Type::Other && terms_[then].type != Type::Bool ? terms_[then].type : terms_[otherwise].type;
  if (terms_[then].type == Type::Bool && terms_[otherwise].type == Type::Bool) {
    if (then == true_) return either(condition, otherwise);
    if (otherwise == true_) return either(negate(condition), then);
    return either(both(condition, then), both(negate(condition), otherwise));
  }
  if (integerOf(then) && integerOf(then) == integerOf(otherwise)) return then;
  // A lower clamp, however it is spelled, does not make its constant known.
  const auto near = [&](TermId bound, TermId result, std::int64_t step) {
    const auto limit = integerOf(bound);
    return limit && (integerOf(result) == limit || integerOf(result) == wrap(*limit, Type::I32) + step);
  };
  bool clamps = false;
  if (test.kind == Kind::Less)
    clamps = (same(test.a, otherwise) && near(test.b, then, -1)) || (same(test.b, then) && near(test.a, otherwise, 1));
  else if (test.kind == Kind::Equal)
    clamps = same(test.a, otherwise) && integerOf(test.b) == 0 && integerOf(then) == 1;
  const auto choosable = [&](TermId id) {
    return terms_[id].kind == Kind::Constant || terms_[id].kind == Kind::Function || has(id, trait::kChoice);
  };
  const TermId clamped = integerOf(then) ? otherwise : then;
  const bool choice = clamps ? has(clamped, trait::kChoice) : choosable(then) || choosable(otherwise);
  return make({.kind = Kind::Ite,
               .type = type == Type::Bool ? Type::I32 : type,
               .traits = choice ? trait::kChoice : std::uint8_t{0},
               .a = condition,
               .b = then,
               .c = otherwise,
               .value = clamps ? 1 : 0});
}

TermId Terms::ite(TermId condition, TermId then, TermId otherwise) {
  if (condition == true_ || plain(then) == plain(otherwise)) return then;
  if (condition == false_) return otherwise;
  const TermId result = plainIte(condition, plain(then), plain(otherwise));
  if (plain(then) == then && plain(otherwise) == otherwise) return result;
  return traced({.kind = Kind::Ite, .type = terms_[result].type, .a = condition, .b = then, .c = otherwise}, result,
                nullptr);
}

void Terms::conjuncts(TermId condition, std::vector<TermId>& parts) {
  const Term term = terms_[condition];
  if (term.kind == Kind::And) {
    conjuncts(term.a, parts);
    conjuncts(term.b, parts);
  } else if (condition != true_) {
    parts.push_back(condition);
  }
}

} // namespace warplint::symbolic
