// Turns each execution of a launch into the configurations that it can have.
#pragma once

#include "flow/interpreter.h"
#include "flow/launch_shape.h"

namespace warplint::flow {

/// The part of an object that a piece of device work touches.
struct Footprint {
  std::uint32_t object = 0;
  TermId field = kNoTerm;
  TermId start = kNoTerm; ///< In bytes, for the first thread.
  std::optional<std::int64_t> end;
  bool writes = false;
};

class LaunchObserver {
public:
  LaunchObserver(const Program& program, Memory& memory, Interpreter& interpreter, bool wantsBreakingInputs)
      : program_(program), memory_(memory), terms_(memory.terms), interpreter_(interpreter),
        wantsBreakingInputs_(wantsBreakingInputs) {}

  /// Adds the configurations that are new to `launch`, and returns what the kernel touches.
  std::vector<Footprint> observe(const CallSite& call, Launch& launch);
  /// For a launch that the run is not for.
  void passOver(const CallSite& call);
  void optIn(TermId kernel, TermId bytes);
  /// The host computes the rest of a division, presumably to deal with it.
  void noteArithmetic(Kind kind, TermId left, TermId right);
  /// Withdraws what the rest of the run has shown to be handled.
  void finish();

private:
  /// Grid, block, shared bytes and kernel.
  using Values = std::array<TermId, 8>;
  struct Pending {
    const CallSite& call;
    Launch& launch;
    Values traced{};
    std::vector<TermId> arguments;
    std::vector<TermId> choices;
    std::vector<Footprint> footprints;
    unsigned leaves = 0;
    unsigned deadEnds = 0;
  };
  struct Truncation {
    Launch* launch = nullptr;
    std::size_t configuration = 0;
    Quotient quotient;
  };

  void split(Pending& pending, const Values& values);
  bool canChoose(Pending& pending, std::unordered_map<TermId, TermId>& decided);
  void settleChoicesOn(TermId atom, std::int64_t value, const Values& values,
                       std::unordered_map<TermId, TermId>& decided);
  [[nodiscard]] TermId firstChoice(TermId value) const;
  void record(Pending& pending, const Values& values);
  std::vector<TermId> argumentsOf(const CallSite& call, const ir::Function* kernel);
  /// What the host knew of memory that the kernel writes no longer holds.
  void forgetResults(std::optional<FunctionRef> kernel, const std::vector<TermId>& arguments);
  KernelInput inputOf(FunctionRef kernel, const std::vector<TermId>& arguments);
  const KernelTrace* traceOf(const Launch& launch, const KernelInput& input);
  std::vector<Footprint> footprintsOf(const KernelTrace& trace, const Configuration& configuration);
  [[nodiscard]] std::optional<std::int64_t> allowedBytes(TermId kernel) const;

  const Program& program_;
  Memory& memory_;
  Terms& terms_;
  Interpreter& interpreter_;
  bool wantsBreakingInputs_;
  Assignment noInputs_;
  std::map<KernelInput, KernelTrace> traces_;
  std::map<const Launch*, unsigned> tracesOfSite_;
  std::map<std::pair<const Launch*, std::vector<TermId>>, std::vector<Footprint>> seen_;
  std::map<TermId, TermId> optIns_;
  std::vector<std::pair<TermId, TermId>> remainders_;
  std::vector<Truncation> truncations_;
  std::vector<std::pair<Launch*, FunctionRef>> withoutOptIn_;
};

} // namespace warplint::flow
