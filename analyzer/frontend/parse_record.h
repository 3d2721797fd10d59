// What is gathered while Clang runs.
#pragma once

#include "frontend/deferred_bodies.h"
#include "frontend/dialect.h"
#include "frontend/file_system.h"
#include "frontend/parse.h"

#include <clang/Basic/SourceManager.h>

namespace clang {
class Decl;
class Parser;
} // namespace clang

namespace warplint::frontend {

struct Record {
  const ParseJob& job;
  const Rung& rung;
  FileSystem& files;
  Pass pass;
  llvm::DenseMap<clang::FileID, const FileSystem::Source*> projectFiles{};
  bool inProjectFile = false;
  bool inFileItself = false;
  std::size_t tokensOfFile = 0;
  Dialect dialect;
  std::vector<clang::Token> tokens;
  std::vector<clang::Decl*> declarations; ///< The top-level ones of project files.
  DeferredBodies deferred{tokens};
  const clang::Parser* parser = nullptr; ///< Until the end of the file.
  std::vector<clang::SourceLocation> errors;
  std::vector<clang::SourceRange> inactive;
  std::map<std::string, std::uint64_t> filesRead;
  clang::SourceRange preamble; ///< The locations that came from a stored preamble.

  [[nodiscard]] const FileSystem::Source* projectFile(const clang::SourceManager& sources,
                                                      clang::SourceLocation at) const {
    return projectFiles.lookup(sources.getFileID(sources.getExpansionLoc(at)));
  }
  [[nodiscard]] bool isInPrelude(const clang::SourceManager& sources, clang::SourceLocation at) const {
    return sources.isLoadedSourceLocation(at) && (at < preamble.getBegin() || preamble.getEnd() <= at);
  }
};

} // namespace warplint::frontend
