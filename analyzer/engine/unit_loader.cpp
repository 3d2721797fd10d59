#include "engine/unit_loader.h"

#include "engine/workers.h"
#include "frontend/frontend.h"
#include "model/archive.h"
#include "project/files.h"

#include <fmt/format.h>

namespace warplint::engine {

using project::FileId;
namespace {

StoredUnit withoutCode(const StoredUnit& stored) {
  return {stored.dependencies, {stored.unit.request, stored.unit.outcome, {}, stored.unit.damage}};
}

} // namespace

std::shared_ptr<const StoredUnit> UnitMemory::find(const std::string& file, std::uint64_t request) {
  const auto found = entries_.find(file);
  if (found == entries_.end() || found->second.request != request) return nullptr;
  found->second.usedAt = ++clock_;
  return found->second.stored;
}

void UnitMemory::keep(const std::string& file, std::uint64_t request, std::shared_ptr<const StoredUnit> stored,
                      std::size_t size) {
  entries_[file] = {request, std::move(stored), size, ++clock_};
}

void UnitMemory::trim() {
  constexpr std::size_t budget = 128U << 20U;
  std::map<std::uint64_t, decltype(entries_)::iterator, std::greater<>> newestFirst;
  for (auto entry = entries_.begin(); entry != entries_.end(); ++entry)
    newestFirst.emplace(entry->second.usedAt, entry);
  std::size_t total = 0;
  for (const auto& [usedAt, entry] : newestFirst) {
    total += entry->second.size;
    if (total > budget) entries_.erase(entry);
  }
}

UnitLoader::UnitLoader(project::Project& project, project::Bundles& bundles, const Options& options,
                       const Overlay& overlay, const Cache& cache, UnitMemory& memory, Freshness& freshness)
    : project_(project), bundles_(bundles), options_(options), overlay_(overlay), cache_(cache), memory_(memory),
      freshness_(freshness), jobs_(options.jobs) {}

std::vector<const project::IndexedFile*> UnitLoader::followersOf(FileId id) {
  std::vector<const project::IndexedFile*> files;
  for (const FileId follower : bundles_.followersOf(id)) files.push_back(&project_.graph().file(follower));
  return files;
}

std::string UnitLoader::keyOf(FileId id) {
  std::string key = "unit" + archive::write(project_.requestFor(id));
  for (const project::IndexedFile* follower : followersOf(id)) key += archive::write(follower->path);
  return key;
}

void UnitLoader::load(const std::vector<FileId>& units) {
  std::vector<FileId> missing;
  for (const FileId id : std::set(units.begin(), units.end())) {
    if (loaded_.contains(id)) continue;
    const project::IndexedFile& file = project_.graph().file(id);
    if (!file.readable)
      fail(id, "the file cannot be read");
    else if (file.size > std::uint64_t{options_.limits.fileMegabytes} << 20U)
      fail(id, fmt::format("the file is larger than the limit of {} MB (WARPLINT_MAX_FILE_MB)",
                           options_.limits.fileMegabytes));
    else if (!recall(id))
      missing.push_back(id);
  }
  if (!missing.empty()) parse(std::move(missing));
}

bool UnitLoader::recall(FileId id) {
  const std::string key = keyOf(id);
  const std::string& file = project_.graph().file(id).path;
  if (auto stored = memory_.find(file, project::hashOf(key))) {
    if (freshness_.holds(stored->dependencies)) {
      loaded_[id] = std::move(stored);
      remembered_.insert(id);
      return true;
    }
    noteEdit(id, stored->dependencies);
    if (overlay_.contains(file)) return false; // The user is typing.
  }
  const auto bytes = cache_.get(key);
  if (!bytes && isNamed(file)) edited_.insert(id);
  return bytes && accept(id, *bytes, false);
}

/// As the hook and the editor name the files that are being worked on.
bool UnitLoader::isNamed(const std::string& file) const {
  constexpr std::size_t kMostNamed = 8;
  return cache_.keeps() && options_.paths.size() <= kMostNamed &&
         std::ranges::any_of(options_.paths, [&](const std::string& path) {
           return project::realPath(project::joinPath(options_.workingFolder, path)) == file;
         });
}

void UnitLoader::noteEdit(FileId id, const Dependencies& earlier) {
  const project::IndexedFile& file = project_.graph().file(id);
  const auto own = std::ranges::find(earlier.read, file.path, &Dependency::file);
  if (own != earlier.read.end() && own->hash != file.hash) edited_.insert(id);
}

bool UnitLoader::accept(FileId id, std::string_view bytes, bool justParsed) {
  archive::Reader reader(bytes);
  auto stored = std::make_shared<StoredUnit>();
  reader.get(stored->dependencies);
  if (!justParsed && !freshness_.holds(stored->dependencies)) {
    noteEdit(id, stored->dependencies);
    return false;
  }
  reader.get(stored->unit);
  if (!reader.complete()) return false;
  if (const std::string changed = freshness_.changedMeanwhile(stored->dependencies); !changed.empty()) {
    fail(id, fmt::format("{} changed while it was analyzed", project::nameOf(changed)));
    return true;
  }
  sizes_[id] = bytes.size();
  held_ += bytes.size();
  if (!inherited_ && held_ > options_.limits.bytesHeld && cache_.keeps() && overlay_.empty() &&
      stored->unit.outcome.failure.empty()) {
    *stored = withoutCode(*stored);
    hollow_.insert(id);
  }
  if (stored->unit.outcome.failure.empty() && !hollow_.contains(id))
    memory_.keep(project_.graph().file(id).path, project::hashOf(keyOf(id)), stored, bytes.size());
  loaded_[id] = std::move(stored);
  return true;
}

void UnitLoader::fail(FileId id, std::string reason) {
  auto stored = std::make_shared<StoredUnit>();
  stored->unit.request = project_.requestFor(id);
  stored->unit.outcome.failure = std::move(reason);
  loaded_[id] = std::move(stored);
}

/// Runs in a worker.
std::string UnitLoader::build(FileId id) {
  prepareHeap(options_.limits.memoryMegabytes);
  const std::int64_t startedAt = project::fileClock();
  const Sources originals(overlay_);
  const Overlay bundled = project::bundledTexts(project_.graph().file(id), followersOf(id), originals);
  Overlay texts = bundled;
  texts.insert(overlay_.begin(), overlay_.end());
  StoredUnit stored{{}, frontend::buildUnit(project_.requestFor(id), texts, *headerFolder_, edited_.contains(id))};

  ParseOutcome& outcome = stored.unit.outcome;
  bool unsaved = false;
  for (FileRead& read : outcome.filesRead) {
    unsaved |= overlay_.contains(read.file);
    if (bundled.contains(read.file) && originals.find(read.file) != nullptr)
      read.hash = project::hashOf(originals.find(read.file)->text());
  }
  stored.dependencies = dependenciesOf(outcome, overlay_, startedAt);
  // The dependencies hold the whole lists; the unit keeps what the analysis may ask about.
  outcome.filesAbsent.clear();
  std::erase_if(outcome.filesRead, [&](const FileRead& read) { return !project_.graph().find(read.file); });
  std::string bytes = archive::write(stored);
  if (outcome.failure.empty() && !unsaved) cache_.put(keyOf(id), bytes);
  return bytes;
}

void UnitLoader::parse(std::vector<FileId> units) {
  project::IncludeGraph& graph = project_.graph();
  std::map<FileId, std::uint64_t> sizes;
  for (const FileId id : units)
    for (const FileId file : graph.closure(id))
      sizes[id] += graph.file(file).size * (1 + bundles_.followersOf(id).size());
  std::ranges::stable_sort(units, std::greater(), [&](FileId id) { return sizes[id]; });

  prepareHeaderFolder();
  const auto task = [&](std::size_t index) { return build(units[index]); };
  const std::size_t total = parsed_.size() + units.size();
  std::vector<FileId> again;
  const auto finished = [&](std::size_t index, const WorkerResult& result) {
    // A preamble may cost time, but never a result.
    if (!result.failure.empty() && edited_.erase(units[index]) != 0) return again.push_back(units[index]);
    if (!result.failure.empty())
      fail(units[index], "the parser " + result.failure);
    else if (!accept(units[index], result.bytes, true))
      fail(units[index], "the parser stopped early");
    noteParsed(units[index], total);
  };
  runInWorkers(units.size(), jobs_, {options_.limits.seconds, options_.limits.memoryMegabytes}, task, finished,
               inherited_ ? Sideline() : options_.sideline);
  if (!again.empty()) parse(std::move(again));
}

void UnitLoader::noteParsed(FileId id, std::size_t total) {
  parsed_.insert(id);
  if (options_.progress && !inherited_)
    options_.progress(static_cast<unsigned>(parsed_.size()), static_cast<unsigned>(total),
                      project_.graph().file(id).path);
}

void UnitLoader::prepareHeaderFolder() {
  if (!headerFolder_) headerFolder_ = cache_.headerFolder();
}

void UnitLoader::startHandOver(unsigned jobs) {
  jobs_ = jobs;
  inherited_.emplace();
  for (const FileId id : hollow_) loaded_.erase(id);
  for (const auto& [id, stored] : loaded_) inherited_->insert(id);
}

std::vector<LoadedUnit> UnitLoader::handOver() {
  std::vector<LoadedUnit> units;
  for (const auto& [id, stored] : loaded_) {
    if (inherited_->contains(id)) continue;
    // An editor lints again at once. Any other process has the cache, if it does.
    if (cache_.keeps() && overlay_.empty())
      units.push_back({id, parsed_.contains(id), true, archive::write(withoutCode(*stored))});
    else
      units.push_back({id, parsed_.contains(id), false, remembered_.contains(id) ? "" : archive::write(*stored)});
  }
  return units;
}

void UnitLoader::adopt(const std::vector<LoadedUnit>& units) {
  for (const LoadedUnit& unit : units) {
    if (loaded_.contains(unit.id)) continue;
    if (unit.hollow) hollow_.insert(unit.id);
    if (!accept(unit.id, unit.bytes, true)) load({unit.id});
    if (unit.parsed) noteParsed(unit.id, parsed_.size() + 1);
  }
}

std::vector<std::vector<FileId>> UnitLoader::batchesOf(const std::vector<FileId>& files, const UnitsOf& unitsOf) const {
  std::vector<std::vector<FileId>> batches(1);
  std::set<FileId> units;
  std::size_t bytes = 0;
  for (const FileId file : files) {
    if (bytes > options_.limits.bytesHeld && !hollow_.empty()) {
      batches.emplace_back();
      units.clear();
      bytes = 0;
    }
    batches.back().push_back(file);
    for (const FileId unit : unitsOf(file))
      if (const auto size = sizes_.find(unit); size != sizes_.end() && units.insert(unit).second) bytes += size->second;
  }
  return batches;
}

bool UnitLoader::reads(FileId unit, FileId file) const {
  return std::ranges::any_of(loaded_.at(unit)->unit.outcome.filesRead,
                             [&](const FileRead& read) { return project_.graph().find(read.file) == file; });
}

} // namespace warplint::engine
