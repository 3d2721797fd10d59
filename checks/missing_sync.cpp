#include "checks/rule_context.h"

namespace warplint::checks {
namespace {

std::optional<Fix> addWait(RuleContext& context, const Launch& launch) {
  const std::string call = "cudaDeviceSynchronize()";
  const bool everyLaunch = context.settings.sync == SyncPolicy::EveryLaunch;
  if (launch.unwaited && (!everyLaunch || launch.captured))
    if (auto fix = context.editor.callBefore(launch, launch.unwaited->exits, call, "wait before the program ends"))
      return fix;
  if (launch.captured || (launch.inLoop && !everyLaunch)) return std::nullopt;
  return context.editor.callAfter(launch, launch.location, call, "wait for the kernel");
}

void check(RuleContext& context) {
  for (const Launch& launch : context.facts.launches) {
    const auto& lapse = launch.unwaited ? launch.unwaited : launch.waitedLate;
    if (!lapse) continue;
    const bool prints =
        std::ranges::any_of(launch.configurations, [](const Configuration& each) { return each.body.prints; });
    const std::string message = launch.unwaited ? "the program can end before the kernel does"
                                                : "nothing waits for the kernel after its launch";
    context.report(launch, message + (prints && launch.unwaited ? "; its printf output can be lost" : ""), lapse->notes)
        .fix = addWait(context, launch);
  }
}

} // namespace

extern const Rule kMissingSync{
    .name = "missing-sync",
    .severity = Severity::Warning,
    .summary = "The program can end before the kernel does",
    .explanation = R"~(A launch returns at once. If `main` ends first, the kernel's faults are never seen, and what it
prints can be lost.

These wait: a device synchronize or reset; a synchronize of the launch's stream, or of an event
recorded after it; a blocking copy to or from the host, unless the launch is on a stream that the
copy is not ordered with; and `cudaFree`. A captured launch runs where its graph is launched.
Library code that stays asynchronous is not reported, nor is a path that ends in failure. With
`sync: every-launch`, each launch needs a wait before the next.)~",
    .fix = R"~(Safe. Adds a checked wait where the program ends, never inside a loop or a stream capture.)~",
    .faulty = R"~(#include <cstdio>

__global__ void greet() { printf("hello\n"); }

int main() {
  greet<<<1, 32>>>();
  if (cudaGetLastError() != cudaSuccess) return 1;
  return 0;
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
