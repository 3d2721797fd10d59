// Most functions in a project's headers are of no use to the file at hand, and their bodies are up to half of its
// parse. So they are put aside. A template's is parsed when it is instantiated, and another's if code in use names it.
#pragma once

#include <clang/Lex/Token.h>

#include <vector>

namespace clang {
class FunctionDecl;
class Sema;
} // namespace clang

namespace warplint::frontend {

class DeferredBodies {
public:
  /// `tokens` are those that the parser has got from project files so far.
  explicit DeferredBodies(const std::vector<clang::Token>& tokens) : tokens_(tokens) {}

  /// Whether to skip the body that starts at `current`. Clang puts those of templates aside itself.
  bool defer(clang::FunctionDecl& function, const clang::Token& current);

  /// Call it at the end of the file.
  void parseThoseInUse(clang::Sema& sema) const;

  struct Skipped {
    clang::FunctionDecl* function = nullptr;
    unsigned brace = 0; ///< An index of the tokens.
  };
  std::vector<Skipped> skipped;

private:
  const std::vector<clang::Token>& tokens_;
};

} // namespace warplint::frontend
