#include "checks/rule_context.h"

namespace warplint::checks {
namespace {

bool isSingle(const Configuration& each) { return each.grid.product() == 1 && each.block.product() == 1; }

void check(LaunchContext& context) {
  if (!isSingle(context.launch.configuration)) return;
  context.report("the kernel runs on a single thread").conditional = true;
}

} // namespace

extern const Rule kSingleThreadLaunch{
    .name = "single-thread-launch",
    .severity = Severity::Note,
    .summary = "The kernel runs on a single thread",
    .explanation = R"~(`<<<1, 1>>>` uses one lane of one multiprocessor. That is often deliberate, to set up state or to
print, so this is a note and does not change the exit status. It stays silent if the launch can also
have more threads.)~",
    .fix = R"~(None. Spread the work over threads if there is enough of it.)~",
    .faulty = R"~(__global__ void clear(float* data, int n) {
  for (int i = threadIdx.x; i < n; i += blockDim.x) data[i] = 0;
}

cudaError_t run(float* data, int n) {
  clear<<<1, 1>>>(data, n);
  return cudaGetLastError();
}
)~",
    .correct = R"~(__global__ void clear(float* data, int n) {
  for (int i = threadIdx.x; i < n; i += blockDim.x) data[i] = 0;
}

cudaError_t run(float* data, int n) {
  clear<<<1, 256>>>(data, n);
  return cudaGetLastError();
}
)~",
    .checkLaunch = check,
    .stands = [](const Launch& site) { return std::ranges::all_of(site.configurations, isSingle); },
};

} // namespace warplint::checks
