#include "checks/questions/inputs.h"
#include "cuda/block_replay.h"

namespace warplint::checks {
namespace {

using cuda::BlockReplay;

bool reportSplit(LaunchContext& context, LaunchView& launch, const BlockReplay& replay) {
  const auto& barriers = launch.trace->barriers;
  const auto presumedFor = [&](const BlockReplay::Meeting& each) -> const BlockReplay::Presumption& {
    return replay.presumptions.at(barriers[each.barrier].guard);
  };
  for (auto first = replay.meetings.begin(); first != replay.meetings.end(); ++first) {
    if (first->arrive.empty() || first->pass.empty() || presumedFor(*first).byThread) continue;
    for (auto later = std::next(first); later != replay.meetings.end(); ++later) {
      const auto other = std::ranges::find_first_of(first->pass, later->arrive);
      if (other == first->pass.end() || presumedFor(*later).byThread) continue;
      Conditions presumed = presumedFor(*first).parts;
      presumed.insert(presumed.end(), presumedFor(*later).parts.begin(), presumedFor(*later).parts.end());
      if (!launch.findThreadQuickly(presumed).found()) continue;
      const Location place = barriers[first->barrier].origin.location();
      const auto name = [&](std::uint32_t thread) { return replay.threads[thread].text(launch.configuration.block); };
      Claim& claim = context.report(
          launch.exampleFor(context.launch, {barriers[first->barrier].guard, context.launch.block[0].value}),
          fmt::format("thread {} waits at one barrier while thread {} goes on to another, which is undefined",
                      name(first->arrive.front()), name(*other)),
          {{place, "only some threads of the block get here"},
           {barriers[later->barrier].origin.location(), "the others wait here"}});
      claim.ofKernel = true;
      claim.place = place;
      return true;
    }
  }
  return false;
}

void check(LaunchContext& context) {
  LaunchView& launch = context.launch;
  const auto dependsOnThread = [&](const cuda::Barrier& each) {
    return each.scope == cuda::Barrier::Scope::Block &&
           (launch.terms.reads(launch.terms.resolved(each.guard)) & cuda::kAnyThread) != 0;
  };
  if (!std::ranges::any_of(launch.trace->barriers, dependsOnThread) ||
      std::ranges::count(launch.trace->gaps, GapKind::Unparsed, &Gap::kind) != 0)
    return;
  LaunchView* example = launch.withExample(cuda::inputsOfBlockSteps(launch, false), kOddSizes);
  for (const cuda::Block block : {cuda::Block::First, cuda::Block::Last})
    if (example == nullptr || reportSplit(context, *example, replayBlock(*example, block, false))) return;
}

} // namespace

extern const Rule kDivergentBarrier{
    .name = "divergent-barrier",
    .severity = Severity::Warning,
    .summary = "Some threads of a block wait at one barrier while others go on to another",
    .explanation =
        R"~(`__syncthreads()` under a test that differs between the threads of a block is undefined: the block
may hang, or pass the barrier early. The rule runs the first and the last block of an example, and
reports two threads that wait at different barriers. Threads that have returned do not count, and
tests of what memory holds are not judged.)~",
    .fix = R"~(None. Move the barrier out of the branch, or give every thread the same number of trips.)~",
    .faulty = R"~(__global__ void shift(int* data) {
  __shared__ int held[64];
  if (threadIdx.x < 40) {
    held[threadIdx.x] = data[threadIdx.x];
    __syncthreads();
  }
  __syncthreads();
  data[threadIdx.x] = held[threadIdx.x % 40];
}

cudaError_t run(int* data) {
  shift<<<1, 64>>>(data);
  return cudaGetLastError();
}
)~",
    .correct = R"~(__global__ void shift(int* data) {
  __shared__ int held[64];
  if (threadIdx.x < 40) {
    held[threadIdx.x] = data[threadIdx.x];
  }
  __syncthreads();
  data[threadIdx.x] = held[threadIdx.x % 40];
}

cudaError_t run(int* data) {
  shift<<<1, 64>>>(data);
  return cudaGetLastError();
}
)~",
    .checkKernel = check,
};

} // namespace warplint::checks
