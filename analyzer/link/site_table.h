// One record for each launch site, however many units, instantiations and callers reach it.
#pragma once

#include "flow/host_run.h"
#include "model/report.h"

namespace warplint::link {

class SiteTable {
public:
  /// Adds the sites of `file` as `unit` sees them, and returns them.
  std::vector<flow::SiteRef> add(const ir::Unit& unit, const std::string& file);
  /// `ofPattern` if the run went through a template without arguments, which counts only where nothing else does.
  void merge(flow::SiteRef site, Launch observed, bool ofPattern);
  void doubt(flow::SiteRef site, std::string reason);
  [[nodiscard]] bool reached(flow::SiteRef site) const;
  /// Sorted by place.
  std::vector<Launch> take();

private:
  struct Entry {
    Launch launch;
    Launch ofPattern;
    bool lowered = false;
  };
  using Key = std::pair<Location, std::uint32_t>;

  static Key keyOf(flow::SiteRef site);

  std::map<Key, Entry> entries_;
};

LaunchSummary summarize(const Launch& launch);

} // namespace warplint::link
