#include "engine/project_codebase.h"

namespace warplint::engine {
namespace {

using project::FileId;

/// A destructor is reached through the name of its class.
project::Name nameInText(std::string_view name) {
  return project::hashName(name.substr(name.starts_with('~') ? 1 : 0));
}

} // namespace

ProjectCodebase::ProjectCodebase(project::Project& project, project::Usage& usage, UnitLoader& loader,
                                 const Cache& cache)
    : project_(project), graph_(project.graph()), usage_(usage), loader_(loader), cache_(cache) {
  for (FileId id = 0; id < graph_.size(); ++id) {
    const project::FileScan& scan = graph_.file(id).scan;
    if (scan.definesMain) foldersWithMain_.insert(project::folderOf(graph_.file(id).path));
    for (const project::Name name : scan.externs) externs_.emplace(name, id);
  }
}

void ProjectCodebase::prepare(const std::vector<FileId>& files) {
  std::vector<FileId> fresh;
  std::vector<FileId> units;
  for (const FileId file : files) {
    if (contexts_.contains(file)) continue;
    const std::vector<FileId>& likely = contexts_[file] = usage_.contextsOf(file);
    if (!likely.empty()) fresh.push_back(file);
    units.insert(units.end(), likely.begin(), likely.end());
  }
  loader_.load(units);

  units.clear();
  for (const FileId file : fresh) {
    std::vector<FileId>& contexts = contexts_[file];
    if (std::ranges::any_of(contexts, [&](FileId unit) { return unit == file || loader_.reads(unit, file); })) continue;
    contexts = {file};
    units.push_back(file);
  }
  loader_.load(units);
}

const std::vector<FileId>& ProjectCodebase::contexts(FileId file) {
  prepare({file});
  return contexts_[file];
}

std::vector<std::string> ProjectCodebase::pathsOf(const std::vector<FileId>& ids) const {
  std::vector<std::string> paths;
  paths.reserve(ids.size());
  for (const FileId id : ids) paths.push_back(graph_.file(id).path);
  return paths;
}

std::vector<std::string> ProjectCodebase::contextsOf(const std::string& file) {
  const auto id = graph_.find(file);
  return id ? pathsOf(contexts(*id)) : std::vector<std::string>();
}

std::vector<std::string> ProjectCodebase::unitsCalling(const std::string& name) {
  const auto [entry, added] = callers_.try_emplace(nameInText(name));
  if (added) entry->second = usage_.unitsCalling(entry->first);
  return pathsOf(entry->second);
}

std::vector<link::Definition> ProjectCodebase::unitsDefining(const std::string& name) {
  std::vector<link::Definition> definitions;
  for (const auto& [unit, tokens] : usage_.unitsDefining(nameInText(name)))
    definitions.push_back({graph_.file(unit).path, tokens});
  return definitions;
}

bool ProjectCodebase::mayReadLastError(const std::string& unit) {
  if (!errorReaders_) errorReaders_ = usage_.unitsReadingLastError();
  const auto id = graph_.find(unit);
  return !id || std::ranges::binary_search(*errorReaders_, *id);
}

bool ProjectCodebase::launches(const std::string& unit, const std::string& name) {
  const auto id = graph_.find(unit);
  return id && usage_.launchersIn(*id).contains(nameInText(name));
}

std::optional<std::string> ProjectCodebase::keptRuns(const std::string& unit) {
  return cache_.keeps() ? std::optional(cache_.get("runs " + unit).value_or("")) : std::nullopt;
}

void ProjectCodebase::keepRuns(const std::string& unit, std::string_view bytes) { cache_.put("runs " + unit, bytes); }

bool ProjectCodebase::isDeclaredExtern(const std::string& name, const std::string& unit) {
  const auto [first, last] = externs_.equal_range(project::hashName(name));
  return std::any_of(first, last, [&](const auto& each) { return graph_.file(each.second).path != unit; });
}

bool ProjectCodebase::includes(const std::string& unit, const std::string& header) {
  const auto outer = graph_.find(unit);
  const auto inner = graph_.find(header);
  return outer && inner && graph_.includes(*outer, *inner);
}

std::string ProjectCodebase::included(const std::string& file, std::string_view name) {
  if (const auto id = graph_.find(file))
    for (const project::IncludeGraph::Edge& edge : graph_.edges(*id))
      if (edge.target != project::IncludeGraph::unscanned && edge.include->name == name)
        return graph_.file(edge.target).path;
  return "";
}

std::vector<std::string> ProjectCodebase::includers(const std::string& file) {
  const auto id = graph_.find(file);
  return id ? pathsOf(graph_.includers(*id)) : std::vector{file};
}

Habits ProjectCodebase::habits() {
  Habits habits;
  for (FileId id = 0; id < graph_.size(); ++id) {
    const project::FileScan& scan = graph_.file(id).scan;
    const auto hasAny = [](std::span<const project::Name> sorted, std::initializer_list<std::string_view> words) {
      return std::ranges::any_of(
          words, [&](std::string_view word) { return project::holds(sorted, project::hashName(word)); });
    };
    habits.usesTensors |= hasAny(scan.mentioned, {"data_ptr"});
    habits.enablesPeerAccess |=
        hasAny(scan.mentioned, {"cudaDeviceEnablePeerAccess", "cuCtxEnablePeerAccess", "cudaMemPoolSetAccess"});
    habits.withDeviceGuard += hasAny(scan.mentioned, {"CUDAGuard", "OptionalCUDAGuard", "OptionalDeviceGuard"}) ? 1 : 0;
    for (const project::Definition& each : scan.definitions) {
      if (!each.is(project::Definition::Launches) || !each.is(project::Definition::Function) || scan.definesMain)
        continue;
      ++habits.launchers;
      habits.launchersThatSetDevice += hasAny(scan.usesOf(each), {"cudaSetDevice"}) ? 1 : 0;
    }
  }
  return habits;
}

const std::vector<KernelResources>& ProjectCodebase::resourcesOf(const std::string& unit) {
  const auto [entry, added] = resources_.try_emplace(unit);
  if (const auto id = graph_.find(unit); added && id)
    entry->second = measureResources(*loader_.loaded().at(*id), cache_);
  return entry->second.kernels;
}

std::vector<FileFailure> ProjectCodebase::uncompiled() const {
  std::vector<FileFailure> failures;
  for (const auto& [unit, resources] : resources_)
    if (!resources.failure.empty()) failures.push_back({unit, "--resources cannot compile it: " + resources.failure});
  return failures;
}

link::UnitTraits ProjectCodebase::traits(const std::string& unit) {
  const auto id = graph_.find(unit);
  if (!id) return {};
  const project::FileScan& scan = graph_.file(*id).scan;
  return {scan.definesMain, foldersWithMain_.contains(project::folderOf(unit)),
          scan.usesCuda || scan.hasChevrons || project::kindOf(unit) == project::FileKind::CudaSource,
          project::targetOf(project_.build().flagsFor(unit).flags.output)};
}

std::vector<std::shared_ptr<const ir::Unit>> ProjectCodebase::load(const std::vector<std::string>& units) {
  std::vector<FileId> ids;
  for (const std::string& unit : units)
    if (const auto id = graph_.find(unit)) ids.push_back(*id);
  loader_.load(ids);

  std::vector<std::shared_ptr<const ir::Unit>> results;
  for (const std::string& unit : units) {
    if (const auto id = graph_.find(unit)) {
      const auto& stored = loader_.loaded().at(*id);
      results.emplace_back(stored, &stored->unit);
    } else {
      auto stranger = std::make_shared<ir::Unit>();
      stranger->request.file = unit;
      stranger->outcome.failure = "the file is no part of the project";
      results.push_back(std::move(stranger));
    }
  }
  return results;
}

} // namespace warplint::engine
