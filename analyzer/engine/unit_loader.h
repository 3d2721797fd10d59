// Gets translation units from memory, from the cache or from a worker, whichever is first to have them.
#pragma once

#include "engine/cache.h"
#include "engine/engine.h"
#include "engine/freshness.h"
#include "model/ir.h"
#include "project/bundles.h"

#include <map>

namespace warplint::engine {

struct StoredUnit {
  Dependencies dependencies;
  ir::Unit unit;

  auto fields() { return std::tie(dependencies, unit); }
};

/// A unit on its way from the worker that needed it to the process that keeps it.
struct LoadedUnit {
  project::FileId id = 0;
  bool parsed = false; ///< And not taken from the cache.
  bool hollow = false; ///< It lacks its code, which no later lint of this process needs.
  std::string bytes;   ///< Of a StoredUnit; none if the worker took it from the memory that it inherited.

  auto fields() { return std::tie(id, parsed, hollow, bytes); }
};

/// The units of earlier runs in this process: the latest for each file.
class UnitMemory {
public:
  /// Null unless the file was last parsed with this request.
  std::shared_ptr<const StoredUnit> find(const std::string& file, std::uint64_t request);
  void keep(const std::string& file, std::uint64_t request, std::shared_ptr<const StoredUnit> stored, std::size_t size);
  /// Drops the units that were used longest ago, down to a fixed budget.
  void trim();

private:
  struct Entry {
    std::uint64_t request = 0;
    std::shared_ptr<const StoredUnit> stored;
    std::size_t size = 0;
    std::uint64_t usedAt = 0;
  };
  std::map<std::string, Entry> entries_;
  std::uint64_t clock_ = 0;
};

/// For one run on one project.
class UnitLoader {
public:
  UnitLoader(project::Project& project, project::Bundles& bundles, const Options& options, const Overlay& overlay,
             const Cache& cache, UnitMemory& memory, Freshness& freshness);

  /// A unit that could not be parsed has ParseOutcome::failure set.
  void load(const std::vector<project::FileId>& units);
  [[nodiscard]] const std::map<project::FileId, std::shared_ptr<const StoredUnit>>& loaded() const { return loaded_; }
  /// Whether the parse of a loaded unit really read `file`.
  [[nodiscard]] bool reads(project::FileId unit, project::FileId file) const;
  [[nodiscard]] bool parsedAny() const { return !parsed_.empty(); }
  using UnitsOf = std::function<const std::vector<project::FileId>&(project::FileId)>;
  /// Runs of neighbours among the files, each of whose loaded units one worker can hold.
  [[nodiscard]] std::vector<std::vector<project::FileId>> batchesOf(const std::vector<project::FileId>& files,
                                                                    const UnitsOf& unitsOf) const;

  /// Before workers that load are started, since a temporary folder must belong to this process.
  void prepareHeaderFolder();
  /// In such a worker: from now on, note what is loaded, with `jobs` parsers at a time.
  void startHandOver(unsigned jobs);
  std::vector<LoadedUnit> handOver();
  void adopt(const std::vector<LoadedUnit>& units);

private:
  void noteParsed(project::FileId id, std::size_t total);
  bool recall(project::FileId id);
  [[nodiscard]] bool isNamed(const std::string& file) const;
  void noteEdit(project::FileId id, const Dependencies& earlier);
  bool accept(project::FileId id, std::string_view bytes, bool justParsed);
  void fail(project::FileId id, std::string reason);
  void parse(std::vector<project::FileId> units);
  std::string build(project::FileId id);
  std::vector<const project::IndexedFile*> followersOf(project::FileId id);
  std::string keyOf(project::FileId id);

  project::Project& project_;
  project::Bundles& bundles_;
  const Options& options_;
  const Overlay& overlay_;
  const Cache& cache_;
  UnitMemory& memory_;
  Freshness& freshness_;
  std::map<project::FileId, std::shared_ptr<const StoredUnit>> loaded_;
  std::set<project::FileId> parsed_;
  std::set<project::FileId> remembered_;
  std::set<project::FileId> edited_; ///< They are likely to change again, and so worth a preamble.
  std::set<project::FileId> hollow_;
  std::map<project::FileId, std::size_t> sizes_;
  std::size_t held_ = 0;
  std::optional<std::set<project::FileId>> inherited_; ///< Set in a worker: what its parent had loaded.
  std::optional<std::string> headerFolder_;
  unsigned jobs_;
};

} // namespace warplint::engine
