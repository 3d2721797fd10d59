#include "checks/rule_context.h"

namespace warplint::checks {
namespace {

std::string describe(const Extent& block) {
  const std::int64_t threads = block.knownProduct();
  if (threads <= gpu::kMaxThreads)
    return fmt::format("block.z is {}; the limit is {}", block.axes[2].value_or(0), gpu::kMaxBlock[2]);
  const std::string shape = block.axes[0] == threads && block.known() ? "" : block.text() + " ";
  return fmt::format("block {}of {}{} threads exceeds the limit of {}", shape, block.known() ? "" : "at least ",
                     threads, gpu::kMaxThreads);
}

void check(LaunchContext& context) {
  const LaunchView& launch = context.launch;
  if (!launch.configuration.blockTooLarge()) return;
  Claim& claim =
      context.report(describe(launch.configuration.block), notes(launch.originOf(launch.block), {refusalNote()}));
  claim.needsErrorFlow = true;
}

} // namespace

extern const Rule kBlockTooLarge{
    .name = "block-too-large",
    .severity = Severity::Error,
    .summary = "The block has more than 1024 threads, or more than 64 along z",
    .explanation = R"~(Every GPU refuses such a launch. The kernel never runs, and a later synchronize still returns
`cudaSuccess`. The limit is on the product of the three dimensions, so `dim3(64, 64)` is too large.)~",
    .fix = R"~(As for `block-not-warp-multiple`.)~",
    .faulty = R"~(__global__ void clear(float* image, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) image[y * width + x] = 0;
}

cudaError_t run(float* image, int width, int height) {
  dim3 block(64, 64);
  dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
  clear<<<grid, block>>>(image, width, height);
  return cudaGetLastError();
}
)~",
    .correct = R"~(__global__ void clear(float* image, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) image[y * width + x] = 0;
}

cudaError_t run(float* image, int width, int height) {
  dim3 block(16, 16);
  dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
  clear<<<grid, block>>>(image, width, height);
  return cudaGetLastError();
}
)~",
    .checkLaunch = check,
    .mend = resizeBlock,
};

} // namespace warplint::checks
