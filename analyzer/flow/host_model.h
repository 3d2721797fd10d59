// The CUDA runtime as the host sees it. host_model.cpp has its calls, obligations.cpp what launches are owed, and
// hazards.cpp what goes wrong while work is pending.
#pragma once

#include "flow/cuda_api.h"
#include "flow/host_run.h"
#include "flow/launch_observer.h"
#include "flow/queues.h"

namespace warplint::flow {

class HostModel : public Model {
public:
  HostModel(const Program& program, const AnalysisSettings& settings, const RunRequest& request);

  RunResult run(FunctionRef entry);

  [[nodiscard]] bool onDevice() const override { return false; }
  [[nodiscard]] std::size_t events() const override { return events_; }
  TermId use(TermId value) override;
  void access(TermId address, TermId stored, const ir::Unit& unit, const ir::Node& node) override;
  TermId callNamed(FunctionRef callee, const CallSite& call) override;
  void skipCall(const FunctionRef* callee, const CallSite& call) override;
  TermId launch(const CallSite& call) override;
  [[nodiscard]] bool mustFollow(const CallSite& call) override;
  void compute(Kind kind, TermId left, TermId right) override;

private:
  using WorkId = std::uint32_t;

  /// One execution of a launch, or an asynchronous copy.
  struct Work {
    Launch* site = nullptr; ///< For a copy, the launch that wrote its source, if any.
    bool isLaunch = true;
    Location location;
    Ticket ticket;
    std::size_t event = 0;
    FunctionRef function;
    Location stream;
    std::vector<Footprint> footprints;
    Location lastRead; ///< The latest call that took its error from the runtime.
    Location waitedAt;
    bool waitDiscarded = false; ///< The result of that call is.
    std::size_t waitEvent = 0;
    bool repeated = false;    ///< It stands for several executions.
    bool everChecked = false; ///< On some path.
    bool everWaited = false;  ///< On some path, or perhaps.
    bool timedWhole = false;  ///< Events or a clock time it up to its end.
    std::optional<Location> timedEarly;
    std::string doubt;
  };
  /// What using the result of a call settles.
  struct Status {
    Maps::Map checks = 0;
    Maps::Map confirms = 0;
  };
  struct Reading {
    Maps::Map pending = 0;
    WorkId firstLater = 0;
    Location location;
    std::size_t event = 0;
  };
  struct Capture {
    std::set<TermId> queues;
    std::vector<WorkId> work;
  };
  enum class Ending : std::uint8_t { Return, ExitCall };

  // host_model.cpp
  TermId cudaCall(Api api, const ir::Function& callee, const CallSite& call);
  void streamCall(Api api, const CallSite& call);
  void memoryCall(Api api, const ir::Function& callee, const CallSite& call);
  void copy(Api api, const ir::Function& callee, const CallSite& call);
  void fillOutputs(const ir::Function& callee, const CallSite& call);
  TermId deviceAttribute(TermId attribute);
  [[nodiscard]] TermId queueOf(const CallSite& call, std::size_t argument) const;
  WorkId addWork(Work work);
  WorkId addLaunch(Work work);

  // obligations.cpp
  TermId status(Maps::Map checks = 0);
  void settle(TermId value, TermId condition, std::set<TermId>& visited);
  void discharge(Duty duty, Maps::Map which, TermId condition);
  void owe(Duty duty, WorkId work, TermId condition);
  TermId readLastError(const CallSite& call, bool resets);
  void doubtChecks(const std::string& name);
  /// `confirmable` if the call's status would show a fault inside the kernel.
  void wait(TermId queue, const CallSite& call, bool confirmable);
  void noteLate(Duty duty, std::optional<Lapse> Launch::* lapse, const Location& place, const char* message);
  void judgeExit(const Location& place, TermId success, Ending ending, std::size_t eventsBefore);
  void judgeChecks(const Location& place, TermId success, Ending ending);
  bool possible(TermId first, TermId second = kNoTerm);
  /// With `untouched`, no path has met the duty, so only reaching this point is in question.
  Verdict stillOwed(TermId owed, TermId success, bool untouched);

  // hazards.cpp
  void start(WorkId work);
  void findRace(const Work& reader);
  void hostReads(TermId address, bool whole, const Location& place);
  TermId readClock(const CallSite& call);
  TermId onlyClockIn(TermId value);
  void judgeInterval(TermId later, TermId earlier);
  void reportTimings();
  void markPending(TermId queue, bool Work::* flag);

  State& state() { return interpreter_.state; }

  const Program& program_;
  const AnalysisSettings& settings_;
  RunMode mode_;
  Memory memory_;
  Terms& terms_ = memory_.terms;
  Interpreter interpreter_;
  LaunchObserver observer_;
  Queues queues_{terms_};
  RunResult result_;
  FunctionRef entry_;
  std::size_t events_ = 0;
  std::deque<Work> work_;
  std::map<std::pair<const Launch*, TermId>, std::pair<unsigned, WorkId>> executions_; ///< By site and stream.
  std::vector<Status> statuses_;
  std::vector<Reading> readings_;
  std::optional<Capture> capture_;
  std::map<TermId, std::vector<WorkId>> graphs_;
  std::unordered_map<std::uint32_t, std::vector<WorkId>> writers_; ///< The latest, for each object.
  std::unordered_map<const ir::Function*, Api> apis_;
  bool hostVisibleWrites_ = false;
  std::vector<TermId> exitHandlers_;
  bool exiting_ = false;
};

} // namespace warplint::flow
