#include "engine/isolated_analysis.h"

#include "engine/workers.h"
#include "model/archive.h"

namespace warplint::engine {
namespace {

using project::FileId;
using Batches = std::vector<std::vector<FileId>>;

struct Message {
  link::Analysis analysis;
  std::vector<LoadedUnit> units;

  auto fields() { return std::tie(analysis.findings, analysis.launches, analysis.uncompiled, units); }
};

WorkerLimits widened(const Limits& limits, std::size_t files, unsigned threads) {
  constexpr unsigned secondsPerFile = 2;
  constexpr unsigned stackMegabytes = 256; // Each thread reserves this much, and touches little of it.
  return {limits.seconds + static_cast<unsigned>(files - 1) * secondsPerFile, limits.memoryMegabytes,
          threads * stackMegabytes};
}

void append(link::Analysis& all, link::Analysis part) {
  std::ranges::move(part.findings, std::back_inserter(all.findings));
  std::ranges::move(part.launches, std::back_inserter(all.launches));
  std::ranges::move(part.uncompiled, std::back_inserter(all.uncompiled));
}

IsolatedAnalysis run(const Batches& batches, const Options& options, UnitLoader& loader, const Analyze& analyze) {
  const unsigned threads = batches.size() == 1 ? options.jobs : 1;
  const auto task = [&](std::size_t index) {
    prepareHeap(options.limits.memoryMegabytes, threads);
    loader.startHandOver(threads);
    link::Analysis analysis = analyze(batches[index], threads);
    return archive::write(Message{std::move(analysis), loader.handOver()});
  };
  IsolatedAnalysis result;
  std::vector<link::Analysis> parts(batches.size());
  const auto finished = [&](std::size_t index, const WorkerResult& worker) {
    auto message = worker.failure.empty() ? archive::read<Message>(worker.bytes) : std::nullopt;
    if (message) {
      parts[index] = std::move(message->analysis);
      loader.adopt(message->units);
    } else {
      for (const FileId file : batches[index])
        result.failures[file] = "the analysis " + (worker.failure.empty() ? "stopped early" : worker.failure);
    }
  };
  runInWorkers(batches.size(), options.jobs, widened(options.limits, batches.front().size(), threads), task, finished,
               options.sideline);
  for (link::Analysis& part : parts) append(result.analysis, std::move(part));
  return result;
}

} // namespace

IsolatedAnalysis analyzeInWorkers(const Batches& batches, const Options& options, UnitLoader& loader,
                                  const Analyze& analyze) {
  IsolatedAnalysis all;
  for (const std::vector<FileId>& files : batches) {
    if (files.empty()) continue;
    loader.prepareHeaderFolder();
    IsolatedAnalysis part = run({files}, options, loader, analyze);
    if (!part.failures.empty() && files.size() > 1) {
      Batches singles;
      for (const FileId file : files) singles.push_back({file});
      part = run(singles, options, loader, analyze);
    }
    append(all.analysis, std::move(part.analysis));
    all.failures.merge(part.failures);
  }
  return all;
}

} // namespace warplint::engine
