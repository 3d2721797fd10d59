#include "checks/rule_context.h"

namespace warplint::checks {
namespace {

void check(RuleContext& context) {
  for (const Launch& launch : context.facts.launches) {
    if (!launch.readEarly) continue;
    Finding& finding = context.report(launch, "the host reads the kernel's results before anything has waited for them",
                                      launch.readEarly->notes);
    if (!launch.captured)
      finding.fix = context.editor.callAfter(launch, launch.readEarly->exits.front(), "cudaDeviceSynchronize()",
                                             "wait before the read");
  }
}

} // namespace

extern const Rule kReadBeforeSync{
    .name = "read-before-sync",
    .severity = Severity::Error,
    .summary = "The host reads memory that the kernel may still be writing",
    .explanation = R"~(Managed and mapped memory can be read by the host at any time, and holds the old values until the
kernel has run. The same goes for the pinned target of an asynchronous copy of the kernel's results.)~",
    .fix = R"~(Safe. Adds a checked wait after the launch or the copy.)~",
    .faulty = R"~(#include <cstdio>

__global__ void put(int* out) { out[threadIdx.x] = 7; }

int main() {
  int* values;
  cudaMallocManaged(&values, 32 * sizeof(int));
  put<<<1, 32>>>(values);
  if (cudaGetLastError() != cudaSuccess) return 1;
  printf("%d\n", values[0]);
  return cudaFree(values);
}
)~",
    .correct = R"~(#include <cstdio>

__global__ void put(int* out) { out[threadIdx.x] = 7; }

int main() {
  int* values;
  cudaMallocManaged(&values, 32 * sizeof(int));
  put<<<1, 32>>>(values);
  if (cudaGetLastError() != cudaSuccess) return 1;
  if (cudaDeviceSynchronize() != cudaSuccess) return 1;
  printf("%d\n", values[0]);
  return cudaFree(values);
}
)~",
    .check = check,
};

} // namespace warplint::checks
