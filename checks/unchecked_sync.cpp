#include "checks/rule_context.h"

namespace warplint::checks {
namespace {

void check(HostContext& context) {
  cuda::HostView& host = context.host;
  for (const cuda::Ending& ending : host.endings)
    for (const WorkId id : host.listed(ending, Ledger::Unconfirmed)) {
      const cuda::Work& work = host.work[id];
      if (!context.isOpen(work.site) || !host.stillOwed(ending, Ledger::Unconfirmed, id).found()) continue;
      Claim& claim =
          context.report(work.site, "no status is read after the wait, so a fault inside the kernel would be lost",
                         {{work.waitedAt, "the result of this wait is not used"}});
      claim.unlessCalled = true;
      claim.conditional = true;
      claim.place = work.waitedAt;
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
    .checkHost = check,
    .stands = [](const Launch& site) { return !site.check.missed && !site.check.gap; },
    .mend = [](Editor& editor, const Launch& site,
               const Claim& claim) { return editor.checkResult(site, claim.place); },
};

} // namespace warplint::checks
