#include "checks/questions/overflow.h"

namespace warplint::checks {
namespace {

void check(LaunchContext& context) {
  for (const cuda::Index& index : context.launch.trace->indices)
    if (const auto overflow = findOverflow(context.launch, index))
      return describeOverflow(*overflow, context.report(overflow->message));
}

} // namespace

extern const Rule kIndexOverflow{
    .name = "index-overflow",
    .severity = Severity::Error,
    .summary = "The kernel's 32-bit index arithmetic overflows for this launch",
    .explanation =
        R"~(`blockIdx.x * width` is computed in 32 bits, whatever it is assigned to. The rule finds a thread of
this launch for which an index, or a value that is then widened, does not fit. Sizes that come at run
time are left to `maybe-index-overflow`.)~",
    .fix = R"~(Unsafe. Widens the product, if no 32-bit variable holds its result.)~",
    .faulty = R"~(__global__ void mark(char* rows, int width) { rows[blockIdx.x * width + threadIdx.x] = 1; }

cudaError_t run(char* rows) {
  mark<<<100000, 32>>>(rows, 65536);
  return cudaGetLastError();
}
)~",
    .correct = R"~(__global__ void mark(char* rows, int width) { rows[(size_t)blockIdx.x * width + threadIdx.x] = 1; }

cudaError_t run(char* rows) {
  mark<<<100000, 32>>>(rows, 65536);
  return cudaGetLastError();
}
)~",
    .checkKernel = check,
    .mend = widenProduct,
};

} // namespace warplint::checks
