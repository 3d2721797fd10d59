// Gives the inputs of a launch values. With those, sizes that come at run time are judged as known ones are, and
// the questions about them are linear.
#include "cuda/launch_view.h"

#include "symbolic/intervals.h"

#include <algorithm>
#include <cmath>

namespace warplint::cuda {
namespace {

constexpr std::size_t kMostInputs = 24;
constexpr std::int64_t kLargestPack = 128;

/// Whether the test equates a number with a multiple that it cannot be, as `in.size(1) == out.size(1) * 8` may.
bool isIndivisible(symbolic::Prover& prover, const Terms& terms, TermId test, const Assignment& values) {
  if (terms[test].kind != Kind::Equal) return false;
  for (const auto& [known, open] : {std::pair(terms[test].a, terms[test].b), std::pair(terms[test].b, terms[test].a)}) {
    const Term product = terms[terms.bare(open)];
    if (product.kind != Kind::Mul && product.kind != Kind::Shl) continue;
    const auto value = prover.evaluator().evaluate(known, values);
    auto factor = prover.evaluator().evaluate(product.b, values);
    if (product.kind == Kind::Shl)
      factor = factor && *factor > 0 && *factor < 32 ? std::optional(std::int64_t{1} << *factor) : std::nullopt;
    else if (!factor)
      factor = prover.evaluator().evaluate(product.a, values);
    if (value && factor && *factor > 1 && *value % *factor != 0) return true;
  }
  return false;
}

} // namespace

bool LaunchView::shrinksGrid(TermId atom, const std::vector<TermId>& inputs) {
  constexpr std::int64_t kLarge = 1 << 14;
  constexpr std::int64_t kSmall = 4;
  if (inputs.size() < 2) return false;
  // It does if, whichever of the others is the size, the grid falls as it rises.
  for (const Dimension& each : grid) {
    const std::vector<TermId> atoms = host.memory.prover.atomsOf(each.value);
    if (atoms.size() > kMostInputs) continue;
    for (const TermId size : std::ranges::count(atoms, atom) != 0 ? atoms : std::vector<TermId>{}) {
      Assignment values;
      for (const TermId other : atoms) values[other] = other == size ? kLarge : kSmall;
      const auto before = host.memory.prover.evaluate(terms.exact(each.value), values);
      values[atom] = kLarge / 2;
      const auto after = host.memory.prover.evaluate(terms.exact(each.value), values);
      if (size != atom && before > 1 && after && after < before) return true;
    }
  }
  return false;
}

std::optional<Assignment> LaunchView::chooseValues(const std::vector<TermId>& inputs,
                                                   std::span<const std::int64_t> sizes, bool strictly) {
  symbolic::Prover& prover = host.memory.prover;
  // The rest of the path is left to the questions, and to the proof that a finding needs.
  Conditions parts;
  for (const TermId each : accepted()) terms.conjuncts(terms.resolved(each), parts);
  std::erase_if(parts, [&](TermId part) {
    return terms[part].depth > symbolic::budget::kDeepestAssumption ||
           std::ranges::find_first_of(inputs, prover.atomsOf(part)) == inputs.end();
  });
  // An example whose sizes wrap around shows another fault than any that it is asked about.
  for (const auto* extent : {&grid, &block})
    for (const Dimension& each : *extent)
      if (const TermId meant = terms.exact(each.value); meant != each.value)
        parts.push_back(terms.equal(meant, each.value));
  Assignment witness;
  const auto pin = [&](std::span<const TermId> some, std::int64_t size) {
    Assignment tried = witness;
    for (const TermId atom : some) {
      if (size > symbolic::Interval::of(terms[atom].type).high) return false;
      tried[atom] = size;
    }
    const bool holds = std::ranges::all_of(parts, [&](TermId part) {
      const auto value = prover.evaluator().evaluate(part, tried);
      return value ? *value != 0
                   : prover.evaluator().blocking() != kNoTerm && !isIndivisible(prover, terms, part, tried);
    });
    if (holds) witness = std::move(tried);
    return holds;
  };
  // Threads come in whole warps, and what is taken off a size or divides it must be small beside that.
  std::vector<TermId> rest;
  for (const TermId& atom : inputs) {
    const auto pinAny = [&](std::initializer_list<std::int64_t> some) {
      return std::ranges::any_of(some, [&](std::int64_t size) { return pin({&atom, 1}, size); });
    };
    const auto is = [&](const Dimension& each) { return terms.same(each.value, atom); };
    const bool square =
        std::ranges::count_if(block, [&](const Dimension& each) { return terms.integerOf(each.value) != 1; }) > 1;
    // Of the examples for a block of two axes, one has several warps in a row.
    if (square && sizes.front() == 128 && is(block[0]) && pinAny({64})) continue;
    if (std::ranges::any_of(block, is)
            ? !(square ? pinAny({16, 8, 4}) : sizes.front() >= 256 && pinAny({256, 128, 64, 32}))
            : strictly || !shrinksGrid(atom, inputs) || !pinAny({2, 1, 4}))
      rest.push_back(atom);
  }
  // Leave room for the product of several.
  const auto fitting =
      std::ranges::find_if(sizes, [&](std::int64_t size) { return std::pow(size, rest.size()) < 0x1p31; });
  if (rest.empty() || pin(rest, sizes.front()) ||
      (rest.size() > 2 && fitting != sizes.begin() && fitting != sizes.end() && pin(rest, *fitting)))
    return witness;
  for (const TermId& atom : rest) {
    // A size that must be a multiple of a pack is as odd as it can be, since a round one hides faults.
    std::vector<std::int64_t> candidates;
    for (std::int64_t pack = 1; pack <= (strictly ? 1 : kLargestPack); pack *= 2)
      candidates.push_back(sizes.front() * pack);
    candidates.insert(candidates.end(), sizes.begin() + 1, sizes.end());
    if (std::ranges::none_of(candidates, [&](std::int64_t size) { return pin({&atom, 1}, size); }) && strictly)
      return std::nullopt;
  }
  if (witness.size() == inputs.size()) return witness;
  Conditions pins;
  for (const TermId atom : inputs)
    if (const auto given = witness.find(atom); given != witness.end())
      pins.push_back(terms.equal(atom, terms.constant(given->second)));
  pins.insert(pins.end(), parts.begin(), parts.end());
  const Answer any = prover.findQuickly(pins);
  return any.witness() != nullptr ? std::optional(*any.witness()) : std::nullopt;
}

LaunchView* LaunchView::withExample(std::vector<TermId> inputs, const std::vector<std::int64_t>& sizes, bool strictly) {
  std::erase_if(inputs, [&](TermId atom) {
    return terms[atom].type == Type::Bool || terms[atom].type > Type::U64 ||
           terms.has(atom, trait::kData | trait::kGap) || terms.reads(atom) != 0;
  });
  if (inputs.empty()) return this;
  if (inputs.size() > kMostInputs) return nullptr;
  std::ranges::sort(inputs);
  inputs.erase(std::ranges::unique(inputs).begin(), inputs.end());
  const auto [entry, added] = examples_.try_emplace({inputs, sizes, strictly});
  const auto witness = added ? chooseValues(inputs, sizes, strictly) : std::nullopt;
  if (!witness) return entry->second.get();

  Assignment values;
  for (const TermId atom : inputs) values[atom] = witness->contains(atom) ? witness->at(atom) : 1;
  return (entry->second = withValues(values)).get();
}

std::shared_ptr<LaunchView> LaunchView::withValues(const Assignment& given) const {
  auto view = std::make_shared<LaunchView>(*this);
  view->examples_.clear();
  view->readsInput_.clear();
  view->accepted_.clear();
  std::unordered_map<TermId, TermId> values;
  for (const auto& [atom, value] : std::map(given.begin(), given.end())) {
    view->witness_[atom] = view->example[atom] = value;
    view->decided_[atom] = values[atom] =
        terms.constant(value, terms[atom].type == Type::Other ? Type::I64 : terms[atom].type);
  }
  for (auto* extent : {&view->grid, &view->block})
    for (Dimension& each : *extent) each.value = terms.rewrite(each.value, values);
  view->shared.value = terms.rewrite(shared.value, values);
  for (TermId& each : view->reached)
    if (std::ranges::any_of(host.memory.prover.atomsOf(each), [&](TermId atom) { return given.contains(atom); }))
      each = terms.rewrite(terms.resolved(each), values);
  view->bindSizes();
  return view;
}

Assignment LaunchView::exampleFor(LaunchView& general, std::initializer_list<TermId> some) const {
  Assignment values;
  for (const TermId term : some)
    for (const TermId atom : general.inputsOf(term))
      if (const auto given = example.find(atom); given != example.end()) values.insert(*given);
  return values;
}

} // namespace warplint::cuda
