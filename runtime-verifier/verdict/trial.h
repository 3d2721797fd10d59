// The original program beside one fixed version of it.
#pragma once

#include "trace/run.h"
#include "verdict/compare.h"

#include <map>

namespace warplint::verify {

/// Runs each experiment once, when it is first asked for.
class Runs {
public:
  explicit Runs(Lab& lab) : lab_(lab) {}

  const Run& get(const Experiment& experiment);
  [[nodiscard]] Lab& lab() const { return lab_; }

private:
  Lab& lab_;
  std::map<std::string, Run> runs_;
};

struct Results {
  Comparison output;
  Comparison memory;

  /// The worse of the two, and says which it is.
  [[nodiscard]] Comparison overall() const;
};

struct MemoryErrors {
  std::string unavailable; ///< Why memcheck gave no answer.
  std::vector<std::string> reports;

  /// All of them if `kernel` is empty.
  [[nodiscard]] std::size_t countIn(const std::string& kernel) const;
};

using Launches = std::vector<const Launch*>;

/// The launches that a subject is about, in the runs that nothing interfered with.
struct Focus {
  Origins before;
  Origins after;
  Launches old;
  Launches now;
};

class Trial {
public:
  Trial(Runs& runs, std::string version, Changes changes)
      : runs_(runs), version_(std::move(version)), changes_(std::move(changes)) {}

  [[nodiscard]] const std::string& version() const { return version_; }
  [[nodiscard]] const Changes& changes() const { return changes_; }
  [[nodiscard]] Hunks hunks(const std::string& file) const;

  const Run& run(const Experiment& experiment) { return runs_.get(experiment); }
  const Run& before(Mode mode = Mode::Free, Origins chosen = {}) { return run({"before", mode, std::move(chosen)}); }
  const Run& after(Mode mode = Mode::Free, Origins chosen = {}) { return run({version_, mode, std::move(chosen)}); }

  std::set<Site> sites();
  Focus focus(const std::set<Site>& sites);
  Focus focus(const Subject& subject);

  /// Where the two differ, repeats the reference to learn how much it varies by itself.
  Results compare(const Experiment& reference, const Experiment& other,
                  Comparison::Result enough = Comparison::Result::Same);
  MemoryErrors memcheck(const std::string& version);
  /// The program's own verdict: it failed before, and succeeds now.
  bool nowPasses() { return !before().ending.succeeded() && after().ending.succeeded(); }

private:
  std::set<Site> counterparts(const Site& site);
  Echoes echoes();
  Results compareRuns(const std::vector<const Run*>& references, const Run& other, const Echoes& echoes);

  Runs& runs_;
  std::string version_;
  Changes changes_;
};

/// Refused for its own configuration, and not because of an earlier fault.
bool isRefused(const Launch& launch);
bool hasPartialWarp(const Launch& launch);
/// Its process ended with nothing having waited for it.
bool isAbandoned(const Launch& launch);
/// "<<<(4, 2), 256, 1024>>>".
std::string configuration(const Launch& launch);

template <typename Predicate> const Launch* firstWhere(const Launches& launches, Predicate predicate) {
  for (const Launch* launch : launches)
    if (predicate(*launch)) return launch;
  return nullptr;
}

} // namespace warplint::verify
