// Paths, and what the file system says about them. Paths are absolute and have no trailing slash.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace warplint::project {

/// `path` as seen from `base`, with "." and ".." folded away.
std::string joinPath(std::string_view base, std::string_view path);
/// With symbolic links resolved, as far as the path exists.
std::string realPath(const std::string& path);
std::string_view folderOf(std::string_view path);
std::string_view nameOf(std::string_view path);
/// Whether `path` is `folder` or lies below it.
bool isWithin(std::string_view path, std::string_view folder);
/// `path` must lie within `folder`.
std::string_view relativeTo(std::string_view path, std::string_view folder);
/// The deepest folder that holds both.
std::string_view commonFolder(std::string_view first, std::string_view second);

bool exists(const std::string& path);
bool isFile(const std::string& path);
bool isFolder(const std::string& path);
/// The paths in `folder` whose names start with `prefix`, sorted.
std::vector<std::string> entriesOf(const std::string& folder, std::string_view prefix = {});
/// Empty if the variable is not set.
std::string environment(const char* name);

enum class FileKind : std::uint8_t { Other, CudaSource, CxxSource, CSource, CudaHeader, Header };
FileKind kindOf(std::string_view path);
bool isSource(FileKind kind);
/// Markdown, a notebook or Python: no source, though it may hold some.
bool isDocument(std::string_view path);

/// Stands for a file's contents: while it is the same, so are they.
struct Stamp {
  std::uint64_t size = 0;
  std::uint64_t inode = 0;
  std::int64_t modified = 0;
  std::int64_t changed = 0;

  bool operator==(const Stamp&) const = default;
  /// A blank stamp vouches for nothing.
  [[nodiscard]] bool vouchesFor(const Stamp& now) const { return changed != 0 && *this == now; }
  /// Blank if the file changed so shortly before `readAt`, or after it, that another change could leave the same times.
  [[nodiscard]] Stamp settledBy(std::int64_t readAt) const;
};

/// Blank if there is no such file.
Stamp stampOf(const std::string& path);
/// Nanoseconds, on the clock that stamps use.
std::int64_t fileClock();

std::uint64_t hashOf(std::string_view bytes);

} // namespace warplint::project
