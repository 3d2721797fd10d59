#include "checks/rule_context.h"

namespace warplint::checks {
namespace {

void check(LaunchContext& context) {
  const LaunchView& launch = context.launch;
  if (const auto axis = launch.configuration.oversizeGridAxis())
    context.report(fmt::format("grid.{} is {}; the limit is {}", gpu::kAxisNames[*axis],
                               launch.configuration.grid.axes[*axis].value_or(0), gpu::kMaxGrid[*axis]),
                   notes(launch.originOf(std::span(launch.grid).subspan(*axis, 1)), {refusalNote()}));
}

} // namespace

extern const Rule kGridTooLarge{
    .name = "grid-too-large",
    .severity = Severity::Error,
    .summary = "The grid exceeds 65,535 blocks along y or z, or 2,147,483,647 along x",
    .explanation =
        R"~(The limits of y and z are far below that of x, so a count of rows or a batch size that is put there
fails only once the input has grown.)~",
    .fix = R"~(None. Move the long axis to x, or cap the grid and let the kernel stride.)~",
    .faulty =
        R"~(__global__ void mark(int* rows) { rows[(blockIdx.y * gridDim.x + blockIdx.x) * 32 + threadIdx.x] = 1; }

cudaError_t run(int* rows) {
  mark<<<dim3(1, 100000), 32>>>(rows);
  return cudaGetLastError();
}
)~",
    .correct =
        R"~(__global__ void mark(int* rows) { rows[(blockIdx.y * gridDim.x + blockIdx.x) * 32 + threadIdx.x] = 1; }

cudaError_t run(int* rows) {
  mark<<<dim3(100000, 1), 32>>>(rows);
  return cudaGetLastError();
}
)~",
    .checkLaunch = check,
};

} // namespace warplint::checks
