#include "checks/questions/extents.h"
#include "checks/questions/inputs.h"

namespace warplint::checks {
namespace {

void check(LaunchContext& context) {
  if (std::ranges::count(context.launch.trace->accesses, Space::Shared, &Access::space) == 0) return;
  // A grid that grows with an input expects full blocks of it.
  std::vector<TermId> inputs;
  if (context.launch.configuration.block.known()) inputs = context.launch.sizeInputs();
  LaunchView* full = context.launch.withExample(inputs, kRoundSizes);
  LaunchView& launch = full != nullptr ? *full : context.launch;
  for (const Access& access : launch.trace->accesses)
    for (const Room& room : access.space == Space::Shared ? roomsOf(launch, access) : std::vector<Room>{}) {
      const auto overrun = context.launch.hasInputs(room.index) ? std::nullopt : findOverrun(launch, access, room);
      if (!overrun) continue;
      const bool always = findOverrun(context.launch, access, room).has_value();
      const auto isOfBlock = [&](const Bound& each) {
        return context.launch.hasInputs(each.limit) &&
               (launch.terms.reads(launch.terms.resolved(each.index)) & cuda::kAnyBlock) == 0 &&
               (launch.terms.reads(launch.bind(each.limit)) & cuda::kAnyBlock) == 0;
      };
      // Callers may know how far such a test lets the index go.
      if (!always && (std::ranges::any_of(boundsIn(launch.terms, access.guard), isOfBlock) ||
                      (launch.terms.reads(launch.terms.resolved(access.guard)) & cuda::kAnyBlock) == 0 ||
                      (launch.terms.reads(launch.bind(room.index)) & cuda::kAnyThread) == 0))
        continue;
      context.report(
          always ? Assignment{} : launch.example,
          fmt::format("a block of {} threads reaches index {} of the __shared__ array '{}', whose length is {}",
                      launch.configuration.block.text(), overrun->index, launch.objectOf(access).origin.name,
                      overrun->length),
          notes(launch.originOf(launch.block), {{access.origin.location(), "the array is indexed here"}}));
      return;
    }
}

} // namespace

extern const Rule kSharedArrayOverrun{
    .name = "shared-array-overrun",
    .severity = Severity::Error,
    .summary = "A __shared__ array is indexed by thread, and is shorter than the block",
    .explanation =
        R"~(The array's length is fixed in the kernel and the block's size at the launch, and nothing ties the
two together. The rule finds a thread that passes the kernel's guards and indexes outside the array,
also through a pointer or a helper.)~",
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
