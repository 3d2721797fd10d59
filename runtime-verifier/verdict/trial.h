// The original program beside one fixed version of it.
#pragma once

#include "trace/run.h"
#include "verdict/compare.h"

#include <map>

namespace warplint::verify {

/// Runs each experiment once, when it is first asked for.
class Runs {
public:
  /// `input` is that of a harness.
  explicit Runs(Lab& lab, unsigned input = 0) : lab_(lab), input_(input) {}

  const Run& get(Experiment experiment);
  void expect(std::vector<Experiment> experiments);
  [[nodiscard]] bool ofHarness() const { return input_ != 0; }
  [[nodiscard]] Lab& lab() const { return lab_; }

private:
  Lab& lab_;
  unsigned input_;
  std::map<std::string, Run> runs_;
};

struct Results {
  Comparison output;
  Comparison memory;
  Comparison files;

  /// The worst of them, and says which it is.
  [[nodiscard]] Comparison overall() const;
};

/// What a tool of compute-sanitizer found.
struct MemoryErrors {
  std::string unavailable; ///< Why it gave no answer.
  std::vector<std::string> reports;
  bool byFences = false; ///< They stood in for memcheck, and cannot tell the kernel.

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

/// What a harness says of its buffers on the inputs where both versions work and agree.
struct Baseline {
  std::vector<std::string> outputs;

  /// Empty if the run shows each buffer as fully used as those do. Otherwise why not.
  [[nodiscard]] std::string shortfallOf(const Run& run) const;
};

class Trial {
public:
  Trial(Runs& runs, std::string version, Changes changes)
      : runs_(runs), version_(std::move(version)), changes_(std::move(changes)) {}

  Baseline baseline;

  [[nodiscard]] bool ofHarness() const { return runs_.ofHarness(); }
  void expect(std::vector<Experiment> experiments) { runs_.expect(std::move(experiments)); }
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
                  Comparison::Result enough = Comparison::Result::Same, bool withoutScratch = false);
  /// Whether one run of each gives the same results.
  bool agree(const Experiment& reference, const Experiment& other, bool withoutScratch = false);
  MemoryErrors sanitize(const std::string& version, Mode tool);
  MemoryErrors memcheck(const std::string& version);
  /// The program's own verdict: it failed before, and succeeds now.
  bool nowPasses();

private:
  std::set<Site> counterparts(const Site& site);
  Echoes echoes(const Experiment& reference, const Experiment& other, bool withoutScratch);
  Results compareRuns(const std::vector<const Run*>& references, const Run& other, const Echoes& echoes);

  Runs& runs_;
  std::string version_;
  Changes changes_;
};

/// It ends well, does not say that it failed, and none of its launches fails.
bool passes(const Run& run);
bool fails(const Launch& launch);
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
