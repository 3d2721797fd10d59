// What the analysis knows about each launch, as plain data. Rules see nothing else.
#pragma once

#include "model/kernel_facts.h"
#include "model/printf_call.h"

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace warplint {

struct Extent {
  std::array<std::optional<std::int64_t>, 3> axes;

  [[nodiscard]] bool known() const { return axes[0] && axes[1] && axes[2]; }
  /// The product of the known axes, which saturates.
  [[nodiscard]] std::int64_t knownProduct() const;
  [[nodiscard]] std::optional<std::int64_t> product() const {
    return known() ? std::optional(knownProduct()) : std::nullopt;
  }
  /// "256", "(16, 16)" or "(?, 4)".
  [[nodiscard]] std::string text() const;
  auto operator<=>(const Extent&) const = default;
};

/// A name through which a literal reaches the launch.
struct Binding {
  std::string name;
  Location statement;     ///< Where it gets the value.
  Location scope;         ///< Where else it can be used.
  bool parameter = false; ///< The statement is a call.
};

/// A block that would do, and two ways to get there. Proven means that the kernel then computes the same.
struct Resize {
  Extent block;
  bool guarded = false;       ///< Every write is under some test of the position, so more threads may do no harm.
  std::vector<Edit> literals; ///< Empty if the constants cannot be edited.
  std::vector<Binding> bindings;
  bool literalsProven = false;
  std::optional<std::int64_t>
      gridFactor;             ///< Set if the block can be rewritten at the launch, with the grid multiplied.
  std::optional<Extent> grid; ///< Set instead where the grid is a number and must gain an axis.
  bool rewriteProven = false;
};

/// The block argument is a count of blocks, made by dividing by the grid argument.
struct Swap {
  std::string count;
  std::string divisor;
};

/// A condition on run-time values under which the launch is refused.
struct BreakingInput {
  std::string condition; ///< "count == 0".
  std::string what;      ///< "grid.y".
  std::string guard;     ///< For an empty launch: a test that is valid at the launch and true when it may run.
};

/// One way in which a launch can be configured on a feasible path.
struct Configuration {
  Extent grid;
  Extent block;
  std::optional<std::int64_t> sharedBytes;
  bool scalarGrid = false;  ///< The grid argument is an integer, not a dim3 by name.
  bool singleBlock = false; ///< The grid cannot exceed one block.
  std::vector<Note> gridTrace;
  std::vector<Note> blockTrace;
  std::vector<Note> sharedTrace;

  std::string kernel;
  std::int64_t maxThreads = 0; ///< From __launch_bounds__.
  Location bounds;
  std::optional<std::int64_t> optIn; ///< Dynamic bytes that the kernel was allowed; 0 for none, empty if unknown.
  std::vector<std::uint32_t> architectures;

  std::optional<Swap> swap;
  std::optional<Location> comma; ///< A comma expression that became the grid or block.
  std::optional<BreakingInput> empties;
  std::optional<BreakingInput> exceeds;
  std::optional<Resize> resize;
  KernelFacts body;

  [[nodiscard]] bool blockTooLarge() const;
  [[nodiscard]] bool exceedsBounds() const { return maxThreads != 0 && block.knownProduct() > maxThreads; }
  [[nodiscard]] std::optional<std::size_t> oversizeGridAxis() const;
  [[nodiscard]] bool empty() const { return grid.knownProduct() == 0 || block.knownProduct() == 0; }
  [[nodiscard]] bool refused() const { return blockTooLarge() || exceedsBounds() || oversizeGridAxis() || empty(); }
  [[nodiscard]] bool hasPartialWarp() const;
};

/// A path along which something that the launch needs does not happen.
struct Lapse {
  std::vector<Note> notes;
  std::vector<Location> exits; ///< The returns, closing braces and exit calls before which it could still be done.
};

/// Another stream is writing what the launch reads.
struct Race {
  std::vector<Note> notes;
  Location writerStream; ///< The writer's stream argument, if this launch could simply take it too.
};

/// What the launches of one translation unit share.
struct Surroundings {
  std::vector<std::string> leavingMacros; ///< They return or jump, and so suit one function only.
  std::vector<Location> inactiveCode;
};

struct Launch {
  Location location;
  Location spelled; ///< Valid if a macro's body has the launch.
  bool chevrons = true;
  std::string kernelText;
  std::array<std::string, 2> text;   ///< Grid and block, as written.
  std::array<Location, 4> arguments; ///< Grid, block, shared bytes and stream, where they can be edited.
  Location kernelLocation;

  std::string function;
  Location functionLocation;

  bool damaged = false;
  bool onDevice = false;
  bool captured = false;
  bool inLoop = false;
  std::shared_ptr<const Surroundings> surroundings;

  std::vector<Configuration> configurations;
  bool everyConfiguration = true; ///< None was left out at a limit.
  std::optional<Lapse> unchecked;
  std::optional<Lapse> checkedLate; ///< Another CUDA call comes first.
  std::optional<Lapse> unwaited;    ///< At the end of the program.
  std::optional<Lapse> waitedLate;  ///< Another launch, or the end of the function, comes first.
  std::optional<Lapse> unconfirmed; ///< No status is read after the wait.
  std::optional<Lapse> readEarly;
  std::optional<Lapse> timedEarly;
  std::optional<Race> race;

  bool reached = false;
  bool waitLeftToCaller = false;
  bool statusLeftToCaller = false;
  std::string doubt; ///< Why its check could not be judged.
};

struct Facts {
  std::vector<Launch> launches;
  std::vector<PrintfCall> printfs;
};

} // namespace warplint
