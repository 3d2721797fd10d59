// What must not outlive the program, even when a signal ends it.
#pragma once

#include <sys/types.h>

#include <string>

namespace warplint::engine {

/// On SIGINT, SIGTERM and SIGHUP the workers named here are stopped before the program ends.
void rememberWorker(pid_t worker);
void forgetWorker(pid_t worker);
/// For a new worker, which must leave its siblings and the scratch folder alone.
void forgetCleanup();

/// A private folder that is removed when the program ends. Empty if none can be made.
const std::string& scratchFolder();

} // namespace warplint::engine
