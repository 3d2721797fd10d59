#include "support/process.h"

#include "support/temp_project.h"

#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <stdexcept>

namespace warplint::test {
namespace {

void redirect(int target, const std::string& file, int mode) {
  if (::dup2(::open(file.c_str(), mode | O_CLOEXEC), target) < 0) ::_exit(126);
}

} // namespace

RunResult run(const std::vector<std::string>& command, const RunOptions& options) {
  const TempProject streams{{"in", options.input}, {"out", ""}, {"err", ""}};
  const std::string cache = sharedCache();
  std::vector<char*> arguments;
  arguments.reserve(command.size() + 1);
  for (const std::string& word : command) arguments.push_back(const_cast<char*>(word.c_str()));
  arguments.push_back(nullptr);

  const pid_t child = ::fork();
  if (child < 0) throw std::runtime_error("cannot start " + command.front());
  if (child == 0) {
    redirect(STDIN_FILENO, streams.path("in"), O_RDONLY);
    redirect(STDOUT_FILENO, streams.path("out"), O_WRONLY);
    redirect(STDERR_FILENO, streams.path("err"), O_WRONLY);
    if (!options.folder.empty() && ::chdir(options.folder.c_str()) != 0) ::_exit(126);
    ::setenv("XDG_CACHE_HOME", cache.c_str(), 1);
    for (const auto& [name, value] : options.environment) ::setenv(name.c_str(), value.c_str(), 1);
    ::alarm(options.timeoutSeconds);
    ::execvp(arguments.front(), arguments.data());
    ::_exit(127);
  }
  int status = 0;
  while (::waitpid(child, &status, 0) < 0 && errno == EINTR) {
  }
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), streams.read("out"), streams.read("err")};
}

std::string warplintPath() { return WARPLINT_BINARY_DIR "/bin/warplint"; }

RunResult runWarplint(std::vector<std::string> arguments, const RunOptions& options) {
  arguments.insert(arguments.begin(), warplintPath());
  return run(arguments, options);
}

} // namespace warplint::test
