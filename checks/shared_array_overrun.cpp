#include "checks/rule_context.h"

namespace warplint::checks {
namespace {

void check(RuleContext& context) {
  context.forFirst(
      [](const Configuration& each) { return each.body.sharedOverrun.has_value(); },
      [&](const Launch& launch, const Configuration& found) {
        const SharedOverrun overrun = found.body.sharedOverrun.value_or(SharedOverrun{});
        context.report(
            launch,
            fmt::format("a block of {} threads reaches index {} of the __shared__ array '{}', whose length is {}",
                        found.block.text(), overrun.index, overrun.array, overrun.length),
            notes(found.blockTrace, {{overrun.access, "the array is indexed here"}}));
      });
}

} // namespace

extern const Rule kSharedArrayOverrun{
    .name = "shared-array-overrun",
    .severity = Severity::Error,
    .summary = "A __shared__ array is indexed by thread, and is shorter than the block",
    .explanation =
        R"~(The array's length is fixed in the kernel and the block's size at the launch, and nothing ties the
two together. The rule finds a thread that passes the kernel's guards and indexes past the end.)~",
    .fix = R"~(None. Derive the length and the block size from one constant.)~",
    .faulty = R"~(__global__ void reverse(float* data) {
  __shared__ float staged[128];
  staged[threadIdx.x] = data[threadIdx.x];
  __syncthreads();
  data[threadIdx.x] = staged[blockDim.x - 1 - threadIdx.x];
}

cudaError_t run(float* data) {
  reverse<<<1, 256>>>(data);
  return cudaGetLastError();
}
)~",
    .correct = R"~(__global__ void reverse(float* data) {
  __shared__ float staged[256];
  staged[threadIdx.x] = data[threadIdx.x];
  __syncthreads();
  data[threadIdx.x] = staged[blockDim.x - 1 - threadIdx.x];
}

cudaError_t run(float* data) {
  reverse<<<1, 256>>>(data);
  return cudaGetLastError();
}
)~",
    .check = check,
};

} // namespace warplint::checks
