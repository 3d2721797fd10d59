// What is kept of each launch once its terms are gone: enough to merge runs, to fix, and to account for it.
#pragma once

#include "cuda/error_flow.h"
#include "model/configuration.h"
#include "model/gap.h"
#include "model/printf_call.h"
#include "model/project_facts.h"
#include "model/rule.h"

#include <memory>
#include <set>

namespace warplint::checks {

/// A name through which a literal reaches the launch.
struct Binding {
  std::string name;
  Location statement;     ///< Where it gets the value.
  Location scope;         ///< Where else it can be used.
  bool parameter = false; ///< The statement is a call.

  auto fields() { return std::tie(name, statement, scope, parameter); }
};

/// A block that would do, and two ways to get there. Proven means that the kernel then computes the same.
struct Resize {
  Extent block;
  bool guarded = false;       ///< Every write is under some test of the position, so more threads may do no harm.
  std::vector<Edit> literals; ///< Empty if the constants cannot be edited.
  std::vector<Binding> bindings;
  bool literalsProven = false;
  /// Set if the block can be rewritten at the launch, with the grid multiplied.
  std::optional<std::int64_t> gridFactor;
  std::optional<Extent> grid; ///< Set instead where the grid is a number and must gain an axis.
  bool scalarGrid = false;    ///< The grid argument is an integer, not a dim3 by name.
  bool scalarBlock = false;
  bool rewriteProven = false;
  std::vector<Location> grounds; ///< The calls that lead to the launch, whose text the proofs rest on.
  Location kernel;
  std::array<std::string, 2> units; ///< Those of the launch and of the kernel.

  auto fields() {
    return std::tie(block, guarded, literals, bindings, literalsProven, gridFactor, grid, scalarGrid, scalarBlock,
                    rewriteProven, grounds, kernel, units);
  }
};

/// How a launch can be empty.
struct Emptiness {
  using Shape = ir::ExtentShape;
  struct Argument {
    Shape shape = Shape::Unknown;
    std::array<bool, 3> mayBeZero{};
    std::array<std::string, 3> extents; ///< A variable that is 0 just when the axis is.

    auto fields() { return std::tie(shape, mayBeZero, extents); }
  };

  std::array<Argument, 2> arguments; ///< The grid and the block.

  void absorb(const Emptiness& other);
  auto fields() { return std::tie(arguments); }
};

struct JudgedConfiguration : Configuration {
  const void* function = nullptr; ///< Tells the instantiations of the kernel apart, within its run.
  std::optional<Resize> resize;

  auto fields() { return std::tie(grid, block, sharedBytes, kernel, maxThreads, bounds, resize); }
};

/// What a rule found in one run. Of a launch's claims that stand, each rule's first becomes its finding.
struct Claim {
  const Rule* rule = nullptr;
  std::string message;
  std::vector<Note> notes;
  std::uint32_t blockThreads = 0;
  bool needsErrorFlow = false; ///< Its fix looks at Judgement::errors, which takes a run of its own.
  bool unlessCalled = false;   ///< A caller may yet make up for it, and the caller's run then decides.
  bool restsOnInputs = false;  ///< Callers in other files may keep to inputs that work, and their runs then decide.
  bool forAnySize = false;     ///< A size that happens to be round does not make it untrue.
  bool ofOutermost = false;    ///< It holds only if nothing but a binding for Python leads to the run's entry.
  bool ofKernel = false;       ///< It is a fault of the kernel at `place`, whichever launch shows it.
  bool conditional = false;    ///< It holds only if Rule::stands says so.
  std::optional<Severity> severity; ///< Where it is not the rule's.
  std::vector<Input> witness;
  symbolic::Assignment values; ///< The same in the terms of its run, for as long as that lasts.

  // What the rule keeps for its own later use, as in its fix.
  Location place;
  std::int64_t amount = 0;
  std::string text;
  std::string unit;

  /// All but `rule` and `values`, which mean nothing to another process.
  auto fields() {
    return std::tie(message, notes, blockThreads, needsErrorFlow, unlessCalled, restsOnInputs, forAnySize, ofOutermost,
                    ofKernel, conditional, severity, witness, place, amount, text, unit);
  }
};

/// What became of the check or the wait that a launch is owed.
struct Duty {
  bool missed = false;
  std::optional<Gap> gap; ///< Why it cannot be said to be met.
  bool leftToCaller = false;

  auto fields() { return std::tie(missed, gap, leftToCaller); }
};

/// What runs reveal about a launch.
struct Judgement {
  std::vector<JudgedConfiguration> configurations;
  bool everyConfiguration = true; ///< None was left out at a limit.
  std::vector<Claim> claims;
  Duty check;
  Duty wait;
  std::set<Gap> gaps;
  std::optional<Gap> obstacle; ///< Why it does not count as analyzed.
  std::optional<Gap> cutOff;   ///< Likewise, unless its own function settles it: a limit hid some of its callers.
  std::optional<Emptiness> emptiness; ///< Asked only where the launch may be left unchecked.
  cuda::ErrorFlow errors;
  bool reached = false;
  bool captured = false;
  bool besideCapture = false; ///< It or another launch of a run is captured.
  bool waitMayHang = false;   ///< Some kernel of a run polls memory, or was not read.
  bool inLoop = false;
  bool someKernelRead = false;
  bool someKernelUnread = false;
  bool asksCallers = false;   ///< A rule wants to see it from the callers in other files.
  bool sizesLost = false;     ///< The way to it hid what its sizes are computed from.
  bool kernelUnknown = false; ///< It comes through a pointer, which a caller may know.

  void absorb(Judgement other);
  auto fields() {
    return std::tie(configurations, everyConfiguration, claims, check, wait, gaps, obstacle, cutOff, emptiness, errors,
                    reached, captured, besideCapture, waitMayHang, inLoop, someKernelRead, someKernelUnread,
                    asksCallers, sizesLost, kernelUnknown);
  }
};

/// What the launches of one translation unit share.
struct Surroundings {
  std::vector<std::string> macroFlags;
  std::vector<Location> inactiveCode;
};

struct Launch : Judgement {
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
  bool argumentsAct = false;    ///< Skipping it would skip what they do.
  bool resultDiscarded = false; ///< A caller of its function ignores what that returns.
  std::shared_ptr<const Surroundings> surroundings;

  [[nodiscard]] bool hasClaim(std::string_view rule) const;
};

struct Records {
  std::vector<Launch> launches;
  std::vector<PrintfCall> printfs;
};

} // namespace warplint::checks
