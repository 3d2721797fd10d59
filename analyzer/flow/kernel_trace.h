// Runs a kernel once for a thread whose position is unknown, and records what that thread does.
#pragma once

#include "flow/memory.h"
#include "flow/program.h"

namespace warplint::flow {

struct KernelTrace {
  /// A read or write of memory that other threads can see; or, with no object, another use of a value.
  struct Access {
    Place place;
    TermId address = kNoTerm;
    TermId condition = kNoTerm;
    std::uint32_t reads = 0; ///< The builtin variables that its address and value depend on.
    bool writes = false;
    bool atomic = false;
    bool inFirstStride = false;  ///< In the first trip of a grid-stride loop, for which the general trip stands too.
    std::uint8_t strideAxes = 0; ///< The axes of the grid-stride loops around it.
    Origin origin;
  };
  struct Shuffle {
    TermId condition = kNoTerm;
    TermId width = kNoTerm;
    TermId source = kNoTerm; ///< kNoTerm unless it names one lane.
    Origin origin;
  };
  /// 32-bit arithmetic that is used as an index, or widened.
  struct Index {
    TermId value = kNoTerm;
    TermId condition = kNoTerm;
    bool widened = false;
    Origin origin;
  };
  struct Halving {
    TermId condition = kNoTerm;
    std::size_t axis = 0;
    Origin origin;
    std::optional<std::int64_t> first; ///< Set if it starts from a constant, and not from blockDim.
  };

  std::vector<TermId> arguments;
  std::vector<Access> accesses;
  std::vector<Shuffle> shuffles;
  std::vector<Index> indices;
  std::vector<Halving> halvings;
  /// Loop variables as their start plus a number of trips times their step, inner loops first.
  std::vector<std::pair<TermId, TermId>> inductions;
  std::vector<TermId> tripCounts;
  std::uint32_t reads = 0;     ///< Every builtin variable that it uses.
  std::uint32_t loopReads = 0; ///< Those that start or bound a loop.
  bool complete = true;        ///< Nothing was out of sight.
  bool cooperates = false;     ///< Its threads share memory, meet at a barrier or exchange values.
  bool prints = false;
};

struct KernelInput {
  FunctionRef kernel;
  std::vector<TermId> arguments;
  std::vector<std::pair<TermId, TermId>> stored; ///< Addresses that it can reach, and what the host left there.

  auto operator<=>(const KernelInput&) const = default;
};

KernelTrace traceKernel(const Program& program, Memory& memory, const KernelInput& input);

} // namespace warplint::flow
