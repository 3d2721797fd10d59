#include "checks/rule_context.h"

namespace warplint::checks {
namespace {

void check(LaunchContext& context) {
  const LaunchView& launch = context.launch;
  const Configuration& given = launch.configuration;
  if (!given.exceedsBounds() || given.blockTooLarge()) return;
  Claim& claim =
      context.report(fmt::format("block of {} threads exceeds the launch bounds of '{}', which allow {}",
                                 given.block.knownProduct(), given.kernel, given.maxThreads),
                     notes(launch.originOf(launch.block), {{given.bounds, "the bounds are set here"}, refusalNote()}));
  claim.needsErrorFlow = true;
}

} // namespace

extern const Rule kLaunchBoundsExceeded{
    .name = "launch-bounds-exceeded",
    .severity = Severity::Error,
    .summary = "The block exceeds the kernel's __launch_bounds__",
    .explanation =
        R"~(`__launch_bounds__` promises the compiler a largest block, and the runtime refuses a larger one. A
block above 1024 is reported by `block-too-large` alone. Bounds that depend on `__CUDA_ARCH__` are not
judged.)~",
    .fix = R"~(As for `block-not-warp-multiple`.)~",
    .faulty = R"~(__global__ void __launch_bounds__(128) clear(float* data, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) data[i] = 0;
}

cudaError_t run(float* data, int n) {
  const int threads = 256;
  clear<<<(n + threads - 1) / threads, threads>>>(data, n);
  return cudaGetLastError();
}
)~",
    .correct = R"~(__global__ void __launch_bounds__(128) clear(float* data, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) data[i] = 0;
}

cudaError_t run(float* data, int n) {
  const int threads = 128;
  clear<<<(n + threads - 1) / threads, threads>>>(data, n);
  return cudaGetLastError();
}
)~",
    .checkLaunch = check,
    .mend = resizeBlock,
};

} // namespace warplint::checks
