#include "checks/questions/guards.h"

namespace warplint::checks {
namespace {

/// Of the most generous GPU that can run the code. Embedded PTX runs on every later one.
std::int64_t hardwareLimit(const ParseRequest& build) {
  std::int64_t limit = build.architectures.empty() ? gpu::kLargestSharedBytes : 0;
  for (const std::uint32_t each : build.architectures) limit = std::max(limit, gpu::optInSharedBytes(each));
  constexpr std::uint32_t kLastWithMost = 110;
  const bool runsOnLater = build.embedsPtx && std::ranges::any_of(build.architectures, [](std::uint32_t each) {
                             return each <= kLastWithMost;
                           });
  return runsOnLater ? gpu::kLargestSharedBytes : limit;
}

std::optional<Fix> optIn(Editor& editor, const Launch& launch, const Claim& claim) {
  if (claim.amount == 0) return std::nullopt;
  if (!launch.kernelLocation.valid() || !launch.arguments[2].valid() || launch.spelled.valid()) return std::nullopt;
  const RuntimeCall call{"FuncSetAttribute",
                         fmt::format("{}, cudaFuncAttributeMaxDynamicSharedMemorySize, {}",
                                     editor.text(launch.kernelLocation), editor.text(launch.arguments[2]))};
  return editor.callBefore(launch, {editor.statementAround(launch.location)}, call, "opt in to more shared memory");
}

void check(LaunchContext& context) {
  LaunchView& launch = context.launch;
  const std::int64_t dynamic = launch.configuration.sharedBytes.value_or(0);
  if (dynamic == 0) return;
  const std::int64_t fixed = staticSharedBytes(launch);
  const std::int64_t limit = hardwareLimit(launch.execution.site.unit->request);
  const auto allowed = launch.optIn();
  std::string obstacle;
  if (dynamic + fixed > limit)
    obstacle = fmt::format("{} allows at most {}",
                           limit == gpu::kLargestSharedBytes ? "the largest GPU" : "the target architecture", limit);
  else if (allowed && *allowed > 0 && dynamic > *allowed)
    obstacle = fmt::format("the kernel opted in to only {} dynamic bytes", *allowed);
  else if (allowed == 0 && dynamic + fixed > gpu::kDefaultSharedBytes)
    obstacle = fmt::format("the limit is {} unless the kernel opts in to more", gpu::kDefaultSharedBytes);
  else
    return;
  Claim& claim = context.report(fmt::format("the launch needs {} bytes of shared memory{}; {}", dynamic + fixed,
                                            fixed != 0 ? fmt::format(" ({} of them static)", fixed) : "", obstacle),
                                notes(launch.originOf({&launch.shared, 1}), {refusalNote()}));
  if (allowed == 0 && dynamic + fixed <= limit) claim.amount = dynamic;
}

} // namespace

extern const Rule kSharedMemoryTooLarge{
    .name = "shared-memory-too-large",
    .severity = Severity::Error,
    .summary = "The launch asks for more shared memory than it may have",
    .explanation = R"~(Static and dynamic shared memory together may be 48 KB, unless `cudaFuncSetAttribute` raises
`cudaFuncAttributeMaxDynamicSharedMemorySize` for this kernel. The most that can be opted in to
depends on the architecture: 96 KB for 7.0 and 7.2; 64 KB for 7.5; 163 KB for 8.0 and 8.7; 99 KB for
8.6, 8.9 and 12.x; 227 KB for 9.0, 10.x and 11.0. The most generous GPU that can run the build
counts, and embedded PTX runs on every later one. The rule is silent if another function of the file may have opted in.)~",
    .fix = R"~(Unsafe, as not every GPU has that much. Opts in before the launch.)~",
    .faulty = R"~(__global__ void reverse(float* data) {
  extern __shared__ float staged[];
  staged[threadIdx.x] = data[threadIdx.x];
  __syncthreads();
  data[threadIdx.x] = staged[blockDim.x - 1 - threadIdx.x];
}

cudaError_t run(float* data) {
  reverse<<<1, 256, 65536>>>(data);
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
  cudaFuncSetAttribute(reverse, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536);
  reverse<<<1, 256, 65536>>>(data);
  return cudaGetLastError();
}
)~",
    .checkKernel = check,
    .mend = optIn,
};

} // namespace warplint::checks
