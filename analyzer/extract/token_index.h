// What the token stream tells without the AST: brackets, launch sites, function bodies and who mentions whom.
// It still holds where Clang gave up, so it is both the count of launches and the ground for recovery.
#pragma once

#include <clang/Basic/IdentifierTable.h>
#include <clang/Lex/Token.h>
#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>

#include <optional>
#include <vector>

namespace warplint::extract {

/// Indices into the token stream; `end` is not included.
struct TokenRange {
  unsigned begin = 0;
  unsigned end = 0;

  [[nodiscard]] bool empty() const { return begin >= end; }
  [[nodiscard]] unsigned size() const { return empty() ? 0 : end - begin; }
  [[nodiscard]] bool contains(unsigned index) const { return begin <= index && index < end; }
};

struct LaunchTokens {
  unsigned marker = 0; ///< The `<<<`, or the name of the API.
  bool chevrons = true;
  TokenRange whole;
  TokenRange kernel;
  std::vector<TokenRange> configuration; ///< Between the chevrons, or the API's arguments.
  unsigned arguments = 0;                ///< The `(` of the argument list; 0 if the launch is malformed.
};

struct BodyTokens {
  const clang::IdentifierInfo* name = nullptr; ///< Null for an operator.
  unsigned parameters = 0;                     ///< The `(`.
  TokenRange body;                             ///< With its braces, and a constructor's initializers.
  unsigned brace = 0;
  bool launches = false;  ///< It has a launch, or names a function that does.
  bool effectful = false; ///< It names the CUDA API, an exit or a clock, or a function that does.
};

class TokenIndex {
public:
  explicit TokenIndex(const std::vector<clang::Token>& tokens);

  /// An end-of-file token outside the stream.
  const clang::Token& operator[](unsigned index) const { return index < tokens_.size() ? tokens_[index] : end_; }
  [[nodiscard]] unsigned size() const { return static_cast<unsigned>(tokens_.size()); }
  [[nodiscard]] bool is(unsigned index, clang::tok::TokenKind kind) const { return (*this)[index].is(kind); }
  /// Empty unless the token is an identifier or a keyword.
  [[nodiscard]] llvm::StringRef word(unsigned index) const;
  /// The bracket that pairs with this one; the token itself if there is none.
  [[nodiscard]] unsigned partner(unsigned index) const { return index < partners_.size() ? partners_[index] : index; }
  /// The index after this token, or after the brackets that it opens.
  [[nodiscard]] unsigned skip(unsigned index) const { return std::max(index, partner(index)) + 1; }
  [[nodiscard]] TokenRange inside(unsigned open) const { return {open + 1, partner(open)}; }
  /// The index after the `>` that closes the `<` at `open`, if these can be template arguments.
  [[nodiscard]] std::optional<unsigned> skipAngles(unsigned open) const;
  /// Splits at commas outside brackets and template arguments.
  [[nodiscard]] std::vector<TokenRange> split(TokenRange range) const;
  /// The first such token outside brackets, or range.end.
  [[nodiscard]] unsigned find(TokenRange range, clang::tok::TokenKind kind) const;
  [[nodiscard]] bool mentions(TokenRange range, llvm::StringRef name) const;
  [[nodiscard]] std::optional<unsigned> indexOf(clang::SourceLocation location) const;

  [[nodiscard]] const std::vector<LaunchTokens>& launches() const { return launches_; }
  /// The functions that are not inside another function, in order.
  [[nodiscard]] const std::vector<BodyTokens>& bodies() const { return bodies_; }
  [[nodiscard]] const BodyTokens* bodyAround(unsigned index) const;
  [[nodiscard]] bool leadsToLaunch(const clang::IdentifierInfo* name) const { return launching_.contains(name); }

private:
  void pairBrackets();
  void findLaunches();
  [[nodiscard]] LaunchTokens chevronLaunch(unsigned marker) const;
  [[nodiscard]] unsigned startOfCallee(unsigned end) const;
  void findBodies();
  [[nodiscard]] std::optional<BodyTokens> bodyAfter(unsigned open) const;
  void spreadMentions();

  const std::vector<clang::Token>& tokens_;
  clang::Token end_{};
  std::vector<unsigned> partners_;
  std::vector<LaunchTokens> launches_;
  std::vector<BodyTokens> bodies_;
  llvm::DenseSet<const clang::IdentifierInfo*> launching_;
  llvm::DenseMap<clang::SourceLocation, unsigned> brackets_;
  mutable llvm::DenseMap<clang::SourceLocation, unsigned> everyToken_; ///< Built on first need.
};

bool isLaunchApi(llvm::StringRef name);

} // namespace warplint::extract
