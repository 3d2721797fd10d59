#include "gpu/gpu_lab.h"

#include "base/text.h"
#include "gpu/build.h"

#include <algorithm>

namespace warplint::verify {
namespace {

/// memcheck slows a kernel down tenfold or more.
constexpr double memcheckSlowdown = 5;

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

void GpuLab::prepare(const std::string& version, bool probed) {
  std::shared_future<Build>& slot = builds_[{version, probed}];
  if (slot.valid()) return;
  // A project's own build may use every core, or the same folder elsewhere.
  const std::launch when = recipe_.build.empty() ? std::launch::async : std::launch::deferred;
  slot = std::async(when, [this, version, probed] { return build(version, probed); });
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

GpuLab::Build GpuLab::build(const std::string& version, bool probed) const {
  const Version& sources = project_.versions.at(version);
  Build built{folder_ / (probed ? version + "-printf" : version), {}, {}};
  copyTree(sources.tree, built.tree);
  for (const auto& [file, contents] : sources.texts) placeFile(built.tree, file, contents);
  fs::create_directories(built.tree / workingFolder());

  // A tail call would drop the frame that holds the launch's line. With DWARF 5, addr2line lays a template's lines in
  // nvcc's temporary file.
  std::string flags = "-g -Xcompiler=-gdwarf-4,-fno-optimize-sibling-calls";
  if (probed) flags += text(" -include \"{}\"", (bench_.tracer.get().parent_path() / "printf_probe.cuh").string());
  built.environment = {{"NVCC_APPEND_FLAGS", extended("NVCC_APPEND_FLAGS", flags)},
                       {"CCACHE_DISABLE", "1"}, // It does not see those flags.
                       {"PWD", fs::canonical(built.tree / workingFolder())}};
  if (!recipe_.build.empty()) {
    built.ending = execute({{"/bin/sh", "-c", recipe_.build}, built.tree / workingFolder(), built.environment});
  } else if (!program_.units.empty()) {
    BuildRequest request{built.tree, sources.tree.root, executable(built.tree), bench_.gpu.architecture,
                         built.environment};
    request.environment["PWD"] = built.tree;
    built.ending = buildWithNvcc(bench_.toolkit, program_, request);
  }
  return built;
}

Command GpuLab::command(const Build& build) const {
  Command command{{executable(build.tree)}, build.tree / workingFolder(), build.environment, recipe_.timeoutSeconds};
  if (!recipe_.run.empty())
    command.words = {"/bin/sh", "-c", recipe_.run + (recipe_.arguments.empty() ? "" : " \"$@\""), "sh"};
  for (const std::string& argument : recipe_.arguments) command.words.push_back(argumentIn(build.tree, argument));
  return command;
}

Observation GpuLab::trace(const Experiment& experiment, const Build& build, const fs::path& folder) {
  std::string origins;
  for (const OriginId origin : experiment.chosen) origins += text("{} ", origin);
  const Dim& extra = experiment.extraBlocks;
  Command traced = command(build);
  traced.environment.insert({{"CUDA_INJECTION64_PATH", bench_.tracer.get()},
                             {"WARPLINT_TRACE_FOLDER", folder},
                             {"WARPLINT_TRACE_MEMORY", folder_ / "memory"},
                             {"WARPLINT_TRACE_MODE", std::string(modeName(experiment.mode))},
                             {"WARPLINT_TRACE_ORIGINS", origins},
                             {"WARPLINT_TRACE_BLOCKS", text("{} {} {}", extra.x, extra.y, extra.z)}});
  if (experiment.mode == Mode::Clocks) traced.environment["LD_PRELOAD"] = extended("LD_PRELOAD", bench_.tracer.get());
  // Loading a kernel at its first launch waits for the device, which would hide the race.
  if (experiment.mode == Mode::Stall) traced.environment["CUDA_MODULE_LOADING"] = "EAGER";
  Ending ending = execute(traced);
  return {"", std::move(ending), sites_.resolve(gather(folder), build.tree)};
}

Observation GpuLab::memcheck(const Build& build, const fs::path& folder) const {
  if (bench_.toolkit.sanitizer.empty()) return {"compute-sanitizer is not installed", {}, {}};
  Command checked = command(build);
  checked.words.insert(checked.words.begin(),
                       {bench_.toolkit.sanitizer, "--tool=memcheck", "--target-processes=all", "--report-api-errors=no",
                        "--show-backtrace=device", "--print-limit=20", "--log-file=" + (folder / "log-%p").string()});
  checked.timeoutSeconds *= memcheckSlowdown;
  Ending ending = execute(checked);
  return {"", std::move(ending), gather(folder)};
}

Observation GpuLab::observe(const Experiment& experiment) {
  const bool probed = experiment.mode == Mode::Printf;
  bench_.progress(text("{}: {}, {} run", program_.name, experiment.version, modeName(experiment.mode)));
  prepare(experiment.version, probed);
  if (probed && experiment.version == "before") prepare("after", true);
  const Build& built = builds_.at({experiment.version, probed}).get();

  Observation seen{recipe_.build.empty() ? "nvcc fails; --build and --run name a project's own commands"
                                         : "the build command fails",
                   built.ending,
                   {}};
  if (built.ending.succeeded()) {
    const fs::path folder = folder_ / "trace";
    fs::remove_all(folder);
    fs::create_directories(folder);
    seen = experiment.mode == Mode::Memcheck ? memcheck(built, folder) : trace(experiment, built, folder);
  }
  // The versions lie in different folders, which is no difference between them.
  for (std::string* words : {&seen.ending.out, &seen.ending.err, &seen.trace})
    *words = replaceAll(std::move(*words), built.tree.string(), ".");
  return seen;
}

std::optional<std::string> GpuLab::memory(std::uint64_t hash) {
  return tryRead(folder_ / "memory" / std::to_string(hash));
}

} // namespace warplint::verify
