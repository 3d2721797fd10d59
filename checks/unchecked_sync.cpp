#include "checks/rule_context.h"

namespace warplint::checks {
namespace {

void check(RuleContext& context) {
  for (const Launch& launch : context.facts.launches) {
    if (!launch.unconfirmed || launch.unchecked || !launch.doubt.empty()) continue;
    Finding& finding =
        context.report(launch, "no status is read after the wait, so a fault inside the kernel would be lost",
                       launch.unconfirmed->notes);
    finding.fix = context.editor.checkResult(launch, launch.unconfirmed->exits.front());
    if (finding.fix) finding.fix->applicability = Applicability::Unsafe;
  }
}

} // namespace

extern const Rule kUncheckedSync{
    .name = "unchecked-sync",
    .severity = Severity::Note,
    .summary = "Nothing reads a status after the wait, so a fault inside the kernel is lost",
    .explanation = R"~(A check right after the launch sees only a refusal. A fault while the kernel runs shows in the
status of the wait, or of any later CUDA call. A launch that has no check at all is left to
`unchecked-launch`.)~",
    .fix = R"~(Unsafe, as a program that carried on after a fault would now stop. Checks the result of the wait.)~",
    .faulty = R"~(#include <cstdio>

__global__ void greet() { printf("hello\n"); }

int main() {
  greet<<<1, 32>>>();
  if (cudaGetLastError() != cudaSuccess) return 1;
  cudaDeviceSynchronize();
}
)~",
    .correct = R"~(#include <cstdio>

__global__ void greet() { printf("hello\n"); }

int main() {
  greet<<<1, 32>>>();
  if (cudaGetLastError() != cudaSuccess) return 1;
  return cudaDeviceSynchronize() != cudaSuccess;
}
)~",
    .check = check,
};

} // namespace warplint::checks
