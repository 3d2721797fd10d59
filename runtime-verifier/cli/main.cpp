#include "base/text.h"
#include "cli/options.h"
#include "cli/report.h"
#include "gpu/harnesses.h"
#include "trace/recording.h"

#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>

namespace warplint::verify {
namespace {

constexpr int couldNotWork = 2;
constexpr int noGpu = 3;

void showProgress(const std::string& step) {
  if (isatty(STDERR_FILENO) != 0) (void)std::fputs(text("\r\x1b[K{}", printable(step)).c_str(), stderr);
}

void say(const std::string& message) {
  showProgress("");
  (void)std::fputs(text("warplint-verify: {}\n", printable(message)).c_str(), stderr);
}

fs::path findWarplint() {
  std::error_code ignored;
  return findProgram("warplint", fs::read_symlink("/proc/self/exe", ignored).parent_path());
}

Plan askWarplint(const std::vector<std::string>& files, const std::vector<std::string>& options,
                 const fs::path& scratch) {
  for (const std::string& file : files)
    if (!fs::exists(file)) throw Error(text("{} does not exist", file));
  if (findWarplint().empty())
    throw Error(
        "cannot find warplint; write a plan where it is installed, with `warplint --plan FILE`, and pass --plan");
  Command command{{findWarplint(), "--plan", scratch / "plan.json"}, {}, {}};
  command.words.insert(command.words.end(), options.begin(), options.end());
  command.words.insert(command.words.end(), files.begin(), files.end());
  const Ending linted = execute(command);
  if (linted.status > 1) throw Error(text("warplint ends with {}:\n{}", linted.describe(), excerpt(linted.err)));
  return readPlan(scratch / "plan.json");
}

/// The programs with a main that the change touches; all of them if it touches none.
std::vector<Program> changedPrograms(const Project& project) {
  std::vector<Program> programs = findPrograms(project);
  const auto unchanged = [&](const Program& program) { return caseOf(project, program).changes.at("after").empty(); };
  if (project.derive && !std::ranges::all_of(programs, unchanged)) std::erase_if(programs, unchanged);
  return programs;
}

Project loadPair(const Options& options, const fs::path& scratch) {
  Project project = projectFromPair(options.before, options.after, !options.recipe.run.empty());
  const Changes changes = changesIn(project, "after");
  const std::vector<Program> programs = changedPrograms(project);
  const auto isChanged = [&](const Program& program) { return !caseOf(project, program).changes.at("after").empty(); };
  if (!options.recipe.run.empty() || (changes.empty() && !programs.empty()) || std::ranges::any_of(programs, isChanged))
    return project;
  if (findWarplint().empty())
    throw Error("the change is in no file with a main, and a harness takes warplint, which is not installed; or say "
                "with --build and --run how to test it");
  std::vector<std::string> files;
  for (const auto& [file, hunks] : changes)
    if (fs::exists(project.root() / file)) files.push_back(project.root() / file);
  if (files.empty()) throw Error("the two versions have the same sources, and no main");
  adoptHarnesses(askWarplint(files,
                             {"--every-harness", "--with-includers", "--no-cache", "--select",
                              "default,maybe-empty-launch,unbounded-launch-size"},
                             scratch),
                 project);
  return project;
}

Project loadProject(const Options& options, const fs::path& scratch) {
  if (!options.before.empty()) return loadPair(options, scratch);
  const Plan plan =
      options.plan.empty() ? askWarplint(options.files, options.lintOptions, scratch) : readPlan(options.plan);
  for (const std::string& finding : plan.leftOut) say("the plan leaves out " + finding);
  return projectFromPlan(plan, options.plan.empty() ? plan.root : locateRoot(plan, fs::current_path(), options.root),
                         !options.recipe.run.empty());
}

std::vector<Program> choosePrograms(const Project& project, const Recipe& recipe) {
  std::vector<Program> programs = recipe.build.empty() ? findPrograms(project) : std::vector<Program>();
  if (!recipe.run.empty()) return programs.size() == 1 ? programs : std::vector<Program>{{".", {}}};
  programs = project.derive && !project.harnesses.empty() ? std::vector<Program>() : changedPrograms(project);
  std::ranges::copy(harnessPrograms(project, programs), std::back_inserter(programs));
  if (programs.empty() && project.derive)
    throw Error("the change touches no launcher and no file with a main; say with --build and --run how to test it");
  return programs;
}

/// No finding goes without a verdict, not even one in a file that belongs to no program.
void addUnclaimed(const Project& project, Report& report) {
  for (const Subject& subject : project.subjects) {
    const auto judges = [&](const Judgement& judgement) {
      return std::ranges::any_of(judgement.verdicts, [&](const Verdict& verdict) {
        return verdict.subject.file == subject.file && verdict.subject.line == subject.line &&
               verdict.subject.rule == subject.rule;
      });
    };
    if (std::ranges::any_of(report.judgements, judges)) continue;
    if (report.judgements.empty()) report.judgements.push_back({subject.file});
    report.judgements.back().verdicts.push_back(
        {subject, Evidence().notSeen("the launch was not reached: no program or harness that was built holds it"),
         subject.notFixed.empty() ? std::nullopt : std::optional(false)});
  }
}

/// Of the launchers that a change might have touched, those that it did not need no word.
void dropUntouched(Report& report) {
  const auto untouched = [](const Judgement& judgement) {
    return !judgement.launcher.empty() && judgement.verdicts.size() == 1 &&
           judgement.verdicts[0].subject.rule == "change" &&
           contains(judgement.verdicts[0].evidence.reason, "did not show");
  };
  if (!std::ranges::all_of(report.judgements, untouched)) std::erase_if(report.judgements, untouched);
}

Judgement judgeOnGpu(const Bench& bench, const Project& project, const Program& program, const Options& options) {
  const Case judged = caseOf(project, program);
  if (program.harness != nullptr && !program.harness->obstacle.empty())
    return withoutHarness(
        judged, Evidence().notSeen(text("no harness can call {}: {}", judged.launcher, program.harness->obstacle)));
  GpuLab lab(bench, project, program, options.recipe);
  lab.prepare("before");
  if (judged.derive || !judged.changes.at("after").empty()) lab.prepare("after");
  if (options.record.empty()) return judge(judged, lab);

  RecordingLab recorder(lab);
  Judgement judgement = judge(judged, recorder);
  const std::string name =
      program.units.empty() ? "project"
                            : replaceAll(program.name, "/", "-") +
                                  (program.harness != nullptr ? text("-{}", program.harness->places[0].firstLine) : "");
  fs::create_directories(options.record);
  writeFile(fs::path(options.record) / (name + ".json"), dump(recorder.recording(judged, bench.gpu.name)));
  return judgement;
}

int verify(const Options& options, Report& report) {
  const Scratch scratch;
  const Project project = loadProject(options, scratch.path());
  const std::vector<Program> programs = choosePrograms(project, options.recipe);
  if (!options.keepHarness.empty()) {
    const std::vector<fs::path> kept = keepHarnesses(project, programs, options.keepHarness);
    for (const fs::path& file : kept) say("wrote " + file.string());
    if (kept.empty()) say("there is no harness to keep");
  }
  Bench bench{findGpu(), {}, scratch.path(), {}, showProgress};
  if (bench.gpu.unusable.empty()) bench.toolkit = findToolkit();
  if (bench.toolkit.cudaRelease > bench.gpu.cudaRelease)
    bench.gpu.unusable = text("the driver runs CUDA {} at most, and {} is from CUDA {}", bench.gpu.cudaRelease,
                              bench.toolkit.nvcc.string(), bench.toolkit.cudaRelease);
  if (!bench.gpu.unusable.empty()) {
    report.errors.push_back(text("no usable GPU, so nothing was verified: {}", bench.gpu.unusable));
    return noGpu;
  }
  if (const std::size_t leftOut = project.versions.at("before").tree.leftOut; leftOut > 0)
    say(text("{} is large, so its copy lacks {}; with --run all is copied", project.root().string(),
             counted(leftOut, "file or folder", "files or folders")));

  bench.tracer = std::async(std::launch::async, buildTracer, bench.toolkit, scratch.path() / "tracer");
  report.gpu = bench.gpu.name;
  report.root = project.root();

  for (const Program& program : programs) {
    try {
      report.judgements.push_back(judgeOnGpu(bench, project, program, options));
    } catch (const Error& error) {
      bench.tracer.get(); // If that is what failed, no other program will fare better.
      report.errors.emplace_back(error.what());
    }
  }
  dropUntouched(report);
  mergeRepeated(report.judgements);
  addUnclaimed(project, report);
  return report.errors.empty() ? exitStatus(report.judgements) : couldNotWork;
}

int run(const std::vector<std::string>& arguments) {
  Options options;
  Report report;
  std::string output;
  int status = 0;
  try {
    options = parseOptions(arguments);
    if (options.help || options.version)
      output = options.help ? usage() : "warplint-verify " WARPLINT_VERSION "\n";
    else
      status = verify(options, report);
  } catch (const std::exception& error) {
    report.errors.emplace_back(error.what());
    status = couldNotWork;
  }
  showProgress("");
  if (output.empty()) output = options.json ? formatJson(report) : formatText(report);
  if (std::fputs(output.c_str(), stdout) < 0 || std::fflush(stdout) != 0) {
    report.errors.emplace_back("cannot write to standard output");
    status = couldNotWork;
  }
  for (const std::string& error : report.errors) say(error);
  return status;
}

} // namespace
} // namespace warplint::verify

int main(int argc, char** argv) {
  warplint::verify::stopOnSignals();
  try {
    return warplint::verify::run({argv + 1, argv + argc});
  } catch (const warplint::verify::Interrupted& interrupted) {
    (void)std::signal(interrupted.signal, SIG_DFL);
    (void)std::raise(interrupted.signal);
    return 128 + interrupted.signal;
  }
}
