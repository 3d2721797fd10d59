// The threads of one launch, as something to search: how far does an index get, and does any thread get here at all?
#pragma once

#include "flow/kernel_trace.h"
#include "model/facts.h"

namespace warplint::flow {

TermId builtinTerm(Terms& terms, ir::BuiltinKind kind, std::size_t axis);
/// A thread's number within its block.
TermId rankInBlock(Terms& terms);

class ThreadSpace {
public:
  /// `inputs` gives values to run-time inputs, where an example is wanted.
  ThreadSpace(Memory& memory, const KernelTrace& trace, const Extent& grid, const Extent& block,
              Assignment inputs = {});

  /// A value that some thread does reach, and the largest found. Nothing if that cannot be told.
  std::optional<std::int64_t> largest(TermId value, TermId condition, bool unbounded = false);
  /// The end of the furthest item that the access touches, in bytes from the start of its object.
  std::optional<std::int64_t> furthestByte(const KernelTrace::Access& access);
  /// At the thread that the last search ended on.
  std::optional<std::int64_t> valueThere(TermId value);
  TermId builtin(ir::BuiltinKind kind, std::size_t axis) { return builtinTerm(terms_, kind, axis); }

private:
  [[nodiscard]] bool settles(TermId term);

  Memory& memory_;
  Terms& terms_;
  std::vector<Range> ranges_;
  Assignment at_;
  std::unordered_map<TermId, TermId> inductions_;
};

/// The bound N of a guard `index < N`, if the condition is one and N is the same for every thread.
struct Bound {
  TermId index = kNoTerm;
  TermId limit = kNoTerm;
};
std::vector<Bound> boundsIn(Terms& terms, TermId condition);

} // namespace warplint::flow
