// What the interpreter asks of the layer above it, which knows what launches and library calls mean.
#pragma once

#include "symbolic/loop_summary.h"
#include "symbolic/program.h"

namespace warplint::symbolic {

struct CallSite {
  const ir::Unit& unit;
  const ir::Node& node;
  std::vector<TermId> arguments;

  [[nodiscard]] Location location() const { return unit.locate(node.span); }
};

class Model {
public:
  virtual ~Model() = default;

  /// Rises with everything that the model cares about, so that the interpreter can hurry through the rest.
  [[nodiscard]] virtual std::size_t events() const = 0;
  /// A value is tested, computed with or passed out of sight. Returns the value to go on with.
  virtual TermId use(TermId value) = 0;
  virtual TermId load(TermId address, const ir::Unit& unit, const ir::Node& node) = 0;
  virtual void store(TermId address, TermId value, const ir::Unit& unit, const ir::Node& node) = 0;
  /// Returns kNoTerm unless the model knows the function by its name.
  virtual TermId callNamed(FunctionRef callee, const CallSite& call) = 0;
  /// A call that is not followed. `callee` is null if even that is unknown.
  virtual void skipCall(const FunctionRef* callee, const CallSite& call) = 0;
  virtual TermId launch(const CallSite& call) = 0;
  /// The value of Op::Dim3.
  virtual TermId extents(TermId value) = 0;

  /// Whether skipping the call would leave a gap that matters.
  [[nodiscard]] virtual bool mustFollow(FunctionRef, const CallSite&) { return false; }
  /// A call has returned that began when events() was `firstEvent`.
  virtual void leave(FunctionRef, std::size_t /*firstEvent*/) {}
  /// Returns the result to go on with.
  virtual TermId compute(Kind, TermId /*left*/, TermId /*right*/, TermId result) { return result; }
  /// A value is used as an index, or converted to 64 bits.
  virtual void widen(TermId, const ir::Unit&, const ir::Node&) {}

  /// One side of a branch did not go on, so the path now holds the other's condition.
  virtual void sideEnded() {}

  virtual void loopBegins() {}
  /// `again` if the last one turned out to change more than was widened, and is void.
  virtual void generalTripBegins(bool /*again*/) {}
  /// Returns whether what the trip did must be followed through the trips after it.
  virtual bool generalTripEnds() { return false; }
  virtual void loopEnds(const LoopSummary&) {}
};

} // namespace warplint::symbolic
