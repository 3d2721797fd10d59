#include "base/text.h"
#include "cli/options.h"
#include "cli/report.h"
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

Plan askWarplint(const Options& options, const fs::path& scratch) {
  for (const std::string& file : options.files)
    if (!fs::exists(file)) throw Error(text("{} does not exist", file));
  std::error_code ignored;
  const fs::path warplint = findProgram("warplint", fs::read_symlink("/proc/self/exe", ignored).parent_path());
  if (warplint.empty())
    throw Error(
        "cannot find warplint; write a plan where it is installed, with `warplint --plan FILE`, and pass --plan");
  Command command{{warplint, "--plan", scratch / "plan.json"}, {}, {}};
  command.words.insert(command.words.end(), options.lintOptions.begin(), options.lintOptions.end());
  command.words.insert(command.words.end(), options.files.begin(), options.files.end());
  const Ending linted = execute(command);
  if (linted.status > 1) throw Error(text("warplint ends with {}:\n{}", linted.describe(), excerpt(linted.err)));
  return readPlan(scratch / "plan.json");
}

Project loadProject(const Options& options, const fs::path& scratch) {
  const bool whole = !options.recipe.run.empty();
  if (!options.before.empty()) return projectFromPair(options.before, options.after, whole);
  const Plan plan = options.plan.empty() ? askWarplint(options, scratch) : readPlan(options.plan);
  for (const std::string& finding : plan.leftOut) say("the plan leaves out " + finding);
  return projectFromPlan(plan, options.plan.empty() ? plan.root : locateRoot(plan, fs::current_path(), options.root),
                         whole);
}

std::vector<Program> choosePrograms(const Project& project, const Recipe& recipe) {
  std::vector<Program> programs = recipe.build.empty() ? findPrograms(project) : std::vector<Program>();
  if (!recipe.run.empty() && programs.size() != 1) return {{".", {}}};
  if (programs.empty())
    throw Error("none of the files defines main; name the one that does too, or say with --build and --run how to "
                "build and test them");
  const auto unchanged = [&](const Program& program) { return caseOf(project, program).changes.at("after").empty(); };
  if (project.derive && !std::ranges::all_of(programs, unchanged)) std::erase_if(programs, unchanged);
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
    if (!report.judgements.empty() && std::ranges::none_of(report.judgements, judges))
      report.judgements.back().verdicts.push_back(
          {subject, {Outcome::Inconclusive, "the launch was not reached: no program that was built holds this file"}});
  }
}

Judgement judgeOnGpu(const Bench& bench, const Project& project, const Program& program, const Options& options) {
  const Case judged = caseOf(project, program);
  GpuLab lab(bench, project, program, options.recipe);
  lab.prepare("before");
  if (judged.derive || !judged.changes.at("after").empty()) lab.prepare("after");
  if (options.record.empty()) return judge(judged, lab);

  RecordingLab recorder(lab);
  Judgement judgement = judge(judged, recorder);
  const std::string name = program.units.empty() ? "project" : replaceAll(program.name, "/", "-");
  fs::create_directories(options.record);
  writeFile(fs::path(options.record) / (name + ".json"), recorder.recording(judged, bench.gpu.name).dump());
  return judgement;
}

int verify(const Options& options, Report& report) {
  const Scratch scratch;
  const Project project = loadProject(options, scratch.path());
  Bench bench{findGpu(), {}, scratch.path(), {}, showProgress};
  if (bench.gpu.unusable.empty()) bench.toolkit = findToolkit();
  if (bench.toolkit.cudaRelease > bench.gpu.cudaRelease)
    bench.gpu.unusable = text("the driver runs CUDA {} at most, and {} is from CUDA {}", bench.gpu.cudaRelease,
                              bench.toolkit.nvcc.string(), bench.toolkit.cudaRelease);
  if (!bench.gpu.unusable.empty()) {
    report.errors.push_back(text("no usable GPU, so nothing was verified: {}", bench.gpu.unusable));
    return noGpu;
  }
  const std::vector<Program> programs = choosePrograms(project, options.recipe);
  if (const std::size_t leftOut = project.versions.at("before").tree.leftOut; leftOut > 0)
    say(text("{} is large, so its copy lacks {}; with --run all is copied", project.root().string(),
             counted(leftOut, "file or folder", "files or folders")));

  bench.tracer = std::async(std::launch::async, buildTracer, bench.toolkit, scratch.path() / "tracer");
  report.gpu = bench.gpu.name;
  report.root = project.root().lexically_proximate(fs::current_path());

  for (const Program& program : programs) {
    try {
      report.judgements.push_back(judgeOnGpu(bench, project, program, options));
    } catch (const Error& error) {
      bench.tracer.get(); // If that is what failed, no other program will fare better.
      report.errors.emplace_back(error.what());
    }
  }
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
