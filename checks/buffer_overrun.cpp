#include "checks/questions/extents.h"
#include "checks/questions/inputs.h"

namespace warplint::checks {
namespace {

/// A fault that two round examples share is no matter of a size that callers know to avoid.
const std::vector<std::int64_t> kLargerSizes{3072, 768, 192, 48};

/// A size that the launch does not depend on can be as large as the kernel needs.
bool hasFreeSize(LaunchView& launch, const Access& access, const Room& room, const Assignment& example) {
  std::vector<TermId> used = launch.sizeInputs();
  std::ranges::copy(launch.inputsOf(room.index), std::back_inserter(used));
  return std::ranges::any_of(example, [&](const auto& input) {
    if (std::ranges::count(used, input.first) != 0) return false;
    Assignment raised = example;
    raised[input.first] *= 4;
    return !findOverrun(*launch.withValues(raised), access, room);
  });
}

bool reportOverrun(LaunchContext& context, const Access& access, const Room& room) {
  LaunchView& launch = context.launch;
  const std::vector<TermId> inputs = launch.inputsOf(room.length);
  if (!followsFrom(launch, room.index, inputs) || launch.terms.has(room.length, trait::kGap)) return false;
  LaunchView* example = launch.withExample(inputs, kRoundSizes, true);
  const auto overrun = example != nullptr ? findOverrun(*example, access, room) : std::nullopt;
  if (!overrun) return false;
  LaunchView* larger = launch.withExample(inputs, kLargerSizes, true);
  const auto again = larger != nullptr ? findOverrun(*larger, access, room) : std::nullopt;
  // Memory that would only have to be larger is the caller's to get right.
  if (!again || (!inputs.empty() && overrun->index >= 0 && again->index == overrun->index)) return false;
  if (hasFreeSize(launch, access, room, example->example)) return false;
  const cuda::Object& object = launch.objectOf(access);
  Claim& claim = context.report(example->example,
                                fmt::format("a thread {} item {} of memory that holds {}",
                                            access.writes ? "writes" : "reads", overrun->index, overrun->length),
                                {{access.origin.location(), "the access is here"}}, room.length);
  if (object.origin.location().valid()) claim.notes.push_back({object.origin.location(), "the memory comes from here"});
  claim.conditional = overrun->index >= 0;
  return true;
}

void check(LaunchContext& context) {
  for (const Access& access : context.launch.trace->accesses) {
    const cuda::Object& object = context.launch.objectOf(access);
    // The host's own memory is another rule's concern.
    if (access.inBlock() || (access.space == Space::Host && object.storage != cuda::Storage::Unknown)) continue;
    for (const Room& room : roomsOf(context.launch, access))
      if (reportOverrun(context, access, room)) return;
  }
}

} // namespace

extern const Rule kBufferOverrun{
    .name = "buffer-overrun",
    .severity = Severity::Error,
    .summary = "A thread reads or writes outside an allocation",
    .explanation =
        R"~(The rule follows the size of memory from `cudaMalloc` and its kin, `thrust::device_vector`, PyTorch's
tensors and their accessors, and `__device__` arrays, and finds a thread that passes the kernel's guards and
leaves it. A size that comes at run time counts if the index and the guards are made of the same inputs.
An index that is read from memory is not judged. Where spare threads lack a guard, it is
`missing-bounds-guard`.)~",
    .fix = R"~(None. Tighten the guard, or allocate what the kernel touches.)~",
    .faulty = R"~(__global__ void rise(const float* level, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = level[i + 1] - level[i];
}

cudaError_t run(float* out, int n) {
  float* level;
  cudaMalloc(&level, n * sizeof(float));
  rise<<<(n + 255) / 256, 256>>>(level, out, n);
  return cudaGetLastError();
}
)~",
    .correct = R"~(__global__ void rise(const float* level, float* out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i + 1 < n) out[i] = level[i + 1] - level[i];
}

cudaError_t run(float* out, int n) {
  float* level;
  cudaMalloc(&level, n * sizeof(float));
  rise<<<(n + 255) / 256, 256>>>(level, out, n);
  return cudaGetLastError();
}
)~",
    .checkKernel = check,
    .stands = [](const Launch& site) { return !site.hasClaim("missing-bounds-guard"); },
};

} // namespace warplint::checks
