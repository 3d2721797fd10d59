// The files that Clang sees: built-in headers, the overlay, and the disk, read as the rest of warplint reads it.
#pragma once

#include "model/parse_request.h"
#include "model/source_text.h"

#include <llvm/Support/VirtualFileSystem.h>

#include <map>
#include <set>
#include <string>
#include <vector>

namespace warplint::frontend {

class FileSystem : public llvm::vfs::ProxyFileSystem {
public:
  struct Source {
    std::string realPath;
    std::string text;       ///< Made fit for Clang, with every offset kept.
    std::uint64_t hash = 0; ///< Of the text before that.
    llvm::vfs::Status status;
  };

  /// Files in `libraryFolders` hold no launch of the project's, and are passed through as they are.
  FileSystem(const Overlay& overlay, std::vector<std::string> libraryFolders);

  /// Adds a file to the built-in folder. `text` must outlive the parse, and a null character must follow it.
  void mount(const std::string& path, llvm::StringRef text) { mounted_[path] = text; }

  /// What was served under this spelling; null for built-in files and those of libraries.
  [[nodiscard]] const Source* source(llvm::StringRef path) const;
  /// The paths that were looked for in vain.
  [[nodiscard]] const std::set<std::string>& absent() const { return absent_; }
  void resetAbsent(std::set<std::string> paths) { absent_ = std::move(paths); }
  /// As FileRead::hash; nothing if the file cannot be read.
  std::optional<std::uint64_t> hashOf(const std::string& path);

  llvm::ErrorOr<llvm::vfs::Status> status(const llvm::Twine& path) override;
  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>> openFileForRead(const llvm::Twine& path) override;
  bool exists(const llvm::Twine& path) override { return static_cast<bool>(status(path)); }

private:
  [[nodiscard]] bool inLibrary(llvm::StringRef path) const;
  [[nodiscard]] std::optional<llvm::StringRef> builtin(const std::string& path) const;
  llvm::ErrorOr<llvm::vfs::Status> sourceStatus(const std::string& path);
  llvm::vfs::Status addSource(const std::string& path, std::string realPath, std::string text,
                              const llvm::vfs::Status& status);

  const Overlay& overlay_;
  std::vector<std::string> libraryFolders_;
  std::map<std::string, llvm::StringRef> mounted_;
  std::map<std::string, Source, std::less<>> sources_;
  std::set<std::string> absent_;
};

/// FileRead::hash of a file that holds `bytes`.
std::uint64_t hashOfFile(llvm::StringRef bytes);

/// Resolves symbolic links as far as the path exists.
std::string realPathOf(const std::string& path);

} // namespace warplint::frontend
