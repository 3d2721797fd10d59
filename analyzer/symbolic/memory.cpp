#include "symbolic/memory.h"

#include "symbolic/budget.h"

#include <algorithm>

namespace warplint::symbolic {
namespace {

bool spend(unsigned& budget) {
  if (budget == 0) return false;
  --budget;
  return true;
}

bool isFewChoices(const Terms& terms, TermId address, std::uint32_t& budget) {
  const Term& term = terms[address];
  if (term.kind == Kind::FieldOf || term.kind == Kind::Item) return isFewChoices(terms, term.a, budget);
  if (term.kind != Kind::Ite) return true;
  return spend(budget) && isFewChoices(terms, term.b, budget) && isFewChoices(terms, term.c, budget);
}

bool hasManyChoices(const Terms& terms, TermId aggregate, unsigned& budget) {
  while (terms[aggregate].kind == Kind::With) aggregate = terms[aggregate].a;
  const Term& term = terms[aggregate];
  return term.kind == Kind::Ite &&
         (!spend(budget) || hasManyChoices(terms, term.b, budget) || hasManyChoices(terms, term.c, budget));
}

/// The choice at the root of an address, if it is worth following.
TermId choiceIn(const Terms& terms, TermId address) {
  while (terms[address].kind == Kind::FieldOf || terms[address].kind == Kind::Item) address = terms[address].a;
  std::uint32_t choices = budget::kPointerChoices;
  return terms[address].kind == Kind::Ite && isFewChoices(terms, address, choices) ? address : kNoTerm;
}

TermId rerooted(Memory& memory, TermId address, TermId root) {
  const Term term = memory.terms[address];
  if (term.kind == Kind::Item) return memory.offset(rerooted(memory, term.a, root), term.b, term.value, term.c);
  if (term.kind != Kind::FieldOf) return root;
  return memory.terms.make(
      {.kind = Kind::FieldOf, .type = Type::Pointer, .a = rerooted(memory, term.a, root), .b = term.b});
}

} // namespace

TermId Memory::create(Object object) {
  objects_.push_back(object);
  return terms.append(
      {.kind = Kind::Object, .type = Type::Pointer, .value = static_cast<std::int64_t>(objects_.size() - 1)});
}

TermId Memory::allocate(Object object) { return firstItem(create(object), 0); }

TermId Memory::firstItem(TermId array, std::int64_t itemBytes) {
  return terms.make(
      {.kind = Kind::Item, .type = Type::Pointer, .a = terms.plain(array), .b = terms.constant(0), .value = itemBytes});
}

TermId Memory::offset(TermId pointer, TermId index, std::int64_t itemBytes, TermId length) {
  const Term base = terms.plainTerm(pointer);
  const auto constant = terms.integerOf(index);
  if (constant == 0 && length == kNoTerm) return base.plain;
  Term item{.kind = Kind::Item,
            .type = Type::Pointer,
            .a = base.plain,
            .b = constant ? terms.constant(*constant) : terms.plain(index),
            .c = length,
            .value = itemBytes};
  if (base.kind == Kind::Item && (base.value == itemBytes || terms.integerOf(base.b) == 0)) {
    item.a = base.a;
    item.b = terms.plain(terms.arithmetic(Kind::Add, base.b, item.b, Type::I64));
  }
  return terms.make(item);
}

Place Memory::place(TermId address) {
  Place result;
  address = terms.plain(address);
  for (; terms[address].kind == Kind::FieldOf || terms[address].kind == Kind::Item; address = terms[address].a)
    result.steps.push_back(address);
  if (terms[address].kind == Kind::Object) {
    result.object = static_cast<std::uint32_t>(terms[address].value);
  } else {
    // An unknown pointer leads into an array of its own, so that *p and p[0] are one place.
    const auto [entry, added] = pointees_.try_emplace(address, objects_.size());
    if (added) objects_.push_back({.initial = terms.apply(terms.key("*"), address, Type::Other), .pointer = address});
    result.object = entry->second;
    if (result.steps.empty() || terms[result.steps.back()].kind != Kind::Item)
      result.steps.push_back(firstItem(address, 0));
  }
  std::ranges::reverse(result.steps);
  return result;
}

std::vector<std::pair<TermId, TermId>> Memory::alternatives(TermId address) {
  address = terms.plain(address);
  const TermId choice = choiceIn(terms, address);
  if (choice == kNoTerm) return {{address, terms.truth(true)}};
  const Term parts = terms[choice];
  std::vector<std::pair<TermId, TermId>> all;
  for (const auto& [root, taken] : {std::pair(parts.b, parts.a), std::pair(parts.c, terms.negate(parts.a))})
    for (const auto& [inner, condition] : alternatives(rerooted(*this, address, root)))
      all.emplace_back(inner, terms.both(taken, condition));
  return all;
}

TermId Memory::byteOffset(const Place& place) {
  TermId total = terms.constant(0);
  for (const TermId step : place.steps) {
    const Term item = terms[step];
    if (item.kind != Kind::Item || terms.integerOf(item.b) == 0) continue;
    if (item.value == 0) return kNoTerm;
    total = terms.arithmetic(Kind::Add, total,
                             terms.arithmetic(Kind::Mul, item.b, terms.constant(item.value), Type::I64), Type::I64);
  }
  return terms.plain(total);
}

TermId Memory::content(const State& state, std::uint32_t object, Type type) {
  if (const TermId held = maps.find(state.cells, object)) return read(held);
  if (objects_[object].initial != kNoTerm) return objects_[object].initial;
  const bool uninitialized = objects_[object].storage != Storage::Static;
  const TermId outside = terms.make({.kind = Kind::Symbol,
                                     .traits = uninitialized ? trait::kNoInput : trait::kState,
                                     .value = uninitialized ? -1 : -2});
  return terms.select(outside, terms.constant(object), type);
}

TermId Memory::load(const State& state, TermId address, Type type) {
  address = terms.plain(address);
  if (terms[address].kind == Kind::Object)
    return content(state, static_cast<std::uint32_t>(terms[address].value), type);
  if (const TermId choice = choiceIn(terms, address)) {
    const Term parts = terms[choice];
    return terms.ite(parts.a, load(state, rerooted(*this, address, parts.b), type),
                     load(state, rerooted(*this, address, parts.c), type));
  }
  const Place at = place(address);
  TermId value = content(state, at.object);
  for (const TermId step : at.steps)
    value = terms.select(value, terms[step].b, step == at.steps.back() ? type : Type::Other);
  return value;
}

TermId Memory::replaced(TermId whole, std::span<const TermId> steps, TermId value) {
  if (steps.empty()) return value;
  const TermId key = terms[steps.front()].b;
  if (steps.size() > 1) value = replaced(terms.select(whole, key, Type::Other), steps.subspan(1), value);
  return terms.with(whole, key, value);
}

void Memory::store(State& state, TermId address, TermId value) {
  address = terms.plain(address);
  if (const TermId choice = choiceIn(terms, address)) {
    const Term parts = terms[choice];
    for (const auto& [root, taken] : {std::pair(parts.b, parts.a), std::pair(parts.c, terms.negate(parts.a))}) {
      const TermId target = rerooted(*this, address, root);
      store(state, target, terms.ite(taken, value, load(state, target, terms[value].type)));
    }
    return;
  }
  const Place at = place(address);
  if (!at.steps.empty()) value = replaced(content(state, at.object), at.steps, value);
  state.cells = maps.set(state.cells, at.object, value);
}

void Memory::forget(State& state, TermId pointer, std::uint8_t traits) {
  const Term term = terms.plainTerm(pointer);
  if (const TermId choice = choiceIn(terms, term.plain)) {
    forget(state, rerooted(*this, term.plain, terms[choice].b), traits);
    forget(state, rerooted(*this, term.plain, terms[choice].c), traits);
    return;
  }
  if (term.kind == Kind::Constant || term.kind == Kind::Function || term.kind == Kind::Handle) return;
  Place at = place(pointer);
  while (!at.steps.empty() && terms[at.steps.back()].kind == Kind::Item) at.steps.pop_back();
  const TermId held = at.steps.empty() ? maps.find(state.cells, at.object) : kNoTerm;
  if (isUnread(held) && terms[held].traits == traits) return;
  // A Select takes the type of its first use.
  TermId fresh = terms.append({.kind = Kind::Select, .a = terms.symbol(Type::Other, traits), .b = zero_});
  if (at.steps.empty()) {
    unread_.resize(std::max<std::size_t>(unread_.size(), fresh + 1));
    unread_[fresh] = true;
  } else {
    fresh = replaced(content(state, at.object), at.steps, fresh);
  }
  state.cells = maps.set(state.cells, at.object, fresh);
}

bool Memory::collectKeys(TermId aggregate, std::vector<TermId>& keys, TermId& base, unsigned& budget) const {
  for (; terms[aggregate].kind == Kind::With; aggregate = terms[aggregate].a)
    if (std::ranges::find(keys, terms[aggregate].b) == keys.end()) keys.push_back(terms[aggregate].b);
  if (terms[aggregate].kind == Kind::Ite)
    return spend(budget) && collectKeys(terms[aggregate].b, keys, base, budget) &&
           collectKeys(terms[aggregate].c, keys, base, budget);
  if (base == kNoTerm) base = aggregate;
  return base == aggregate;
}

TermId Memory::flattened(TermId value, unsigned nesting) {
  const TermId plain = terms.plain(value);
  unsigned choices = budget::kRecordChoices;
  // Only a record can be spread out; a status or an untyped number keeps its choices.
  if (terms[plain].type != Type::Other || terms.has(plain, trait::kStatus) || !hasManyChoices(terms, plain, choices))
    return value;
  std::vector<TermId> keys;
  TermId base = kNoTerm;
  choices = 4 * budget::kRecordChoices;
  const bool sameBase = collectKeys(plain, keys, base, choices);
  TermId result =
      sameBase ? base : terms.select(terms.symbol(Type::Other, trait::kNoInput), terms.constant(0), Type::Other);
  for (const TermId key : keys) {
    const bool placed = terms[key].kind == Kind::Key || terms[key].kind == Kind::Constant;
    const TermId part = placed && nesting < 3 ? flattened(terms.select(value, key, Type::Other), nesting + 1) : kNoTerm;
    if (part == kNoTerm) return terms.symbol(Type::Other, trait::kNoInput);
    result = terms.with(result, key, part);
  }
  return result;
}

std::vector<Keys> Memory::changedParts(TermId before, TermId after, unsigned nesting) {
  if (terms.plain(before) == terms.plain(after)) return {};
  std::vector<TermId> keys;
  TermId base = kNoTerm;
  unsigned choices = 4 * budget::kRecordChoices;
  const bool sameBase = nesting < 4 && terms[after].type == Type::Other &&
                        collectKeys(terms.plain(before), keys, base, choices) &&
                        collectKeys(terms.plain(after), keys, base, choices);
  if (!sameBase || keys.empty()) return {Keys{}};
  std::vector<Keys> parts;
  for (const TermId key : keys)
    for (Keys inner : changedParts(part(before, {key}), part(after, {key}), nesting + 1)) {
      // The first item may be the record that a pointer leads to.
      if (terms[key].kind != Kind::Key && (terms.integerOf(key) != 0 || inner.empty())) return {Keys{}};
      inner.insert(inner.begin(), key);
      parts.push_back(std::move(inner));
    }
  return parts;
}

TermId Memory::part(TermId whole, const Keys& keys) {
  for (const TermId key : keys) whole = terms.select(whole, key, Type::Other);
  return whole;
}

TermId Memory::withPart(TermId whole, std::span<const TermId> keys, TermId value) {
  if (keys.empty()) return value;
  if (keys.size() > 1) value = withPart(terms.select(whole, keys.front(), Type::Other), keys.subspan(1), value);
  return terms.with(whole, keys.front(), value);
}

TermId Memory::merge(const State& first, State& second) {
  if (!first.alive) return terms.truth(false);
  if (!second.alive) {
    second = first;
    return terms.truth(true);
  }
  const Paths::Join join = paths.join(first.path, second.path);
  second.path = join.path;
  second.cells = maps.merged(first.cells, second.cells, [&](std::uint32_t object, TermId left, TermId right) {
    const Storage storage = objects_[object].storage;
    // A local that only one side has declared is out of scope on the other.
    if ((left == kNoTerm || right == kNoTerm) && storage == Storage::Stack) return std::max(left, right);
    if (isUnread(left) && isUnread(right) && terms[left].traits == terms[right].traits) return right;
    const auto held = [&](TermId value) { return value != kNoTerm ? read(value) : content({}, object); };
    return flattened(terms.ite(join.tookFirst, held(left), held(right)));
  });
  for (std::size_t ledger = 0; ledger < State::kLedgers; ++ledger)
    second.ledgers[ledger] =
        maps.merged(first.ledgers[ledger], second.ledgers[ledger], [&](std::uint32_t, TermId left, TermId right) {
          const TermId none = terms.constant(0, terms[std::max(left, right)].type);
          const TermId merged =
              terms.ite(join.tookFirst, left != kNoTerm ? left : none, right != kNoTerm ? right : none);
          return merged == none ? kNoTerm : merged;
        });
  return join.tookFirst;
}

void Memory::assume(State& state, TermId condition) {
  if (terms.isFalse(condition))
    state.alive = false;
  else
    state.path = paths.extend(state.path, condition);
}

} // namespace warplint::symbolic
