// Runs tasks in processes of their own, so that a crash or a runaway costs one task only.
#pragma once

#include <functional>
#include <string>

namespace warplint::engine {

struct WorkerResult {
  std::string bytes;
  std::string failure; ///< Empty if the task returned; else the rest of a sentence, as "crashed".
};

struct WorkerLimits {
  unsigned seconds = 0;
  unsigned memoryMegabytes = 0;
  unsigned reservedMegabytes = 0; ///< Allowed on top, for stacks that are reserved but not used.
};

/// What the caller does while it waits: when `descriptor` can be read, and now and then. It says whether to go on
/// watching that. If it throws, the workers are killed.
struct Sideline {
  int descriptor = -1;
  std::function<bool()> attend;
};

/// Starts the tasks in order, `jobs` at a time. `task` runs in a forked copy of this process, `finished` here.
void runInWorkers(std::size_t count, unsigned jobs, const WorkerLimits& limits,
                  const std::function<std::string(std::size_t)>& task,
                  const std::function<void(std::size_t, WorkerResult)>& finished, Sideline sideline = {});

/// A worker touches tens of megabytes once, and huge pages spare it most page faults. Each thread gets its own arena.
void prepareHeap(unsigned memoryMegabytes, unsigned threads = 1);

/// The cores that this process may use, within its container's quota.
unsigned usableCores();

} // namespace warplint::engine
