#include "link/runner.h"

#include "checks/judge.h"
#include "link/parallel.h"
#include "model/archive.h"

#include <fmt/format.h>
#include <llvm/Support/xxhash.h>

#include <algorithm>
#include <chrono>
#include <utility>

namespace warplint::link {
using cuda::RunRequest;
namespace {

std::vector<FunctionRef> entriesOf(const std::vector<RunRequest>& requests) {
  std::vector<FunctionRef> entries(requests.size());
  std::ranges::transform(requests, entries.begin(), &RunRequest::entry);
  return entries;
}

} // namespace

Runner::Way& Runner::wayTo(const ir::Unit& focus) {
  return ways_.try_emplace(&focus, Way{{focus.request.file}}).first->second;
}

void Runner::noteWay(const ir::Unit& focus, const ir::Unit& unit) {
  Way& way = wayTo(focus);
  way.grown |= way.units.insert(unit.request.file).second;
}

std::set<RunRequest> Runner::outdated() {
  std::set<RunRequest> found;
  for (auto& [focus, way] : ways_) {
    if (!std::exchange(way.grown, false) || way.unread.empty()) continue;
    linker_.readRemote(way.units, way.read);
    const auto isRead = [&read = way.read](FunctionRef function) { return read.contains(function); };
    for (const auto& [request, unread] : way.unread)
      if (std::ranges::any_of(unread, isRead)) found.insert(request);
  }
  outdated_.insert(found.begin(), found.end());
  return found;
}

void Runner::openStore(const ir::Unit& focus) {
  const auto [store, added] = stores_.try_emplace(&focus);
  if (const auto saved = added ? codebase_.keptRuns(focus.request.file) : std::nullopt) store->second.emplace(*saved);
}

void Runner::keep() {
  for (auto& [focus, store] : stores_)
    if (const auto bytes = store ? store->save() : std::nullopt) codebase_.keepRuns(focus->request.file, *bytes);
}

RunResult Runner::judge(const symbolic::Program& program, const RunRequest& request, RunStore::Solutions& solutions) {
  const auto host = cuda::runHost(program, settings_, request);
  if (!host) return {.abandoned = true};
  host->memory.quote = [this](const Location& place) {
    const SourceText* source = place.valid() ? sources_.find(place.file) : nullptr;
    return source != nullptr && place.end <= source->text().size()
               ? source->text().substr(place.begin, place.end - place.begin)
               : "";
  };
  RunResult result{checks::judge(*host, request.focus, habits_), std::move(host->entered), host->lostPath,
                   host->costly};
  solutions = host->memory.prover.solutions();
  return result;
}

RunResult Runner::run(const symbolic::Program& program, const RunRequest& request, Purpose purpose,
                      const Excerpt* shared) {
  std::optional<RunStore>& store = stores_.at(request.focus);
  const Excerpt own = store && shared == nullptr ? excerpts_.from(program, request.entry) : Excerpt();
  const Excerpt& excerpt = shared != nullptr ? *shared : own;
  archive::Writer asked;
  asked.put(excerpt.digest);
  asked.put(request.mode);
  asked.put(purpose);
  asked.put(settings_);
  asked.put(habits_);
  const std::uint64_t key = llvm::xxh3_64bits(asked.take());
  if (auto stored = store ? store->find(key, excerpt) : std::nullopt) return std::move(*stored);

  const auto start = std::chrono::steady_clock::now();
  RunResult result;
  RunStore::Solutions solutions;
  if (purpose == Purpose::Judge)
    result = judge(program, request, solutions);
  else
    for (auto& [site, flow] : cuda::followErrors(program, settings_, request))
      result.sites[site].errors = std::move(flow);
  if (std::getenv("WARPLINT_DEBUG") != nullptr) {
    constexpr std::array kModes{"own", "across", "onward", "local", "failures"};
    const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
    fmt::print(stderr, "ran {:?} for {:?}: {}{}, {:.0f} ms\n", request.entry->qualified, request.focus->request.file,
               purpose == Purpose::Judge ? kModes.at(static_cast<std::size_t>(request.mode)) : "errors",
               result.abandoned ? " abandoned" : "", time.count());
  }
  if (store) store->add(key, excerpt, result, solutions);
  return result;
}

std::vector<RunResult> Runner::runWhole(const std::vector<RunRequest>& requests, Purpose purpose) {
  if (requests.empty()) return {};
  for (const RunRequest& request : requests) openStore(*request.focus);
  linker_.completeFrom(entriesOf(requests));
  linker_.ready();
  // A program's main is run once for each of its files.
  std::map<FunctionRef, std::optional<Excerpt>> shared;
  for (const RunRequest& request : requests)
    if (const auto [known, added] = shared.try_emplace(request.entry);
        !added && !known->second && stores_.at(request.focus))
      known->second = excerpts_.from(linker_.program(), request.entry);
  std::vector<RunResult> results(requests.size());
  runInParallel(requests.size(), jobs_, [&](std::size_t i) {
    const std::optional<Excerpt>& excerpt = shared.at(requests[i].entry);
    results[i] = run(linker_.program(), requests[i], purpose, excerpt ? &*excerpt : nullptr);
  });
  return results;
}

std::vector<RunResult> Runner::followErrors(const std::vector<RunRequest>& requests) {
  return runWhole(requests, Purpose::FollowErrors);
}

void Runner::runAll(const std::vector<RunRequest>& requests) {
  std::vector<RunRequest> sparing;
  std::vector<RunRequest> whole;
  std::set<const ir::Unit*> focuses;
  for (const RunRequest& request : requests) {
    if (!runs_.try_emplace(request).second && outdated_.erase(request) == 0) continue;
    // Whether a program waits before it ends turns on all that it calls.
    (request.entry->isMain() ? whole : sparing).push_back(request);
    focuses.insert(request.focus);
  }
  if (!sparing.empty()) {
    linker_.completeSparingly(entriesOf(sparing));
    for (const ir::Unit* focus : focuses) {
      openStore(*focus);
      linker_.readRemote(wayTo(*focus).units, wayTo(*focus).read);
    }
    linker_.ready();
  }
  const auto programFor = [&](const RunRequest& request) {
    return linker_.program().sparing(ways_.at(request.focus).read);
  };
  runInParallel(sparing.size(), jobs_,
                [&](std::size_t i) { runs_.at(sparing[i]) = run(programFor(sparing[i]), sparing[i], Purpose::Judge); });
  for (const RunRequest& request : sparing) {
    const bool abandoned = runs_.at(request).abandoned;
    if (abandoned) whole.push_back(request);
    wayTo(*request.focus).unread[request] =
        abandoned ? std::vector<FunctionRef>{} : programFor(request).unreadBehind(request.entry);
  }
  std::vector<RunResult> results = runWhole(whole, Purpose::Judge);
  for (std::size_t i = 0; i < whole.size(); ++i) runs_.at(whole[i]) = std::move(results[i]);
}

} // namespace warplint::link
