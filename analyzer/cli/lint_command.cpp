#include "cli/lint_command.h"

#include "checks/rules.h"
#include "cli/terminal.h"
#include "fix/diff.h"
#include "fix/plan.h"
#include "fix/write.h"
#include "model/error.h"
#include "policy/baseline.h"
#include "project/files.h"
#include "report/formats.h"
#include "report/printable.h"

#include <fmt/core.h>

#include <algorithm>

namespace warplint::cli {
namespace {

using report::counted;

class LintRun {
public:
  explicit LintRun(const Arguments& arguments)
      : arguments_(arguments), workingFolder_(arguments.request.engine.workingFolder), progress_(workingFolder_),
        linter_(engine_, request()) {
    if (!arguments.stdinFile.empty()) piped_ = SourceText::decode(readStandardInput());
  }

  int run() {
    const Sources sources(piped_ ? Overlay{{pipedFile(), piped_->text()}} : Overlay());
    if (!arguments_.fix && !arguments_.diff && arguments_.planFile.empty()) return finish(view(lint(sources), sources));

    const fix::Outcome outcome = fix::applyFixes(
        {.lint = [this](const Sources& texts) { return lint(texts); },
         .lintSome = [this](const Sources& texts, const auto& files) { return linter_.lintUnfiltered(texts, files); },
         .mayEdit =
             [this](const std::string& file) { return linter_.mayEdit(file) && (!piped_ || file == pipedFile()); },
         .includeUnsafe = arguments_.unsafeFixes},
        sources);
    const Sources fixedSources(outcome.overlay);
    for (const fix::DroppedFix& dropped : outcome.dropped)
      printTrouble("note", fmt::format("{}: the fix for {} was left out: {}",
                                       view(outcome.remaining, fixedSources).place(dropped.finding.location),
                                       dropped.finding.rule, dropped.reason));
    if (!arguments_.planFile.empty()) {
      protectSources(arguments_.planFile);
      fix::writeFile(arguments_.planFile, fix::formatPlan(outcome, sources, arguments_.planFile));
    }
    if (arguments_.diff) return showPatch(outcome, sources);
    if (!arguments_.planFile.empty()) return finish(view(outcome.original, sources));
    return writeFixes(outcome, fixedSources);
  }

private:
  policy::Request request() {
    policy::Request request = arguments_.request;
    if (!arguments_.quiet)
      request.engine.progress = [this](unsigned done, unsigned total, const std::string& file) {
        progress_.update(done, total, file);
      };
    if (!arguments_.planFile.empty())
      request.engine.analysis.harnesses = arguments_.everyHarness ? Harnesses::All : Harnesses::WithFindings;
    request.foldsCauses = !arguments_.showAll && arguments_.newBaseline.empty();
    // The list of launches has no findings to compare.
    if (arguments_.command == Command::Launches) request.baseline = "";
    return request;
  }

  [[nodiscard]] std::string pipedFile() const {
    const std::string& name = arguments_.stdinFile;
    return project::realPath(name.starts_with('/') ? name : workingFolder_ + '/' + name);
  }

  Report lint(const Sources& sources) {
    Report report = linter_.lint(sources);
    progress_.clear();
    return report;
  }

  [[nodiscard]] report::View view(const Report& report, const Sources& sources) const {
    return {.report = report,
            .sources = sources,
            .workingFolder = workingFolder_,
            .rules = checks::allRules(),
            .unicode = localeIsUtf8(),
            .quiet = arguments_.quiet,
            .unfolded = arguments_.showAll};
  }

  static std::size_t fixedCount(const fix::Outcome& outcome) {
    return std::count(outcome.fixed.begin(), outcome.fixed.end(), true);
  }

  int writeFixes(const fix::Outcome& outcome, const Sources& fixedSources) {
    if (piped_) {
      printResults(piped_->encode(outcome.overlay.at(pipedFile())));
    } else if (const std::vector<FileFailure> leftAlone = fix::writeChanges(outcome.changes); !leftAlone.empty()) {
      const Sources onDisk;
      finish(view(lint(onDisk), onDisk));
      for (const FileFailure& failure : leftAlone)
        printTrouble("error",
                     fmt::format("{} was left alone: {}", report::below(workingFolder_, failure.file), failure.reason));
      return kExitTrouble;
    }
    report::View shown = view(outcome.remaining, fixedSources);
    shown.fixed = fixedCount(outcome);
    shown.fixedFiles = outcome.changes.size();
    shown.triedSafe = true;
    shown.triedUnsafe = arguments_.unsafeFixes;
    return finish(shown);
  }

  int showPatch(const fix::Outcome& outcome, const Sources& sources) {
    const report::View shown = view(outcome.original, sources);
    const bool allBelow =
        std::all_of(outcome.changes.begin(), outcome.changes.end(),
                    [&](const fix::FileChange& change) { return shown.path(change.file) != change.file; });
    std::string patch;
    for (const fix::FileChange& change : outcome.changes)
      patch += fix::unifiedDiff(allBelow ? shown.path(change.file) : shown.repositoryPath(change.file), change.oldBytes,
                                change.newBytes);
    deliver(arguments_.outputFile.empty() && isTerminal(stdout) ? report::printable(patch, "\t\r\n") : patch);
    printNotices(shown.report);
    printAside(report::formatGaps(shown));
    if (!arguments_.quiet)
      printAside(fmt::format("The patch fixes {} of {} in {}.{}\n", fixedCount(outcome),
                             counted(outcome.fixed.size(), "finding"), counted(outcome.changes.size(), "file"),
                             allBelow ? "" : " Apply it in " + report::printable(shown.report.root) + "."));
    return status(shown.report, true);
  }

  int finish(report::View shown) {
    printNotices(shown.report);
    if (!arguments_.newBaseline.empty()) return recordBaseline(shown);
    const bool toFile = !arguments_.outputFile.empty();
    shown.colour = toFile ? arguments_.colour == "always" : wantsColour(arguments_.colour, stdout);
    deliver(render(shown, arguments_.format));
    shown.colour = wantsColour(arguments_.colour, stderr);
    if (toFile && !arguments_.quiet)
      printAside(render(shown, "text"));
    else if (arguments_.format == "gitlab")
      printAside(report::formatGaps(shown)); // The format has no place for them.
    else if (arguments_.format == "github" && !arguments_.quiet)
      printAside(report::formatSummary(shown));
    return status(shown.report, true);
  }

  int recordBaseline(const report::View& shown) {
    const std::size_t entries =
        policy::writeBaseline(arguments_.newBaseline, shown.report, shown.sources, linter_.scrutiny());
    printAside(report::formatGaps(shown));
    if (!arguments_.quiet)
      printAside(
          fmt::format("Recorded {} in {}.\n", counted(entries, "finding"), report::printable(arguments_.newBaseline)));
    // Whoever asks for a format for programs expects a document in it.
    if (arguments_.format != "text" && arguments_.format != "concise") deliver(render(shown, arguments_.format));
    return status(shown.report, false);
  }

  [[nodiscard]] std::string render(const report::View& shown, std::string_view format) const {
    if (arguments_.command == Command::Launches)
      return format == "json" ? report::formatLaunchesJson(shown) : report::formatLaunchesText(shown);
    if (arguments_.statistics) return report::formatStatistics(shown);
    if (format == "json") return report::formatJson(shown);
    if (format == "concise") return report::formatConcise(shown);
    if (format == "sarif") return report::formatSarif(shown);
    if (format == "github") return report::formatGithub(shown);
    if (format == "gitlab") return report::formatGitlab(shown);
    return report::formatText(shown);
  }

  void deliver(std::string_view text) const {
    if (arguments_.outputFile.empty()) {
      // Standard output then has the fixed text.
      piped_&& arguments_.fix && !arguments_.diff ? printAside(text) : printResults(text);
      return;
    }
    protectSources(arguments_.outputFile);
    fix::writeFile(arguments_.outputFile, text);
  }

  /// `warplint --plan *.cu` would take the first source for the plan.
  void protectSources(const std::string& target) const {
    const std::string file = project::realPath(project::joinPath(workingFolder_, target));
    if (project::isFile(file) && project::kindOf(file) != project::FileKind::Other)
      throw Error(fmt::format("{} is a source file, and will not be overwritten", target));
  }

  static void printNotices(const Report& report) {
    for (const std::string& notice : report.notices) printTrouble("note", notice);
  }

  [[nodiscard]] int status(const Report& report, bool findingsCount) const {
    if (arguments_.requireComplete && !report::complete(report)) {
      printTrouble("error", "not everything could be analyzed, and --require-complete was given");
      return kExitTrouble;
    }
    const report::LaunchCounts launches = report::countLaunches(report);
    if (!report.failures.empty() && report.failures.size() >= report.files.size() && launches.analyzed == 0 &&
        report.findings.empty()) {
      printTrouble("error", "no file could be analyzed");
      return kExitTrouble;
    }
    const bool faulty = std::any_of(report.findings.begin(), report.findings.end(),
                                    [](const Finding& finding) { return finding.severity != Severity::Note; });
    return faulty && findingsCount && !arguments_.exitZero && arguments_.command == Command::Lint ? kExitFindings
                                                                                                  : kExitClean;
  }

  const Arguments& arguments_;
  std::string workingFolder_;
  Progress progress_;
  engine::Engine engine_;
  policy::Linter linter_;
  std::optional<SourceText> piped_;
};

} // namespace

int runLint(const Arguments& arguments) { return LintRun(arguments).run(); }

} // namespace warplint::cli
