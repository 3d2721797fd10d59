#include "fix/fixer.h"

#include "fix/edit_set.h"

#include <algorithm>
#include <map>
#include <memory>
#include <optional>
#include <span>

namespace warplint::fix {
namespace {

constexpr unsigned kMaxRounds = 32;

/// Indices into the findings of the current round.
using Batch = std::vector<std::size_t>;
using RuleInFile = std::pair<std::string, std::string>;

/// The texts after some fixes, and what a lint says of them.
struct Trial {
  EditSet edits;
  std::shared_ptr<const Sources> sources;
  Report report;
};

bool touch(const Location& a, const Location& b) {
  return a.file == b.file && (a.begin == b.begin || (a.begin < b.end && b.begin < a.end));
}

/// For each finding of `before`, its index in the trial's report; empty if it is gone.
std::vector<std::optional<std::size_t>> follow(const std::vector<Finding>& before, const Trial& trial) {
  const std::vector<Finding>& after = trial.report.findings;
  std::map<RuleInFile, std::vector<std::size_t>> unclaimed;
  for (std::size_t i = 0; i < after.size(); ++i) unclaimed[{after[i].rule, after[i].location.file}].push_back(i);

  std::vector<std::optional<std::size_t>> successors(before.size());
  // One place can hold several findings of a rule. Those that read the same pair up first.
  for (const bool sameMessage : {true, false})
    for (std::size_t i = 0; i < successors.size(); ++i) {
      if (successors[i]) continue;
      const Finding& finding = before[i];
      const Location place = trial.edits.moved(finding.location);
      std::vector<std::size_t>& candidates = unclaimed[{finding.rule, place.file}];
      const auto match = std::find_if(candidates.begin(), candidates.end(), [&](std::size_t j) {
        return touch(place, after[j].location) && (!sameMessage || after[j].message == finding.message);
      });
      if (match == candidates.end()) continue;
      successors[i] = *match;
      candidates.erase(match);
    }
  return successors;
}

/// More code can tip a long program over a budget, which is no fault of that code.
bool isUnreadable(const LaunchSummary& launch) {
  const auto cause = std::ranges::find(launch.gaps, launch.notAnalyzed, &Gap::reason);
  const bool ofBudget =
      cause != launch.gaps.end() &&
      (cause->kind == GapKind::Limit || cause->kind == GapKind::Undecided || cause->kind == GapKind::WidenedLoop);
  return !launch.notAnalyzed.empty() && !ofBudget;
}

/// By file, what is worse after the trial.
using Harm = std::map<std::string, const char*>;

Harm harmOf(const Report& before, const Trial& trial) {
  std::map<std::string, std::int64_t> errors;
  std::map<std::string, std::int64_t> blindSpots;
  const auto tally = [&](const Report& report, std::int64_t sign) {
    for (const UnitSummary& unit : report.units) errors[unit.file] += sign * unit.parseErrors;
    for (const FileFailure& failure : report.failures) blindSpots[failure.file] += sign;
    for (const LaunchSummary& launch : report.launches)
      if (isUnreadable(launch)) blindSpots[launch.location.file] += sign;
  };
  tally(before, -1);
  tally(trial.report, 1);
  Harm harm;
  for (const auto& [file, growth] : errors)
    if (growth > 0) harm.emplace(file, "the fixed text would not parse");
  for (const auto& [file, growth] : blindSpots)
    if (growth > 0) harm.emplace(file, "the fixed text could not be analyzed");
  for (const std::optional<std::size_t>& exposed : follow(before.hidden.suppressed, trial))
    if (exposed) harm.emplace(trial.report.findings[*exposed].location.file, "it would undo a suppression");
  return harm;
}

/// Finds the largest set of the present fixes that work together.
class Round {
public:
  Round(const Request& request, const Sources& sources, const Report& report, const std::set<RuleInFile>& unsettled)
      : request_(request), sources_(sources), report_(report) {
    for (std::size_t i = 0; i < report.findings.size(); ++i) {
      const Finding& finding = report.findings[i];
      if (!finding.fix || (finding.fix->applicability == Applicability::Unsafe && !request.includeUnsafe)) continue;
      if (unsettled.contains({finding.rule, finding.location.file}))
        rejected_[i] = "the fixes of this file keep undoing each other";
      else if (const char* reason = objection(*finding.fix))
        rejected_[i] = reason;
      else
        candidates_.push_back(i);
    }
  }

  /// Empty when no fix works.
  std::optional<Trial> run() {
    while (!gather().empty()) {
      Trial trial = attempt(batch_);
      const std::size_t rejectedBefore = rejected_.size();
      if (const Harm harm = harmOf(report_, trial); !harm.empty()) {
        blame(harm);
        continue;
      }
      const auto successors = follow(report_.findings, trial);
      for (const std::size_t i : batch_)
        if (successors[i]) rejected_[i] = "the finding remains after it";
      if (rejected_.size() == rejectedBefore) return trial;
    }
    return std::nullopt;
  }

  [[nodiscard]] const Batch& batch() const { return batch_; }
  [[nodiscard]] const std::map<std::size_t, std::string>& rejected() const { return rejected_; }

private:
  [[nodiscard]] const Fix& fixOf(std::size_t finding) const { return *report_.findings[finding].fix; }

  [[nodiscard]] const char* objection(const Fix& fix) const {
    const std::string inside = report_.root.ends_with('/') ? report_.root : report_.root + '/';
    for (const Edit& edit : fix.edits) {
      const Location& range = edit.range;
      if (!range.file.starts_with(inside)) return "it would edit a file outside the project";
      if (request_.mayEdit && !request_.mayEdit(range.file)) return "it would edit an excluded file";
      const SourceText* source = sources_.find(range.file);
      if (source == nullptr || range.begin > range.end || range.end > source->text().size())
        return "its edits do not fit the file";
    }
    return !fix.edits.empty() && EditSet().add(fix) ? nullptr : "its edits do not fit together";
  }

  const Batch& gather() {
    batch_.clear();
    EditSet edits;
    for (const std::size_t i : candidates_)
      if (!rejected_.contains(i) && edits.add(fixOf(i))) batch_.push_back(i);
    return batch_;
  }

  [[nodiscard]] Trial attempt(Batch batch, const std::vector<std::string>& files = {}) const {
    Trial trial;
    std::sort(batch.begin(), batch.end());
    for (const std::size_t i : batch) trial.edits.add(fixOf(i));
    Overlay overlay = sources_.overlay();
    for (const std::string& file : trial.edits.files())
      overlay[file] = trial.edits.apply(file, sources_.find(file)->text());
    trial.sources = std::make_shared<const Sources>(std::move(overlay));
    trial.report = files.empty() ? request_.lint(*trial.sources) : request_.lintSome(*trial.sources, files);
    return trial;
  }

  /// Rejects at least one fix of the batch. Each harmed file is first tried alone, with the fixes that edit it and
  /// then with all, since a lint of the whole tree for each half would take long.
  void blame(const Harm& harm) {
    const std::size_t rejectedBefore = rejected_.size();
    for (const auto& [file, reason] : harm) {
      Batch suspects;
      for (const std::size_t i : batch_)
        if (std::ranges::any_of(fixOf(i).edits,
                                [&, &harmed = file](const Edit& edit) { return edit.range.file == harmed; }))
          suspects.push_back(i);
      const std::vector<std::string> files = request_.lintSome ? std::vector{file} : std::vector<std::string>{};
      const Report before = files.empty() ? report_ : request_.lintSome(sources_, files);
      const std::size_t rejectedEarlier = rejected_.size();
      for (Batch tried : {suspects, files.empty() ? Batch{} : batch_}) {
        std::erase_if(tried, [&](std::size_t i) { return rejected_.contains(i); });
        if (Batch harmless; !tried.empty() && rejected_.size() == rejectedEarlier)
          sift({files, before}, harmless, tried, {});
      }
    }
    Batch harmless;
    if (rejected_.size() == rejectedBefore) sift({{}, report_}, harmless, batch_, harm);
  }

  struct Scope {
    std::vector<std::string> files; ///< Empty for all.
    const Report& before;
  };

  /// Moves each of `suspects` to `harmless` or rejects it, by halves. `harm` is what they do together, if that is
  /// known.
  void sift(const Scope& scope, Batch& harmless, std::span<const std::size_t> suspects, Harm harm) {
    Batch together = harmless;
    together.insert(together.end(), suspects.begin(), suspects.end());
    if (harm.empty()) harm = harmOf(scope.before, attempt(together, scope.files));
    if (harm.empty()) {
      harmless = std::move(together);
    } else if (suspects.size() == 1) {
      rejected_[suspects.front()] = harm.begin()->second;
    } else {
      const std::size_t half = suspects.size() / 2;
      const std::size_t rejectedBefore = rejected_.size();
      sift(scope, harmless, suspects.first(half), {});
      sift(scope, harmless, suspects.subspan(half), rejected_.size() == rejectedBefore ? harm : Harm());
    }
  }

  const Request& request_;
  const Sources& sources_;
  const Report& report_;
  Batch candidates_;
  Batch batch_;
  std::map<std::size_t, std::string> rejected_;
};

/// Runs rounds from the original text until no fix is left.
class Run {
public:
  Run(const Request& request, const Sources& sources, const Report& original)
      : request_(request), sources_(&sources), original_(original), report_(original) {
    for (std::size_t i = 0; i < original.findings.size(); ++i) survivors_.emplace_back(i);
  }

  /// Empty if the fixes do not settle; `unsettled` then gains those that were still going.
  std::optional<Outcome> finish(std::set<RuleInFile>& unsettled) {
    for (unsigned count = 1;; ++count) {
      Round round(request_, *sources_, report_, unsettled);
      std::optional<Trial> trial = round.run();
      if (!trial) return outcome(round);
      if (count == kMaxRounds) {
        for (const std::size_t i : round.batch())
          unsettled.emplace(report_.findings[i].rule, report_.findings[i].location.file);
        return std::nullopt;
      }
      accept(round.batch(), std::move(*trial));
    }
  }

private:
  void accept(const Batch& batch, Trial trial) {
    for (const std::string& file : trial.edits.files()) before_.try_emplace(file, *sources_->find(file));
    for (const std::size_t i : batch) {
      const std::vector<Edit>& edits = report_.findings[i].fix->edits;
      for (const Edit& one : edits)
        for (const Edit& other : edits)
          if (one.range.file != other.range.file) ties_[one.range.file].insert(other.range.file);
    }
    const auto successors = follow(report_.findings, trial);
    for (std::optional<std::size_t>& survivor : survivors_)
      if (survivor) survivor = successors[*survivor];
    report_ = std::move(trial.report);
    ownSources_ = std::move(trial.sources);
    sources_ = ownSources_.get();
  }

  Outcome outcome(const Round& last) {
    Outcome result{.original = original_, .remaining = report_, .overlay = sources_->overlay()};
    for (const std::optional<std::size_t>& survivor : survivors_) result.fixed.push_back(!survivor);
    for (const auto& [file, source] : before_)
      if (const std::string& text = result.overlay.at(file); text != source.text())
        result.changes.push_back(
            {file, source.text(), text, source.encode(source.text()), source.encode(text), ties_[file]});
    for (const auto& [i, reason] : last.rejected()) result.dropped.push_back({report_.findings[i], reason});
    return result;
  }

  const Request& request_;
  const Sources* sources_;
  std::shared_ptr<const Sources> ownSources_;
  const Report& original_;
  Report report_;
  std::vector<std::optional<std::size_t>> survivors_; ///< Where each original finding stands in report_.
  std::map<std::string, SourceText> before_;          ///< Each edited file, as its first edit found it.
  std::map<std::string, std::set<std::string>> ties_;
};

} // namespace

Outcome applyFixes(const Request& request, const Sources& sources) {
  const Report original = request.lint(sources);
  std::set<RuleInFile> unsettled;
  for (;;)
    if (std::optional<Outcome> outcome = Run(request, sources, original).finish(unsettled)) return std::move(*outcome);
}

} // namespace warplint::fix
