#include "project/toolchain.h"

#include "model/source_text.h"
#include "project/files.h"
#include "project/flags.h"

#include <algorithm>
#include <set>

namespace warplint::project {
namespace {

std::vector<std::string> pathList(const char* variable) {
  std::vector<std::string> folders(1);
  for (const char letter : environment(variable))
    if (letter == ':')
      folders.emplace_back();
    else
      folders.back() += letter;
  std::erase_if(folders, [](const std::string& folder) { return !folder.starts_with('/'); });
  for (std::string& folder : folders) folder = joinPath("/", folder);
  return folders;
}

/// pyenv puts stand-ins on PATH, and names the real Python in a variable or a file.
std::string pyenvPrefix(const std::string& pyenv, const std::string& root) {
  for (const std::string& choice : {environment("PYENV_VERSION"), readBytes(root + "/.python-version").value_or(""),
                                    readBytes(pyenv + "/version").value_or("")})
    if (const auto words = splitCommand(choice); !words.empty()) return pyenv + "/versions/" + words.front();
  return pyenv;
}

std::vector<std::string> pythonPrefixes(const std::string& root) {
  std::vector<std::string> prefixes = pathList("VIRTUAL_ENV");
  for (std::string& prefix : pathList("CONDA_PREFIX")) prefixes.push_back(std::move(prefix));
  // pre-commit activates an environment of its own, and leaves the user's further along PATH.
  for (const std::string& bin : pathList("PATH")) {
    if (!exists(bin + "/python3")) continue;
    const std::string prefix(folderOf(bin));
    prefixes.push_back(nameOf(bin) == "shims" ? pyenvPrefix(prefix, root) : prefix);
  }
  prefixes.insert(prefixes.end(), {root + "/.venv", root + "/venv", environment("HOME") + "/.local", "/usr/local"});
  return prefixes;
}

std::vector<std::string> packageFolders(const std::string& root) {
  std::vector<std::string> folders = pathList("PYTHONPATH");
  for (const std::string& prefix : pythonPrefixes(root))
    for (const std::string& library : entriesOf(prefix + "/lib", "python3"))
      folders.insert(folders.end(), {library + "/site-packages", library + "/dist-packages"});
  return folders;
}

std::string pythonHeaders(const std::string& packages) {
  const std::string version(nameOf(folderOf(packages)));
  const std::string prefix(folderOf(folderOf(folderOf(packages))));
  // A virtual environment's python is a link to the installation that has the headers.
  const std::string installation(folderOf(folderOf(realPath(prefix + "/bin/python3"))));
  for (const std::string& place : {prefix, installation, std::string("/usr")})
    if (const std::string folder = joinPath(place, "include/" + version); isFile(folder + "/Python.h")) return folder;
  return "";
}

} // namespace

std::string toolkitAt(const std::string& folder) {
  std::vector<std::string> places = entriesOf(folder + "/targets");
  places.insert(places.begin(), folder);
  for (const std::string& place : places)
    if (isFile(place + "/include/cuda_runtime.h")) return realPath(place);
  return "";
}

std::string findToolkit(const std::string& root) {
  std::vector<std::string> places;
  for (const char* variable : {"CUDA_PATH", "CUDA_HOME", "CUDA_ROOT", "CUDAToolkit_ROOT"})
    for (std::string& folder : pathList(variable)) places.push_back(std::move(folder));
  for (const std::string& bin : pathList("PATH"))
    if (exists(bin + "/nvcc")) places.emplace_back(folderOf(folderOf(realPath(bin + "/nvcc"))));
  for (std::string& prefix : pathList("CONDA_PREFIX")) places.push_back(std::move(prefix));
  places.insert(places.end(), {"/usr/local/cuda", "/opt/cuda", "/usr"});
  for (const std::string& place : places)
    if (std::string toolkit = toolkitAt(place); !toolkit.empty()) return toolkit;

  places = entriesOf("/usr/local", "cuda-");
  std::ranges::reverse(places);
  for (const std::string& packages : packageFolders(root))
    for (std::string& wheel : entriesOf(packages + "/nvidia", "cu")) places.push_back(std::move(wheel));
  // The runtime's wheel alone lacks the compiler's headers, and cannot be parsed.
  for (const std::string& place : places)
    if (std::string toolkit = toolkitAt(place); !toolkit.empty() && isFile(toolkit + "/include/crt/host_config.h"))
      return toolkit;
  return "";
}

std::vector<std::string> findTorch(const std::string& root) {
  for (const std::string& packages : packageFolders(root)) {
    const std::string include = packages + "/torch/include";
    if (!isFolder(include)) continue;
    std::vector<std::string> folders = {realPath(include), realPath(include + "/torch/csrc/api/include")};
    if (std::string python = pythonHeaders(packages); !python.empty()) folders.push_back(std::move(python));
    return folders;
  }
  return {};
}

bool isPlatformHeader(std::string_view name) {
  static const auto names = [] {
    std::set<std::string, std::less<>> all;
    for (const std::string& stem : splitCommand(
             "assert complex ctype errno fenv float inttypes limits locale math setjmp signal stdalign stdarg "
             "stdatomic "
             "stdbool stddef stdint stdio stdlib string strings time wchar wctype alloca dirent dlfcn endian fcntl "
             "features getopt libgen malloc omp poll pthread sched semaphore unistd windows mpi "
             "builtin_types cooperative_groups cuComplex cublas cublasLt cublas_v2 cuda cuda_bf16 cuda_fp16 cuda_fp8 "
             "cuda_profiler_api cuda_runtime cuda_runtime_api cudnn cufft curand curand_kernel cusolverDn cusparse "
             "device_functions device_launch_parameters driver_types math_constants math_functions mma nvrtc "
             "vector_functions vector_types"))
      all.insert(stem + ".h");
    for (std::string& header : splitCommand(
             "algorithm any array atomic bit bitset cassert cctype cerrno cfloat chrono climits cmath complex cstdarg "
             "cstddef cstdint cstdio cstdlib cstring ctime deque exception filesystem format fstream functional future "
             "iomanip ios iostream istream iterator limits list locale map memory mutex new numeric optional ostream "
             "queue random ranges ratio regex set span sstream stack stdexcept string string_view thread tuple "
             "type_traits typeinfo unordered_map unordered_set utility variant vector version"))
      all.insert(std::move(header));
    return all;
  }();
  return names.contains(name) || name.starts_with("sys/") || name.starts_with("bits/");
}

} // namespace warplint::project
