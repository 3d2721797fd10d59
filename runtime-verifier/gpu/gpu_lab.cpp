#include "gpu/gpu_lab.h"

#include "base/text.h"
#include "gpu/build.h"
#include "gpu/sources.h"
#include "gpu/written_files.h"

#include <algorithm>
#include <thread>

namespace warplint::verify {
namespace {

/// memcheck slows a kernel down tenfold or more.
constexpr double memcheckSlowdown = 5;
constexpr unsigned mostRunsAtOnce = 4;

/// The files of a folder in the order of their names, each up to its last whole line.
std::string gather(const fs::path& folder) {
  std::set<fs::path> files;
  for (const auto& entry : fs::directory_iterator(folder)) files.insert(entry.path());
  std::string all;
  for (const fs::path& file : files) {
    const std::string bytes = readFile(file);
    all.append(bytes, 0, bytes.rfind('\n', bytes.find('\0')) + 1);
  }
  return all;
}

std::string extended(const char* variable, const std::string& addition) {
  const std::string own = environmentVariable(variable);
  return own.empty() ? addition : own + " " + addition;
}

/// Most modes share one build.
Mode flavourOf(Mode mode) { return mode == Mode::Printf || mode == Mode::Pieces ? mode : Mode::Free; }

bool needsTorch(const Harness& harness, const Texts& sources) {
  const auto includes = [](const auto& file) {
    return std::ranges::any_of(std::array{"<torch/", "<ATen/", "<c10/", "\"ATen/"},
                               [&](const char* name) { return contains(file.second, text("include {}", name)); });
  };
  return harness.support.starts_with("#define WARPLINT_HARNESS_TENSORS") || std::ranges::any_of(sources, includes);
}

} // namespace

GpuLab::GpuLab(const Bench& bench, const Project& project, const Program& program, const Recipe& recipe)
    : bench_(bench), project_(project), program_(program), recipe_(recipe), folder_(bench.scratch / "program"),
      sites_(bench.toolkit.addr2line) {
  fs::create_directories(folder_ / "memory");
}

GpuLab::~GpuLab() {
  builds_.clear(); // Waits for those still running.
  std::error_code ignored;
  fs::remove_all(folder_, ignored);
}

void GpuLab::prepare(const std::string& version, Mode mode) {
  std::shared_future<Build>& slot = builds_[{version, flavourOf(mode)}];
  if (slot.valid()) return;
  // A project's own build may use every core, or the same folder elsewhere.
  const std::launch when = recipe_.build.empty() ? std::launch::async : std::launch::deferred;
  slot = std::async(when, [this, version, mode] { return build(version, flavourOf(mode)); });
}

/// Relative to the project: where the user stands, or else beside the program.
fs::path GpuLab::workingFolder() const {
  if (isWithin(fs::current_path(), project_.root())) return fs::current_path().lexically_relative(project_.root());
  return program_.units.empty() ? fs::path() : fs::path(program_.name).parent_path();
}

fs::path GpuLab::executable(const fs::path& tree) const {
  const fs::path folder = recipe_.run.empty() ? tree / ".warplint-bin" : tree / workingFolder();
  return (folder / fs::path(program_.name).stem()).lexically_normal();
}

/// A path into the project leads into the copy instead, so that nothing is written to the original.
std::string GpuLab::argumentIn(const fs::path& tree, const std::string& argument) const {
  const std::size_t start = argument.starts_with('-') ? argument.find('=') + 1 : 0;
  const fs::path given = argument.substr(start);
  std::error_code error;
  const fs::path real = fs::weakly_canonical(fs::current_path() / given, error);
  if (given.empty() || error || !(given.is_absolute() || fs::exists(real, error) || contains(given.string(), "/")))
    return argument;
  if (!isWithin(real, project_.root()))
    return fs::exists(real, error) ? argument.substr(0, start) + real.string() : argument;

  const fs::path copy = tree / real.lexically_relative(project_.root());
  if (fs::is_regular_file(real, error) && !fs::exists(copy)) { // Too large to have been copied unasked.
    fs::create_directories(copy.parent_path());
    fs::copy_file(real, copy);
  }
  const bool stillLeadsThere = given.is_relative() && isWithin(fs::current_path(), project_.root());
  return stillLeadsThere ? argument : argument.substr(0, start) + copy.string();
}

GpuLab::Build GpuLab::build(const std::string& version, Mode mode) const {
  const Version& sources = project_.versions.at(version);
  Build built{folder_ / text("{}-{}", version, modeName(mode))};
  const Texts rewritten = mode == Mode::Pieces ? sourcesOf(project_, version, program_.units) : Texts();
  built.impossible = hiddenPositions(rewritten);
  if (!built.impossible.empty()) return built;
  copyTree(sources.tree, built.tree);
  for (const auto& [file, contents] : sources.texts) placeFile(built.tree, file, contents);
  for (const auto& [file, contents] : rewritten)
    if (isWithin(built.tree / file, built.tree)) placeFile(built.tree, file, withWrappedPositions(contents));
  fs::create_directories(built.tree / workingFolder());

  // A tail call would drop the frame that holds the launch's line. With DWARF 5, addr2line lays a template's lines in
  // nvcc's temporary file.
  std::string flags = "-g -Xcompiler=-gdwarf-4,-fno-optimize-sibling-calls";
  if (mode != Mode::Free)
    flags +=
        text(" -include \"{}\"",
             (bench_.tracer.get().parent_path() / (mode == Mode::Printf ? "printf_probe.cuh" : "pieces.cuh")).string());
  built.environment = {{"NVCC_APPEND_FLAGS", extended("NVCC_APPEND_FLAGS", flags)},
                       {"CCACHE_DISABLE", "1"}, // It does not see those flags.
                       {"PWD", fs::canonical(built.tree / workingFolder())}};
  if (usesWarps(rewritten)) built.environment["WARPLINT_TRACE_WHOLE_BLOCKS"] = "1";
  compile(version, built);
  return built;
}

void GpuLab::compile(const std::string& version, Build& built) const {
  if (!recipe_.build.empty()) {
    built.ending = execute({{"/bin/sh", "-c", recipe_.build}, built.tree / workingFolder(), built.environment});
    if (!built.ending.succeeded()) built.impossible = "the build command fails";
  }
  if (!recipe_.build.empty() || program_.units.empty()) return;
  BuildRequest request{built.tree, project_.versions.at(version).tree.root, executable(built.tree),
                       bench_.gpu.architecture, built.environment};
  request.environment["PWD"] = built.tree;
  if (program_.harness != nullptr) {
    if (needsTorch(*program_.harness, sourcesOf(project_, version, program_.units)) && !addTorch(request)) {
      built.impossible = "it needs PyTorch, which python3 cannot import";
      return;
    }
    placeFile(built.tree, harnessName, harnessFile(*program_.harness));
  }
  built.ending = buildWithNvcc(bench_.toolkit, program_, request);
  if (built.ending.succeeded()) return;
  built.impossible = "nvcc fails; --build and --run name a project's own commands";
  const std::string& complaints = built.ending.err;
  const std::size_t error = complaints.find("): error");
  if (error != std::string::npos && complaints.substr(complaints.rfind('\n', error) + 1).starts_with(harnessName))
    built.impossible = unfitHarness;
}

Command GpuLab::command(const Build& build, const Experiment& experiment) const {
  Command command{{executable(build.tree)}, build.tree / workingFolder(), build.environment, recipe_.timeoutSeconds};
  if (!recipe_.run.empty())
    command.words = {"/bin/sh", "-c", recipe_.run + (recipe_.arguments.empty() ? "" : " \"$@\""), "sh"};
  if (experiment.input != 0)
    command.words.push_back(std::to_string(experiment.input));
  else
    for (const std::string& argument : recipe_.arguments) command.words.push_back(argumentIn(build.tree, argument));
  // A caching allocator hides where each tensor ends.
  if (experiment.mode >= Mode::Serial || experiment.mode == Mode::Stall)
    command.environment["PYTORCH_NO_CUDA_MEMORY_CACHING"] = "1";
  if (experiment.mode == Mode::Refuse || experiment.mode == Mode::Trap)
    command.environment["WARPLINT_HARNESS_NO_CHECK"] = "1";
  return command;
}

Observation GpuLab::trace(const Experiment& experiment, const Build& build, const fs::path& folder) {
  std::string origins;
  for (const OriginId origin : experiment.chosen) origins += text("{} ", origin);
  const Dim& extra = experiment.extraBlocks;
  Command traced = command(build, experiment);
  traced.environment.insert(
      {{"CUDA_INJECTION64_PATH", bench_.tracer.get()},
       {"LD_PRELOAD", extended("LD_PRELOAD", bench_.tracer.get())},
       {"ASAN_OPTIONS", extended("ASAN_OPTIONS", "verify_asan_link_order=0")},
       {"WARPLINT_TRACE_FOLDER", folder},
       {"WARPLINT_TRACE_MEMORY", folder_ / "memory"},
       {"WARPLINT_TRACE_MODE", std::string(modeName(experiment.mode))},
       {"WARPLINT_TRACE_ORIGINS", origins},
       {"WARPLINT_TRACE_KERNELS", join({experiment.kernels.begin(), experiment.kernels.end()}, " ")},
       {"WARPLINT_TRACE_SPARED", std::to_string(experiment.spared)},
       {"WARPLINT_TRACE_TIME", std::to_string(bench_.started)},
       {"WARPLINT_TRACE_BLOCKS", text("{} {} {}", extra.x, extra.y, extra.z)}});
  // Loading a kernel at its first launch waits for the device, which would hide the race.
  if (experiment.mode == Mode::Stall) traced.environment["CUDA_MODULE_LOADING"] = "EAGER";
  Ending ending = execute(traced);
  const std::lock_guard lock(mutex_);
  return {"", std::move(ending),
          takeWrittenFiles(sites_.resolve(gather(folder), build.tree), project_.versions.at(experiment.version),
                           build.tree, folder_ / "memory")};
}

Observation GpuLab::sanitize(const Experiment& experiment, const Build& build, const fs::path& folder) const {
  if (bench_.toolkit.sanitizer.empty()) return {"compute-sanitizer is not installed", {}, {}};
  Command checked = command(build, experiment);
  checked.words.insert(checked.words.begin(),
                       {bench_.toolkit.sanitizer, text("--tool={}", modeName(experiment.mode)),
                        "--target-processes=all", "--report-api-errors=no", "--show-backtrace=device",
                        "--print-limit=20", "--log-file=" + (folder / "log-%p").string()});
  checked.environment["WARPLINT_HARNESS_NO_GUARDS"] = "1";
  checked.timeoutSeconds *= memcheckSlowdown;
  Ending ending = execute(checked);
  return {"", std::move(ending), gather(folder)};
}

const GpuLab::Build& GpuLab::buildFor(const Experiment& experiment) {
  prepare(experiment.version, experiment.mode);
  if (experiment.mode == Mode::Printf && experiment.version == "before") prepare("after", Mode::Printf);
  return builds_.at({experiment.version, flavourOf(experiment.mode)}).get();
}

Observation GpuLab::carryOut(const Experiment& experiment, const Build& build) {
  Observation seen{build.impossible, build.ending, {}};
  if (build.impossible.empty()) {
    const fs::path folder = folder_ / text("trace-{}", ++runs_);
    fs::create_directories(folder);
    seen = experiment.mode >= Mode::Memcheck ? sanitize(experiment, build, folder) : trace(experiment, build, folder);
    fs::remove_all(folder);
  }
  // The versions lie in different folders, which is no difference between them.
  for (std::string* words : {&seen.ending.out, &seen.ending.err, &seen.trace})
    *words = replaceAll(std::move(*words), build.tree.string(), ".");
  return seen;
}

Observation GpuLab::observe(const Experiment& experiment) {
  bench_.progress(text("{}: {}, {} run", program_.name, experiment.version, modeName(experiment.mode)));
  if (auto ready = ready_.extract(experiment.key())) return std::move(ready.mapped());
  return carryOut(experiment, buildFor(experiment));
}

void GpuLab::expect(const std::vector<Experiment>& experiments) {
  // A user's program may need the whole GPU, or a file or a port to itself.
  if (program_.harness == nullptr) return;
  bench_.progress(text("{}: {}", program_.harness->launcher, counted(experiments.size(), "run", "runs")));
  std::map<std::string, std::pair<const Experiment*, const Build*>> distinct;
  for (const Experiment& each : experiments)
    if (!ready_.contains(each.key())) distinct[each.key()] = {&each, &buildFor(each)};
  const std::vector<decltype(distinct)::value_type> tasks(distinct.begin(), distinct.end());
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t i = next++; i < tasks.size(); i = next++) {
      Observation seen = carryOut(*tasks[i].second.first, *tasks[i].second.second);
      const std::lock_guard lock(mutex_);
      ready_[tasks[i].first] = std::move(seen);
    }
  };
  std::vector<std::future<void>> workers(std::clamp(std::thread::hardware_concurrency(), 1U, mostRunsAtOnce));
  for (std::future<void>& worker : workers) worker = std::async(std::launch::async, work);
  for (std::future<void>& worker : workers) worker.get();
}

std::optional<std::string> GpuLab::memory(std::uint64_t hash) {
  return tryRead(folder_ / "memory" / std::to_string(hash));
}

} // namespace warplint::verify
