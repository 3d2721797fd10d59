#include "checks/questions/inputs.h"
#include "checks/questions/overflow.h"

#include <limits>

namespace warplint::checks {
namespace {

/// Just enough for a product of four, three or two to pass 31 or 32 bits, and then for one alone. Most are
/// multiples of 256, for launchers that take no others.
constexpr std::array<std::int64_t, 7> kSizes{260, 1792, 51'200, 71'680, 20'000'000, 2'200'000'000, 4'400'000'000};
constexpr std::size_t kMostIndices = 12;
/// An example that needs more memory than a GPU has shows nothing.
constexpr std::int64_t kMostItems = std::int64_t{1} << 37;

bool isWide(const Terms& terms, TermId value) {
  return ir::isInteger(terms[value].type) && ir::bitsOf(terms[value].type) == 64;
}

/// The kernel tests its position against a count of 64 bits, and so expects more than fits in 32.
bool meetsWideCount(LaunchView& launch, const cuda::Index& index) {
  Terms& terms = launch.terms;
  return std::ranges::any_of(boundsIn(terms, index.guard), [&](const Bound& each) {
    constexpr std::int64_t kWide = std::int64_t{1} << 33;
    if ((terms.reads(terms.resolved(each.index)) & cuda::kAnyBlock) == 0) return false;
    // It must arrive whole.
    const std::vector<TermId> inputs = launch.inputsOf(each.limit);
    return std::ranges::any_of(inputs, [&](TermId large) {
      Assignment values;
      for (const TermId atom : inputs) values[atom] = atom == large ? kWide : 1;
      return isWide(terms, large) &&
             launch.evaluate(each.limit, values) > std::numeric_limits<std::int32_t>::max() / 64;
    });
  });
}

std::vector<TermId> inputsBehind(LaunchView& launch, const cuda::Index& index) {
  std::vector<TermId> inputs = launch.inputsOf(index.value);
  for (std::size_t axis = 0; axis < 3; ++axis)
    if ((launch.terms.reads(launch.terms.resolved(index.value)) & cuda::positionBits(axis)) != 0)
      std::ranges::copy(launch.inputsOf(launch.grid[axis].value), std::back_inserter(inputs));
  for (const Bound& each : boundsIn(launch.terms, launch.terms.resolved(index.guard)))
    std::ranges::copy(launch.inputsOf(each.limit), std::back_inserter(inputs));
  return inputs;
}

bool reportArithmetic(LaunchContext& context, const cuda::Index& index) {
  LaunchView* shaped = context.launch.configuration.block.known() ? &context.launch : nullptr;
  if (shaped == nullptr) {
    std::vector<TermId> ofBlock;
    for (const Dimension& each : context.launch.block)
      std::ranges::copy_if(context.launch.inputsOf(each.value), std::back_inserter(ofBlock),
                           [&](TermId atom) { return context.launch.terms.same(atom, each.value); });
    shaped = context.launch.withExample(ofBlock, kRoundSizes);
  }
  const std::vector<TermId> inputs = shaped != nullptr ? inputsBehind(*shaped, index) : std::vector<TermId>{};
  const auto isChosenByNoCaller = [&](TermId atom) {
    return context.launch.terms.has(atom, trait::kNoInput | trait::kLoop) ||
           (!context.judgesEveryInput() && isChosenByProgram(context.launch, atom));
  };
  if (inputs.empty() || std::ranges::any_of(inputs, isChosenByNoCaller)) return false;
  for (const std::int64_t size : kSizes) {
    // What a grid's y cannot take, or its type cannot hold, stays smaller.
    LaunchView* example = shaped->withExample(inputs, {size, std::min<std::int64_t>(size, kSizes[2]), 4, 1}, true);
    const auto overflow = example != nullptr && example != shaped ? findOverflow(*example, index) : std::nullopt;
    if (!overflow || overflow->reaches > kMostItems) continue;
    Claim& claim = context.report(example->example, overflow->message);
    claim.conditional = true;
    describeOverflow(*overflow, claim);
    return true;
  }
  return false;
}

void reportNarrowing(LaunchContext& context) {
  LaunchView& launch = context.launch;
  Terms& terms = launch.terms;
  const TermId limit = terms.constant(std::numeric_limits<std::uint32_t>::max());
  for (const TermId argument : launch.execution.tracedArguments) {
    const Term narrowed = terms[launch.bind(argument)];
    if (narrowed.kind != Kind::Cast || ir::bitsOf(narrowed.type) != 32 || !isWide(terms, narrowed.a) ||
        !std::ranges::any_of(launch.inputsOf(narrowed.a), [&](TermId atom) { return isWide(terms, atom); }))
      continue;
    const auto inputs = inputsThatGive(launch, narrowed.a, {terms.less(limit, narrowed.a)}, 1, std::int64_t{1} << 40);
    if (!inputs) continue;
    context.report(*inputs, fmt::format("{} is cut to 32 bits on its way into the kernel",
                                        launch.explainer().render(argument, false)));
    return;
  }
}

void check(LaunchContext& context) {
  std::size_t asked = 0;
  for (const cuda::Index& index : context.launch.trace->indices) {
    if (!context.judgesEveryInput() && !index.storedWide && !meetsWideCount(context.launch, index)) continue;
    if (++asked > kMostIndices) break;
    if (reportArithmetic(context, index)) return;
  }
  if (context.judgesEveryInput()) reportNarrowing(context);
}

} // namespace

extern const Rule kMaybeIndexOverflow{
    .name = "maybe-index-overflow",
    .severity = Severity::Warning,
    .strict = true,
    .summary = "Large input overflows the 32-bit index arithmetic of the kernel",
    .explanation = R"~(The rule finds sizes with which an index of the kernel no longer fits in 32 bits.

By default it reports code that expects such sizes: a 32-bit product that is stored in 64 bits, or an
index that is tested against a 64-bit count. Selected, it reports any index, and a 64-bit size that is
narrowed on its way into the kernel.)~",
    .fix = R"~(Unsafe. Widens the product, if no 32-bit variable holds its result.)~",
    .faulty = R"~(__global__ void clear(float* table, int width) {
  size_t row = blockIdx.x * width;
  for (int i = threadIdx.x; i < width; i += blockDim.x) table[row + i] = 0;
}

cudaError_t run(float* table, int rows, int width) {
  if (rows <= 0) return cudaSuccess;
  clear<<<rows, 256>>>(table, width);
  return cudaGetLastError();
}
)~",
    .correct = R"~(__global__ void clear(float* table, int width) {
  size_t row = (size_t)blockIdx.x * width;
  for (int i = threadIdx.x; i < width; i += blockDim.x) table[row + i] = 0;
}

cudaError_t run(float* table, int rows, int width) {
  if (rows <= 0) return cudaSuccess;
  clear<<<rows, 256>>>(table, width);
  return cudaGetLastError();
}
)~",
    .sharedBy = Sharing::Dispatch,
    .checkKernel = check,
    .stands = [](const Launch& site) { return !site.hasClaim("index-overflow"); },
    .mend = widenProduct,
};

} // namespace warplint::checks
