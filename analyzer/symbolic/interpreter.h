// Runs the IR on symbolic values, following calls. It knows C++; a Model knows what launches and library
// calls mean.
#pragma once

#include "symbolic/budget.h"
#include "symbolic/model.h"

namespace warplint::symbolic {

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

  enum class Mode : std::uint8_t {
    Program, ///< Values keep their origins, short loops are unrolled, and calls that do not matter may be skipped.
    Thread,  ///< One of many that share memory. Each loop is one general trip, and every call is followed.
  };
  /// The variables of a function, which a state gives values to.
  using Locals = std::vector<TermId>;
  struct Frame {
    FunctionRef function;
    Locals locals;
    Origin call; ///< Empty for the first.
  };

  Interpreter(const Program& program, Memory& memory, Model& model, Mode mode);

  /// Runs a function as the start of everything. Missing arguments are unknown.
  std::vector<Exit> run(FunctionRef function, std::vector<TermId> arguments);
  /// Calls a function or closure, if the value is one, with unknown arguments.
  void invoke(TermId callee);
  void runFinalizers(const ir::Unit& owner);

  State state;
  bool entersHandlers = false;                     ///< Whether catch blocks run without a throw in sight.
  const ir::Unit* focus = nullptr;                 ///< The unit whose launches matter; null for all.
  std::size_t mostTerms = budget::kTermsOfLongRun; ///< Past this, no call is entered.

  TermId functionTerm(FunctionRef function);
  [[nodiscard]] std::optional<FunctionRef> functionOf(TermId value) const;
  /// Why some path was not followed to its end.
  [[nodiscard]] const std::optional<Cause>& lostPath() const { return lostPath_; }
  [[nodiscard]] std::size_t steps() const { return steps_; }
  /// So far, it has cost too little to leave anything out.
  [[nodiscard]] bool isShort() const;
  /// The loops that the run is in, outermost first.
  [[nodiscard]] const std::vector<Origin>& openLoops() const { return openLoops_; }
  /// The calls that lead to the current function.
  [[nodiscard]] std::vector<Origin> calls() const;
  /// The functions that are running, the outermost first, with their variables.
  [[nodiscard]] const std::deque<Frame>& frames() const { return frames_; }
  [[nodiscard]] FunctionRef current() const { return frames_.back().function; }
  [[nodiscard]] const std::map<FunctionRef, Visits>& entered() const { return entered_; }
  [[nodiscard]] const Locals& locals() const { return frames_.back().locals; }
  /// Whether something is known of the arguments that was not in any call which was followed.
  [[nodiscard]] bool bringsNews(FunctionRef callee, const CallSite& site);
  /// A status that is left where the caller can read it counts as passed on.
  void useWhatCallersSee();

private:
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
  /// Runs a trip that stands for all those from `head` on, again and again until all that it changes was widened.
  void generalTrip(const ir::Node& node, const State& head, std::vector<Exit>& exits, LoopSummary& summary);
  void findAssigned(ir::NodeId id, std::vector<LoopVariable>& variables);
  /// Adds what differs between `before` and now, and returns whether any of it is new.
  bool addChanged(const State& before, const LoopSummary& summary, std::vector<LoopVariable>& variables);
  void widen(std::vector<LoopVariable>& variables, const State& head);
  void hideResults(const State& entry, const LoopSummary& summary, bool forgets, bool leftByJump);
  void losePath(const Cause& cause);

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
  std::size_t digestOf(const std::vector<TermId>& arguments);
  [[nodiscard]] bool shouldFollow(FunctionRef callee, const CallSite& site);
  std::vector<Exit> enter(FunctionRef callee, const CallSite* site, std::vector<TermId> arguments);
  TermId skip(const FunctionRef* callee, const CallSite& site);
  /// Unseen code may write whatever a value leads to.
  void forgetReachable(TermId value, unsigned depth = 0);
  void forgetGlobals(const ir::Unit* writer);
  [[nodiscard]] Object newLocal(Origin origin = {}, Type type = Type::Other) const {
    return {.storage = Storage::Stack,
            .origin = origin,
            .space = concurrent_ ? ir::Space::Thread : ir::Space::Host,
            .type = type};
  }

  [[nodiscard]] const ir::Unit& unit() const { return *frames_.back().function.unit; }
  [[nodiscard]] ir::NodeId child(const ir::Node& node, std::size_t index) const {
    return unit().children[node.firstChild + index];
  }
  [[nodiscard]] Origin originOf(const ir::Node& node) const { return {&unit(), node.span}; }

  struct GlobalObject {
    const ir::Unit* unit = nullptr;
    TermId address = kNoTerm;
    bool shared = false;
    bool changes = false;
  };

  const Program& program_;
  Memory& memory_;
  Terms& terms_;
  Model& model_;
  bool concurrent_;
  std::size_t fuel_;
  std::size_t steps_ = 0;
  std::size_t branches_ = 0;
  std::size_t generalTrips_ = 0;
  std::deque<Frame> frames_;
  std::vector<Jump> jumps_;
  std::size_t frameJumps_ = 0; ///< The jumps before this belong to callers.
  std::map<FunctionRef, Visits> entered_;
  std::set<std::pair<const ir::Unit*, std::uint32_t>> callsFollowed_; ///< Of launchers, by where they stand.
  std::map<Location, unsigned> instancesAbroad_;
  std::map<FunctionRef, bool> leadsToFocus_;
  std::vector<GlobalObject> globals_;
  std::unordered_map<const ir::Global*, TermId> globalAddresses_;
  std::vector<TermId> escaped_;
  std::map<const ir::Node*, std::vector<LoopVariable>> loopVariables_; ///< What each loop changed the last time.
  std::optional<std::int64_t> lastGap_; ///< Between the two constants that were compared last.
  std::vector<Origin> openLoops_;
  unsigned helperDepth_ = 0;
  bool freshProgram_ = false; ///< Globals still have their initial values.
  bool leftSight_ = false;    ///< Code that was not followed may have written the globals that units share.
  std::optional<Cause> lostPath_;
};

} // namespace warplint::symbolic
