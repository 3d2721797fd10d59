#include "checks/rule_context.h"

namespace warplint::checks {
namespace {

void check(RuleContext& context) {
  context.forFirst(
      [](const Configuration& each) { return each.body.halvingLoop.valid(); },
      [&](const Launch& launch, const Configuration& found) {
        context.report(
            launch,
            fmt::format(
                "the kernel reduces by halving the block size, but {} is no power of two; some elements are dropped",
                found.block.text()),
            notes(found.blockTrace, {{found.body.halvingLoop, "the reduction is here"}}));
      });
}

} // namespace

extern const Rule kReductionBlockSize{
    .name = "reduction-block-size",
    .severity = Severity::Warning,
    .summary = "A halving reduction gets a block that is no power of two",
    .explanation =
        R"~(A loop that starts at `blockDim.x / 2` and halves drops an element whenever its count is odd, so the
sum is wrong. The rule is silent if the loop tests for odd counts.)~",
    .fix = R"~(None. Use a power of two, or start the loop at the next one and guard the second index.)~",
    .faulty = R"~(__global__ void sum(int* data) {
  for (int step = blockDim.x / 2; step > 0; step /= 2) {
    if (threadIdx.x < step) data[threadIdx.x] += data[threadIdx.x + step];
    __syncthreads();
  }
}

cudaError_t run(int* data) {
  sum<<<1, 384>>>(data);
  return cudaGetLastError();
}
)~",
    .correct = R"~(__global__ void sum(int* data) {
  for (int step = blockDim.x / 2; step > 0; step /= 2) {
    if (threadIdx.x < step) data[threadIdx.x] += data[threadIdx.x + step];
    __syncthreads();
  }
}

cudaError_t run(int* data) {
  sum<<<1, 256>>>(data);
  return cudaGetLastError();
}
)~",
    .check = check,
};

} // namespace warplint::checks
