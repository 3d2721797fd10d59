#include "verdict/trial.h"

#include "base/text.h"
#include "trace/printf_text.h"

#include <algorithm>
#include <array>
#include <functional>

namespace warplint::verify {
namespace {

using Result = Comparison::Result;

/// How often a reference is run before a difference from it counts.
constexpr unsigned maxRepetitions = 6;
/// Where the difference is only a symptom, or a harness has repeated the launcher by itself.
constexpr unsigned fewRepetitions = 2;

constexpr std::array<std::string_view, 6> reportOpenings = {
    " Invalid ",     " Out-of-range ", " Misaligned ", " Error: Race reported", " Warning: Race reported",
    " Barrier error"};

/// "0 failed" is no failure.
bool saysFailed(std::string_view output) {
  return std::ranges::any_of(split(output, '\n'), [](std::string_view line) {
    const bool none = contains(line, " 0 ") || line.starts_with("0 ") || line.ends_with(" 0");
    return contains(line, "FAIL") || (!none && (contains(line, "Failed") || contains(line, "failed")));
  });
}

std::set<Site> sitesOf(const Run& run) {
  std::set<Site> sites;
  for (const auto& [id, origin] : run.origins) sites.insert(origin.site);
  return sites;
}

Origins originsAt(const Run& run, const std::set<Site>& sites) {
  Origins found;
  for (const auto& [id, origin] : run.origins)
    if (sites.contains(origin.site)) found.insert(id);
  return found;
}

template <typename Predicate> std::vector<Site> sitesWhere(const Run& run, Predicate predicate) {
  std::vector<Site> found;
  std::ranges::copy_if(sitesOf(run), std::back_inserter(found), predicate);
  return found;
}

std::string dimText(const Dim& dim) {
  if (dim.z != 1) return text("({}, {}, {})", dim.x, dim.y, dim.z);
  return dim.y != 1 ? text("({}, {})", dim.x, dim.y) : std::to_string(dim.x);
}

/// What a program prints, without what the printf probe adds to it.
std::string comparableOutput(const Run& run) { return readProbedOutput(run.ending.out).ideal + "\n" + run.ending.err; }

} // namespace

void Runs::expect(std::vector<Experiment> experiments) {
  for (Experiment& experiment : experiments) experiment.input = input_;
  std::erase_if(experiments, [&](const Experiment& experiment) { return runs_.contains(experiment.key()); });
  lab_.expect(experiments);
}

const Run& Runs::get(Experiment experiment) {
  experiment.input = input_;
  const std::string key = experiment.key();
  const auto found = runs_.find(key);
  return found != runs_.end() ? found->second : runs_.emplace(key, readRun(lab_.observe(experiment))).first->second;
}

Comparison Results::overall() const {
  Comparison worse = output.same() ? Comparison() : Comparison{output.result, "output: " + output.detail};
  if (!memory.same()) worse.add({memory.result, "device memory: " + memory.detail});
  if (!files.same()) worse.add({files.result, "files: " + files.detail});
  return worse;
}

std::size_t MemoryErrors::countIn(const std::string& kernel) const {
  const std::string name = kernel.substr(kernel.rfind(':') + 1);
  return std::ranges::count_if(reports, [&](const std::string& report) { return byFences || contains(report, name); });
}

Hunks Trial::hunks(const std::string& file) const {
  const auto found = changes_.find(file);
  return found == changes_.end() ? Hunks() : found->second;
}

std::set<Site> Trial::sites() { return sitesOf(before()); }

std::set<Site> Trial::counterparts(const Site& site) {
  const Hunk hunk = follow(hunks(site.file), site.line);
  for (const bool sameKernel : {true, false}) {
    const auto within = [&](LineRange range) {
      return [&, range](const Site& other) {
        return other.file == site.file && range.holds(other.line) && (!sameKernel || other.kernel == site.kernel);
      };
    };
    const std::vector<Site> old = sitesWhere(before(), within(hunk.before));
    const std::vector<Site> now = sitesWhere(after(), within(hunk.after));
    if (now.size() == old.size()) return {now[std::ranges::find(old, site) - old.begin()]};
    if (!now.empty() && sameKernel) return {now.begin(), now.end()};
  }
  // The launch has moved. That can be followed where the kernel has only the one.
  const auto ofKernel = [&](const Site& other) { return other.kernel == site.kernel; };
  const std::vector<Site> moved = sitesWhere(after(), ofKernel);
  return sitesWhere(before(), ofKernel).size() == 1 ? std::set<Site>(moved.begin(), moved.end()) : std::set<Site>();
}

Focus Trial::focus(const std::set<Site>& sites) {
  std::set<Site> moved;
  for (const Site& site : sites) moved.merge(counterparts(site));
  Focus focus{originsAt(before(), sites), originsAt(after(), moved), {}, {}};
  focus.old = before().launchesFrom(focus.before);
  focus.now = after().launchesFrom(focus.after);
  return focus;
}

Focus Trial::focus(const Subject& subject) {
  const auto sameKernel = [&](const Site& site) { return site.kernel == subject.kernel; };
  std::vector<Site> sites = sitesWhere(before(), [&](const Site& site) {
    return site.file == subject.file && site.line >= subject.firstLine && site.line <= subject.lastLine;
  });
  // One line, or one macro, can launch several kernels.
  if (std::ranges::any_of(sites, sameKernel)) std::erase_if(sites, std::not_fn(sameKernel));
  if (sites.empty())
    sites = sitesWhere(before(), [&](const Site& site) { return site.file.empty() && sameKernel(site); });
  return focus(std::set<Site>(sites.begin(), sites.end()));
}

Echoes Trial::echoes(const Experiment& reference, const Experiment& other, bool withoutScratch) {
  Echoes echoes{{}, reference.version == other.version ? Changes() : changes_};
  echoes.sameLaunches = run(reference).launches.size() == run(other).launches.size();
  if (reference.version == other.version && !withoutScratch) return echoes;
  const std::vector<Launch>& old = before(ofHarness() ? Mode::Serial : Mode::Free).launches;
  const std::vector<Launch>& now = after(ofHarness() ? Mode::Serial : Mode::Free).launches;
  Origins described;
  for (std::size_t i = 0; i < std::min(old.size(), now.size()); ++i) {
    for (const Dim Launch::* part : {&Launch::grid, &Launch::block}) {
      const Dim& from = old[i].*part;
      const Dim& to = now[i].*part;
      echoes.sizes.insert({{from.x, to.x}, {from.y, to.y}, {from.z, to.z}, {from.count(), to.count()}});
    }
    echoes.sizes.emplace(old[i].threads(), now[i].threads());
    const Echoes::Grid grid{old[i].grid.count(), now[i].grid.count(),
                            std::min(old[i].block.count(), now[i].block.count())};
    if (withoutScratch && old[i].block != now[i].block && grid.newBlocks != 0 && described.insert(old[i].origin).second)
      echoes.regrouped.push_back(grid);
  }
  if (reference.version == other.version) {
    echoes.sizes.clear();
    for (Echoes::Grid& grid : echoes.regrouped) grid.oldBlocks = grid.newBlocks;
  }
  return echoes;
}

Results Trial::compareRuns(const std::vector<const Run*>& references, const Run& other, const Echoes& echoes) {
  std::vector<std::string> outputs;
  outputs.reserve(references.size());
  for (const Run* reference : references) outputs.push_back(comparableOutput(*reference));
  Results results{compareOutput(outputs, comparableOutput(other), echoes), {}};
  const Ending& ending = references[0]->ending;
  if (std::ranges::any_of(references, [&](const Run* run) { return run->ending.status != ending.status; }))
    results.output = {Result::Unclear, "the original's exit status varies from run to run"};
  else if (other.ending.status != ending.status)
    results.output.add({Result::Different, text("{} became {}", ending.describe(), other.ending.describe())});
  if (!references[0]->memory.empty() || !other.memory.empty())
    results.memory = compareMemory(references, other, echoes, runs_.lab());
  results.files = compareFiles(references, other, echoes, runs_.lab());
  return results;
}

bool Trial::agree(const Experiment& reference, const Experiment& other, bool withoutScratch) {
  return compareRuns({&run(reference)}, run(other), echoes(reference, other, withoutScratch)).overall().same();
}

bool Trial::nowPasses() { return !passes(before()) && passes(after()); }

Results Trial::compare(const Experiment& reference, const Experiment& other, Result enough, bool withoutScratch) {
  const auto repeated = [&](Experiment experiment, unsigned repetition) {
    experiment.repetition = repetition;
    return &run(experiment);
  };
  const Echoes allowed = echoes(reference, other, withoutScratch);
  const unsigned most = ofHarness()                          ? fewRepetitions
                        : reference.version == other.version ? fewRepetitions + 1
                                                             : maxRepetitions;
  std::vector<const Run*> references;
  Results results;
  do {
    references.push_back(repeated(reference, references.size()));
    if (references.back()->ending.timedOut || run(other).ending.timedOut)
      return {{Result::Unclear, "a run was stopped at the time limit"}, {Result::Unclear, "not read"}};
    results = compareRuns(references, run(other), allowed);
  } while (results.overall().result > enough && references.size() < most);

  // A difference that does not come again may be a rare one of the original's too.
  if (results.overall().different() && !compareRuns(references, *repeated(other, 1), allowed).overall().different())
    for (Comparison* part : {&results.output, &results.memory, &results.files})
      if (part->different()) *part = {Result::Unclear, part->detail + ", in one run of two"};
  return results;
}

MemoryErrors Trial::memcheck(const std::string& version) {
  MemoryErrors errors = sanitize(version, Mode::Memcheck);
  if (errors.unavailable.empty()) return errors;
  const Run& fenced = run({version, Mode::Fence});
  if (!fenced.impossible.empty() || fenced.ending.timedOut) return errors;
  errors = {"", {}, true};
  for (const std::uint64_t number : fenced.overruns)
    errors.reports.push_back(text("a write past allocation {}", number));
  if (ofHarness() && contains(fenced.ending.out, "outside")) errors.reports.emplace_back("an access to a guard zone");
  return errors;
}

MemoryErrors Trial::sanitize(const std::string& version, Mode tool) {
  const Run& checked = run({version, tool});
  MemoryErrors errors{checked.impossible, {}};
  if (checked.ending.timedOut) return {"it was stopped at the time limit", {}};
  if (errors.unavailable.empty() && (!contains(checked.trace, " SUMMARY") || contains(checked.trace, "not supported")))
    return {"compute-sanitizer could not check the program on this device", {}};
  bool inReport = false;
  for (std::string_view line : split(checked.trace, '\n')) {
    line.remove_prefix(std::min(line.size(), line.find_first_not_of('=')));
    const auto starts = [&](std::string_view words) { return line.starts_with(words); };
    if (std::ranges::any_of(reportOpenings, starts)) {
      errors.reports.emplace_back(line.substr(1));
      inReport = true;
    } else if (inReport = inReport && line.starts_with("  "); inReport) {
      errors.reports.back().append("\n").append(line);
    }
  }
  return errors;
}

bool fails(const Launch& launch) { return launch.fault != 0 || launch.status != 0; }

bool passes(const Run& run) {
  return run.impossible.empty() && run.ending.succeeded() && !saysFailed(run.output()) &&
         std::ranges::none_of(run.launches, fails);
}

bool isRefused(const Launch& launch) {
  const bool earlierFault =
      launch.status == 700 || launch.status == 702 || (launch.status >= 710 && launch.status <= 719);
  return launch.status != 0 && !earlierFault && launch.status != captureInvalidated;
}

bool hasPartialWarp(const Launch& launch) {
  return launch.status == 0 && launch.block.count() % 32 != 0 && launch.threads() > 1;
}

bool isAbandoned(const Launch& launch) { return (launch.issued || isRefused(launch)) && !launch.waited; }

std::string configuration(const Launch& launch) {
  return text("<<<{}, {}{}>>>", dimText(launch.grid), dimText(launch.block),
              launch.shared == 0 ? "" : text(", {}", launch.shared));
}

} // namespace warplint::verify
