// The one door between the verdicts and the GPU: an experiment goes in, and what was observed comes out.
#pragma once

#include "base/system.h"
#include "plan/hunks.h"
#include "plan/plan.h"

#include <cstdint>
#include <optional>
#include <set>
#include <string>

namespace warplint::verify {

struct Dim {
  std::uint64_t x = 0;
  std::uint64_t y = 0;
  std::uint64_t z = 0;

  [[nodiscard]] std::uint64_t count() const { return x * y * z; }
  auto operator<=>(const Dim&) const = default;
};

/// Names a kernel and the call stack that launches it. It holds within one build.
using OriginId = std::uint64_t;
using Origins = std::set<OriginId>;

enum class Mode : std::uint8_t {
  Free,     ///< Only watches, and adds no wait.
  Refuse,   ///< The driver refuses the chosen launches.
  Trap,     ///< A kernel faults right behind the chosen launches.
  Stall,    ///< All work but the chosen launches starts late; reads memory at the end.
  Clocks,   ///< Free, and notes when the host reads a clock.
  Serial,   ///< Waits after each launch; reads kernel times, faults and memory. So do the modes below.
  Widen,    ///< The chosen launches get more blocks.
  Halve,    ///< They lose half of their blocks, unnoticed.
  Skip,     ///< They lose all.
  Roomy,    ///< They get all the shared memory that they may, and each allocation has room to spare.
  Fence,    ///< Notes a write past an allocation.
  Pieces,   ///< Refused launches of the named kernels run in pieces, in a build that shows each thread the whole.
  Printf,   ///< In a build whose device printf also prints its values.
  Memcheck, ///< These run under compute-sanitizer, and the trace is its log.
  Racecheck,
  Synccheck,
};

std::string_view modeName(Mode mode);

struct Experiment {
  std::string version; ///< "before", "after", or a Subject::alone.
  Mode mode = Mode::Free;
  Origins chosen;
  Dim extraBlocks;
  unsigned repetition = 0;
  std::uint64_t spared = 0;      ///< So many of the chosen launches pass before the first is refused.
  std::set<std::string> kernels; ///< Their symbols.
  unsigned input = 0;            ///< Of a harness, from 1.

  [[nodiscard]] std::string key() const;
};

/// A fix may change what the launcher takes, and is none the worse for it.
inline constexpr std::string_view unfitHarness = "the generated call does not fit the launcher";

struct Observation {
  std::string impossible; ///< Why there was no run. `ending` then holds the output of the build, if that failed.
  Ending ending;
  std::string trace;
};

class Lab {
public:
  virtual ~Lab() = default;
  virtual Observation observe(const Experiment& experiment) = 0;
  /// These will be asked for. The lab may run them side by side.
  virtual void expect(const std::vector<Experiment>& /*experiments*/) {}
  /// The bytes behind a hash in a trace, if they were kept.
  virtual std::optional<std::string> memory(std::uint64_t hash) = 0;
};

/// What is to be judged in one program.
struct Case {
  std::string program;
  std::vector<Subject> subjects;
  bool derive = false;                    ///< There is no plan, and the subjects come from the runs.
  std::map<std::string, Changes> changes; ///< For each version but "before".
  std::string launcher;                   ///< Set if the program is a harness.
  std::vector<Harness::Input> inputs;
};

} // namespace warplint::verify
