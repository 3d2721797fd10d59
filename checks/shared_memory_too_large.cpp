#include "checks/rule_context.h"

namespace warplint::checks {
namespace {

std::int64_t totalOf(const Configuration& configuration) {
  return configuration.sharedBytes.value_or(0) + configuration.body.staticSharedBytes;
}

std::int64_t hardwareLimit(const Configuration& configuration) {
  std::int64_t limit = configuration.architectures.empty() ? gpu::kLargestSharedBytes : 0;
  for (const std::uint32_t each : configuration.architectures) limit = std::max(limit, gpu::optInSharedBytes(each));
  return limit;
}

/// Empty if the memory is granted.
std::string obstacle(const Configuration& each) {
  if (each.sharedBytes.value_or(0) == 0) return "";
  if (totalOf(each) > hardwareLimit(each))
    return fmt::format("{} allows at most {}",
                       each.architectures.empty() ? "the largest GPU" : "the target architecture", hardwareLimit(each));
  if (each.optIn > 0 && each.sharedBytes > each.optIn)
    return fmt::format("the kernel opted in to only {} dynamic bytes", each.optIn.value_or(0));
  if (each.optIn == 0 && totalOf(each) > gpu::kDefaultSharedBytes)
    return fmt::format("the limit is {} unless the kernel opts in to more", gpu::kDefaultSharedBytes);
  return "";
}

std::optional<Fix> optIn(Editor& editor, const Launch& launch) {
  if (!launch.kernelLocation.valid() || !launch.arguments[2].valid() || launch.spelled.valid()) return std::nullopt;
  const std::string call = fmt::format("cudaFuncSetAttribute({}, cudaFuncAttributeMaxDynamicSharedMemorySize, {})",
                                       editor.text(launch.kernelLocation), editor.text(launch.arguments[2]));
  auto fix = editor.callBefore(launch, {editor.statementAround(launch.location)}, call, "opt in to more shared memory");
  if (fix) fix->applicability = Applicability::Unsafe;
  return fix;
}

void check(RuleContext& context) {
  context.forFirst([](const Configuration& each) { return !each.refused() && !obstacle(each).empty(); },
                   [&](const Launch& launch, const Configuration& found) {
                     const std::int64_t fixed = found.body.staticSharedBytes;
                     Finding& finding = context.report(
                         launch,
                         fmt::format("the launch needs {} bytes of shared memory{}; {}", totalOf(found),
                                     fixed != 0 ? fmt::format(" ({} of them static)", fixed) : "", obstacle(found)),
                         notes(found.sharedTrace, {refusalNote()}));
                     if (found.optIn == 0 && totalOf(found) <= hardwareLimit(found))
                       finding.fix = optIn(context.editor, launch);
                   });
}

} // namespace

extern const Rule kSharedMemoryTooLarge{
    .name = "shared-memory-too-large",
    .severity = Severity::Error,
    .summary = "The launch asks for more shared memory than it may have",
    .explanation = R"~(Static and dynamic shared memory together may be 48 KB, unless `cudaFuncSetAttribute` raises
`cudaFuncAttributeMaxDynamicSharedMemorySize` for this kernel. The most that can be opted in to
depends on the architecture: 96 KB for 7.0 and 7.2; 64 KB for 7.5; 163 KB for 8.0 and 8.7; 99 KB for
8.6, 8.9 and 12.x; 227 KB for 9.0, 10.x and 11.0. The most generous of the build's architectures
counts. The rule is silent if another function of the file may have opted in.)~",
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
    .check = check,
};

} // namespace warplint::checks
