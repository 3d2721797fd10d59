#include "project/files.h"

#include <llvm/ADT/StringRef.h>
#include <llvm/Support/xxhash.h>

#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <ctime>
#include <filesystem>
#include <map>

namespace warplint::project {
namespace {

constexpr std::int64_t second = 1'000'000'000;

std::int64_t nanoseconds(const timespec& time) { return time.tv_sec * second + time.tv_nsec; }

unsigned typeOf(const std::string& path) {
  struct stat status{};
  return ::stat(path.c_str(), &status) == 0 ? status.st_mode & S_IFMT : 0;
}

} // namespace

std::string joinPath(std::string_view base, std::string_view path) {
  std::string result(path.starts_with('/') || base == "/" ? std::string_view() : base);
  while (!path.empty()) {
    const std::string_view part = path.substr(0, path.find('/'));
    path.remove_prefix(std::min(part.size() + 1, path.size()));
    if (part == "..")
      result.resize(std::min(result.rfind('/'), result.size()));
    else if (!part.empty() && part != ".")
      result.append("/").append(part);
  }
  return result.empty() ? "/" : result;
}

std::string realPath(const std::string& path) {
  std::error_code error;
  const auto real = std::filesystem::weakly_canonical(path, error);
  return joinPath("/", error ? path : real.string());
}

std::string_view folderOf(std::string_view path) {
  const std::size_t slash = path.rfind('/');
  return slash == 0 || slash == std::string_view::npos ? "/" : path.substr(0, slash);
}

std::string_view nameOf(std::string_view path) { return path.substr(path.rfind('/') + 1); }

bool isWithin(std::string_view path, std::string_view folder) {
  return path.starts_with(folder) && (path.size() == folder.size() || path[folder.size()] == '/' || folder == "/");
}

std::string_view relativeTo(std::string_view path, std::string_view folder) {
  return path.substr(std::min(folder == "/" ? 1 : folder.size() + 1, path.size()));
}

std::string_view commonFolder(std::string_view first, std::string_view second) {
  while (first != "/" && !isWithin(second, first)) first = folderOf(first);
  return first;
}

bool exists(const std::string& path) { return typeOf(path) != 0; }
bool isFile(const std::string& path) { return typeOf(path) == S_IFREG; }
bool isFolder(const std::string& path) { return typeOf(path) == S_IFDIR; }

std::vector<std::string> entriesOf(const std::string& folder, std::string_view prefix) {
  std::vector<std::string> paths;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error))
    if (nameOf(entry->path().native()).starts_with(prefix)) paths.push_back(entry->path().string());
  std::ranges::sort(paths);
  return paths;
}

std::string environment(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

FileKind kindOf(std::string_view path) {
  using enum FileKind;
  static const std::map<std::string_view, FileKind> kinds = {
      {"cu", CudaSource},  {"CU", CudaSource}, {"hip", CudaSource}, {"cuh", CudaHeader}, {"cuinl", CudaHeader},
      {"hcu", CudaHeader}, {"c", CSource},     {"cc", CxxSource},   {"cpp", CxxSource},  {"cxx", CxxSource},
      {"c++", CxxSource},  {"C", CxxSource},   {"CPP", CxxSource},  {"h", Header},       {"hh", Header},
      {"hpp", Header},     {"hxx", Header},    {"h++", Header},     {"H", Header},       {"inl", Header},
      {"inc", Header},     {"ipp", Header},    {"tpp", Header},     {"tcc", Header},     {"txx", Header},
      {"icc", Header}};
  const std::size_t dot = path.rfind('.');
  if (dot == std::string_view::npos) return Other;
  const auto found = kinds.find(path.substr(dot + 1));
  if (found == kinds.end()) return Other;
  // TensorFlow and its relatives write kernel.cu.cc and kernel.cu.h.
  if (path.substr(0, dot).ends_with(".cu")) return isSource(found->second) ? CudaSource : CudaHeader;
  return found->second;
}

bool isDocument(std::string_view path) {
  return std::ranges::any_of(std::array{".md", ".markdown", ".mdx", ".ipynb", ".py"},
                             [&](const char* ending) { return llvm::StringRef(path).ends_with_insensitive(ending); });
}

bool isSource(FileKind kind) {
  return kind == FileKind::CudaSource || kind == FileKind::CxxSource || kind == FileKind::CSource;
}

Stamp Stamp::settledBy(std::int64_t readAt) const {
  // Some file systems count in steps of two seconds; the others in ticks of the kernel's clock.
  const std::int64_t step = changed % second == 0 ? 2 * second : second / 20;
  return changed + step < readAt ? *this : Stamp{};
}

Stamp stampOf(const std::string& path) {
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0) return {};
  return {static_cast<std::uint64_t>(status.st_size), status.st_ino, nanoseconds(status.st_mtim),
          nanoseconds(status.st_ctim)};
}

std::int64_t fileClock() {
  timespec now{};
  ::clock_gettime(CLOCK_REALTIME, &now);
  return nanoseconds(now);
}

std::uint64_t hashOf(std::string_view bytes) { return llvm::xxh3_64bits(llvm::StringRef(bytes)); }

} // namespace warplint::project
