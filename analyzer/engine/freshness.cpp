#include "engine/freshness.h"

namespace warplint::engine {

Dependencies dependenciesOf(const ParseOutcome& outcome, const Overlay& overlay, std::int64_t startedAt) {
  Dependencies dependencies{{}, outcome.filesAbsent};
  for (const auto& [file, hash] : outcome.filesRead)
    dependencies.read.push_back(
        {file, hash, overlay.contains(file) ? project::Stamp{} : project::stampOf(file).settledBy(startedAt)});
  return dependencies;
}

Freshness::Seen& Freshness::look(const std::string& file) {
  const auto [entry, added] = seen_.try_emplace(file);
  if (added) entry->second.stamp = project::stampOf(file);
  return entry->second;
}

bool Freshness::holds(const Dependency& dependency) {
  if (const auto id = graph_.find(dependency.file)) return graph_.file(*id).hash == dependency.hash;
  if (const auto replaced = overlay_.find(dependency.file); replaced != overlay_.end())
    return project::hashOf(replaced->second) == dependency.hash;
  Seen& seen = look(dependency.file);
  if (dependency.stamp.vouchesFor(seen.stamp)) return true;
  if (!seen.hash)
    if (auto bytes = readBytes(dependency.file))
      seen.hash = project::hashOf(SourceText::decode(std::move(*bytes)).text());
  return seen.hash == dependency.hash;
}

bool Freshness::holds(const Dependencies& dependencies) {
  const auto appeared = [&](const std::string& file) {
    return overlay_.contains(file) || look(file).stamp != project::Stamp{};
  };
  return std::ranges::all_of(dependencies.read, [&](const Dependency& each) { return holds(each); }) &&
         std::ranges::none_of(dependencies.absent, appeared);
}

std::string Freshness::changedMeanwhile(const Dependencies& dependencies) const {
  for (const Dependency& dependency : dependencies.read)
    if (const auto id = graph_.find(dependency.file); id && graph_.file(*id).hash != dependency.hash)
      return dependency.file;
  return "";
}

} // namespace warplint::engine
