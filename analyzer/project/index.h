// The scans of a project's files, kept up to date with the disk and with unsaved text.
#pragma once

#include "model/source_text.h"
#include "project/files.h"
#include "project/scan.h"

#include <map>
#include <memory>
#include <string>
#include <vector>

namespace warplint::project {

using FileId = std::uint32_t;

struct IndexedFile {
  std::string path;
  Stamp stamp;
  std::uint64_t hash = 0; ///< Of SourceText::text().
  std::uint64_t size = 0;
  bool readable = false;
  FileScan scan;

  auto fields() { return std::tie(path, stamp, hash, size, readable, scan); }
};

/// Sorted by path. A FileId is a position in it.
using IndexedFiles = std::vector<const IndexedFile*>;

class Index {
public:
  /// Starts from what save() gave; bytes that make no sense are ignored.
  void restore(std::string_view saved);
  [[nodiscard]] std::string save();
  [[nodiscard]] bool unsaved() const { return unsaved_; }

  /// Scans those of the real paths that are new or changed. The results live until the next forgetUnused().
  IndexedFiles update(std::vector<std::string> paths, const Overlay& overlay, unsigned jobs);
  void forgetUnused(const IndexedFiles& used);

private:
  std::map<std::string, IndexedFile> onDisk_;
  std::map<std::string, IndexedFile> overlaid_;
  bool unsaved_ = false;
};

} // namespace warplint::project
