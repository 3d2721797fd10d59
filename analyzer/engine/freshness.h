// Decides whether a stored result still describes the files that it was made from.
#pragma once

#include "model/parse_request.h"
#include "model/source_text.h"
#include "project/include_graph.h"

#include <unordered_map>

namespace warplint::engine {

struct Dependency {
  std::string file;
  std::uint64_t hash = 0;
  project::Stamp stamp; ///< Spares reading a file that was not touched.

  auto fields() { return std::tie(file, hash, stamp); }
};

struct Dependencies {
  std::vector<Dependency> read;
  std::vector<std::string> absent;

  auto fields() { return std::tie(read, absent); }
};

/// Call it right after a parse that began at `startedAt`.
Dependencies dependenciesOf(const ParseOutcome& outcome, const Overlay& overlay, std::int64_t startedAt);

/// For one run: each file is looked at once.
class Freshness {
public:
  Freshness(const project::IncludeGraph& graph, const Overlay& overlay) : graph_(graph), overlay_(overlay) {}

  bool holds(const Dependencies& dependencies);
  /// A project file that the parser saw with other text than the scan did; empty if there is none.
  [[nodiscard]] std::string changedMeanwhile(const Dependencies& dependencies) const;

private:
  struct Seen {
    project::Stamp stamp;
    std::optional<std::uint64_t> hash;
  };
  bool holds(const Dependency& dependency);
  Seen& look(const std::string& file);

  const project::IncludeGraph& graph_;
  const Overlay& overlay_;
  std::unordered_map<std::string, Seen> seen_;
};

} // namespace warplint::engine
