#include "checks/rule_context.h"

namespace warplint::checks {
namespace {

bool lacksMemory(const Configuration& each) {
  const auto given = each.sharedBytes ? each.sharedBytes : each.body.dynamicSharedGiven;
  return each.body.dynamicSharedAccess.valid() && given &&
         (each.sharedBytes == 0 || *given < each.body.dynamicSharedNeeded);
}

std::optional<Fix> passSize(const Launch& launch) {
  std::int64_t bytes = 0;
  for (const Configuration& each : launch.configurations) {
    if (!each.body.dynamicSharedNeedIsExact || !each.sharedBytes) return std::nullopt;
    bytes = std::max(bytes, each.body.dynamicSharedNeeded);
  }
  const auto& [grid, block, shared, stream] = launch.arguments;
  if (!block.valid() || !launch.everyConfiguration || bytes > gpu::kDefaultSharedBytes) return std::nullopt;
  const Edit edit = shared.valid() ? Edit{shared, std::to_string(bytes)}
                                   : Edit{{block.file, block.end, block.end}, fmt::format(", {}", bytes)};
  return Fix{fmt::format("pass {} bytes of shared memory", bytes), Applicability::Unsafe, {edit}};
}

void check(RuleContext& context) {
  context.forFirst(lacksMemory, [&](const Launch& launch, const Configuration& found) {
    const KernelFacts& body = found.body;
    const std::string message =
        found.sharedBytes == 0
            ? "the kernel uses extern __shared__ memory, but the launch gives it none"
            : fmt::format("the kernel needs at least {} bytes of extern __shared__ memory{} the launch gives it {}",
                          body.dynamicSharedNeeded, found.sharedBytes ? ", but" : " where",
                          found.sharedBytes.value_or(body.dynamicSharedGiven.value_or(0)));
    context.report(launch, message, notes(found.sharedTrace, {{body.dynamicSharedAccess, "the memory is used here"}}))
        .fix = passSize(launch);
  });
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
    .check = check,
};

} // namespace warplint::checks
