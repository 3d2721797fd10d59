#include "gpu/machine.h"

#include "base/text.h"
#include "plan/fingerprint.h"

#include <dlfcn.h>
#include <unistd.h>

#include <array>

namespace warplint::verify {
namespace {

/// Calls the driver by name, so that building the verifier needs none of its headers.
template <typename... Arguments> int callDriver(void* driver, const char* name, Arguments... arguments) {
  void* function = dlsym(driver, name);
  return function == nullptr ? -1 : reinterpret_cast<int (*)(Arguments...)>(function)(arguments...);
}

fs::path findNvcc() {
  for (const char* variable : {"CUDA_HOME", "CUDA_PATH"})
    if (const fs::path nvcc = fs::path(environmentVariable(variable)) / "bin/nvcc";
        nvcc.is_absolute() && fs::exists(nvcc))
      return nvcc;
  if (fs::path nvcc = findProgram("nvcc"); !nvcc.empty()) return nvcc;
  return findProgram("nvcc", "/usr/local/cuda/bin");
}

/// The first file in one of the folders whose name begins with `name`.
fs::path findFile(const std::vector<fs::path>& roots, std::initializer_list<const char*> folders,
                  std::string_view name) {
  std::error_code ignored;
  for (const fs::path& root : roots)
    for (const char* folder : folders)
      for (const auto& entry : fs::directory_iterator(root / folder, ignored))
        if (entry.path().filename().string().starts_with(name)) return entry.path();
  return {};
}

/// Where a tracer that was compiled from these sources with this toolkit is kept; empty if there is no home for it.
fs::path keptTracer(const Toolkit& toolkit) {
  const fs::path chosen = environmentVariable("XDG_CACHE_HOME");
  const fs::path cache = chosen.is_absolute() ? chosen : fs::path(environmentVariable("HOME")) / ".cache";
  std::array<char, 256> host{}; // A home may be shared by machines with other C libraries.
  gethostname(host.data(), host.size() - 1);
  std::string key = text("{} {} {}", host.data(), toolkit.about, fs::canonical(toolkit.cuptiLibrary).string());
  for (const EmbeddedFile& file : tracerSources()) key += file.text;
  return cache.is_absolute() ? cache / "warplint-verify" / (fingerprint(key) + ".so") : fs::path();
}

} // namespace

Gpu findGpu() {
  void* driver = dlopen("libcuda.so.1", RTLD_NOW);
  if (driver == nullptr) return {"NVIDIA's driver (libcuda.so.1) is not installed"};
  constexpr int majorAttribute = 75;
  constexpr int minorAttribute = 76;
  int device = 0;
  int major = 0;
  int minor = 0;
  int version = 0;
  std::array<char, 256> name{};
  int status = callDriver(driver, "cuInit", 0U);
  if (status == 0) status = callDriver(driver, "cuDeviceGet", &device, 0);
  if (status == 0) status = callDriver(driver, "cuDeviceGetName", name.data(), int{name.size() - 1}, device);
  if (status == 0) status = callDriver(driver, "cuDeviceGetAttribute", &major, majorAttribute, device);
  if (status == 0) status = callDriver(driver, "cuDeviceGetAttribute", &minor, minorAttribute, device);
  if (status == 0) status = callDriver(driver, "cuDriverGetVersion", &version);
  if (status == 0) return {"", name.data(), 10 * major + minor, version / 1000};
  const char* words = nullptr;
  callDriver(driver, "cuGetErrorString", status, &words);
  return {text("the driver says: {}", words != nullptr ? words : text("error {}", status))};
}

Toolkit findToolkit() {
  Toolkit toolkit;
  toolkit.nvcc = findNvcc();
  if (toolkit.nvcc.empty()) throw Error("cannot find nvcc; install the CUDA toolkit, or set CUDA_HOME");
  toolkit.about = execute({{toolkit.nvcc, "--version"}, {}, {}}).out;
  if (const std::size_t at = toolkit.about.find("release "); at != std::string::npos)
    toolkit.cudaRelease = static_cast<int>(toNumber(toolkit.about.substr(at + 8)));
  toolkit.addr2line = findProgram("addr2line");
  if (toolkit.addr2line.empty()) throw Error("cannot find addr2line; install binutils");
  toolkit.sanitizer = findProgram("compute-sanitizer", toolkit.nvcc.parent_path());

  std::vector<fs::path> roots;
  if (const std::string chosen = environmentVariable("CUPTI_PATH"); !chosen.empty())
    roots.push_back(fs::absolute(chosen));
  for (const fs::path& nvcc : {toolkit.nvcc, fs::canonical(toolkit.nvcc)})
    for (const char* folder :
         {".", "extras/CUPTI", "targets/x86_64-linux", "targets/sbsa-linux", "targets/aarch64-linux"})
      roots.push_back((nvcc.parent_path().parent_path() / folder).lexically_normal());
  toolkit.cuptiHeaders = findFile(roots, {"include"}, "cupti.h").parent_path();
  toolkit.cuptiLibrary =
      findFile(roots, {"lib64", "lib", "lib/x86_64-linux-gnu", "lib/aarch64-linux-gnu"}, "libcupti.so");
  if (toolkit.cuptiHeaders.empty() || toolkit.cuptiLibrary.empty())
    throw Error(text("cannot find CUPTI beside {}; install the toolkit's cuda-cupti-dev package, or set CUPTI_PATH",
                     toolkit.nvcc.string()));
  return toolkit;
}

fs::path buildTracer(const Toolkit& toolkit, const fs::path& folder) {
  fs::create_directories(folder);
  for (const EmbeddedFile& file : tracerSources()) writeFile(folder / file.name, file.text);
  fs::path library = folder / "warplint-tracer.so";
  const fs::path kept = keptTracer(toolkit);
  std::error_code error;
  if (!kept.empty() && fs::copy_file(kept, library, error)) return library;
  const std::string cupti = toolkit.cuptiLibrary.parent_path();
  const Ending built =
      execute({{toolkit.nvcc, "-std=c++17", "-shared", "-Xcompiler=-fPIC", "-Xlinker=--version-script=exports.map",
                "-cudart=none", "--cudadevrt=none", "--no-device-link", "-I" + toolkit.cuptiHeaders.string(),
                "tracer.cpp", "-L" + cupti, "-l:" + toolkit.cuptiLibrary.filename().string(),
                "-Xlinker=-rpath=" + cupti, "-ldl", "-o", library},
               folder,
               {{"NVCC_APPEND_FLAGS", ""}}});
  if (!built.succeeded())
    throw Error(text("cannot build the tracer, which needs CUDA 12 or later:\n{}", excerpt(built.out + built.err)));
  if (kept.empty()) return library;
  const fs::path partial = text("{}.{}", kept.string(), getpid());
  fs::create_directories(kept.parent_path(), error);
  if (fs::copy_file(library, partial, error)) fs::rename(partial, kept, error);
  fs::remove(partial, error);
  return library;
}

} // namespace warplint::verify
