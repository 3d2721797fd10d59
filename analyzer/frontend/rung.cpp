#include "frontend/rung.h"

#include "frontend/builtin_files.h"
#include "frontend/system_folders.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>

#include <algorithm>

namespace warplint::frontend {
namespace {

using llvm::sys::fs::exists;

constexpr unsigned builtinCudaVersion = 12080;
constexpr std::uint32_t defaultArchitecture = 90;

/// The standard to parse with. Code for C++11 and 14 shares the header of 17, which accepts nearly all of it.
std::string standardFor(const ParseRequest& request) {
  const llvm::StringRef year = llvm::StringRef(request.standard).take_back(2);
  if (request.language == Language::C) return year == "23" || year == "2x" ? "gnu23" : "gnu17";
  if (year == "20" || year == "2a") return "gnu++20";
  return llvm::is_contained({"23", "2b", "26", "2c"}, year) ? "gnu++23" : "gnu++17";
}

/// The standard that was asked for, where that is older than the one which files share.
std::string exactStandardFor(const ParseRequest& request) {
  const llvm::StringRef year = llvm::StringRef(request.standard).take_back(2);
  if (request.language != Language::C && (year == "11" || year == "14")) return "gnu++" + year.str();
  return standardFor(request);
}

unsigned cudaVersionIn(const std::string& folder) {
  constexpr std::uint64_t headSize = 16384;
  const auto head = llvm::MemoryBuffer::getFileSlice(folder + "/cuda_runtime_api.h", headSize, 0, /*IsVolatile=*/true);
  unsigned version = 0;
  if (!head || (*head)->getBuffer().split("#define CUDART_VERSION").second.ltrim().consumeInteger(10, version))
    return builtinCudaVersion;
  return version;
}

std::string includeOf(std::string_view builtinFile) {
  return fmt::format("#include \"{}\"\n", builtinPath(builtinFile));
}

/// Whether a flag configures the libraries themselves, and so has to precede them.
bool configuresLibraries(llvm::StringRef macroFlag) {
  const llvm::StringRef name = macroFlag.drop_front(2);
  return llvm::any_of(std::array{"_", "THRUST_", "CUB_", "CCCL_", "LIBCUDACXX_"},
                      [&](const char* prefix) { return name.starts_with(prefix); });
}

bool isTorchHeader(const std::string& name) { return builtinText(standInFolder("torch") + "/" + name).has_value(); }

void addOnce(std::vector<std::string>& folders, const std::string& folder) {
  if (!llvm::is_contained(folders, folder)) folders.push_back(folder);
}

} // namespace

std::string directiveFor(const std::string& macroFlag) {
  if (macroFlag.size() <= 2) return "";
  const llvm::StringRef line =
      llvm::StringRef(macroFlag).drop_front(2).take_until([](char c) { return c == '\n' || c == '\r'; });
  if (macroFlag.starts_with("-U")) return fmt::format("#undef {}\n", line.str());
  const auto [name, value] = line.split('=');
  // The empty line ends a definition whose last character is a backslash.
  return fmt::format("#define {} {}\n\n", name.str(), line.contains('=') ? value.str() : "1");
}

Ladder::Ladder(const ParseRequest& request) : request_(request) {
  const SystemFolders system = findSystemFolders(request.sysroot);
  const bool isC = request.language == Language::C;
  versionHeaders_ = system.versionHeaders;
  if (!isC) standardFolders_ = system.cxx.empty() ? std::vector{standInFolder("c++")} : system.cxx;
  standardFolders_.push_back(builtinPath("clang"));
  if (!system.hasCLibrary) standardFolders_.push_back(standInFolder("c"));
  llvm::append_range(standardFolders_, system.c);

  if (!request.toolkit.empty() && exists(request.toolkit + "/include/cuda_runtime.h"))
    toolkitFolder_ = request.toolkit + "/include";
  for (const std::string& folder : request.includeFolders)
    if (!takeLibraryFolder(folder)) addOnce(userFolders_, folder);
  for (const std::string& folder : request.systemFolders)
    if (!takeLibraryFolder(folder)) addOnce(systemFolders_, folder);
  llvm::erase_if(userFolders_, [&](const std::string& folder) { return llvm::is_contained(systemFolders_, folder); });
  for (const std::string& folder : request.heavyFolders) addOnce(real_.folders, folder);
  if (!toolkitFolder_.empty()) {
    real_.toolkit = true;
    versionHeaders_.push_back(toolkitFolder_ + "/cuda_runtime_api.h");
    if (exists(toolkitFolder_ + "/cccl")) addOnce(real_.folders, toolkitFolder_ + "/cccl");
    if (!llvm::is_contained(standardFolders_, toolkitFolder_)) addOnce(real_.folders, toolkitFolder_);
  }
  const auto has = [&](const char* header) {
    return (real_.toolkit && exists(toolkitFolder_ + header)) ||
           llvm::any_of(real_.folders, [&](const std::string& folder) { return exists(folder + header); });
  };
  real_.cccl = has("/thrust/version.h");
  real_.torch = has("/ATen/ATen.h");
}

/// Sets aside a folder whose headers would hide the stand-ins. The project's own copy of a library stays its own.
bool Ladder::takeLibraryFolder(const std::string& folder) {
  if (llvm::is_contained(standardFolders_, folder) || folder == toolkitFolder_) return true;
  if (exists(folder + "/cuda_runtime_api.h") && exists(folder + "/driver_types.h")) {
    addOnce(mixedFolders_, folder);
    return true;
  }
  const bool installedTorch =
      llvm::StringRef(folder).contains("/torch/include") || exists(folder + "/ATen/Functions.h");
  const bool cccl = !isBelow(request_.file, folder) && !exists(folder + "/../.git") &&
                    (exists(folder + "/thrust/version.h") || exists(folder + "/cub/cub.cuh"));
  if (!installedTorch && !cccl && !llvm::is_contained(request_.heavyFolders, folder)) return false;
  addOnce(real_.folders, folder);
  return true;
}

std::string Ladder::versionMacros() const {
  const unsigned version = real_.toolkit ? cudaVersionIn(toolkitFolder_) : builtinCudaVersion;
  return fmt::format("#define __WARPLINT_CUDA_VERSION {}\n#define __WARPLINT_CUDA_MAJOR {}\n"
                     "#define __WARPLINT_CUDA_MINOR {}\n",
                     version, version / 1000, version % 1000 / 10);
}

Rung Ladder::baseRung(std::string name) const {
  Rung rung{.name = std::move(name),
            .quoteFolders = request_.quoteFolders,
            .userFolders = userFolders_,
            .systemFolders = systemFolders_};
  rung.prelude.isC = request_.language == Language::C;
  rung.prelude.standard = standardFor(request_);
  rung.settings = versionMacros();
  if (request_.language == Language::Cuda) {
    rung.architecture = request_.architectures.empty() ? defaultArchitecture : std::ranges::max(request_.architectures);
    std::vector<std::string> architectures;
    architectures.reserve(request_.architectures.size());
    for (const std::uint32_t architecture : request_.architectures)
      architectures.push_back(std::to_string(architecture * 10));
    if (architectures.empty()) architectures = {"750"};
    rung.settings += fmt::format("#define __CUDA_ARCH_LIST__ {}\n", llvm::join(architectures, ","));
  } else {
    rung.settings += includeOf("prelude/host_compiler.h");
  }
  if (request_.perThreadStream) rung.settings += "#define CUDA_API_PER_THREAD_DEFAULT_STREAM 1\n";
  for (const std::string& flag : request_.macroFlags) rung.settings += directiveFor(flag);
  // The prelude's assert() knows nothing of NDEBUG.
  if (!rung.prelude.isC) rung.settings += "#include <assert.h>\n";
  return rung;
}

Rung Ladder::builtinRung() const {
  Rung rung = baseRung("built-in");
  rung.defersBodies = !rung.prelude.isC;
  Prelude& prelude = rung.prelude;
  prelude.folders = {standInFolder("cuda"), standInFolder("cccl"), standInFolder("torch")};
  llvm::append_range(prelude.folders, standardFolders_);
  if (!prelude.isC) prelude.text = includeOf("prelude/builtin.h") + includeOf("prelude/common_headers.h");
  if (!prelude.isC) rung.settings += includeOf("prelude/wrapped_namespaces.h");
  // The toolkit's other C libraries parse quickly, and on top of the stand-ins.
  rung.lastFolders = mixedFolders_;
  if (real_.toolkit) addOnce(rung.lastFolders, toolkitFolder_);
  rung.lastFolders.push_back(standInFolder("absent"));
  return rung;
}

Rung Ladder::faithfulRung(const std::set<std::string>& headers) const {
  Rung rung = baseRung(real_.toolkit ? "toolkit" : "lean");
  Prelude& prelude = rung.prelude;
  prelude.standard = exactStandardFor(request_);
  prelude.folders = real_.folders;
  if (!real_.toolkit) prelude.folders.push_back(standInFolder("cuda"));
  if (!real_.cccl) prelude.folders.push_back(standInFolder("cccl"));
  if (!real_.torch) prelude.folders.push_back(standInFolder("torch"));
  llvm::append_range(prelude.folders, standardFolders_);
  llvm::append_range(prelude.folders, mixedFolders_);
  addOnce(prelude.folders, standInFolder("cuda")); // For the libraries that a slim toolkit lacks.
  prelude.folders.push_back(standInFolder("absent"));
  if (prelude.isC) return rung;

  prelude.text = versionMacros();
  if (real_.torch && llvm::any_of(headers, isTorchHeader)) prelude.text += includeOf("prelude/torch_build.h");
  for (const std::string& flag : request_.macroFlags)
    if (configuresLibraries(flag)) prelude.text += directiveFor(flag);
  if (request_.language == Language::Cuda)
    prelude.text += includeOf(real_.toolkit ? "prelude/toolkit.h" : "prelude/builtin.h");
  else
    prelude.text += includeOf("prelude/host_compiler.h");
  for (const std::string& header : headers)
    prelude.text += fmt::format("#if __has_include(<{0}>)\n#include <{0}>\n#endif\n", header);
  return rung;
}

} // namespace warplint::frontend
