#include "checks/rule_context.h"

namespace warplint::checks {
namespace {

void check(RuleContext& context) {
  for (const Launch& launch : context.facts.launches) {
    if (!launch.timedEarly) continue;
    Finding& finding = context.report(
        launch, "a host clock brackets the launch with no wait, so it times the launch and not the kernel",
        launch.timedEarly->notes);
    if (!launch.captured && !launch.inLoop)
      finding.fix =
          context.editor.callAfter(launch, launch.location, "cudaDeviceSynchronize()", "wait before the clock is read");
    if (finding.fix) finding.fix->applicability = Applicability::Unsafe;
  }
}

} // namespace

extern const Rule kTimingWithoutSync{
    .name = "timing-without-sync",
    .severity = Severity::Warning,
    .summary = "A host clock times the launch, and not the kernel",
    .explanation = R"~(A launch returns in microseconds. Two clock readings around it, with no wait before the second,
measure only that. The rule follows the readings through variables and timer classes to their
subtraction.)~",
    .fix = R"~(Unsafe, as the launch cost may be what is measured. Adds a checked wait after the launch, unless
that is in a loop.)~",
    .faulty = R"~(#include <chrono>
#include <cstdio>

__global__ void greet() { printf("hello\n"); }

int main() {
  const auto start = std::chrono::steady_clock::now();
  greet<<<1, 32>>>();
  if (cudaGetLastError() != cudaSuccess) return 1;
  const auto took = std::chrono::steady_clock::now() - start;
  printf("%ld ticks\n", long(took.count()));
  return cudaDeviceReset();
}
)~",
    .correct = R"~(#include <chrono>
#include <cstdio>

__global__ void greet() { printf("hello\n"); }

int main() {
  const auto start = std::chrono::steady_clock::now();
  greet<<<1, 32>>>();
  if (cudaGetLastError() != cudaSuccess) return 1;
  if (cudaDeviceSynchronize() != cudaSuccess) return 1;
  const auto took = std::chrono::steady_clock::now() - start;
  printf("%ld ticks\n", long(took.count()));
  return cudaDeviceReset();
}
)~",
    .check = check,
};

} // namespace warplint::checks
