// One way in which a launch can run, with its kernel: data that no rule owns, and the means to ask about it.
#pragma once

#include "cuda/host_view.h"
#include "model/configuration.h"

namespace warplint::cuda {

struct Dimension {
  TermId traced = kNoTerm; ///< As the program wrote it.
  TermId value = kNoTerm;  ///< Plain, with this view's choices made.
};

/// Which threads a question is about.
enum class Threads : std::uint8_t {
  Certain, ///< Along an axis whose extent is known only at run time, just the first.
  Any,
};

class LaunchView {
public:
  /// `choices` decide the branches that the configuration depends on, and `witness` may meet them.
  LaunchView(HostView& host, const Execution& execution, const Execution::Values& values, const Conditions& choices,
             std::unordered_map<TermId, TermId> decided, Assignment witness);

  HostView& host;
  Terms& terms = host.terms;
  const Execution& execution;
  std::array<Dimension, 3> grid;
  std::array<Dimension, 3> block;
  Dimension shared;
  Configuration configuration;          ///< The same as numbers, where they are known.
  const ir::Function* kernel = nullptr; ///< Null behind a pointer that is not known.
  const ir::Unit* kernelUnit = nullptr;
  const KernelTrace* trace = nullptr; ///< Never null; it has a gap where the kernel was not read.
  Conditions reached;                 ///< The host's path to the launch.
  Assignment example;                 ///< The inputs that withExample() has given values.

  /// Can the host reach the launch with this view's choices? Views are made for all that a quick look does not refute,
  /// so nothing may be said of one until this has found a witness.
  Answer confirm();
  [[nodiscard]] bool hasChoices() const { return choices_ != 0; }
  /// A term of the trace as this launch sees it: with blockDim, gridDim, the choices and the loops filled in.
  TermId bind(TermId term) { return terms.rewrite(terms.resolved(term), bound_); }
  /// Can the host reach the launch with `goal` holding? An unknown answer is kept as a gap of the launch.
  Answer find(const Conditions& goal);
  /// The same for some thread, in a launch that is not refused. `goal` is in terms of the trace.
  Answer findThread(const Conditions& goal, Threads threads = Threads::Certain);
  /// As findThread(), but it gives up early and leaves no gap. For questions that every access is asked.
  Answer findThreadQuickly(const Conditions& goal, Threads threads = Threads::Certain);
  /// The same launch with numbers for these inputs, if the host can get there with them and the launch is not refused.
  /// Each gets the first of `sizes` that will do, or else any value; with `strictly`, there is then no example. The
  /// view belongs to this one.
  LaunchView* withExample(std::vector<TermId> inputs, const std::vector<std::int64_t>& sizes, bool strictly = false);
  /// The same launch with these values for its inputs, whether or not the host can get there with them.
  [[nodiscard]] std::shared_ptr<LaunchView> withValues(const Assignment& given) const;
  /// Those of the example that the terms of the launch without one depend on.
  Assignment exampleFor(LaunchView& general, std::initializer_list<TermId> some) const;
  /// Makes the inputs of a witness of `goal` small.
  void shrink(const std::vector<TermId>& inputs, const Conditions& goal, Assignment& witness, std::int64_t least = 1);
  /// The largest `value` that is found where `goal` holds. `witness` is one of that goal, and is improved.
  std::optional<std::int64_t> largest(TermId value, const Conditions& goal, Assignment& witness,
                                      Threads threads = Threads::Certain);
  std::optional<std::int64_t> evaluate(TermId term, const Assignment& witness) {
    return host.memory.prover.evaluate(bind(term), witness);
  }

  /// The unknowns of a term, other than the thread's position, the trips of the kernel's loops and gaps. Sorted.
  std::vector<TermId> inputsOf(TermId term);
  /// Those of the grid and the block.
  std::vector<TermId> sizeInputs();
  /// Whether inputsOf() has any. The terms of a trace share the work.
  bool hasInputs(TermId term) { return readsInput(bind(term)); }
  std::set<Gap> gapsIn(TermId term);
  [[nodiscard]] const Object& objectOf(const Access& access) const { return host.memory.object(access.place.object); }
  /// The dynamic shared memory that the kernel was allowed: 0 for no opt-in, nothing if that is not known.
  std::optional<std::int64_t> optIn();
  /// The named variables of the launching function.
  std::vector<std::pair<std::string_view, TermId>> locals();
  std::optional<std::int64_t> numberOf(TermId term) { return terms.integerOf(bind(term)); }
  /// Whether literals and constants make it, with nothing from a caller or a template's arguments.
  [[nodiscard]] bool isWrittenInPlace(const Dimension& dimension) const;
  [[nodiscard]] Explainer explainer() const { return {host.memory, witness_, *execution.function}; }
  /// Notes that say where the known ones of these values come from.
  [[nodiscard]] std::vector<Note> originOf(std::span<const Dimension> dimensions) const;

private:
  void bindSizes();
  bool shrinksGrid(TermId atom, const std::vector<TermId>& inputs);
  std::optional<Assignment> chooseValues(const std::vector<TermId>& inputs, std::span<const std::int64_t> sizes,
                                         bool strictly);
  Conditions threadGoal(const Conditions& goal, Threads threads);
  const Conditions& accepted();
  bool isInput(TermId atom);
  bool readsInput(TermId bound);

  std::unordered_map<TermId, TermId> decided_; ///< What bound_ starts from.
  std::unordered_map<TermId, TermId> bound_;
  std::map<std::tuple<std::vector<TermId>, std::vector<std::int64_t>, bool>, std::shared_ptr<LaunchView>> examples_;
  std::unordered_map<TermId, bool> readsInput_;
  Assignment witness_;
  std::size_t choices_; ///< So many of `reached` are.
  TermId kernelTerm_;
  Conditions accepted_;
};

/// Calls `action` with a view of each way in which the run's launches can be configured, each once.
void forEachLaunch(HostView& host, const std::function<bool(SiteRef)>& wanted,
                   const std::function<void(LaunchView&)>& action);

} // namespace warplint::cuda
