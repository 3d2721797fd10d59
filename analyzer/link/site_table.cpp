#include "link/site_table.h"

#include "checks/questions/effects.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace warplint::link {
namespace {

constexpr std::size_t kMostShown = 4;

bool contains(ir::Span outer, ir::Span inner) {
  return outer.file == inner.file && outer.begin <= inner.begin && inner.begin < outer.end;
}

FollowUp followUpOf(const Launch& launch, const checks::Duty& duty) {
  if (duty.missed) return FollowUp::No;
  return launch.reached && !duty.gap ? FollowUp::Yes : FollowUp::Unknown;
}

std::string describe(const Launch& launch, Extent Configuration::* which, const std::string& written) {
  std::set<Extent> known;
  bool partly = false;
  for (const Configuration& each : launch.configurations) {
    if ((each.*which).known())
      known.insert(each.*which);
    else
      partly = true;
  }
  std::vector<std::string> parts;
  for (const Extent& each : known)
    if (parts.size() <= kMostShown) parts.push_back(parts.size() < kMostShown ? each.text() : "...");
  if (partly || parts.empty()) parts.push_back(written.empty() ? "?" : written);
  return fmt::format("{}", fmt::join(parts, " or "));
}

} // namespace

SiteTable::Key SiteTable::keyOf(cuda::SiteRef site) {
  const ir::Site& written = site.unit->sites[site.index];
  return {site.unit->locate(written.span), written.spelled.begin};
}

std::vector<cuda::SiteRef> SiteTable::add(const ir::Unit& unit, const std::string& file) {
  std::vector<const ir::Function*> holders(unit.sites.size());
  for (std::size_t index = 0; index < unit.functions.size(); ++index)
    for (const std::uint32_t site : unit.outline.functions[index].sites) holders[site] = &unit.functions[index];
  const auto shared = std::make_shared<const checks::Surroundings>(
      checks::Surroundings{unit.request.macroFlags, unit.outcome.inactive});
  const std::set<std::uint32_t> acting = checks::sitesWithActingArguments(unit);
  std::set<const ir::Function*> discarded;
  for (const ir::Node& node : unit.nodes)
    if (node.op == ir::Op::Call && node.detail != 0)
      discarded.insert(&unit.functions[static_cast<std::size_t>(node.value)]);

  std::vector<cuda::SiteRef> sites;
  for (std::uint32_t index = 0; index < unit.sites.size(); ++index) {
    const ir::Site& site = unit.sites[index];
    if (unit.files[site.span.file] != file) continue;
    sites.push_back({&unit, index});
    Entry& entry = entries_[keyOf(sites.back())];
    // With no node of its own, it is in a branch that `if constexpr` discards, provided that its function is whole.
    const ir::Function* holder = holders[index];
    for (std::size_t i = 0; holder == nullptr && i < unit.functions.size(); ++i) {
      const ir::Function& each = unit.functions[i];

      if (each.body != ir::kNoNode && !each.recovered && each.instance && contains(each.span, site.span))
        holder = &each;
    }
    if (entry.lowered) continue;
    entry.lowered = holder != nullptr;
    entry.launch = {.location = unit.locate(site.span),
                    .spelled = site.inMacro ? unit.locate(site.spelled) : Location{},
                    .chevrons = site.chevrons,
                    .kernelText = site.kernel,
                    .text = site.text,
                    .kernelLocation = unit.locate(site.kernelSpan),
                    .argumentsAct = acting.contains(index),
                    .resultDiscarded = discarded.contains(holder),
                    .surroundings = shared};
    std::ranges::transform(site.arguments, entry.launch.arguments.begin(),
                           [&](ir::Span each) { return unit.locate(each); });
    if (holder == nullptr) continue;
    entry.launch.function = holder->qualified == "main::lambda" ? "main" : holder->qualified;
    entry.launch.functionLocation = unit.locate(holder->span);
    entry.launch.damaged = holder->damaged;
    entry.launch.onDevice = holder->deviceOnly;
  }
  return sites;
}

void SiteTable::merge(cuda::SiteRef site, Judgement observed, bool ofPattern) {
  Entry& entry = entries_.at(keyOf(site));
  (ofPattern ? entry.ofPattern : entry.launch).absorb(std::move(observed));
}

bool SiteTable::isCutOff(cuda::SiteRef site) const {
  const Launch& launch = entries_.at(keyOf(site)).launch;
  return launch.cutOff || (launch.check.gap && !launch.check.missed);
}

void SiteTable::settle(cuda::SiteRef site, bool block, bool check) {
  Launch& launch = entries_.at(keyOf(site)).launch;
  if (launch.cutOff) launch.gaps.insert(*launch.cutOff);
  if (block) launch.cutOff.reset();
  if (check) launch.check.gap.reset();
}

bool SiteTable::needsErrorFlow(cuda::SiteRef site) const {
  const Entry& entry = entries_.at(keyOf(site));
  return std::ranges::any_of(entry.launch.reached ? entry.launch.claims : entry.ofPattern.claims,
                             &checks::Claim::needsErrorFlow);
}

bool SiteTable::reached(cuda::SiteRef site) const {
  const Entry& entry = entries_.at(keyOf(site));
  return entry.launch.reached || entry.ofPattern.reached;
}

std::vector<Launch> SiteTable::take() {
  std::vector<Launch> launches;
  launches.reserve(entries_.size());
  for (auto& [key, entry] : entries_) {
    Launch& launch = entry.launch;
    if (!launch.reached) launch.absorb(std::move(entry.ofPattern));
    if (!entry.lowered) launch.obstacle = Gap{GapKind::Unparsed, "the code around it could not be parsed"};
    for (checks::Duty* duty : {&launch.check, &launch.wait})
      if (duty->missed) duty->gap.reset();
    // Callers that wait are out of sight anyway.
    if (launch.wait.leftToCaller) launch.wait.gap.reset();
    if (!launch.obstacle) launch.obstacle = launch.cutOff ? launch.cutOff : launch.check.gap;
    if (launch.kernelUnknown)
      launch.gaps.insert({GapKind::UnknownKernel, "its kernel comes through a pointer that is not known"});
    for (const auto* gap : {&launch.obstacle, &launch.check.gap, &launch.wait.gap})
      if (*gap) launch.gaps.insert(**gap);
    launches.push_back(std::move(entry.launch));
  }
  return launches;
}

LaunchSummary summarize(const Launch& launch) {
  LaunchSummary summary{.location = launch.location,
                        .kernel = launch.kernelText,
                        .grid = describe(launch, &Configuration::grid, launch.text[0]),
                        .block = describe(launch, &Configuration::block, launch.text[1]),
                        .checked = followUpOf(launch, launch.check),
                        .waited = followUpOf(launch, launch.wait),
                        .notAnalyzed = launch.obstacle ? launch.obstacle->reason : "",
                        .kernelRead = launch.someKernelRead && !launch.someKernelUnread && !launch.kernelUnknown,
                        .gaps = {launch.gaps.begin(), launch.gaps.end()}};
  std::set<std::uint64_t> blocks;
  std::set<std::uint64_t> totals;
  std::set<std::string> kernels;
  for (const Configuration& each : launch.configurations) {
    kernels.insert(each.kernel);
    if (!each.block.known()) continue;
    blocks.insert(static_cast<std::uint64_t>(each.block.knownProduct()));
    const Extent both{{each.block.knownProduct(), each.grid.knownProduct(), 1}};
    if (each.grid.known()) totals.insert(static_cast<std::uint64_t>(both.knownProduct()));
  }
  if (kernels.size() == 1 && !kernels.begin()->empty()) summary.kernel = *kernels.begin();
  summary.blockThreads.assign(blocks.begin(), blocks.end());
  summary.totalThreads.assign(totals.begin(), totals.end());
  if (!launch.wait.missed && (launch.wait.leftToCaller || launch.onDevice)) summary.waited = FollowUp::ByCaller;
  return summary;
}

} // namespace warplint::link
