// All building and running takes place in copies of the project, so the user's tree is only ever read.
#pragma once

#include "base/system.h"

#include <cstdint>

namespace warplint::verify {

/// A folder under TMPDIR, removed with the object.
class Scratch {
public:
  Scratch();
  ~Scratch();
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  [[nodiscard]] const fs::path& path() const { return path_; }

private:
  fs::path path_;
};

bool isTranslationUnit(const fs::path& file);
bool isSource(const fs::path& file);

struct TreeEntry {
  enum class Kind : std::uint8_t { File, Folder, Link };
  fs::path path; ///< Relative.
  Kind kind = Kind::File;
  std::uintmax_t size = 0;
  fs::path target; ///< Of a link within the tree, relative to the tree. A link that leaves it counts as what it names.
};

struct Tree {
  fs::path root;
  std::vector<TreeEntry> entries; ///< Folders before what they hold.
  std::size_t leftOut = 0;
};

/// Leaves out version control, and CMake's build folders, which point back into the original. Unless `whole`, it also
/// leaves out the deepest and the largest files of a huge tree: a single program can lie in any folder.
Tree listTree(const fs::path& root, bool whole);

/// Sources come out newer than all else, so that make builds them again.
void copyTree(const Tree& tree, const fs::path& destination);

/// Writes where the copy of `relative` really lies, creating folders on the way.
void placeFile(const fs::path& copy, const fs::path& relative, std::string_view bytes);

} // namespace warplint::verify
