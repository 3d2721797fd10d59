#include "engine/run_record.h"

#include "model/archive.h"

#include <unordered_set>

namespace warplint::engine {
namespace {

struct RunRecord {
  std::uint64_t fingerprint = 0;
  std::vector<project::FileId> units; ///< Valid while the fingerprint is.
  std::uint64_t requests = 0;
  Dependencies dependencies; ///< Those that the fingerprint does not cover.
  Report report;

  auto fields() { return std::tie(fingerprint, units, requests, dependencies, report); }
};

std::uint64_t hashRequests(project::Project& project, const std::vector<project::FileId>& units) {
  archive::Writer writer;
  for (const project::FileId id : units) writer.put(project.requestFor(id));
  return project::hashOf(writer.take());
}

} // namespace

std::optional<Report> recallRun(const Cache& cache, std::string_view key, project::Project& project,
                                Freshness& freshness) {
  const auto bytes = cache.get(key);
  auto record = bytes ? archive::read<RunRecord>(*bytes) : std::nullopt;
  if (!record || record->fingerprint != project.fingerprint() ||
      record->requests != hashRequests(project, record->units) || !freshness.holds(record->dependencies))
    return std::nullopt;
  return std::move(record->report);
}

void recordRun(const Cache& cache, std::string_view key, project::Project& project, const UnitLoader& loader,
               const std::set<std::string>& soughtInVain, const Report& report) {
  if (!report.failures.empty()) return; // A crash or a limit may not happen again.
  RunRecord record{.fingerprint = project.fingerprint(), .report = report};
  std::set<std::pair<std::string_view, std::uint64_t>> read;
  std::unordered_set<std::string_view> absent(soughtInVain.begin(), soughtInVain.end());
  record.dependencies.absent.assign(soughtInVain.begin(), soughtInVain.end());
  for (const auto& [id, stored] : loader.loaded()) {
    record.units.push_back(id);
    for (const Dependency& dependency : stored->dependencies.read)
      if (!project.graph().find(dependency.file) && read.emplace(dependency.file, dependency.hash).second)
        record.dependencies.read.push_back(dependency);
    for (const std::string& file : stored->dependencies.absent)
      if (absent.insert(file).second) record.dependencies.absent.push_back(file);
  }
  record.requests = hashRequests(project, record.units);
  cache.put(key, archive::write(record));
}

} // namespace warplint::engine
