// A file's preamble is what stands before its first token: its #include lines, and so the project's headers. It is kept
// as a precompiled header on top of the prelude, with all that the parse had recorded by then, so that the next parse
// starts at that token. A unit comes out the same either way.
#pragma once

#include "frontend/header_cache.h"
#include "frontend/parse_record.h"

namespace clang {
class ASTConsumer;
class CompilerInstance;
} // namespace clang

namespace warplint::frontend {

class Preamble {
public:
  /// Finds the stored one, if it is intact and all that it was made from is unchanged.
  Preamble(Record& record, const PrecompiledHeader& prelude, const std::string& settings);
  ~Preamble();
  Preamble(const Preamble&) = delete;
  Preamble& operator=(const Preamble&) = delete;

  void configure(clang::CompilerInstance& compiler);
  /// Null if there is nothing to write. Else it must see the parse from its start.
  std::unique_ptr<clang::ASTConsumer> makeWriter(clang::CompilerInstance& compiler);
  /// Call it before the first token.
  void restore(clang::CompilerInstance& compiler);
  /// Call it after each top-level declaration.
  void keepIfComplete(clang::CompilerInstance& compiler);

private:
  struct Contents;
  class Writer;

  [[nodiscard]] bool isCurrent(const Contents& contents) const;
  [[nodiscard]] Contents describe(clang::CompilerInstance& compiler, unsigned size) const;

  Record& record_;
  const FileSystem::Source& source_;
  std::string file_;
  std::shared_ptr<const PrecompiledHeader> header_;
  std::unique_ptr<Contents> stored_;
  Writer* writer_ = nullptr; ///< Null once the first token has passed.
};

} // namespace warplint::frontend
