#include "checks/rule_context.h"

namespace warplint::checks {
namespace {

std::optional<Fix> addWait(Editor& editor, const Launch& site, const Claim& /*claim*/) {
  if (site.captured || site.inLoop) return std::nullopt;
  auto fix = editor.waitAfter(site, site.location, "wait before the clock is read");
  if (fix) fix->applicability = Applicability::Unsafe;
  return fix;
}

/// Some paths may wait, and what decides it is no input, but state that the run lost or a word of the runtime.
bool isLeftToLibrary(cuda::HostView& host, const cuda::TimedInterval& interval, WorkId id) {
  const TermId owed = host.memory.maps.find(cuda::ledgerOf(interval.state, Ledger::Running), id);
  const cuda::Work::Duty duty = host.work[id].duty(Ledger::Running);
  const std::vector<TermId> atoms = host.memory.prover.atomsOf(owed);
  if (duty.metAt == 0 && std::ranges::count(atoms, duty.doubt) == 0) return false;
  return std::ranges::any_of(atoms, [&](TermId atom) {
    const Term& shape = host.terms[atom];
    return (shape.traits & trait::kLoop) == 0 && ((shape.traits & (trait::kNoInput | trait::kState)) != 0 ||
                                                  shape.type == Type::Pointer || shape.kind == Kind::Select);
  });
}

void check(HostContext& context) {
  cuda::HostView& host = context.host;
  std::map<cuda::SiteRef, Location> early;
  // A program that also times the work up to its end means to time the launch alone.
  std::set<cuda::SiteRef> deliberate;
  for (const cuda::TimedInterval& interval : host.intervals) {
    std::map<cuda::SiteRef, bool> running;
    for (WorkId id = interval.firstWork; id < interval.endWork; ++id) {
      cuda::Work& work = host.work[id];
      if (!work.isLaunch || work.execution == nullptr || work.execution->captured || !context.isWanted(work.site))
        continue;
      if (work.timedByEvent) deliberate.insert(work.site);
      const Answer answer =
          host.stillOwed(interval, Ledger::Running, id, host.memory.paths.conditions(interval.subtracted));
      if (answer.found() && isLeftToLibrary(host, interval, id)) continue;
      if (answer.found() || (answer.refuted() && work.duty(Ledger::Running).metAt != 0))
        running[work.site] |= answer.found();
    }
    for (const auto& [site, stillRuns] : running)
      if (stillRuns)
        early.emplace(site, interval.place);
      else
        deliberate.insert(site);
  }
  for (const auto& [site, place] : early)
    if (!deliberate.contains(site))
      context
          .report(site, "a host clock brackets the launch with no wait, so it times the launch and not the kernel",
                  {{place, "the clock is read here while the kernel may still be running"}})
          .place = place;
}

} // namespace

extern const Rule kTimingWithoutSync{
    .name = "timing-without-sync",
    .severity = Severity::Warning,
    .summary = "A host clock times the launch, and not the kernel",
    .explanation = R"~(A launch returns in microseconds. Two clock readings around it, with no wait before the second,
measure only that. The rule follows the readings through variables and timer classes to their
subtraction. It is silent where only unknown state, such as where a pointer leads, skips a wait.)~",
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
    .sharedBy = Sharing::Place,
    .checkHost = check,
    .mend = addWait,
};

} // namespace warplint::checks
