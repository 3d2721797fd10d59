// Compiler command lines, in nvcc's or Clang's spelling. Only what changes a parse is kept, and nothing is run.
#pragma once

#include "model/parse_request.h"

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warplint::project {

struct BuildFlags {
  std::optional<Language> language;
  std::string standard;
  std::vector<std::string> quoteFolders;
  std::vector<std::string> includeFolders;
  std::vector<std::string> systemFolders;
  std::vector<std::string> forcedIncludes;
  std::vector<std::string> macroFlags;
  std::vector<std::uint32_t> architectures;
  bool embedsPtx = false;
  bool namesCode = false; ///< Without that, a virtual architecture is embedded as PTX.
  std::optional<bool> perThreadStream;
  std::vector<std::string> registerFlags;
  std::string toolkit; ///< Where the command says that it is.
  std::string output;
  std::vector<std::string> missingResponseFiles;
};

/// How the paths of a command are to be read.
struct PathBase {
  std::string folder;
  std::string movedFrom; ///< Paths within this folder now lie within `movedTo`.
  std::string movedTo;

  [[nodiscard]] std::string resolve(std::string_view path) const;
};

/// Splits as a POSIX shell does, expanding nothing.
std::vector<std::string> splitCommand(std::string_view command);

/// Adds `arguments` to `flags`. They may start with the compiler and its launchers.
void readFlags(const std::vector<std::string>& arguments, const PathBase& base, BuildFlags& flags);

} // namespace warplint::project
