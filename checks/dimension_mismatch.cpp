#include "checks/rule_context.h"

namespace warplint::checks {
namespace {

void reportIdle(RuleContext& context, const Launch& launch, const IdleAxis& idle) {
  const std::string extent = idle.extent ? fmt::format("only 1 of {} positions is computed", *idle.extent)
                                         : "only the first position is computed";
  Finding& finding =
      context.report(launch, fmt::format("the kernel indexes by {0}, but the launch leaves {0} at 1; {1}",
                                         gpu::kAxisNames[idle.axis], extent));
  if (!idle.builtGrid.empty() && launch.arguments[0].valid())
    finding.fix = Fix{fmt::format("launch with '{}'", idle.builtGrid),
                      Applicability::Unsafe,
                      {{launch.arguments[0], idle.builtGrid}}};
}

void check(RuleContext& context) {
  context.forFirst(
      [](const Configuration& each) { return each.body.idleAxis || each.body.unreadAxis; },
      [&](const Launch& launch, const Configuration& found) {
        if (found.body.idleAxis) return reportIdle(context, launch, *found.body.idleAxis);
        const UnreadAxis unread = found.body.unreadAxis.value_or(UnreadAxis{});
        context.report(
            launch,
            fmt::format("{0}.{1} is {2}, but the kernel never reads {3}.{1}, so its threads repeat each other's writes",
                        unread.ofGrid ? "grid" : "block", gpu::kAxisNames[unread.axis],
                        unread.count != 0 ? std::to_string(unread.count) : "sized for the data",
                        unread.ofGrid ? "blockIdx" : "threadIdx"),
            {{unread.write, "they all write here"}});
      });
}

} // namespace

extern const Rule kDimensionMismatch{
    .name = "dimension-mismatch",
    .severity = Severity::Warning,
    .summary = "The launch and the kernel disagree about an axis",
    .explanation =
        R"~(Either the kernel guards a position along y or z that the launch leaves at 1, so all but the first
row are never computed; or the launch has several threads or blocks along an axis that the kernel
never reads, so they repeat each other's writes. Kernels that stride along the axis, or that work
with atomics, are not reported.)~",
    .fix = R"~(Unsafe. Passes the `dim3` that was built for the launch and then not used, if there is one.)~",
    .faulty = R"~(__global__ void clear(float* image, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) image[y * width + x] = 0;
}

cudaError_t run(float* image, int width, int height) {
  dim3 grid((width + 255) / 256, height);
  clear<<<grid.x, 256>>>(image, width, height);
  return cudaGetLastError();
}
)~",
    .correct = R"~(__global__ void clear(float* image, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) image[y * width + x] = 0;
}

cudaError_t run(float* image, int width, int height) {
  dim3 grid((width + 255) / 256, height);
  clear<<<grid, 256>>>(image, width, height);
  return cudaGetLastError();
}
)~",
    .check = check,
};

} // namespace warplint::checks
