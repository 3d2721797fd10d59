#include "checks/questions/coverage.h"

namespace warplint::checks {
namespace {

/// For one thread of one block, in the first trip of each loop. Strides and other inputs get an arbitrary value.
std::optional<std::int64_t> valueAt(LaunchView& launch, TermId term, std::size_t axis, std::int64_t block,
                                    std::int64_t thread) {
  constexpr std::int64_t kAnyInput = 7;
  Terms& terms = launch.terms;
  const TermId bound = terms.exact(launch.bind(term));
  Assignment values;
  for (const TermId atom : launch.host.memory.prover.atomsOf(bound)) {
    if (terms[atom].kind != Kind::Builtin && terms.reads(atom) != 0) return std::nullopt;
    values[atom] = terms[atom].kind == Kind::Builtin || terms.has(atom, trait::kLoop) ? 0 : kAnyInput;
  }
  values[cuda::builtinTerm(terms, BuiltinKind::BlockIdx, axis)] = block;
  values[cuda::builtinTerm(terms, BuiltinKind::ThreadIdx, axis)] = thread;
  return launch.host.memory.prover.evaluate(bound, values);
}

std::optional<CountedAxis> countedWith(LaunchView& launch, std::size_t axis, const std::vector<std::int64_t>& sizes) {
  std::vector<TermId> inputs = launch.sizeInputs();
  // A grid that is at its cap no longer shows them.
  if (const auto written = launch.explainer().quotient(launch.grid[axis].traced))
    std::ranges::copy(launch.inputsOf(written->extent), std::back_inserter(inputs));
  LaunchView* example = launch.withExample(inputs, sizes);
  const auto count = example != nullptr ? example->explainer().quotient(launch.grid[axis].traced) : std::nullopt;
  if (!count) return std::nullopt;
  const auto numberOf = [&](TermId term) {
    const auto number = example->numberOf(launch.terms.cast(term, Type::I64));
    return number ? number : example->numberOf(launch.terms.cast(example->explainer().peel(term), Type::I64));
  };
  const auto extent = numberOf(count->extent);
  const auto unit = numberOf(count->divisor);
  const auto blocks = example->configuration.grid.axes[axis];
  if (!extent || !unit || !blocks || *unit <= 0 || *extent <= 0 || !example->configuration.block.known())
    return std::nullopt;
  return CountedAxis{*example, axis, *count, *extent, *unit, *blocks};
}

} // namespace

std::optional<std::int64_t> CountedAxis::positionsWithin(const Bound& bound) const {
  if ((launch.terms.reads(launch.terms.resolved(bound.index)) & cuda::blockBits(axis)) == 0 ||
      launch.hasInputs(bound.index))
    return std::nullopt;
  const auto limit = launch.numberOf(bound.limit);
  const auto first = limit ? valueAt(launch, bound.index, axis, 0, 0) : std::nullopt;
  return limit && first ? std::optional(*limit - *first) : std::nullopt;
}

std::optional<std::int64_t> CountedAxis::stepOfBlock(TermId index) const {
  const auto first = valueAt(launch, index, axis, 0, 0);
  const auto next = valueAt(launch, index, axis, 1, 0);
  return first && next ? std::optional(*next - *first) : std::nullopt;
}

std::optional<std::int64_t> CountedAxis::threadsOfUnit(TermId index) const {
  const auto first = valueAt(launch, index, axis, 0, 0);
  const auto nextThread = valueAt(launch, index, axis, 0, 1);
  const auto nextBlock = valueAt(launch, index, axis, 1, 0);
  if (!first || !nextThread || !nextBlock || *nextThread <= *first || *nextBlock <= *first) return std::nullopt;
  const std::int64_t threads = (*nextBlock - *first) / (*nextThread - *first);
  // Nothing may hold the index back, as a clamp or a remainder does.
  const bool linear = valueAt(launch, index, axis, blocks, 0) == *first + (blocks * (*nextBlock - *first)) &&
                      valueAt(launch, index, axis, 0, threads) == nextBlock;
  return linear && threads > 0 && unit % threads == 0 ? std::optional(threads) : std::nullopt;
}

std::optional<CountedAxis> countedAxis(LaunchView& launch, std::size_t axis, const std::vector<std::int64_t>& sizes) {
  if ((launch.trace->reads & cuda::blockBits(axis)) == 0 || !launch.explainer().quotient(launch.grid[axis].traced))
    return std::nullopt;
  auto counted = countedWith(launch, axis, sizes);
  if (!counted || counted->unit == 1 || counted->extent % counted->unit != 0 || counted->inputs(launch).empty())
    return counted;
  // It may divide by chance.
  std::vector<std::int64_t> others = sizes;
  others.front() += 2;
  return countedWith(launch, axis, others);
}

std::optional<CountedAxis> smaller(LaunchView& launch, const CountedAxis& counted) {
  if (counted.inputs(launch).size() != 1) return std::nullopt;
  return countedAxis(launch, counted.axis, {(2 * counted.unit) + 1, 33, 3});
}

TermId atPosition(LaunchView& launch, TermId term, BuiltinKind kind, std::size_t axis, TermId position) {
  std::unordered_map<TermId, TermId> moved{{cuda::builtinTerm(launch.terms, kind, axis), position}};
  return launch.terms.rewrite(launch.bind(term), moved);
}

} // namespace warplint::checks
