#include "checks/judge.h"

#include "checks/edits/resize.h"
#include "checks/questions/emptiness.h"
#include "checks/rules.h"
#include "symbolic/budget.h"

namespace warplint::checks {
namespace {

constexpr long kClaimsKept = 2;

/// What an unseen function returns is as good as an input. What we failed to read ourselves is not.
bool isOurFailure(const Gap& gap) { return gap.kind == GapKind::Limit || gap.kind == GapKind::Unparsed; }

/// It would not be known even without its gaps.
bool isRunTimeSize(LaunchView& launch, TermId size) {
  return std::ranges::any_of(launch.host.memory.prover.atomsOf(size),
                             [&](TermId atom) { return !launch.terms.has(atom, trait::kGap | trait::kLoop); });
}

void noteGaps(LaunchView& launch, Judgement& site) {
  for (const Gap& gap : launch.trace->gaps) {
    if (gap.kind == GapKind::UnknownKernel) {
      site.kernelUnknown = true;
      continue;
    }
    site.gaps.insert(gap);
    site.someKernelUnread = true;
    if (gap.kind == GapKind::Limit && !site.obstacle) site.obstacle = gap;
  }
  site.sizesLost |= launch.trace->generic || std::ranges::any_of(launch.grid, [&](const Dimension& each) {
                      return launch.terms.has(each.value, trait::kGap);
                    });
  site.someKernelRead |= launch.trace->gaps.empty();
  for (const Dimension& each : launch.block)
    for (const Gap& gap : launch.gapsIn(each.value)) {
      site.gaps.insert(gap);
      // A size that an earlier loop computes is as good as an input, but a number that changes from trip to trip is
      // not.
      const bool changes = gap.kind == GapKind::WidenedLoop && !isRunTimeSize(launch, each.value) &&
                           std::ranges::count(launch.execution.loops, gap.location, &cuda::Origin::location) != 0;
      if ((isOurFailure(gap) || changes) && !site.cutOff) site.cutOff = gap;
    }
}

/// Whether the kernel has been judged often enough with this block.
bool isFamiliar(const LaunchView& launch, const Judgement& site) {
  const Configuration& given = launch.configuration;
  return std::ranges::count_if(site.configurations, [&](const JudgedConfiguration& each) {
           return each.function == launch.kernel && each.block == given.block && each.sharedBytes == given.sharedBytes;
         }) >= symbolic::budget::kViewsOfOneShape;
}

bool isChosen(const LaunchView& launch, const Dimension& dimension) {
  return launch.terms.resolved(dimension.traced) != dimension.value;
}

/// The kernel was read for one architecture, and the host may pick this block or memory for another.
bool mayBeForOtherGpu(const LaunchView& launch) {
  return launch.trace->byArchitecture &&
         (isChosen(launch, launch.shared) ||
          std::ranges::any_of(launch.block, [&](const Dimension& each) { return isChosen(launch, each); })) &&
         launch.hasChoices();
}

void askAbout(LaunchView& launch, const std::vector<const Rule*>& rules, const Habits& habits, Judgement& site) {
  const std::size_t before = site.claims.size();
  const bool familiar = isFamiliar(launch, site);
  if (familiar) site.gaps.insert({GapKind::Limit, "its kernel gets too many different arguments to judge each"});
  const bool mismatched = mayBeForOtherGpu(launch);
  if (mismatched)
    site.gaps.insert(
        {GapKind::Inactive, "its kernel depends on the architecture, which may also choose its block or memory"});
  for (const bool rootCauses : {true, false})
    for (const Rule* rule : rules) {
      // A few claims let a fix serve each configuration, and more would say nothing new.
      const bool sated = !rootCauses && rule->byResources == nullptr &&
                         std::ranges::count(site.claims, rule, &Claim::rule) >= kClaimsKept;
      if (rule->rootCause != rootCauses || sated) continue;
      LaunchContext context(*rule, launch, habits, site);
      if (rule->checkLaunch != nullptr) rule->checkLaunch(context);
      if (rule->checkKernel != nullptr && !launch.configuration.refused() && !familiar &&
          !(mismatched && rule->severity == Severity::Error))
        rule->checkKernel(context);
      if (rootCauses && site.claims.size() != before) return;
    }
}

void judgeView(LaunchView& launch, const std::vector<const Rule*>& rules, const Habits& habits, Judgement& site) {
  const Configuration& given = launch.configuration;
  const std::size_t before = site.claims.size();
  askAbout(launch, rules, habits, site);
  // Most views say nothing new, and for those it does not matter whether they can occur.
  const auto isDerived = [&](const Dimension& each) { return launch.terms.plain(each.traced) != each.value; };
  const bool newBlock = given.block.known() && std::ranges::any_of(launch.block, isDerived) &&
                        std::ranges::count(site.configurations, given.block, &Configuration::block) == 0;
  if (site.claims.size() != before || newBlock || given.refused()) {
    site.claims.resize(before);
    const Answer answer = launch.confirm();
    if (answer.refuted()) return;
    site.reached = true;
    if (const Gap* gap = answer.gap()) {
      site.everyConfiguration = false;
      if ((isOurFailure(*gap) || gap->kind == GapKind::Undecided) && !site.cutOff) site.cutOff = *gap;
      site.configurations.push_back({{.kernel = given.kernel}});
      return noteGaps(launch, site);
    }
    askAbout(launch, rules, habits, site);
  }
  site.reached = true;
  site.configurations.push_back({given, launch.kernel, proposeResize(launch)});
  noteGaps(launch, site);
}

std::set<cuda::SiteRef> mayBeUnchecked(const cuda::HostView& host) {
  std::set<cuda::SiteRef> sites = host.statusLeftToCaller;
  for (const cuda::Ending& ending : host.endings)
    for (const WorkId id : host.listed(ending, Ledger::Unchecked)) sites.insert(host.work[id].site);
  return sites;
}

void noteExecutions(const cuda::HostView& host, Judgements& sites) {
  const bool captures = std::ranges::any_of(host.executions, &cuda::Execution::captured);
  // A wait for the device is one for every kernel.
  const bool mayHang = std::ranges::any_of(host.work, [](const cuda::Work& work) {
    return work.execution != nullptr && (work.trace == nullptr || work.trace->polls || !work.trace->gaps.empty());
  });
  for (const cuda::Execution& execution : host.executions)
    if (const auto site = sites.find(execution.site); site != sites.end())
      site->second.absorb({.captured = execution.captured,
                           .besideCapture = captures,
                           .waitMayHang = mayHang,
                           .inLoop = !execution.loops.empty()});
}

void judgeDuties(cuda::HostView& host, Judgements& sites) {
  for (const cuda::Ending& ending : host.endings)
    for (const Ledger ledger : {Ledger::Unchecked, Ledger::Running})
      for (const WorkId id : host.listed(ending, ledger)) {
        const auto site = sites.find(host.work[id].site);
        if (site == sites.end() || !host.work[id].isLaunch) continue;
        Duty& duty = ledger == Ledger::Unchecked ? site->second.check : site->second.wait;
        if (duty.missed) continue;
        if (ledger == Ledger::Running && !ending.endsProgram) {
          duty.leftToCaller = true;
          continue;
        }
        const Answer answer = host.stillOwed(ending, ledger, id);
        duty.missed = answer.found();
        if (answer.gap() != nullptr && !duty.gap) duty.gap = *answer.gap();
      }
  for (auto& [site, judgement] : sites) {
    for (Duty* duty : {&judgement.check, &judgement.wait})
      if (!duty->gap) duty->gap = host.lostPath;
    judgement.check.leftToCaller =
        judgement.check.missed || judgement.check.gap || host.statusLeftToCaller.contains(site);
  }
}

} // namespace

Judgements judge(cuda::HostView& host, const ir::Unit* focus, const Habits& habits) {
  const std::vector<const Rule*> rules = selectedRules(host.settings);
  Judgements sites;
  const std::set<cuda::SiteRef> unchecked = host.entry.unit == focus ? mayBeUnchecked(host) : std::set<cuda::SiteRef>{};
  cuda::forEachLaunch(
      host, [&](cuda::SiteRef site) { return site.unit == focus; },
      [&](LaunchView& launch) {
        const cuda::SiteRef site = launch.execution.site;
        judgeView(launch, rules, habits, sites[site]);
        if (unchecked.contains(site))
          sites[site].absorb({.emptiness = emptinessOf(launch, host.unjudged.contains(site))});
      });
  noteExecutions(host, sites);
  for (const auto& [site, gap] : host.skipped) {
    Judgement& judgement = sites[site];
    judgement.gaps.insert(gap);
    judgement.everyConfiguration = false;
  }
  for (const auto& [site, gap] : host.unjudged) {
    if (site.unit != focus) continue;
    sites[site].everyConfiguration = false;
    sites[site].cutOff = gap;
  }
  host.memory.prover.renewBudget();
  judgeDuties(host, sites);
  host.memory.prover.renewBudget();
  for (const Rule* rule : rules)
    if (HostContext context(*rule, host, sites); rule->checkHost != nullptr) rule->checkHost(context);
  for (auto& [site, gaps] : host.gaps)
    if (sites.contains(site)) sites[site].gaps.merge(gaps);
  // A fix must not count on configurations that were left out.
  for (auto& [site, judgement] : sites)
    judgement.everyConfiguration &= std::ranges::count(judgement.gaps, GapKind::Limit, &Gap::kind) == 0;
  return sites;
}

} // namespace warplint::checks
