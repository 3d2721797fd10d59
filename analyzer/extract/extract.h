// The last step that sees Clang: a parsed translation unit becomes plain data.
#pragma once

#include "model/ir.h"

#include <clang/Basic/SourceLocation.h>
#include <clang/Lex/Token.h>

#include <functional>
#include <string>
#include <vector>

namespace clang {
class Decl;
class Sema;
} // namespace clang

namespace warplint::extract {

/// Sema is still alive, and has left function templates uninstantiated: extraction instantiates the few that it needs.
struct ParsedUnit {
  clang::Sema& sema;
  /// The top-level declarations of project files, in order, invalid ones included.
  const std::vector<clang::Decl*>& declarations;
  /// The tokens that the parser got from project files, after macro expansion, in order, without annotations.
  const std::vector<clang::Token>& tokens;
  /// Where errors were reported. It grows while extraction instantiates templates.
  const std::vector<clang::SourceLocation>& errors;
  /// The #if branches of project files that were left out.
  const std::vector<clang::SourceRange>& inactive;
  /// Location::file for a project file; empty for system headers, built-in headers and buffers. Cheap to call.
  std::function<const std::string&(clang::FileID)> projectPath;
  bool skipsKernels = false; ///< Another pass has read them.
};

/// Fills everything but Unit::request and Unit::outcome.
ir::Unit lowerUnit(const ParsedUnit& parsed);

} // namespace warplint::extract
