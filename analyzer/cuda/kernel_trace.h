// What one thread of a kernel does, wherever it stands in the launch. Each step has the guard under which it is taken.
#pragma once

#include "cuda/threads.h"

namespace warplint::cuda {

/// A read or write of memory that other threads can see.
struct Access {
  Place place;
  Space space = Space::Device; ///< Host for host memory, and for memory of unknown origin.
  TermId address = kNoTerm;
  TermId offset = kNoTerm; ///< In bytes, without those of fields; kNoTerm if an item's size is unknown.
  std::int64_t bytes = 1;
  TermId stored = kNoTerm;
  TermId guard = kNoTerm;
  bool writes = false;
  bool atomic = false;
  std::uint32_t interval = 0; ///< How many barriers come before it in the text.
  Origin origin;
  bool isVolatile = false;
  bool presumed = false; ///< A library was handed the address, and may not touch it.

  [[nodiscard]] bool inBlock() const { return space == Space::Shared || space == Space::DynamicShared; }
};

/// Something else that the world can see, such as a printf or a trap.
struct SideEffect {
  std::uint32_t reads = 0;
  TermId guard = kNoTerm;
};

struct Barrier {
  enum class Scope : std::uint8_t {
    Block,
    Warp,
    Unknown, ///< Of a group, or in code that was not read. It may be none.
  };

  Scope scope = Scope::Block;
  TermId guard = kNoTerm;
  Origin origin;
  std::size_t accessesBefore = 0;
};

struct Shuffle {
  enum class Source : std::uint8_t { Lane, Up, Down, Xor };

  Source source = Source::Lane;
  TermId mask = kNoTerm;
  TermId operand = kNoTerm;
  TermId width = kNoTerm;
  TermId guard = kNoTerm;
  Origin origin;
};

/// 32-bit arithmetic that is used as an index, or widened. `value` keeps its trace.
struct Index {
  TermId value = kNoTerm;
  TermId guard = kNoTerm;
  Origin origin;
  bool storedWide = false; ///< A variable of 64 bits is given it.
};

struct Operation {
  Kind kind = Kind::Add;
  TermId left = kNoTerm;
  TermId right = kNoTerm;
};

struct Loop {
  /// The positions of its steps in one list of the trace.
  struct Range {
    std::size_t begin = 0;
    std::size_t end = 0;

    [[nodiscard]] bool contains(std::size_t index) const { return begin <= index && index < end; }
  };

  symbolic::LoopSummary summary;
  TermId guard = kNoTerm;
  Range accesses;
  Range sideEffects;
  Range remainders;
  Range tripSteps; ///< Of the general trip, among the accesses and barriers in their order.
};

struct KernelTrace {
  std::vector<TermId> arguments;
  TermId firstTerm = kNoTerm; ///< Older unknowns are the host's, and so the same for every thread.
  std::vector<Access> accesses;
  std::vector<SideEffect> sideEffects;
  std::vector<Barrier> barriers;
  std::vector<Shuffle> shuffles;
  std::vector<Index> indices;
  std::vector<Operation> remainders; ///< Of divisions, and masks.
  std::vector<Loop> loops;
  std::vector<Gap> gaps;
  std::uint32_t reads = 0;     ///< Every builtin variable that it uses.
  bool collective = false;     ///< Its threads meet, vote, exchange values or fence.
  bool usesLibrary = false;    ///< Library code works out the thread's position for itself.
  bool conditional = false;    ///< An #if leaves part of it out.
  bool byArchitecture = false; ///< It is another on other GPUs.
  bool prints = false;
  bool polls = false;   ///< A loop may wait for the host or for another kernel.
  bool generic = false; ///< It was read with unknown arguments, since it is launched with too many.

  /// Whether the trace shows every use of the thread's position.
  [[nodiscard]] bool showsAll() const { return gaps.empty() && !usesLibrary && !generic; }
  /// Whether its threads share memory, meet at a barrier or exchange values.
  [[nodiscard]] bool cooperates() const;
};

struct KernelInput {
  FunctionRef kernel;
  std::vector<TermId> arguments;
  std::vector<std::pair<TermId, TermId>> stored; ///< Addresses that it can reach, and what the host left there.

  auto operator<=>(const KernelInput&) const = default;
};

/// Reads each kernel once for each list of arguments.
class KernelReader {
public:
  KernelReader(const Program& program, Memory& memory) : program_(program), memory_(memory) {}

  /// `site` tells launches apart: each has a budget for reading its kernel again.
  const KernelTrace& read(const KernelInput& given, const ir::Site& site);

  bool enabled = true;
  std::size_t termsLeft = symbolic::budget::kTermsToReadKernel;

private:
  void generalize(KernelInput& input);

  const Program& program_;
  Memory& memory_;
  std::map<std::pair<std::size_t, Type>, TermId> unknownArguments_;
  std::map<KernelInput, KernelTrace> traces_;
  std::map<std::pair<const ir::Site*, FunctionRef>, std::size_t> steps_;
};

} // namespace warplint::cuda
