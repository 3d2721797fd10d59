#include "checks/rule_context.h"

namespace warplint::checks {
namespace {

std::optional<Fix> addWait(Editor& editor, const Launch& site, const Claim& claim) {
  const bool everyLaunch = claim.amount != 0;
  std::vector<Location> exits;
  for (const Claim& each : site.claims)
    if (each.rule == claim.rule && !each.conditional) exits.push_back(each.place);
  if (site.wait.missed && (!everyLaunch || site.captured))
    if (auto fix = editor.callBefore(site, exits, {}, "wait before the program ends")) return fix;
  if (site.captured || (site.inLoop && !everyLaunch)) return std::nullopt;
  return editor.waitAfter(site, site.location, "wait for the kernel");
}

Claim& report(HostContext& context, const cuda::Work& work, std::string message, Note note) {
  Claim& claim = context.report(work.site, std::move(message), {std::move(note)});
  claim.amount = context.host.settings.sync == SyncPolicy::EveryLaunch ? 1 : 0;
  return claim;
}

void reportLate(HostContext& context, const cuda::Moment& moment, const char* what) {
  cuda::HostView& host = context.host;
  for (const WorkId id : host.listed(moment, Ledger::Running))
    if (host.work[id].isLaunch && context.isOpen(host.work[id].site) &&
        host.stillOwed(moment, Ledger::Running, id).found())
      report(context, host.work[id], "nothing waits for the kernel after its launch", {moment.place, what})
          .conditional = true;
}

void check(HostContext& context) {
  cuda::HostView& host = context.host;
  std::set<std::pair<cuda::SiteRef, Location>> reported;
  for (const cuda::Ending& ending : host.endings)
    for (const WorkId id : ending.endsProgram ? host.listed(ending, Ledger::Running) : std::vector<WorkId>{}) {
      const cuda::Work& work = host.work[id];
      // A wait in front of `return run();` would come too early.
      const Location exit = work.event <= ending.eventsBefore ? ending.place : Location{};
      if (!work.isLaunch || !context.isWanted(work.site) || reported.contains({work.site, exit}) ||
          !host.stillOwed(ending, Ledger::Running, id).found())
        continue;
      reported.emplace(work.site, exit);
      const bool prints = work.trace != nullptr && work.trace->prints;
      report(
          context, work,
          fmt::format("the program can end before the kernel does{}", prints ? "; its printf output can be lost" : ""),
          {ending.place, "the program ends here"})
          .place = exit;
    }
  if (host.settings.sync != SyncPolicy::EveryLaunch) return;
  for (const cuda::RuntimeCall& call : host.calls)
    if (call.isLaunch) reportLate(context, call, "this launch comes first");
  for (const cuda::Ending& ending : host.endings)
    if (!ending.endsProgram) reportLate(context, ending, "the function returns first");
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
Library code that stays asynchronous is not reported, nor is a path that ends in failure, nor a host
that meets its other threads after it gave a stream a callback. With
`sync: every-launch`, each launch needs a wait before the next.)~",
    .fix = R"~(Adds a checked wait where the program ends, never inside a loop or a stream capture. It is safe unless
a kernel may be waiting for the host.)~",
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
    .checkHost = check,
    .stands = [](const Launch& site) { return !site.wait.missed; },
    .mend = addWait,
};

} // namespace warplint::checks
