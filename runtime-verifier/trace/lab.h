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
  Serial,   ///< Waits after each launch; reads kernel times, faults and memory.
  Refuse,   ///< The driver refuses the chosen launches.
  Trap,     ///< A kernel faults right behind the chosen launches.
  Widen,    ///< Serial, and the chosen launches get more blocks.
  Stall,    ///< All work but the chosen launches starts late; reads memory at the end.
  Clocks,   ///< Free, and notes when the host reads a clock.
  Printf,   ///< Serial, in a build whose device printf also prints its values.
  Memcheck, ///< Under compute-sanitizer. The trace is its log.
};

std::string_view modeName(Mode mode);

struct Experiment {
  std::string version; ///< "before", "after", or a Subject::alone.
  Mode mode = Mode::Free;
  Origins chosen;
  Dim extraBlocks;
  unsigned repetition = 0;

  [[nodiscard]] std::string key() const;
};

struct Observation {
  std::string impossible; ///< Why there was no run. `ending` then holds the output of the build, if that failed.
  Ending ending;
  std::string trace;
};

class Lab {
public:
  virtual ~Lab() = default;
  virtual Observation observe(const Experiment& experiment) = 0;
  /// The bytes behind a hash in a trace, if they were kept.
  virtual std::optional<std::string> memory(std::uint64_t hash) = 0;
};

/// What is to be judged in one program.
struct Case {
  std::string program;
  std::vector<Subject> subjects;
  bool derive = false;                    ///< There is no plan, and the subjects come from the runs.
  std::map<std::string, Changes> changes; ///< For each version but "before".
};

} // namespace warplint::verify
