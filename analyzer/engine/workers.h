// Runs tasks in processes of their own, so that a crash or a runaway costs one task only.
#pragma once

#include "engine/engine.h"

#include <functional>
#include <string>

namespace warplint::engine {

struct WorkerResult {
  std::string bytes;
  std::string failure; ///< Empty if the task returned.
};

/// Starts the tasks in order, `jobs` at a time. `task` runs in a forked copy of this process, `finished` here.
void runInWorkers(std::size_t count, unsigned jobs, const Limits& limits,
                  const std::function<std::string(std::size_t)>& task,
                  const std::function<void(std::size_t, WorkerResult)>& finished);

/// The cores that this process may use, within its container's quota.
unsigned usableCores();

} // namespace warplint::engine
