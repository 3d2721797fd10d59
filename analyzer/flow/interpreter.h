// Runs the IR on symbolic values, following calls. It knows C++; a Model knows what CUDA calls and kernels mean.
#pragma once

#include "flow/memory.h"
#include "flow/program.h"

namespace warplint::flow {

struct CallSite {
  const ir::Unit& unit;
  const ir::Node& node;
  std::vector<TermId> arguments;

  [[nodiscard]] Location location() const { return unit.locate(node.span); }
};

struct LoopSummary {
  struct Variable {
    std::uint32_t object = 0;
    TermId before = kNoTerm;
    TermId afterFirst = kNoTerm;
    TermId general = kNoTerm; ///< Stands for its value in any later trip.
    TermId afterGeneral = kNoTerm;
  };

  Origin origin;
  std::vector<Variable> variables; ///< Those that one trip hands to the next.
  TermId condition = kNoTerm;      ///< Of the general trip; kNoTerm if there was none.
  TermId firstNewTerm = kNoTerm;
  bool leftEarly = false;
};

class Model {
public:
  virtual ~Model() = default;

  [[nodiscard]] virtual bool onDevice() const = 0;
  /// Rises with everything that the model cares about, so that the interpreter can hurry through the rest.
  [[nodiscard]] virtual std::size_t events() const = 0;
  /// A value is tested, computed with or passed out of sight. Returns the value to go on with.
  virtual TermId use(TermId value) = 0;
  virtual void access(TermId address, TermId stored, const ir::Unit& unit, const ir::Node& node) = 0;
  /// Returns kNoTerm unless the model knows the function by its name.
  virtual TermId callNamed(FunctionRef callee, const CallSite& call) = 0;
  /// A call that is not followed. `callee` is null if even that is unknown.
  virtual void skipCall(const FunctionRef* callee, const CallSite& call) = 0;
  virtual TermId launch(const CallSite& call) = 0;

  [[nodiscard]] virtual bool mustFollow(const CallSite&) { return false; }
  virtual void compute(Kind, TermId, TermId) {}
  virtual void branch(TermId) {}
  virtual void widen(TermId, const ir::Unit&, const ir::Node&) {}
  virtual void loopBegins() {}
  virtual void loopRepeats() {}
  virtual void loopEnds(const LoopSummary&) {}
};

class Interpreter {
public:
  struct Exit {
    State state;
    TermId value = kNoTerm;
    ir::Span span; ///< Of the return statement; empty at the end of the body.
    std::size_t eventsBefore = 0;
  };

  struct Visits {
    unsigned count = 0;
    std::size_t steps = 0;           ///< Spent in it, over all visits.
    std::set<std::size_t> constants; ///< Digests of the constant arguments that it was given.
  };

  Interpreter(const Program& program, Memory& memory, Model& model, std::size_t fuel)
      : program_(program), memory_(memory), terms_(memory.terms), model_(model), fuel_(fuel) {}

  /// Runs a function as the start of everything. Missing arguments are unknown.
  std::vector<Exit> run(FunctionRef function, std::vector<TermId> arguments);
  /// Calls a function or closure, if the value is one, with unknown arguments.
  void invoke(TermId callee);
  void runFinalizers(const ir::Unit& owner);

  State state;
  bool entersHandlers = false;     ///< Whether catch blocks run without a throw in sight.
  const ir::Unit* focus = nullptr; ///< The unit whose launches matter; null for all.

  TermId functionTerm(FunctionRef function);
  /// An integer becomes the x of a dim3.
  TermId toDim3(TermId value);
  [[nodiscard]] std::optional<FunctionRef> functionOf(TermId value) const;
  /// Whether a limit kept it from going somewhere.
  [[nodiscard]] bool cutShort() const { return cutShort_; }
  /// So far, it has cost too little to leave anything out.
  [[nodiscard]] bool isShort() const;
  [[nodiscard]] bool inLoop() const { return loopDepth_ > 0; }
  [[nodiscard]] FunctionRef current() const { return frames_.back().function; }
  [[nodiscard]] bool inDamagedCode() const;
  [[nodiscard]] const std::map<FunctionRef, Visits>& entered() const { return entered_; }
  /// The named locals of the current function that have a value.
  std::vector<std::pair<std::string_view, TermId>> namedLocals();
  /// A status that is left where the caller can read it counts as passed on.
  void useWhatCallersSee();

private:
  struct Frame {
    FunctionRef function;
    std::vector<TermId> locals;
  };
  struct Jump {
    ir::Op kind = ir::Op::Return;
    std::int64_t label = 0;
    Exit exit;
  };

  // expressions.cpp
  TermId evaluate(ir::NodeId id);
  TermId local(std::size_t index);
  TermId global(std::size_t index);
  TermId load(const ir::Node& node);
  void store(TermId address, TermId value, const ir::Node& node);
  TermId name(TermId value, Origin origin);
  TermId binary(const ir::Node& node, ir::Operator op, TermId left, TermId right, Type type);
  TermId update(const ir::Node& node);
  TermId aggregate(const ir::Node& node);

  TermId test(ir::NodeId condition);
  TermId choose(TermId condition, const std::function<TermId()>& then, const std::function<TermId()>& otherwise);

  // statements.cpp
  TermId execute(const ir::Node& node);
  TermId block(const ir::Node& node);
  TermId cleanup(const ir::Node& node);
  void switchStatement(const ir::Node& node);
  void tryStatement(const ir::Node& node);
  void jump(ir::Op kind, std::int64_t label = 0, TermId value = kNoTerm, ir::Span span = {},
            std::size_t eventsBefore = 0);
  std::vector<Exit> takeJumps(std::size_t since, ir::Op kind, std::int64_t label = 0);
  /// Merges the exits into the current state, and returns their value.
  TermId land(const std::vector<Exit>& exits, TermId value = kNoTerm);

  // loops.cpp
  void loop(const ir::Node& node);
  void trip(const ir::Node& node, std::vector<Exit>& exits);
  void generalTrip(const ir::Node& node, const State& entry, std::vector<Exit>& exits, LoopSummary& summary);
  void findAssigned(ir::NodeId id, std::vector<std::uint32_t>& objects);

  // calls.cpp
  TermId call(const ir::Node& node);
  TermId callFunction(FunctionRef callee, const CallSite& site);
  /// kNoTerm unless it is a function of the C library whose result is known.
  TermId knownLibraryCall(std::string_view function, const CallSite& site);
  TermId callValue(TermId callee, const CallSite& site, unsigned depth = 0);
  /// Whether it launches, but nothing that this run is for.
  [[nodiscard]] bool isBesideFocus(FunctionRef callee);
  /// Its own unit has run every instantiation; from another, a few show how its launches end.
  [[nodiscard]] bool isSpareInstance(FunctionRef callee);
  [[nodiscard]] bool shouldFollow(FunctionRef callee, const CallSite& site);
  std::vector<Exit> enter(FunctionRef callee, const CallSite* site, std::vector<TermId> arguments);
  TermId skip(const FunctionRef* callee, const CallSite& site);
  void forgetGlobals(const ir::Unit* writer);

  [[nodiscard]] const ir::Unit& unit() const { return *frames_.back().function.unit; }
  [[nodiscard]] ir::NodeId child(const ir::Node& node, std::size_t index) const {
    return unit().children[node.firstChild + index];
  }
  [[nodiscard]] Origin originOf(const ir::Node& node) const { return {&unit(), node.span}; }

  struct GlobalObject {
    const ir::Unit* unit = nullptr;
    const ir::Global* global = nullptr;
    TermId address = kNoTerm;
    bool changes = false;
  };

  const Program& program_;
  Memory& memory_;
  Terms& terms_;
  Model& model_;
  std::size_t fuel_;
  std::size_t steps_ = 0;
  std::size_t branches_ = 0;
  std::size_t generalTrips_ = 0;
  std::deque<Frame> frames_;
  std::vector<Jump> jumps_;
  std::size_t frameJumps_ = 0; ///< The jumps before this belong to callers.
  std::map<FunctionRef, Visits> entered_;
  std::map<Location, unsigned> instancesAbroad_;
  std::map<FunctionRef, bool> leadsToFocus_;
  std::vector<GlobalObject> globals_;
  std::unordered_map<const ir::Global*, TermId> globalAddresses_;
  std::vector<TermId> escaped_;
  std::optional<std::int64_t> lastGap_; ///< Between the two constants that were compared last.
  unsigned loopDepth_ = 0;
  unsigned helperDepth_ = 0;
  bool freshProgram_ = false; ///< Globals still have their initial values.
  bool leftSight_ = false;    ///< Code that was not followed may have written the globals that units share.
  bool cutShort_ = false;
};

} // namespace warplint::flow
