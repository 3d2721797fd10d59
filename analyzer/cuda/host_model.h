// The CUDA runtime as the host sees it. It fills a HostView as the interpreter goes. The comments in the class name
// the source file of each part.
#pragma once

#include "cuda/api_table.h"
#include "cuda/host_run.h"

namespace warplint::cuda {

namespace effect {
using namespace symbolic::effect;
constexpr std::uint8_t kMayWait = 16;
constexpr std::uint8_t kTouchesLastError = 32;
} // namespace effect

class HostModel : public symbolic::Model {
public:
  HostModel(const Program& program, HostView& view, const RunRequest& request);

  void run();

  [[nodiscard]] std::size_t events() const override { return events_; }
  TermId use(TermId value) override;
  TermId load(TermId address, const ir::Unit& unit, const ir::Node& node) override;
  void store(TermId address, TermId value, const ir::Unit&, const ir::Node&) override {
    memory_.store(state(), address, value);
  }
  TermId callNamed(FunctionRef callee, const CallSite& call) override;
  void skipCall(const FunctionRef* callee, const CallSite& call) override;
  TermId launch(const CallSite& call) override;
  TermId extents(TermId value) override { return toDim3(terms_, value); }
  [[nodiscard]] bool mustFollow(FunctionRef callee, const CallSite& call) override;
  void leave(FunctionRef callee, std::size_t firstEvent) override;
  TermId compute(Kind kind, TermId left, TermId right, TermId result) override;
  void loopBegins() override { loops_.push_back({events_}); }
  void generalTripBegins(bool) override { loops_.back().tripEvent = events_; }
  bool generalTripEnds() override;
  void loopEnds(const symbolic::LoopSummary& summary) override;

private:
  /// What using the result of a call settles.
  struct Status {
    Maps::Map checks = 0;
    Maps::Map confirms = 0;
  };
  struct Reading : Moment {
    WorkId firstLater = 0;
  };
  struct Capture {
    std::set<TermId> queues;
    std::vector<WorkId> work;
  };
  struct OpenLoop {
    std::size_t firstEvent = 0;
    std::size_t tripEvent = 0;
  };
  /// What the visits of a function that were followed have shown.
  struct Visited {
    bool followed = false;
    std::set<std::pair<SiteRef, Ledger>> leftOwed;
  };

  // host_model.cpp
  const ApiRow* rowOf(const ir::Function& function);
  void skipUnseen(const ir::Function& function, const CallSite& call);
  void skipBody(FunctionRef callee, const CallSite& call);
  void end(const Location& place, TermId success, bool exits, std::size_t eventsBefore);
  void noteCall(const CallSite& call, bool isLaunch);
  TermId readClock(const CallSite& call);
  TermId onlyClockIn(TermId value);
  void hostReads(TermId address, bool whole, const Location& place);

  // launches.cpp
  WorkId addWork(Work work);
  /// Gives the work to its stream, or to the capture that has the stream.
  void submit(WorkId id, TermId stream);
  void absorbEarlier(WorkId id);
  std::vector<TermId> argumentsOf(const CallSite& call, const ir::Function* kernel);
  std::vector<std::pair<TermId, TermId>> storedFor(const std::vector<TermId>& arguments);
  void noteSurroundings(Execution& execution, const CallSite& call);
  /// What the host knew of memory that the kernel writes no longer holds.
  void forgetResults(const ir::Function* kernel, const KernelTrace* trace, const std::vector<TermId>& arguments);

  // api_calls.cpp
  /// Returns kNoTerm if the row does not decide the result.
  TermId apply(const ApiRow& row, const ir::Function& callee, const CallSite& call);
  TermId act(const Effect& effect, const ir::Function& callee, const CallSite& call);
  [[nodiscard]] TermId argument(const CallSite& call, Argument position) const;
  TermId streamOf(const Effect& effect, const CallSite& call);
  TermId bytesOf(const Effect& effect, const CallSite& call);
  TermId allocate(const Effect& effect, const ir::Function& callee, const CallSite& call);
  void free(TermId pointer, const CallSite& call);
  void copy(const Effect& effect, const ir::Function& callee, const CallSite& call);
  void followGraph(const Effect& effect, const CallSite& call);
  void fillOutputs(const ir::Function& callee, const CallSite& call);
  void runEventLoop(const CallSite& call);
  TermId deviceAttribute(TermId attribute);

  // obligations.cpp
  TermId status(Maps::Map checks = 0);
  void settle(TermId value, TermId condition, std::set<TermId>& visited);
  void discharge(Ledger ledger, Maps::Map which, TermId condition);
  void owe(Ledger ledger, WorkId work, TermId condition);
  [[nodiscard]] TermId owed(Ledger ledger, WorkId work) { return memory_.maps.find(ledgerOf(state(), ledger), work); }
  /// Something out of sight may have met the duty.
  void doubt(Ledger ledger, WorkId work, const Cause& cause);
  void doubtChecks(const Cause& cause);
  void doubtWaits(const Cause& cause);
  TermId readLastError(const CallSite& call, bool resets);
  /// For a queue, or with kNoTerm for the current device. `confirmable` if the call's status would show a fault.
  void wait(TermId queue, const CallSite& call, bool confirmable);

  State& state() { return interpreter_.state; }

  const Program& program_;
  HostView& view_;
  RunMode mode_;
  Memory& memory_ = view_.memory;
  Terms& terms_ = memory_.terms;
  Queues& queues_ = view_.queues;
  Interpreter interpreter_;
  std::size_t events_ = 1;
  std::map<std::pair<SiteRef, TermId>, std::vector<WorkId>> executions_; ///< By site and stream.
  std::vector<Status> statuses_;
  std::vector<Reading> readings_;
  std::vector<OpenLoop> loops_;
  std::optional<Capture> capture_;
  std::map<TermId, std::vector<WorkId>> graphs_;
  std::unordered_map<std::uint32_t, std::vector<WorkId>> writers_; ///< The latest, for each object.
  std::set<std::uint32_t> pooled_;
  std::unordered_map<const ir::Function*, const ApiRow*> rows_;
  std::map<Location, Visited> visited_; ///< By the function's text, so that instantiations share it.
  std::map<FunctionRef, std::vector<std::uint32_t>> sitesBehind_;
  bool hostVisibleWrites_ = false;
  std::vector<TermId> exitHandlers_;
  std::vector<TermId> eventHandlers_;
  bool notifies_ = false; ///< Some stream was given a function of the host.
  bool exiting_ = false;
};

} // namespace warplint::cuda
