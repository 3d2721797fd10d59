#include "base/system.h"

#include "base/text.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <chrono>
#include <csignal>
#include <cstring>
#include <fstream>
#include <sstream>

namespace warplint::verify {
namespace {

/// Beyond this a program's output is dropped, so that one that prints for ever cannot use up the memory.
constexpr std::size_t maxOutput = std::size_t{256} << 20U;

std::atomic<int> receivedSignal = 0;

std::vector<char*> pointers(std::vector<std::string>& strings) {
  std::vector<char*> list;
  list.reserve(strings.size() + 1);
  for (std::string& string : strings) list.push_back(string.data());
  list.push_back(nullptr);
  return list;
}

/// Returns an errno value.
int spawn(const Command& command, int out, int err, pid_t& child) {
  std::vector<std::string> variables;
  for (char** entry = environ; *entry != nullptr; ++entry)
    if (!command.environment.contains({*entry, std::strcspn(*entry, "=")})) variables.emplace_back(*entry);
  for (const auto& [name, value] : command.environment) variables.push_back(name + "=" + value);
  std::vector<std::string> words = command.words;

  const std::vector<char*> arguments = pointers(words);
  const std::vector<char*> environment = pointers(variables);

  // Before glibc 2.29, posix_spawn cannot change the folder.
  std::array<int, 2> failure{};
  if (pipe2(failure.data(), O_CLOEXEC) != 0) return errno;
  child = fork();
  if (child == 0) {
    const bool ready = setpgid(0, 0) == 0 && dup2(out, STDOUT_FILENO) >= 0 && dup2(err, STDERR_FILENO) >= 0 &&
                       dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO) >= 0 &&
                       (command.folder.empty() || chdir(command.folder.c_str()) == 0);
    if (ready) execvpe(arguments.front(), arguments.data(), environment.data());
    const int cause = errno;
    _exit(write(failure[1], &cause, sizeof cause) > 0 ? 1 : 2);
  }
  int error = child < 0 ? errno : 0;
  close(failure[1]);
  if (child > 0 && TEMP_FAILURE_RETRY(read(failure[0], &error, sizeof error)) > 0) waitpid(child, nullptr, 0);
  close(failure[0]);
  return error;
}

/// Whether anything arrived.
bool drain(std::array<pollfd, 2>& pipes, Ending& ending, int milliseconds) {
  if (poll(pipes.data(), pipes.size(), milliseconds) <= 0) return false;
  std::array<char, 65536> buffer{};
  for (pollfd& pipe : pipes) {
    if (pipe.revents == 0) continue;
    const ssize_t count = read(pipe.fd, buffer.data(), buffer.size());
    std::string& target = &pipe == pipes.data() ? ending.out : ending.err;
    if (count > 0 && target.size() < maxOutput) target.append(buffer.data(), count);
    if (count == 0) pipe.fd = -1;
  }
  return true;
}

/// Leaves the child unreaped, so that its group's number cannot be reused before the group is killed.
bool hasEnded(pid_t child) {
  siginfo_t info{};
  return waitid(P_PID, child, &info, WEXITED | WNOHANG | WNOWAIT) == 0 && info.si_pid == child;
}

} // namespace

std::optional<std::string> tryRead(const fs::path& file) {
  std::error_code ignored;
  const std::ifstream stream(file, std::ios::binary);
  if (!stream) return std::nullopt;
  if (fs::is_directory(file, ignored)) {
    errno = EISDIR;
    return std::nullopt;
  }
  std::ostringstream bytes;
  bytes << stream.rdbuf();
  return std::move(bytes).str();
}

std::string readFile(const fs::path& file) {
  if (std::optional<std::string> bytes = tryRead(file)) return std::move(*bytes);
  throw Error(text("cannot read {}: {}", file.string(), std::strerror(errno)));
}

void writeFile(const fs::path& file, std::string_view bytes) {
  std::ofstream stream(file, std::ios::binary);
  stream << bytes;
  stream.close();
  if (!stream) throw Error(text("cannot write {}: {}", file.string(), std::strerror(errno)));
}

bool isWithin(const fs::path& path, const fs::path& folder) {
  const fs::path relative = path.lexically_normal().lexically_relative(folder);
  return !relative.empty() && *relative.begin() != "..";
}

std::string environmentVariable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

fs::path findProgram(const std::string& name, const fs::path& first) {
  const std::string folders = first.string() + ":" + environmentVariable("PATH");
  for (const std::string_view folder : split(folders, ':')) {
    const fs::path candidate = fs::path(folder) / name;
    if (!folder.empty() && access(candidate.c_str(), X_OK) == 0 && !fs::is_directory(candidate))
      return fs::absolute(candidate);
  }
  return {};
}

std::string Ending::describe() const {
  if (timedOut) return "stopped at the time limit";
  return crashed() ? text("crash ({})", strsignal(status - 128)) : text("exit {}", status);
}

Ending execute(const Command& command) {
  std::array<int, 2> out{};
  std::array<int, 2> err{};
  if (pipe2(out.data(), O_CLOEXEC) != 0 || pipe2(err.data(), O_CLOEXEC) != 0)
    throw Error(text("cannot start {}: {}", command.words.at(0), std::strerror(errno)));
  pid_t child = 0;
  const int error = spawn(command, out[1], err[1], child);
  close(out[1]);
  close(err[1]);

  Ending ending;
  if (error == 0) {
    std::array<pollfd, 2> pipes = {{{out[0], POLLIN, 0}, {err[0], POLLIN, 0}}};
    const auto start = std::chrono::steady_clock::now();
    while (!hasEnded(child) && !ending.timedOut && receivedSignal == 0) {
      drain(pipes, ending, 10);
      const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;
      ending.timedOut = command.timeoutSeconds > 0 && spent.count() > command.timeoutSeconds;
    }
    kill(-child, SIGKILL);
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    // Bounded, as a process that left the group may go on writing.
    for (int reads = 0; reads < 64 && drain(pipes, ending, 0); ++reads) {
    }
    ending.status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
  }
  close(out[0]);
  close(err[0]);
  if (receivedSignal != 0) throw Interrupted{receivedSignal};
  if (error != 0) throw Error(text("cannot start {}: {}", command.words.at(0), std::strerror(error)));
  return ending;
}

void stopOnSignals() {
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) std::signal(signal, [](int number) { receivedSignal = number; });
}

} // namespace warplint::verify
