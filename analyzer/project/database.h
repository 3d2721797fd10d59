// compile_commands.json.
#pragma once

#include "project/files.h"
#include "project/flags.h"

#include <map>
#include <string>
#include <vector>

namespace warplint::project {

struct Command {
  std::vector<std::string> arguments;
  PathBase base;
  std::string output;

  /// Reads response files as they are now.
  [[nodiscard]] BuildFlags flags() const;
};

class Database {
public:
  /// Entries for files that are gone are dropped. If none lies within `movedRoot`, the tree is taken to have been
  /// moved there; pass an empty one to rule that out. Throws Error if the file is broken.
  Database(const std::string& file, const std::string& movedRoot);

  /// Null if the file has no entry.
  [[nodiscard]] const Command* find(const std::string& file) const;
  /// The entry of the closest file within `root`, in the same language if there is one. Null if there is none.
  [[nodiscard]] const Command* nearest(const std::string& file, const std::string& root) const;

private:
  /// The shallowest entry of this kind within `folder`; FileKind::Other stands for any.
  [[nodiscard]] const Command* firstWithin(std::string_view folder, FileKind kind) const;

  std::map<std::string, Command> commands_; ///< By real path.
  mutable std::map<std::pair<std::string, FileKind>, const Command*> firstWithin_;
};

/// The CMake or Meson target that an object file belongs to; empty if its path does not say.
std::string targetOf(const std::string& output);

} // namespace warplint::project
