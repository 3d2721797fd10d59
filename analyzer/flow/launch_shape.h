// One feasible configuration of a launch while it is still symbolic: what the makers of facts work from.
#pragma once

#include "flow/explainer.h"
#include "flow/kernel_trace.h"
#include "model/facts.h"

namespace warplint::flow {

struct Dimension {
  TermId traced = kNoTerm;
  TermId value = kNoTerm; ///< Plain, with this configuration's choices made.
};

struct LaunchShape {
  Memory& memory;
  const ir::Function& function;
  std::array<Dimension, 3> grid;
  std::array<Dimension, 3> block;
  Dimension shared;
  std::vector<TermId> conditions; ///< The path, and the choices.
  Assignment witness;
  std::function<std::vector<std::pair<std::string_view, TermId>>()> locals;

  [[nodiscard]] Explainer explainer() const { return {memory, witness, function}; }
  /// Whether `extra` can hold as well.
  bool allows(std::vector<TermId> extra, Assignment* found = nullptr) const {
    extra.insert(extra.end(), conditions.begin(), conditions.end());
    return memory.solver.solve(extra, found) == Verdict::Possible;
  }
};

/// Traces, swapped arguments and comma expressions.
void describeShape(const LaunchShape& shape, Configuration& configuration);
void findBreakingInputs(const LaunchShape& shape, Configuration& configuration);
/// How the grid and the data fit together. Returns the quotient behind a Leftover, which other code may yet take up.
std::optional<Quotient> describeCoverage(const LaunchShape& shape, const KernelTrace& trace,
                                         Configuration& configuration);
/// What the threads of one block do wrong.
void describeThreads(const LaunchShape& shape, const KernelTrace& trace, Configuration& configuration);
std::optional<Resize> proposeResize(const LaunchShape& shape, const KernelTrace& trace,
                                    const Configuration& configuration);

} // namespace warplint::flow
