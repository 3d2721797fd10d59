#include "engine/workers.h"

#include "engine/cleanup.h"
#include "model/error.h"
#include "project/files.h"

#include <fmt/format.h>
#include <llvm/Support/ErrorHandling.h>

#include <fcntl.h>
#include <malloc.h>
#include <poll.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <csignal>
#include <cstring>
#include <fstream>
#include <limits>
#include <list>
#include <optional>

namespace warplint::engine {
namespace {

using Clock = std::chrono::steady_clock;

constexpr int outOfMemory = 71;
constexpr int threw = 72;
constexpr unsigned patienceFactor = 10;

void lowerLimit(int resource, rlim_t soft) {
  rlimit limit{};
  ::getrlimit(resource, &limit);
  limit.rlim_cur = std::min(limit.rlim_cur, soft);
  ::setrlimit(resource, &limit);
}

/// What the worker inherits from its parent does not count against it.
rlim_t inheritedBytes() {
  std::array<rlim_t, 6> pages{};
  std::ifstream status("/proc/self/statm");
  for (rlim_t& count : pages) status >> count;
  return pages.back() * static_cast<rlim_t>(::sysconf(_SC_PAGESIZE));
}

void confine(const WorkerLimits& limits) {
  // The editor speaks through standard input and output.
  const int nowhere = ::open("/dev/null", O_RDWR);
  ::dup2(nowhere, STDIN_FILENO);
  ::dup2(nowhere, STDOUT_FILENO);
  if (project::environment("WARPLINT_DEBUG").empty()) ::dup2(nowhere, STDERR_FILENO);
  lowerLimit(RLIMIT_CORE, 0);
  lowerLimit(RLIMIT_CPU, limits.seconds);
  lowerLimit(RLIMIT_DATA, inheritedBytes() + ((rlim_t{limits.memoryMegabytes} + limits.reservedMegabytes) << 20U));
  std::signal(SIGXCPU, SIG_DFL);
  std::signal(SIGXFSZ, SIG_IGN);
  std::set_new_handler([] { ::_exit(outOfMemory); });
  llvm::install_bad_alloc_error_handler([](void*, const char*, bool) { ::_exit(outOfMemory); });
}

[[noreturn]] void work(int pipe, const std::function<std::string()>& task) {
  std::string bytes;
  int status = 0;
  try {
    bytes = task();
  } catch (const std::exception& error) {
    bytes = error.what();
    status = threw;
  } catch (...) {
    status = threw;
  }
  for (std::string_view rest = bytes; !rest.empty();) {
    const ssize_t count = ::write(pipe, rest.data(), rest.size());
    if (count < 0 && errno != EINTR) ::_exit(1);
    if (count > 0) rest.remove_prefix(static_cast<std::size_t>(count));
  }
  ::_exit(status);
}

class Worker {
public:
  Worker(std::size_t index, const WorkerLimits& limits, const std::function<std::string(std::size_t)>& task)
      : index_(index), limits_(limits),
        deadline_(Clock::now() + patienceFactor * std::chrono::seconds(limits.seconds)) {
    std::array<int, 2> ends{};
    if (::pipe2(ends.data(), O_CLOEXEC) != 0) throw cannotStart(errno);
    const pid_t parent = ::getpid();
    process_ = forkWorker();
    if (process_ == 0) {
      ::prctl(PR_SET_PDEATHSIG, SIGKILL);
      if (::getppid() != parent) ::_exit(1);
      confine(limits);
      work(ends[1], [&] { return task(index); });
    }
    const int error = errno;
    pipe_ = ends[0];
    ::close(ends[1]);
    if (process_ < 0) {
      ::close(pipe_);
      throw cannotStart(error);
    }
  }
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker() {
    if (process_ > 0) {
      ::kill(process_, SIGKILL);
      reap();
    }
    ::close(pipe_);
  }

  [[nodiscard]] std::size_t index() const { return index_; }
  [[nodiscard]] int pipe() const { return pipe_; }

  /// Empty while the worker runs.
  std::optional<WorkerResult> advance(bool readable) {
    if (!readable) {
      if (Clock::now() < deadline_) return std::nullopt;
      return WorkerResult{"", fmt::format("gave no answer within {} s", patienceFactor * limits_.seconds)};
    }
    std::array<char, 1U << 16U> buffer; // NOLINT: filled by read.
    const ssize_t count = ::read(pipe_, buffer.data(), buffer.size());
    if (count > 0) bytes_.append(buffer.data(), static_cast<std::size_t>(count));
    if (count > 0 || (count < 0 && errno == EINTR)) return std::nullopt;
    std::string failure = describe(reap());
    return WorkerResult{std::move(bytes_), std::move(failure)};
  }

private:
  static Error cannotStart(int error) { return Error{fmt::format("cannot start a worker: {}", std::strerror(error))}; }

  int reap() {
    int status = 0;
    forgetWorker(process_);
    while (::waitpid(process_, &status, 0) < 0 && errno == EINTR) {
    }
    process_ = 0;
    return status;
  }

  [[nodiscard]] std::string describe(int status) const {
    if (WIFSIGNALED(status)) {
      if (WTERMSIG(status) == SIGXCPU)
        return fmt::format("took more than the limit of {} s (WARPLINT_MAX_SECONDS)", limits_.seconds);
      if (WTERMSIG(status) == SIGKILL) return "was killed, perhaps because the machine ran out of memory";
      return fmt::format("crashed ({})", ::strsignal(WTERMSIG(status)));
    }
    switch (WEXITSTATUS(status)) {
    case 0: return "";
    case threw: return fmt::format("failed: {}", bytes_);
    case outOfMemory:
      return fmt::format("took more than the limit of {} MB (WARPLINT_MAX_MEMORY_MB)", limits_.memoryMegabytes);
    default: return fmt::format("stopped with status {}", WEXITSTATUS(status));
    }
  }

  std::size_t index_;
  WorkerLimits limits_;
  Clock::time_point deadline_;
  pid_t process_ = 0;
  int pipe_ = -1;
  std::string bytes_;
};

} // namespace

void runInWorkers(std::size_t count, unsigned jobs, const WorkerLimits& limits,
                  const std::function<std::string(std::size_t)>& task,
                  const std::function<void(std::size_t, WorkerResult)>& finished, Sideline sideline) {
  std::list<Worker> running;
  for (std::size_t next = 0; next < count || !running.empty();) {
    try {
      for (; next < count && running.size() < std::max(jobs, 1U); ++next) running.emplace_back(next, limits, task);
    } catch (const Error&) {
      if (running.empty()) throw;
      jobs = static_cast<unsigned>(running.size()); // The system allows no more.
    }
    std::vector<pollfd> pipes;
    pipes.reserve(running.size() + 1);
    for (const Worker& worker : running) pipes.push_back({worker.pipe(), POLLIN, 0});
    pipes.push_back({sideline.descriptor, POLLIN, 0});
    constexpr int deadlineCheckMilliseconds = 500;
    ::poll(pipes.data(), pipes.size(), deadlineCheckMilliseconds);
    pipes.pop_back();
    if (sideline.attend && !sideline.attend()) sideline = {};
    auto worker = running.begin();
    for (const pollfd& pipe : pipes) {
      const auto current = worker++;
      if (auto result = current->advance(pipe.revents != 0)) {
        const std::size_t index = current->index();
        running.erase(current);
        finished(index, std::move(*result));
      }
    }
  }
}

void prepareHeap([[maybe_unused]] unsigned memoryMegabytes, [[maybe_unused]] unsigned threads) {
#ifdef __GLIBC__
  constexpr std::uintptr_t hugePage = 2U << 20U;
  // The thread that starts the others keeps an arena too, and two that share one mostly wait for its lock.
  ::mallopt(M_ARENA_MAX, static_cast<int>(threads > 1 ? threads + 1 : 1));
  ::mallopt(M_MMAP_THRESHOLD, (threads > 1 ? 4 : 16) * hugePage);
  ::mallopt(M_TRIM_THRESHOLD, std::numeric_limits<int>::max());
  ::mallopt(M_TOP_PAD, static_cast<int>(std::min(memoryMegabytes / 8, 256U) << 20U));
  const std::uintptr_t begin = (reinterpret_cast<std::uintptr_t>(::sbrk(0)) / hugePage + 1) * hugePage;
  void* volatile growth = std::malloc(4 * hugePage);
  if (const auto end = reinterpret_cast<std::uintptr_t>(::sbrk(0)); end > begin)
    ::madvise(reinterpret_cast<void*>(begin), end - begin, MADV_HUGEPAGE);
  std::free(growth);
#endif
}

unsigned usableCores() {
  cpu_set_t set;
  long cores = ::sched_getaffinity(0, sizeof set, &set) == 0 ? CPU_COUNT(&set) : ::sysconf(_SC_NPROCESSORS_ONLN);
  long quota = 0;
  long period = 0;
  if (!(std::ifstream("/sys/fs/cgroup/cpu.max") >> quota >> period)) {
    std::ifstream("/sys/fs/cgroup/cpu/cpu.cfs_quota_us") >> quota;
    std::ifstream("/sys/fs/cgroup/cpu/cpu.cfs_period_us") >> period;
  }
  if (quota > 0 && period > 0) cores = std::min(cores, (quota + period - 1) / period);
  return static_cast<unsigned>(std::max(cores, 1L));
}

} // namespace warplint::engine
