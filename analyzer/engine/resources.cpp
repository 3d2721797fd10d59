#include "engine/resources.h"

#include "model/archive.h"
#include "project/files.h"

#include <fmt/format.h>
#include <llvm/ADT/SmallString.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/FileUtilities.h>
#include <llvm/Support/Program.h>

#include <sys/resource.h>

namespace warplint::engine {
namespace {

constexpr unsigned kCompilerSeconds = 540;
constexpr std::uint32_t kOldestArchitecture = 75; ///< That every supported toolkit compiles for.

std::vector<std::string> commandFor(const ParseRequest& request) {
  std::vector<std::string> words{
      compilerIn(request.toolkit), "-x", "cu",       "-cubin", "-w", "--resource-usage", "--expt-relaxed-constexpr",
      "--extended-lambda",         "-o", "/dev/null"};
  if (!request.architectures.empty() && request.architectures.back() >= kOldestArchitecture)
    words.push_back(fmt::format("-arch=sm_{}", request.architectures.back()));
  for (const std::string& flag : commonFlags(request))
    if (flag == "-D__CUDACC_RDC__")
      words.emplace_back("-rdc=true");
    else if (flag != "-std=c++11" && flag != "-std=c++14" && !flag.starts_with("-D__CUDACC"))
      words.push_back(flag);
  for (const auto* folders : {&request.heavyFolders, &request.installedTorch})
    for (const std::string& folder : *folders) words.push_back("-I" + folder);
  words.insert(words.end(), request.registerFlags.begin(), request.registerFlags.end());
  words.push_back(request.file);
  return words;
}

std::vector<KernelResources> kernelsIn(llvm::StringRef log) {
  std::vector<KernelResources> kernels;
  for (const llvm::StringRef line : llvm::split(log, '\n')) {
    if (const auto [name, rest] = line.split("Compiling entry function '").second.split("' for '"); !name.empty())
      kernels.push_back({llvm::demangle(name), rest.split('\'').first.str()});
    if (llvm::StringRef count = line.split(": Used ").second; !count.empty() && !kernels.empty())
      count.consumeInteger(10, kernels.back().registers);
  }
  return kernels;
}

std::string firstErrorIn(llvm::StringRef log) {
  for (const llvm::StringRef line : llvm::split(log, '\n'))
    if (line.contains("error") || line.contains("fatal")) return line.trim().str();
  return log.trim().str();
}

/// The compiler would inherit the limits that suit a parser.
class LiftedLimits {
public:
  LiftedLimits() {
    for (auto& [resource, limit] : saved_) {
      ::getrlimit(resource, &limit);
      const rlimit most{limit.rlim_max, limit.rlim_max};
      ::setrlimit(resource, &most);
    }
  }
  LiftedLimits(const LiftedLimits&) = delete;
  LiftedLimits& operator=(const LiftedLimits&) = delete;
  ~LiftedLimits() {
    for (const auto& [resource, limit] : saved_) ::setrlimit(resource, &limit);
  }

private:
  std::array<std::pair<int, rlimit>, 3> saved_{{{RLIMIT_CPU, {}}, {RLIMIT_DATA, {}}, {RLIMIT_AS, {}}}};
};

UnitResources compile(const std::vector<std::string>& command) {
  // nvcc runs its steps through a shell, and does not quote these.
  for (const std::string& word : command)
    if (word.find_first_of("$`\"\\\n") != std::string::npos && !word.starts_with("-D"))
      return {.failure = fmt::format("nvcc would let a shell expand '{}'", word)};
  std::vector<llvm::StringRef> words(command.begin(), command.end());
  std::erase_if(words, [](llvm::StringRef word) { return word.find_first_of("$`\"\\\n") != llvm::StringRef::npos; });
  llvm::SmallString<64> logFile;
  if (const std::error_code error = llvm::sys::fs::createTemporaryFile("warplint-nvcc", "", logFile))
    return {.failure = "no temporary file can be made: " + error.message()};
  const llvm::FileRemover remover(logFile);
  const LiftedLimits lifted;
  std::string trouble;
  const std::array<std::optional<llvm::StringRef>, 3> streams{"", logFile, logFile};
  const int status =
      llvm::sys::ExecuteAndWait(command.front(), words, std::nullopt, streams, kCompilerSeconds, 0, &trouble);
  const std::string log = readBytes(logFile.str().str()).value_or("");
  if (status != 0) return {.failure = trouble.empty() ? firstErrorIn(log) : trouble};
  return {kernelsIn(log)};
}

} // namespace

std::string compilerIn(const std::string& toolkit) {
  // A toolkit's headers may lie in targets/ARCH below it.
  for (const char* path : {"/bin/nvcc", "/../../bin/nvcc"})
    if (!toolkit.empty() && project::isFile(toolkit + path)) return toolkit + path;
  return "";
}

std::vector<std::string> commonFlags(const ParseRequest& request) {
  std::vector<std::string> flags;
  if (!request.standard.empty())
    flags.push_back("-std=c" + request.standard.substr(request.standard[0] == 'g' ? 3 : 1));
  for (const auto* folders : {&request.quoteFolders, &request.includeFolders})
    for (const std::string& folder : *folders) flags.push_back("-I" + folder);
  for (const std::string& folder : request.systemFolders) flags.insert(flags.end(), {"-isystem", folder});
  for (const std::string& file : request.forcedIncludes) flags.insert(flags.end(), {"-include", file});
  flags.insert(flags.end(), request.macroFlags.begin(), request.macroFlags.end());
  return flags;
}

UnitResources measureResources(const StoredUnit& stored, const Cache& cache) {
  const std::vector<std::string> command = commandFor(stored.unit.request);
  if (command.front().empty()) return {.failure = "no CUDA toolkit with nvcc was found"};
  archive::Writer key;
  key.put("resources" + archive::write(command));
  key.put(project::stampOf(command.front()));
  for (const Dependency& each : stored.dependencies.read) key.put(each.hash);
  const std::string name = key.take();
  if (auto kernels = archive::read<std::vector<KernelResources>>(cache.get(name).value_or("")))
    return {std::move(*kernels)};
  UnitResources resources = compile(command);
  if (resources.failure.empty()) cache.put(name, archive::write(resources.kernels));
  return resources;
}

} // namespace warplint::engine
