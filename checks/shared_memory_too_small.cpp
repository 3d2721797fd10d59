#include "checks/questions/guards.h"

namespace warplint::checks {
namespace {

/// A size that depends on inputs is tried with this for each, since callers may rule out odd ones.
constexpr std::int64_t kExampleInput = 256;

/// Each configuration must have a claim, whose amount is all that it needs.
std::optional<Fix> passSize(Editor& /*editor*/, const Launch& site, const Claim& first) {
  std::int64_t bytes = 0;
  std::size_t measured = 0;
  for (const Claim& claim : site.claims) {
    if (claim.rule != first.rule || claim.amount == 0) continue;
    bytes = std::max(bytes, claim.amount);
    ++measured;
  }
  const auto& [grid, block, shared, stream] = site.arguments;
  if (!block.valid() || !site.everyConfiguration || measured != site.configurations.size() ||
      bytes > gpu::kDefaultSharedBytes)
    return std::nullopt;
  const Edit edit = shared.valid() ? Edit{shared, std::to_string(bytes)}
                                   : Edit{{block.file, block.end, block.end}, fmt::format(", {}", bytes)};
  return Fix{fmt::format("pass {} bytes of shared memory", bytes), Applicability::Unsafe, {edit}};
}

struct Need {
  const Access* access = nullptr; ///< One that lies past the end.
  std::int64_t bytes = 0;
  bool bounded = true; ///< Every access was measured.
};

Need measure(LaunchView& launch, const std::vector<TermId>& inputs, const Conditions& example, std::int64_t given) {
  Terms& terms = launch.terms;
  const bool blockKnown = std::ranges::all_of(
      launch.block, [&](const Dimension& each) { return std::ranges::includes(inputs, launch.inputsOf(each.value)); });
  const Threads threads = blockKnown ? Threads::Any : Threads::Certain;
  Need need{.bounded = blockKnown && launch.trace->showsAll()};
  for (const Access& access : launch.trace->accesses) {
    if (access.space != Space::DynamicShared) continue;
    if (access.offset == kNoTerm || !std::ranges::includes(inputs, launch.inputsOf(access.offset)) ||
        !needsNoSpecialInput(launch, access.guard, access.offset, inputs)) {
      need.bounded = false;
      if (given == 0 && need.access == nullptr && needsNoSpecialInput(launch, access.guard) &&
          launch.findThread({access.guard}).found())
        need.access = &access;
      continue;
    }
    const TermId end =
        terms.arithmetic(Kind::Add, terms.exact(launch.bind(access.offset)), terms.constant(access.bytes), Type::I64);
    Conditions goal = example;
    goal.insert(goal.end(), {access.guard, terms.less(terms.constant(std::max(given, need.bytes)), end)});
    const Answer answer = launch.findThread(goal, threads);
    need.bounded &= answer.gap() == nullptr;
    if (answer.witness() == nullptr) continue;
    Assignment witness = *answer.witness();
    need.bytes = launch.largest(end, goal, witness, threads).value_or(given + 1);
    need.access = &access;
  }
  return need;
}

void check(LaunchContext& context) {
  LaunchView& launch = context.launch;
  Terms& terms = launch.terms;
  if (std::ranges::count(launch.trace->accesses, Space::DynamicShared, &Access::space) == 0 ||
      terms.has(launch.shared.value, trait::kLoop | trait::kNoInput | trait::kGap))
    return;
  const std::vector<TermId> inputs = launch.inputsOf(launch.shared.value);
  Assignment values;
  Conditions example;
  for (const TermId input : inputs) {
    values[input] = kExampleInput;
    example.push_back(terms.equal(input, terms.constant(kExampleInput)));
  }
  const auto given = launch.evaluate(launch.shared.value, values);
  // An example that leaves nothing is no input that the code is meant for.
  if (!given || (*given == 0 && !inputs.empty())) return;
  const Need need = measure(launch, inputs, example, *given);
  if (need.access == nullptr) return;
  Claim& claim = context.report(
      *given == 0
          ? "the kernel uses extern __shared__ memory, but the launch gives it none"
          : fmt::format("the kernel needs at least {} bytes of extern __shared__ memory{} the launch gives it {}",
                        need.bytes, inputs.empty() ? ", but" : " where", *given),
      notes(launch.originOf({&launch.shared, 1}), {{need.access->origin.location(), "the memory is used here"}}));
  claim.amount = need.bounded && inputs.empty() ? need.bytes : 0;
}

} // namespace

extern const Rule kSharedMemoryTooSmall{
    .name = "shared-memory-too-small",
    .severity = Severity::Error,
    .summary = "The kernel uses more extern __shared__ memory than the launch gives it",
    .explanation =
        R"~(The third launch argument is the size in bytes, and is 0 if left out. The rule reports a launch that
gives none, or for which some thread reaches past the end, as when a count of elements is passed for
the bytes.)~",
    .fix = R"~(Unsafe. Passes the size, if every access could be bounded.)~",
    .faulty = R"~(__global__ void reverse(float* data) {
  extern __shared__ float staged[];
  staged[threadIdx.x] = data[threadIdx.x];
  __syncthreads();
  data[threadIdx.x] = staged[blockDim.x - 1 - threadIdx.x];
}

cudaError_t run(float* data) {
  reverse<<<1, 256, 256>>>(data);
  return cudaGetLastError();
}
)~",
    .correct = R"~(__global__ void reverse(float* data) {
  extern __shared__ float staged[];
  staged[threadIdx.x] = data[threadIdx.x];
  __syncthreads();
  data[threadIdx.x] = staged[blockDim.x - 1 - threadIdx.x];
}

cudaError_t run(float* data) {
  reverse<<<1, 256, 256 * sizeof(float)>>>(data);
  return cudaGetLastError();
}
)~",
    .checkKernel = check,
    .mend = passSize,
};

} // namespace warplint::checks
