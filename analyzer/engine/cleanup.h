// What must not outlive the program, even when a signal ends it.
#pragma once

#include <sys/types.h>

#include <string>

namespace warplint::engine {

/// Like fork(). Until it is forgotten, the worker is stopped before a signal such as Ctrl-C ends the program.
pid_t forkWorker();
void forgetWorker(pid_t worker);
/// For a child process, which must leave the workers and the scratch folder alone.
void forgetCleanup();

/// A private folder that is removed when the program ends. Empty if none can be made.
const std::string& scratchFolder();

} // namespace warplint::engine
