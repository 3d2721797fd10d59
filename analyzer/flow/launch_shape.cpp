#include "flow/launch_shape.h"

#include "model/gpu_limits.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

namespace warplint::flow {
namespace {

enum class Meaning : std::uint8_t { Unclear, Threads, Blocks };

Meaning meaningOf(std::string_view name) {
  std::string lower(name);
  std::ranges::transform(lower, lower.begin(),
                         [](unsigned char letter) { return static_cast<char>(std::tolower(letter)); });
  std::erase(lower, '_');
  const auto has = [&](std::initializer_list<std::string_view> parts) {
    return std::ranges::any_of(parts, [&](std::string_view part) { return lower.find(part) != std::string::npos; });
  };
  if (has({"thread", "blocksize", "blockdim", "dimblock", "tpb"}) || lower == "block") return Meaning::Threads;
  return has({"grid", "blocks", "blockcount", "nblock", "numblock", "blocknum"}) ? Meaning::Blocks : Meaning::Unclear;
}

/// A fixed number of blocks with the threads derived from it is sound, and has the same form. Names tell them apart.
std::optional<Swap> findSwap(const LaunchShape& shape, const Configuration& configuration) {
  Explainer explainer = shape.explainer();
  const Terms& terms = shape.memory.terms;
  const TermId grid = shape.grid[0].traced;
  const TermId block = shape.block[0].traced;
  const auto count = explainer.quotient(block);
  if (!count || !terms.same(count->divisor, grid) || configuration.grid.axes[0] == 1) return std::nullopt;
  const Meaning ofGrid = meaningOf(explainer.nameOf(grid));
  const Meaning ofBlock = meaningOf(explainer.nameOf(block));
  if (ofGrid == Meaning::Blocks || ofBlock == Meaning::Threads) return std::nullopt;
  const auto divisor = configuration.grid.axes[0];
  const auto rows = explainer.quotient(shape.block[1].traced);
  const bool inBothAxes = rows && terms.same(rows->divisor, shape.grid[1].traced);
  const bool likeBlock = divisor && (inBothAxes ? configuration.grid.knownProduct() : *divisor) % gpu::kWarpSize == 0 &&
                         *divisor * configuration.grid.axes[1].value_or(1) <= gpu::kMaxThreads;
  const bool soundBlock =
      configuration.block.known() && !configuration.hasPartialWarp() && !configuration.blockTooLarge();
  if (ofGrid != Meaning::Threads && ofBlock != Meaning::Blocks && (!likeBlock || soundBlock || !count->roundsUp))
    return std::nullopt;
  return Swap{explainer.render(block, false), explainer.render(grid, false)};
}

/// Whether the inputs of `value`, none negative or above `largest`, can meet `goal`.
bool someInputGives(const LaunchShape& shape, TermId value, TermId goal, std::int64_t largest) {
  Terms& terms = shape.memory.terms;
  if (terms.integerOf(value) || terms.has(value, trait::kLoop | trait::kNoInput)) return false;
  // A test against a device's own limit bounds it, though that limit is unknown here.
  const std::vector<TermId> inputs = shape.memory.solver.atomsOf(value);
  std::vector<TermId> guards;
  for (const TermId condition : shape.conditions) terms.conjuncts(condition, guards);
  for (const TermId condition : guards) {
    const Term test = terms[terms[condition].kind == Kind::Not ? terms[condition].a : condition];
    if (test.kind == Kind::Less && terms.has(condition, trait::kNoInput) &&
        std::ranges::find_first_of(inputs, shape.memory.solver.atomsOf(condition)) != inputs.end())
      return false;
  }
  std::vector<TermId> wanted{goal};
  for (const TermId atom : inputs) {
    wanted.push_back(terms.negate(terms.less(atom, terms.constant(0))));
    wanted.push_back(terms.less(atom, terms.constant(largest + 1)));
  }
  Assignment found;
  return shape.allows(wanted, &found) && shape.memory.solver.evaluate(goal, found, true) == 1;
}

std::optional<BreakingInput> findEmpty(const LaunchShape& shape, const Dimension& dimension, std::string what) {
  Terms& terms = shape.memory.terms;
  if (!someInputGives(shape, dimension.value, terms.equal(dimension.value, terms.constant(0)), gpu::kMaxThreads))
    return std::nullopt;
  Explainer explainer = shape.explainer();
  const auto count = explainer.quotient(dimension.traced);
  const TermId cause = count && count->roundsUp ? count->extent : dimension.traced;
  BreakingInput input{explainer.render(cause, cause == dimension.traced) + " == 0", std::move(what)};
  const std::string_view name = explainer.nameOf(cause);
  if (std::ranges::any_of(shape.locals(),
                          [&](const auto& local) { return local.first == name && terms.same(local.second, cause); }))
    input.guard = fmt::format("{} > 0", name);
  return input;
}

std::optional<BreakingInput> findExcess(const LaunchShape& shape, const Dimension& dimension, std::int64_t limit,
                                        std::string what) {
  Terms& terms = shape.memory.terms;
  if (!someInputGives(shape, dimension.value, terms.less(terms.constant(limit), dimension.value),
                      std::int64_t{1} << 30))
    return std::nullopt;
  Explainer explainer = shape.explainer();
  const auto count = explainer.quotient(dimension.traced);
  const auto divisor = count && count->roundsUp && !count->adjusted ? terms.integerOf(count->divisor) : std::nullopt;
  if (count && divisor)
    return BreakingInput{fmt::format("{} > {}", explainer.render(count->extent), limit * *divisor), std::move(what)};
  return BreakingInput{fmt::format("{} > {}", explainer.render(dimension.traced), limit), std::move(what)};
}

} // namespace

void describeShape(const LaunchShape& shape, Configuration& configuration) {
  Explainer explainer = shape.explainer();
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (configuration.block.axes[axis]) explainer.trace(shape.block[axis].traced, configuration.blockTrace);
    const auto blocks = configuration.grid.axes[axis];
    if (blocks && (*blocks == 0 || *blocks > gpu::kMaxGrid[axis]))
      explainer.trace(shape.grid[axis].traced, configuration.gridTrace);
  }
  if (configuration.sharedBytes) explainer.trace(shape.shared.traced, configuration.sharedTrace);
  for (const auto* dimensions : {&shape.block, &shape.grid})
    if (!configuration.comma && shape.memory.terms.integerOf((*dimensions)[1].value) == 1)
      configuration.comma = explainer.commaIn((*dimensions)[0].traced);
  configuration.swap = findSwap(shape, configuration);
  Terms& terms = shape.memory.terms;
  configuration.scalarGrid =
      terms.integerOf(shape.grid[1].value) == 1 && explainer.nameOf(shape.grid[1].traced).empty();
  configuration.singleBlock =
      configuration.block.product() == 1 && std::ranges::none_of(shape.grid, [&](const Dimension& each) {
        const TermId blocks = terms.bare(each.value);
        return shape.allows({terms.less(terms.constant(1), blocks)});
      });
}

void findBreakingInputs(const LaunchShape& shape, Configuration& configuration) {
  Terms& terms = shape.memory.terms;
  const auto label = [](const char* kind, std::size_t axis) {
    return fmt::format("{}.{}", kind, gpu::kAxisNames[axis]);
  };
  for (std::size_t axis = 0; axis < 3; ++axis) {
    if (!configuration.empties) configuration.empties = findEmpty(shape, shape.block[axis], label("block", axis));
    if (!configuration.empties) configuration.empties = findEmpty(shape, shape.grid[axis], label("grid", axis));
  }
  // A dim3 that is unknown as a whole was chosen by the caller, who is the one to bound it.
  const auto chosenHere = [&](const std::array<Dimension, 3>& dimensions) {
    return std::ranges::any_of(dimensions,
                               [&](const Dimension& each) { return terms[each.value].kind != Kind::Select; });
  };
  if (!chosenHere(shape.grid) || !chosenHere(shape.block)) {
    configuration.empties.reset();
    return;
  }
  Dimension threads{kNoTerm, terms.constant(1)};
  for (const Dimension& each : shape.block) {
    if (terms.integerOf(each.value) == 1) continue;
    threads.traced =
        threads.traced == kNoTerm ? each.traced : terms.arithmetic(Kind::Mul, threads.traced, each.traced, Type::I64);
    threads.value = terms.plain(terms.arithmetic(Kind::Mul, threads.value, each.value, Type::I64));
  }
  auto& found = configuration.exceeds;
  found = findExcess(shape, threads, configuration.maxThreads != 0 ? configuration.maxThreads : gpu::kMaxThreads,
                     "threads in a block");
  if (!found) found = findExcess(shape, shape.block[2], gpu::kMaxBlock[2], "block.z");
  for (std::size_t axis = 1; axis < 3 && !found; ++axis)
    found = findExcess(shape, shape.grid[axis], gpu::kMaxGrid[axis], label("grid", axis));
  if (!found && configuration.optIn)
    found = findExcess(shape, shape.shared,
                       std::max(*configuration.optIn, gpu::kDefaultSharedBytes - configuration.body.staticSharedBytes),
                       "bytes of shared memory");
}

} // namespace warplint::flow
