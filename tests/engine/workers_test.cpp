#include "../project/opened_project.h"
#include "engine/cleanup.h"
#include "engine/isolated_analysis.h"
#include "engine/workers.h"

#include <gmock/gmock.h>

#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <fstream>

namespace warplint::engine {
namespace {

using testing::HasSubstr;

std::vector<WorkerResult> resultsOf(const std::vector<std::function<std::string()>>& tasks,
                                    const WorkerLimits& limits) {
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

TEST(Workers, AnAnalysisThatCrashesCostsOneFile) {
  const test::TempProject folder{{"a.cu", ""}, {"b.cu", ""}, {"c.cu", ""}};
  project::OpenedProject opened(folder);
  const Options options{.jobs = 2};
  const Overlay overlay;
  const Cache cache;
  UnitMemory memory;
  Freshness freshness(opened.project().graph(), overlay);
  UnitLoader loader(opened.project(), opened.usage().bundles(), options, overlay, cache, memory, freshness);
  const IsolatedAnalysis result = analyzeInWorkers({{0, 1, 2}}, options, loader, [](const auto& files, unsigned) {
    link::Analysis analysis;
    for (const project::FileId file : files) {
      if (file == 1) std::abort();
      analysis.findings.push_back({.rule = std::to_string(file)});
    }
    return analysis;
  });
  EXPECT_THAT(result.analysis.findings,
              testing::ElementsAre(testing::Field(&Finding::rule, "0"), testing::Field(&Finding::rule, "2")));
  EXPECT_THAT(result.failures, testing::ElementsAre(testing::Pair(1, HasSubstr("the analysis crashed"))));
}

TEST(Workers, OneThatHangsIsGivenUp) {
  EXPECT_THAT(resultsOf({[] { return std::to_string(::pause()); }}, {.seconds = 1, .memoryMegabytes = 100})[0].failure,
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
              {.seconds = 60, .memoryMegabytes = 100});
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
