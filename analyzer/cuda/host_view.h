// What happened on the host in one run from an entry point: each launch, and what it was still owed at each later
// moment. It is data that no rule owns, and holds the terms that rules ask about.
#pragma once

#include "cuda/kernel_trace.h"
#include "cuda/queues.h"
#include "model/settings.h"

namespace warplint::cuda {

struct SiteRef {
  const ir::Unit* unit = nullptr;
  std::uint32_t index = 0;

  const ir::Site& operator*() const { return unit->sites[index]; }
  auto operator<=>(const SiteRef&) const = default;
};

/// One execution of a launch, before its choices are made.
struct Execution {
  static constexpr std::size_t kGrid = 0, kBlock = 3, kShared = 6, kKernel = 7;
  using Values = std::array<TermId, 8>;

  SiteRef site;
  FunctionRef function;
  Values traced{};
  std::vector<TermId> arguments;
  std::vector<std::pair<TermId, TermId>> stored; ///< See KernelInput.
  Ticket ticket;
  State state;
  Interpreter::Locals locals;
  std::size_t optIns = 0;    ///< How many of HostView::optIns come before it.
  std::vector<Origin> loops; ///< Those that it is in.
  std::vector<Origin> calls; ///< Those that lead to it.
  bool captured = false;

  std::vector<TermId> tracedArguments;
  bool onDefaultStream = false;
  /// The nearest stream that a function on the way was given.
  TermId givenStream = kNoTerm;
  Origin streamParameter;
  FunctionRef takesTensors;  ///< The nearest function on the way that does, if there is one.
  bool deviceChosen = false; ///< Something on the way set or read the current device, or may have.
};

/// The part of an object that a piece of device work touches.
struct Footprint {
  std::uint32_t object = 0;
  TermId field = kNoTerm;
  TermId start = kNoTerm; ///< In bytes, for the first thread.
  TermId end = kNoTerm;   ///< kNoTerm if it is not known.
  bool writes = false;
};

using WorkId = std::uint32_t;

/// What a stream was given: an execution of a launch, a copy or a fill.
struct Work {
  SiteRef site; ///< For a copy, the launch that wrote its source, if any.
  const Execution* execution = nullptr;
  const KernelTrace* trace = nullptr;
  bool isLaunch = true;
  Location location;
  FunctionRef function;
  Ticket ticket;
  State state;
  std::size_t event = 0;
  std::vector<Footprint> footprints; ///< Of a copy or a fill.
  std::vector<WorkId> earlier;       ///< The running work that wrote to objects which this reads.
  Location errorTakenAt;             ///< The latest call that took its error from the runtime.
  Location waitedAt;
  bool waitDiscarded = false; ///< The result of that call is.
  bool timedByEvent = false;

  /// For each of the ledgers of duties.
  struct Duty {
    std::size_t metAt = 0;  ///< The event at which some path last met it.
    TermId doubt = kNoTerm; ///< An unknown that is false if code out of sight met it.
  };
  std::array<Duty, 4> duties{};

  Duty& duty(Ledger ledger) { return duties[static_cast<std::size_t>(ledger)]; }
};

struct Moment {
  Location place;
  State state;
};

/// The entry point returns, or the program exits.
struct Ending : Moment {
  TermId success = kNoTerm;
  bool endsProgram = false; ///< It is the end of main, or an exit below it.
  bool returns = false;     ///< To a caller that is not part of this run.
  std::size_t eventsBefore = 0;
};

/// The host reads memory that the device can write.
struct HostRead : Moment {
  Footprint footprint;
  std::vector<WorkId> writers;
};

/// Two readings of a clock are subtracted.
struct TimedInterval : Moment {
  WorkId firstWork = 0;
  WorkId endWork = 0;
  symbolic::Path subtracted = 0;
};

/// Kept only under the settings that demand a check or a wait before the next one.
struct RuntimeCall : Moment {
  bool isLaunch = false;
};

class HostView {
public:
  HostView(const Program& program, const AnalysisSettings& settings, FunctionRef entry)
      : settings(settings), entry(entry), kernels(program, memory) {}

  const AnalysisSettings& settings;
  const FunctionRef entry;
  Memory memory;
  Terms& terms = memory.terms;
  Queues queues{memory};
  KernelReader kernels;
  struct Replays {
    std::size_t work = 0;
    const KernelTrace* last = nullptr; ///< It may be asked about again, and must give the same answer.
  };
  std::map<SiteRef, Replays> replays;

  std::vector<TermId> parameters; ///< The unknowns that the entry is called with.
  std::deque<Execution> executions;
  std::deque<Work> work;
  std::vector<Ending> endings;
  std::vector<HostRead> reads;
  std::vector<TimedInterval> intervals;
  std::vector<RuntimeCall> calls;
  std::vector<Operation> remainders;             ///< Those of divisions that the host computes.
  std::vector<std::pair<TermId, TermId>> optIns; ///< Kernels, and the dynamic shared memory that they were allowed.
  std::set<FunctionRef> entered;
  std::map<SiteRef, Gap> skipped;  ///< Launches behind a call that was not followed.
  std::map<SiteRef, Gap> unjudged; ///< Launches of which some configurations were left out.
  std::map<SiteRef, std::set<Gap>> gaps;
  std::set<SiteRef> statusLeftToCaller; ///< It is returned, or stored where a caller can read it.
  std::optional<Gap> lostPath;          ///< Some path was not followed to its end.
  bool costly = false;                  ///< A run from a caller would be longer still.

  /// The work that a ledger may list at this moment.
  [[nodiscard]] std::vector<WorkId> listed(const Moment& moment, Ledger ledger) const;
  /// Can the ledger still list the work at this moment?
  Answer stillOwed(const Moment& moment, Ledger ledger, WorkId id, Conditions given = {});
  Answer stillOwed(const Ending& ending, Ledger ledger, WorkId id) {
    return stillOwed(ending, ledger, id, {ending.success});
  }
  /// Can the two touch the same bytes? Parts whose places come from unrelated inputs are taken to be apart, as in a
  /// pipeline that gives each stream its own; but the host may read anywhere in what is written from its start.
  [[nodiscard]] bool overlap(const Footprint& written, const Footprint& read, const State& state, bool byHost);
  const std::vector<Footprint>& footprintsOf(WorkId id);
  /// A member of cudaDeviceProp, however the program asks for it.
  TermId deviceProperty(std::string_view name, Type type = Type::I32);
  TermId deviceProperties();
  /// What a rule could not decide about a launch.
  void leaveGap(SiteRef site, const Answer& answer);

private:
  std::size_t firstAsked_ = 0; ///< How many terms there were before the first question about a duty.
};

/// The first field on the way to an address; kNoTerm if there is none.
TermId fieldOf(const Terms& terms, const Place& place);

} // namespace warplint::cuda
