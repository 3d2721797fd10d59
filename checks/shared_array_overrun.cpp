#include "checks/questions/guards.h"

namespace warplint::checks {
namespace {

bool reportOverrun(LaunchContext& context, const Access& access, TermId step) {
  LaunchView& launch = context.launch;
  Terms& terms = launch.terms;
  const Term item = terms[step];
  const auto length = item.kind == Kind::Item ? terms.integerOf(item.c) : std::nullopt;
  // Running from the first row into the next stays inside the array, and is sometimes meant.
  if (!length || (step != access.place.steps.front() && terms.integerOf(terms[item.a].b) == 0)) return false;
  const TermId index = terms.exact(launch.bind(item.b));
  if ((terms.reads(index) & cuda::kAnyThread) == 0 || launch.hasInputs(index) ||
      !needsNoSpecialInput(launch, access.guard, index))
    return false;
  const Conditions goal{access.guard, terms.less(terms.constant(*length - 1), index)};
  const Answer answer = launch.findThread(goal);
  if (answer.witness() == nullptr) return false;
  Assignment witness = *answer.witness();
  context.report(fmt::format("a block of {} threads reaches index {} of the __shared__ array '{}', whose length is {}",
                             launch.configuration.block.text(), launch.largest(index, goal, witness).value_or(*length),
                             launch.objectOf(access).origin.name, *length),
                 notes(launch.originOf(launch.block), {{access.origin.location(), "the array is indexed here"}}));
  return true;
}

void check(LaunchContext& context) {
  for (const Access& access : context.launch.trace->accesses)
    for (const TermId step : access.place.steps)
      if (access.space == Space::Shared && reportOverrun(context, access, step)) return;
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
    .checkKernel = check,
};

} // namespace warplint::checks
