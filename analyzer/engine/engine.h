// The analyzer as the command line and the editor use it: paths in, a report out.
#pragma once

#include "engine/workers.h"
#include "model/report.h"
#include "model/settings.h"
#include "model/source_text.h"

#include <functional>
#include <memory>
#include <set>
#include <string>
#include <vector>

namespace warplint::engine {

/// What one translation unit may take. WARPLINT_MAX_SECONDS, WARPLINT_MAX_MEMORY_MB and WARPLINT_MAX_FILE_MB win.
struct Limits {
  unsigned seconds = 60; ///< Of processor time. A worker that waits is given ten times as long.
  unsigned memoryMegabytes = 4096;
  unsigned fileMegabytes = 32;
  unsigned bytesHeld = 40U << 20U; ///< Of stored units. A tree that has more is analyzed in batches of this size.
};

struct Options {
  std::string workingFolder;
  std::vector<std::string> paths;         ///< Files and folders, as the user named them.
  std::vector<std::string> exclude;       ///< Patterns as in .gitignore, relative to `excludeBase`; named files too.
  std::vector<std::string> include;       ///< Likewise: the documents that the search of a folder takes.
  std::string excludeBase;                ///< The folder of the settings file.
  std::string database;                   ///< -p; empty to search.
  std::string cudaPath;                   ///< A folder, "none", or empty to search.
  std::vector<std::string> compilerFlags; ///< In nvcc's or Clang's spelling; paths relative to `workingFolder`.
  std::vector<std::string> settingsFlags; ///< Come before those; paths relative to `excludeBase`.
  bool withIncluders = false; ///< A named file also brings in its includers, and what it breaks in its callees.
  AnalysisSettings analysis;
  Limits limits;
  unsigned jobs = 0; ///< 0 for all cores.
  unsigned shardIndex = 1;
  unsigned shardCount = 1;
  bool useCache = true;
  std::string cacheFolder; ///< Empty for the user's cache folder.
  std::function<void(unsigned done, unsigned total, const std::string& file)> progress;
  Sideline sideline;
};

/// The top folder of the project that holds `path`.
std::string projectRoot(const std::string& path, const std::string& workingFolder);

/// Keeps what it learned between calls, and notices what changed on disk.
class Engine {
public:
  Engine();
  ~Engine();
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;

  /// Throws Error on bad input.
  Report lint(const Options& options, const Sources& sources);
  /// The project's files that the last run on unsaved texts parsed, and the missing ones that it looked for.
  [[nodiscard]] const std::set<std::string>& inputs() const;

private:
  struct State;
  std::unique_ptr<State> state_;
};

} // namespace warplint::engine
