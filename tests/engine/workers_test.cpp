#include "engine/cleanup.h"
#include "engine/workers.h"
#include "project/files.h"

#include <gmock/gmock.h>

#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <fstream>

namespace warplint::engine {
namespace {

using testing::HasSubstr;

std::vector<WorkerResult> resultsOf(const std::vector<std::function<std::string()>>& tasks, const Limits& limits) {
  std::vector<WorkerResult> results(tasks.size());
  runInWorkers(
      tasks.size(), 3, limits, [&](std::size_t index) { return tasks[index](); },
      [&](std::size_t index, WorkerResult result) { results[index] = std::move(result); });
  return results;
}

TEST(Workers, EachFailureIsNamedAndCostsOneTask) {
  const auto results = resultsOf({[] { return std::to_string(std::raise(SIGSEGV)); },
                                  []() -> std::string { throw std::runtime_error("no luck"); },
                                  [] { return std::string(std::size_t{200} << 20U, 'x'); },
                                  [] {
                                    while (::getpid() != 0) {
                                    }
                                    return std::string();
                                  },
                                  [] { return std::string(3'000'000, 'x'); }},
                                 {.seconds = 1, .memoryMegabytes = 100});
  EXPECT_THAT(results[0].failure, HasSubstr("crashed"));
  EXPECT_THAT(results[1].failure, HasSubstr("no luck"));
  EXPECT_THAT(results[2].failure, HasSubstr("limit of 100 MB"));
  EXPECT_THAT(results[3].failure, HasSubstr("limit of 1 s"));
  EXPECT_EQ(results[4].failure, "");
  EXPECT_EQ(results[4].bytes.size(), 3'000'000U);
}

TEST(Workers, OneThatHangsIsGivenUp) {
  EXPECT_THAT(resultsOf({[] { return std::to_string(::pause()); }}, {.seconds = 1})[0].failure,
              HasSubstr("no answer within 10 s"));
}

TEST(Workers, AnInterruptLeavesNoWorkerAndNoScratchFolder) {
  struct Message {
    pid_t worker;
    std::array<char, 400> scratch;
  };
  std::array<int, 2> pipe{};
  ASSERT_EQ(::pipe(pipe.data()), 0);
  const pid_t program = ::fork();
  if (program == 0) {
    forgetCleanup();
    std::signal(SIGINT, SIG_DFL);
    Message message{};
    scratchFolder().copy(message.scratch.data(), message.scratch.size() - 1);
    std::ofstream(scratchFolder() + "/header.pch") << "bytes";
    resultsOf({[&] {
                message.worker = ::getpid();
                return std::to_string(::write(pipe[1], &message, sizeof message) + ::pause());
              }},
              {});
    ::_exit(0);
  }
  Message message{};
  ASSERT_EQ(::read(pipe[0], &message, sizeof message), static_cast<ssize_t>(sizeof message));
  ASSERT_TRUE(project::isFolder(message.scratch.data()));
  ::kill(program, SIGINT);
  int status = 0;
  ::waitpid(program, &status, 0);
  EXPECT_TRUE(WIFSIGNALED(status) && WTERMSIG(status) == SIGINT);
  EXPECT_NE(::kill(message.worker, 0), 0);
  EXPECT_FALSE(project::exists(message.scratch.data()));
}

} // namespace
} // namespace warplint::engine
