#include "engine/cache.h"

#include "engine/cleanup.h"
#include "model/archive.h"
#include "model/source_text.h"
#include "project/files.h"

#include <fmt/format.h>

#include <elf.h>
#include <fcntl.h>
#include <link.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <span>

namespace warplint::engine {
namespace {

namespace fs = std::filesystem;
using project::hashOf;

int readBuildNote(dl_phdr_info* program, std::size_t /*size*/, void* result) {
  const auto padded = [](std::size_t size) { return (size + 3) / 4 * 4; };
  for (const ElfW(Phdr) & segment : std::span(program->dlpi_phdr, program->dlpi_phnum)) {
    const auto* start = reinterpret_cast<const char*>(program->dlpi_addr + segment.p_vaddr);
    for (std::size_t at = 0; segment.p_type == PT_NOTE && at + sizeof(ElfW(Nhdr)) <= segment.p_memsz;) {
      const auto* note = reinterpret_cast<const ElfW(Nhdr)*>(start + at);
      at += sizeof *note + padded(note->n_namesz);
      if (note->n_type == NT_GNU_BUILD_ID) static_cast<std::string*>(result)->assign(start + at, note->n_descsz);
      at += padded(note->n_descsz);
    }
  }
  return 1; // The program comes first; its libraries do not count.
}

/// The linker's hash of the program, which a reinstall keeps, so that a CI cache stays warm.
const std::string& buildIdentity() {
  static const std::string identity = [] {
    std::string note;
    ::dl_iterate_phdr(readBuildNote, &note);
    return note.empty() ? archive::write(project::stampOf("/proc/self/exe")) : note;
  }();
  return identity;
}

std::string userCacheFolder() {
  if (const std::string folder = project::environment("XDG_CACHE_HOME"); folder.starts_with('/'))
    return folder + "/warplint";
  const std::string home = project::environment("HOME");
  return home.starts_with('/') ? home + "/.cache/warplint" : "";
}

} // namespace

Cache::Cache(const std::string& folder) : store_(folder.empty() ? userCacheFolder() : folder) {
  // Pruning stays within a folder that is warplint's own, whatever folder the user names.
  if (!store_.empty()) store_ += "/warplint-store";
}

std::string Cache::pathOf(std::string_view key) const {
  return fmt::format("{}/results/{:016x}", store_, hashOf(buildIdentity() + std::string(key)));
}

bool Cache::prepare(const std::string& subfolder) const {
  if (store_.empty()) return false;
  std::error_code error;
  if (fs::create_directories(subfolder, error)) {
    std::ofstream(store_ + "/.gitignore") << "*\n";
    std::ofstream(store_ + "/CACHEDIR.TAG") << "Signature: 8a477f597d28d172789f06886806bc55\n";
  }
  return !error && ::access(subfolder.c_str(), W_OK | X_OK) == 0;
}

std::optional<std::string> Cache::get(std::string_view key) const {
  if (store_.empty()) return std::nullopt;
  const std::string path = pathOf(key);
  auto bytes = readBytes(path);
  if (!bytes || bytes->size() < sizeof(std::uint64_t)) return std::nullopt;
  const std::size_t size = bytes->size() - sizeof(std::uint64_t);
  const std::string_view stored = *bytes;
  if (archive::read<std::uint64_t>(stored.substr(size)) != (hashOf(stored.substr(0, size)) ^ hashOf(key)))
    return std::nullopt;
  ::utimensat(AT_FDCWD, path.c_str(), nullptr, 0); // Marks it as used.
  bytes->resize(size);
  return bytes;
}

void Cache::put(std::string_view key, std::string_view bytes) const {
  if (!prepare(store_ + "/results")) return;
  const std::string path = pathOf(key);
  const std::string draft = fmt::format("{}.{}.{}", path, ::getpid(), project::fileClock());
  std::ofstream stream(draft, std::ios::binary);
  stream << bytes << archive::write(hashOf(bytes) ^ hashOf(key));
  stream.close();
  if (!stream || std::rename(draft.c_str(), path.c_str()) != 0) ::unlink(draft.c_str());
}

std::string Cache::headerFolder() const {
  constexpr std::uint64_t roomForHeaders = 128U << 20U;
  std::string folder = store_ + "/headers";
  struct statvfs disk{};
  const bool usable =
      prepare(folder) && (::statvfs(folder.c_str(), &disk) != 0 || disk.f_bavail * disk.f_frsize > roomForHeaders);
  return usable ? folder : scratchFolder();
}

void Cache::prune(std::uint64_t limit) const {
  if (store_.empty()) return;
  struct Entry {
    std::pair<std::time_t, long> used;
    std::uint64_t size;
    fs::path path;
  };
  std::vector<Entry> entries;
  std::uint64_t total = 0;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(store_, error), end; !error && entry != end; entry.increment(error)) {
    struct stat status{};
    if (entry.depth() == 0 || ::lstat(entry->path().c_str(), &status) != 0 || !S_ISREG(status.st_mode)) continue;
    entries.push_back({std::max(std::pair(status.st_atim.tv_sec, status.st_atim.tv_nsec),
                                std::pair(status.st_mtim.tv_sec, status.st_mtim.tv_nsec)),
                       static_cast<std::uint64_t>(status.st_size), entry->path()});
    total += entries.back().size;
  }
  if (total <= limit) return;
  std::ranges::sort(entries, {}, &Entry::used);
  // Going well below the limit spares the next runs this work.
  for (auto entry = entries.begin(); entry != entries.end() && total > limit / 4 * 3; ++entry)
    if (fs::remove(entry->path, error)) total -= entry->size;
}

} // namespace warplint::engine
