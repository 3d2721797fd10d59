// Code that nvcc accepts and Clang refuses, mended as the tokens go by.
#pragma once

#include <clang/Basic/SourceLocation.h>
#include <clang/Basic/TokenKinds.h>

namespace clang {
class Sema;
class Token;
} // namespace clang

namespace warplint::frontend {

class Dialect {
public:
  /// Call it with each token on its way to the parser. True if it has put another in its place,
  /// which the original will follow.
  bool watch(clang::Sema& sema, clang::Token& token);

  /// Whether an error is about a __shared__ variable with a constructor, of which nvcc only warns.
  /// If so, the variable is restored when the next token comes.
  bool forgives(unsigned diagnostic, clang::SourceLocation at);

private:
  void restoreSharedVariable(clang::Sema& sema);

  clang::Sema* sema_ = nullptr;
  clang::SourceLocation sharedVariable_;
  clang::tok::TokenKind previous_ = clang::tok::unknown;
  int depth_ = -1; ///< Of brackets within a launch's configuration; negative outside one.
};

} // namespace warplint::frontend
