#include "engine/cleanup.h"

#include "project/files.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstdlib>

namespace warplint::engine {
namespace {

constexpr std::array fatalSignals = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};

// Workers beyond these are still ended by the kernel when their parent goes.
std::array<std::atomic<pid_t>, 1024> workers;
std::atomic<const char*> scratch = nullptr;

/// With system calls alone, as a signal handler must.
void removeTree(int parent, const char* name) {
  const int folder = ::openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  if (folder < 0) {
    ::unlinkat(parent, name, 0);
    return;
  }
  alignas(dirent64) std::array<char, 2048> buffer{};
  for (long size = 0; (size = ::syscall(SYS_getdents64, folder, buffer.data(), buffer.size())) > 0;)
    for (long at = 0; at < size;) {
      const auto* entry = reinterpret_cast<const dirent64*>(buffer.data() + at);
      const std::string_view child = entry->d_name;
      if (child != "." && child != "..") removeTree(folder, entry->d_name);
      at += entry->d_reclen;
    }
  ::close(folder);
  ::unlinkat(parent, name, AT_REMOVEDIR);
}

void removeScratch() {
  if (const char* folder = scratch.exchange(nullptr)) removeTree(AT_FDCWD, folder);
}

void onSignal(int signal) {
  for (std::atomic<pid_t>& slot : workers)
    if (const pid_t worker = slot.exchange(0); worker != 0) {
      ::kill(worker, SIGKILL);
      ::waitpid(worker, nullptr, 0);
    }
  removeScratch();
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

/// A signal that the program ignores or handles itself stays that way.
void watchSignals() {
  for (const int signal : fatalSignals)
    if (struct sigaction current{}; ::sigaction(signal, nullptr, &current) == 0 && current.sa_handler == SIG_DFL)
      std::signal(signal, onSignal);
}

void replaceWorker(pid_t old, pid_t now) {
  for (std::atomic<pid_t>& slot : workers)
    if (pid_t expected = old; slot.compare_exchange_strong(expected, now)) return;
}

} // namespace

pid_t forkWorker() {
  watchSignals();
  // A signal between the fork and the note of it would miss the worker, or run the parent's cleanup in it.
  sigset_t held;
  sigset_t before;
  ::sigemptyset(&held);
  for (const int signal : fatalSignals) ::sigaddset(&held, signal);
  ::pthread_sigmask(SIG_BLOCK, &held, &before);
  const pid_t worker = ::fork();
  if (worker == 0) forgetCleanup();
  if (worker > 0) replaceWorker(0, worker);
  ::pthread_sigmask(SIG_SETMASK, &before, nullptr);
  return worker;
}

void forgetWorker(pid_t worker) { replaceWorker(worker, 0); }

void forgetCleanup() {
  scratch = nullptr;
  for (std::atomic<pid_t>& slot : workers) slot = 0;
}

const std::string& scratchFolder() {
  static std::string folder;
  if (scratch != nullptr) return folder;
  for (const std::string& place : {project::environment("TMPDIR"), std::string("/tmp")}) {
    folder = place + "/warplint-XXXXXX";
    if (!place.starts_with('/') || ::mkdtemp(folder.data()) == nullptr) continue;
    scratch = folder.c_str();
    watchSignals();
    std::atexit(removeScratch);
    return folder;
  }
  folder.clear();
  return folder;
}

} // namespace warplint::engine
