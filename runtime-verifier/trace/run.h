// One observed run, read from its trace. A trace has one record a line, with fields separated by spaces:
//   process                                              a process begins to use CUDA
//   origin ID REGISTERS MAX_BLOCK MAX_SHARED             the first launch from a call stack
//   kernel ID SYMBOL
//   site ID LINE FILE                                    its place in the project; the tracer's `frame` lines, resolved
//   launch|capture STREAM ID STATUS GRID*3 BLOCK*3 SHARED CALL
//   time CALL NANOSECONDS
//   memory MOMENT NUMBER SIZE OFFSET HASH                hash 0 if it could not be read
//   overrun NUMBER                                       something wrote past that allocation
//   file HASH NAME                                       a file that it wrote; the tracer's `wrote` lines, resolved
//   unknown FUNCTION                                     a call that may launch or wait in a way that is not traced
//   KIND STREAM HANDLE STATUS                            every other event; trailing zeros may be left out
#pragma once

#include "trace/lab.h"

#include <map>
#include <vector>

namespace warplint::verify {

/// Without debug information, only the kernel is known.
struct Site {
  std::string file;
  unsigned line = 0;
  std::string kernel; ///< Qualified, without template arguments and parameters.

  auto operator<=>(const Site&) const = default;
};

struct Origin {
  Site site;
  std::string symbol;
  unsigned registers = 0;
  unsigned maxBlock = 0;
  std::uint64_t maxShared = 0;
};

struct Launch {
  OriginId origin = 0;
  int status = 0;
  Dim grid;
  Dim block;
  std::uint64_t shared = 0;
  std::uint64_t nanoseconds = 0;
  int fault = 0; ///< What the wait after it returned, in a serial run.

  // What the order of calls says about it.
  bool issued = false;     ///< False if refused, or captured into a graph that never ran.
  bool waited = false;     ///< By the end of its process.
  bool timedEarly = false; ///< The host read a clock before anything had waited for it.
  bool unordered = false;  ///< Work on another stream was pending, and nothing ordered the two.
  std::size_t event = 0;   ///< Its index in Run::events.

  [[nodiscard]] std::uint64_t threads() const { return grid.count() * block.count(); }
};

struct Event {
  enum class Kind : std::uint8_t {
    Process,
    Launch, ///< `handle` is an index into Run::launches, here and for Capture.
    Capture,
    Copy,
    Graph,
    Status,
    Fault,
    Clock,
    Stream,
    Record,
    Depend,
    WaitDevice,
    WaitStream,
    WaitEvent,
    EndCapture,
    Instantiate, ///< `stream` is a graph that now holds the launches of `handle`.
    Embed,       ///< Likewise, beside its own.
  };
  Kind kind = Kind::Process;
  std::uint64_t stream = 0; ///< 0 for the default stream.
  std::uint64_t handle = 0;
  int status = 0;

  [[nodiscard]] bool isWait() const {
    return kind == Kind::WaitDevice || kind == Kind::WaitStream || kind == Kind::WaitEvent;
  }
  [[nodiscard]] bool isWork() const { return kind >= Kind::Launch && kind <= Kind::Graph; }
};

/// Up to 16 MiB of an allocation at one moment.
struct Region {
  unsigned process = 0;
  std::string moment; ///< "end", "read" for a copy from a __device__ variable, or "SYMBOL#N" after that launch.
  std::uint64_t number = 0;
  std::uint64_t size = 0; ///< Of the whole allocation.
  std::uint64_t offset = 0;

  auto operator<=>(const Region&) const = default;
};

struct Run : Observation {
  std::map<OriginId, Origin> origins;
  std::vector<Launch> launches;
  std::vector<Event> events;
  std::map<Region, std::uint64_t> memory;
  std::set<std::uint64_t> overruns;
  std::vector<std::pair<std::string, std::uint64_t>> files; ///< Names and hashes, in the order of their opening.
  std::set<std::string> unknownCalls;
  bool reachedExit = true; ///< Every process ran its exit handlers, where the last snapshots are taken.

  [[nodiscard]] std::vector<const Launch*> launchesFrom(const Origins& wanted) const;
  [[nodiscard]] std::string output() const { return ending.out + ending.err; }
};

/// Throws Error if the tracer could not attach.
Run readRun(Observation observation);

/// "ns::fill" for the symbol of ns::fill<float>(float*).
std::string kernelName(const std::string& symbol);
inline constexpr int captureInvalidated = 901;

/// "cudaErrorIllegalAddress" for 700.
std::string statusName(int status);
/// Whether a program's output holds the name or the text of that error.
bool namesStatus(std::string_view output, int status);

} // namespace warplint::verify
