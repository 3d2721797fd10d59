#include "frontend/file_system.h"

#include "frontend/builtin_files.h"
#include "frontend/chevrons.h"
#include "frontend/system_folders.h"

#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/xxhash.h>

#include <algorithm>
#include <filesystem>

namespace warplint::frontend {
namespace {

using llvm::sys::fs::file_type;
using llvm::vfs::Status;

std::error_code notFound() { return std::make_error_code(std::errc::no_such_file_or_directory); }

Status madeUpStatus(const std::string& path, llvm::StringRef identity, file_type type, std::size_t size = 0) {
  constexpr std::uint64_t noDevice = ~std::uint64_t{0};
  return {path, {noDevice, llvm::xxh3_64bits(identity)}, {}, 0, 0, size, type, llvm::sys::fs::all_read};
}

/// A lone carriage return ends a line too. With this, the scans of the text need not know.
void endLinesWithLineFeeds(std::string& text) {
  for (std::size_t at = text.find('\r'); at != std::string::npos; at = text.find('\r', at + 1))
    if (text[at + 1] != '\n') text[at] = '\n';
}

class TextFile : public llvm::vfs::File {
public:
  TextFile(Status status, llvm::StringRef text) : status_(std::move(status)), text_(text) {}

  llvm::ErrorOr<Status> status() override { return status_; }
  llvm::ErrorOr<std::unique_ptr<llvm::MemoryBuffer>> getBuffer(const llvm::Twine& /*name*/, std::int64_t /*size*/,
                                                               bool nullTerminated, bool /*isVolatile*/) override {
    return llvm::MemoryBuffer::getMemBuffer(text_, status_.getName(), nullTerminated);
  }
  std::error_code close() override { return {}; }

private:
  Status status_;
  llvm::StringRef text_;
};

} // namespace

FileSystem::FileSystem(const Overlay& overlay, std::vector<std::string> libraryFolders)
    : ProxyFileSystem(llvm::vfs::getRealFileSystem()), overlay_(overlay), libraryFolders_(std::move(libraryFolders)) {}

const FileSystem::Source* FileSystem::source(llvm::StringRef path) const {
  const auto found = sources_.find(std::string_view(path));
  return found == sources_.end() ? nullptr : &found->second;
}

std::optional<std::uint64_t> FileSystem::hashOf(const std::string& path) {
  if (!exists(path)) return std::nullopt;
  if (const Source* served = source(path)) return served->hash;
  const auto bytes = getBufferForFile(path);
  return bytes ? std::optional(hashOfFile((*bytes)->getBuffer())) : std::nullopt;
}

bool FileSystem::inLibrary(llvm::StringRef path) const {
  return std::ranges::any_of(libraryFolders_, [&](const std::string& folder) { return isBelow(path, folder); });
}

std::optional<llvm::StringRef> FileSystem::builtin(const std::string& path) const {
  if (const auto found = mounted_.find(path); found != mounted_.end()) return found->second;
  return builtinText(path);
}

llvm::ErrorOr<Status> FileSystem::status(const llvm::Twine& path) {
  const std::string name = path.str();
  if (isBuiltinPath(name)) {
    llvm::SmallString<128> normal(name);
    llvm::sys::path::remove_dots(normal, /*remove_dot_dot=*/true);
    const std::optional<llvm::StringRef> text = builtin(name);
    // Any other name passes for a folder: Clang then fails to open it as a header, which is all that matters.
    return madeUpStatus(name, normal, text ? file_type::regular_file : file_type::directory_file,
                        text.value_or("").size());
  }
  llvm::ErrorOr<Status> result = inLibrary(name) ? getUnderlyingFS().status(name) : sourceStatus(name);
  if (result.getError() == notFound()) absent_.insert(name);
  return result;
}

llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> FileSystem::openFileForRead(const llvm::Twine& path) {
  const std::string name = path.str();
  const llvm::ErrorOr<Status> found = status(name);
  if (!found) return found.getError();
  if (const std::optional<llvm::StringRef> text = builtin(name)) return std::make_unique<TextFile>(*found, *text);
  if (found->isDirectory()) return std::make_error_code(std::errc::is_a_directory);
  if (const Source* served = source(name)) return std::make_unique<TextFile>(served->status, served->text);
  if (!found->isRegularFile()) return std::make_error_code(std::errc::invalid_argument);
  return getUnderlyingFS().openFileForRead(name);
}

llvm::ErrorOr<Status> FileSystem::sourceStatus(const std::string& path) {
  if (const Source* known = source(path)) return known->status;
  std::string diskPath = path;
  llvm::ErrorOr<Status> onDisk = getUnderlyingFS().status(diskPath);
  if (!onDisk && path.find('\\') != std::string::npos) {
    std::ranges::replace(diskPath, '\\', '/'); // An #include written on Windows.
    onDisk = getUnderlyingFS().status(diskPath);
    if (!onDisk) absent_.insert(diskPath);
  }
  if (onDisk ? onDisk->isDirectory() : overlay_.empty()) return onDisk;

  std::string realPath = realPathOf(diskPath);
  const auto overlaid = overlay_.lower_bound(realPath);
  if (overlaid != overlay_.end() && overlaid->first == realPath) {
    const Status status = madeUpStatus(path, realPath, file_type::regular_file);
    return addSource(path, std::move(realPath), overlaid->second, status);
  }
  if (!onDisk) {
    const auto inside = overlay_.lower_bound(realPath + '/');
    if (inside == overlay_.end() || !isBelow(inside->first, realPath)) return onDisk;
    return madeUpStatus(path, realPath, file_type::directory_file);
  }
  // Reading a pipe or a device might never end.
  if (!onDisk->isRegularFile()) return std::make_error_code(std::errc::invalid_argument);
  const auto bytes = llvm::MemoryBuffer::getFile(diskPath, /*IsText=*/false, /*RequiresNullTerminator=*/false,
                                                 /*IsVolatile=*/true);
  if (!bytes) return bytes.getError();
  return addSource(path, std::move(realPath), SourceText::decode((*bytes)->getBuffer().str()).text(), *onDisk);
}

Status FileSystem::addSource(const std::string& path, std::string realPath, std::string text, const Status& status) {
  Source& added = sources_[path];
  added.realPath = std::move(realPath);
  added.hash = llvm::xxh3_64bits(text);
  added.text = std::move(text);
  endLinesWithLineFeeds(added.text);
  joinChevrons(added.text);
  added.status = Status::copyWithNewSize(Status::copyWithNewName(status, path), added.text.size());
  return added.status;
}

std::uint64_t hashOfFile(llvm::StringRef bytes) { return llvm::xxh3_64bits(SourceText::decode(bytes.str()).text()); }

std::string realPathOf(const std::string& path) {
  std::error_code error;
  const std::filesystem::path resolved = std::filesystem::weakly_canonical(path, error);
  return error ? path : resolved.string();
}

} // namespace warplint::frontend
