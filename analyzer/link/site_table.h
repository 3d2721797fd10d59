// One record for each launch site, however many units, instantiations and callers reach it.
#pragma once

#include "checks/launch_record.h"
#include "cuda/host_run.h"
#include "model/report.h"

namespace warplint::link {

using checks::Judgement;
using checks::Launch;

class SiteTable {
public:
  /// Adds the sites of `file` as `unit` sees them, and returns them.
  std::vector<cuda::SiteRef> add(const ir::Unit& unit, const std::string& file);
  /// `ofPattern` if the run went through a template without arguments, which counts only where nothing else does.
  void merge(cuda::SiteRef site, Judgement observed, bool ofPattern);
  /// Whether a limit on the way from its callers keeps it from counting as analyzed.
  [[nodiscard]] bool isCutOff(cuda::SiteRef site) const;
  /// Its own function fixes its block and checks it, whoever calls that.
  void settle(cuda::SiteRef site, bool block, bool check);
  [[nodiscard]] bool lostSizes(cuda::SiteRef site) const { return entries_.at(keyOf(site)).launch.sizesLost; }
  [[nodiscard]] bool needsErrorFlow(cuda::SiteRef site) const;
  [[nodiscard]] bool reached(cuda::SiteRef site) const;
  /// Sorted by place.
  std::vector<Launch> take();

private:
  struct Entry {
    Launch launch;
    Judgement ofPattern;
    bool lowered = false;
  };
  using Key = std::pair<Location, std::uint32_t>;

  static Key keyOf(cuda::SiteRef site);

  std::map<Key, Entry> entries_;
};

LaunchSummary summarize(const Launch& launch);

} // namespace warplint::link
