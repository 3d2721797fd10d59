#include "link/site_table.h"

#include <fmt/format.h>

#include <algorithm>

namespace warplint::link {
namespace {

constexpr std::size_t kMostShown = 4;

bool contains(ir::Span outer, ir::Span inner) {
  return outer.file == inner.file && outer.begin <= inner.begin && inner.begin < outer.end;
}

void absorb(Launch& into, Launch from) {
  std::ranges::move(from.configurations, std::back_inserter(into.configurations));
  for (const auto flag : {&Launch::damaged, &Launch::onDevice, &Launch::captured, &Launch::inLoop, &Launch::reached,
                          &Launch::waitLeftToCaller})
    into.*flag |= from.*flag;
  into.everyConfiguration &= from.everyConfiguration;
  if (into.unwaited && from.unwaited) std::ranges::move(from.unwaited->exits, std::back_inserter(into.unwaited->exits));
  for (const auto lapse : {&Launch::unchecked, &Launch::checkedLate, &Launch::unwaited, &Launch::waitedLate,
                           &Launch::unconfirmed, &Launch::readEarly, &Launch::timedEarly})
    if (!(into.*lapse)) into.*lapse = std::move(from.*lapse);
  if (!into.race) into.race = std::move(from.race);
  if (into.doubt.empty()) into.doubt = std::move(from.doubt);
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

SiteTable::Key SiteTable::keyOf(flow::SiteRef site) {
  const ir::Site& written = site.unit->sites[site.index];
  return {site.unit->locate(written.span), written.spelled.begin};
}

std::vector<flow::SiteRef> SiteTable::add(const ir::Unit& unit, const std::string& file) {
  std::vector<const ir::Function*> holders(unit.sites.size());
  for (std::size_t index = 0; index < unit.functions.size(); ++index)
    for (const std::uint32_t site : unit.outline.functions[index].sites) holders[site] = &unit.functions[index];
  const auto shared = std::make_shared<const Surroundings>(Surroundings{unit.leavingMacros, unit.outcome.inactive});

  std::vector<flow::SiteRef> sites;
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

void SiteTable::merge(flow::SiteRef site, Launch observed, bool ofPattern) {
  Entry& entry = entries_.at(keyOf(site));
  absorb(ofPattern ? entry.ofPattern : entry.launch, std::move(observed));
}

void SiteTable::doubt(flow::SiteRef site, std::string reason) { merge(site, {.doubt = std::move(reason)}, false); }

bool SiteTable::reached(flow::SiteRef site) const {
  const Entry& entry = entries_.at(keyOf(site));
  return entry.launch.reached || entry.ofPattern.reached;
}

std::vector<Launch> SiteTable::take() {
  std::vector<Launch> launches;
  launches.reserve(entries_.size());
  for (auto& [key, entry] : entries_) {
    if (!entry.launch.reached) absorb(entry.launch, std::move(entry.ofPattern));
    if (!entry.lowered) entry.launch.doubt = "the code around it could not be parsed";
    if (entry.launch.unchecked) entry.launch.doubt.clear();
    launches.push_back(std::move(entry.launch));
  }
  return launches;
}

LaunchSummary summarize(const Launch& launch) {
  LaunchSummary summary{.location = launch.location,
                        .kernel = launch.kernelText,
                        .grid = describe(launch, &Configuration::grid, launch.text[0]),
                        .block = describe(launch, &Configuration::block, launch.text[1]),
                        .notAnalyzed = launch.doubt};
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
  if (launch.reached && launch.doubt.empty()) summary.checked = launch.unchecked ? FollowUp::No : FollowUp::Yes;
  if (launch.unwaited)
    summary.waited = FollowUp::No;
  else if (launch.waitLeftToCaller || launch.onDevice)
    summary.waited = FollowUp::ByCaller;
  else if (launch.reached)
    summary.waited = FollowUp::Yes;
  return summary;
}

} // namespace warplint::link
