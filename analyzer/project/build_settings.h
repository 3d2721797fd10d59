// What the build, the user and the machine say about compiling a file.
#pragma once

#include "project/database.h"
#include "project/files.h"
#include "project/tree.h"

#include <map>
#include <memory>
#include <optional>
#include <set>

namespace warplint::project {

struct BuildOptions {
  std::string database; ///< A file or a folder; empty to search.
  std::string cudaPath; ///< A folder, "none", or empty to search.
  std::vector<std::string> flags;
  std::string workingFolder;
  std::vector<std::string> settingsFlags; ///< Come before `flags`.
  std::string settingsFolder;

  auto fields() { return std::tie(database, cudaPath, flags, workingFolder, settingsFlags, settingsFolder); }
};

/// Parsed databases, kept from one run to the next.
using DatabaseShelf = std::map<std::string, std::pair<Stamp, std::shared_ptr<const Database>>>;

class BuildSettings {
public:
  struct FileFlags {
    BuildFlags flags;   ///< The database's, then the user's.
    bool exact = false; ///< The database has a whole command for this very file, so nothing needs guessing.
    std::vector<std::string> folders; ///< Every include folder, in the order of search.
  };

  /// Throws Error if an option names something that is not there.
  BuildSettings(const Root& root, const Tree& tree, BuildOptions options, DatabaseShelf& shelf);

  /// These throw Error if a database that serves the file is broken.
  const FileFlags& flagsFor(const std::string& file);
  bool lists(const std::string& file) { return ownCommand(file) != nullptr; }

  /// Empty when there is none, or the user wants none.
  std::string toolkit(const BuildFlags& flags);
  const std::vector<std::string>& torchFolders();
  /// "c++20" or later if the nearest build file that names a standard says so; else empty.
  std::string statedStandard(std::string_view folder);
  /// The -D flags in the top folder's build files without which the project's use of Thrust and CUB does not parse.
  const std::vector<std::string>& statedLibraryFlags();
  /// The limit of registers that the nearest build file sets.
  std::vector<std::string> statedRegisterFlags(std::string_view folder);
  /// Changes whenever a database does.
  [[nodiscard]] std::string fingerprint() const;
  [[nodiscard]] const std::set<std::string>& missingResponseFiles() const { return missingResponseFiles_; }
  /// The database that the user named, if it lists no file of the project; else empty.
  std::string idleDatabase();

private:
  const Database& load(const FoundDatabase& found);
  const Command* ownCommand(const std::string& file);

  std::string root_;
  BuildOptions options_;
  DatabaseShelf& shelf_;
  std::vector<FoundDatabase> databases_; ///< The deepest first.
  std::map<std::string, std::shared_ptr<const Database>> loaded_;
  std::map<std::string, FileFlags> flags_;
  std::map<std::string, std::string> toolkits_; ///< By what a command suggests.
  std::optional<std::vector<std::string>> torch_;
  std::optional<std::vector<std::string>> libraryFlags_;
  std::map<std::string, std::vector<std::string>, std::less<>> registerFlags_;
  std::map<std::string, std::string, std::less<>> standards_;
  std::set<std::string> missingResponseFiles_;
};

} // namespace warplint::project
