// Gives functions and globals their place in the unit, and decides which bodies are worth lowering.
#pragma once

#include "extract/unit_builder.h"

#include <clang/AST/DeclCXX.h>

#include <deque>

namespace warplint::extract {

/// A body that waits to be lowered. It has a declaration, tokens, or both.
struct PendingBody {
  std::uint32_t function = 0;
  const clang::FunctionDecl* declaration = nullptr;
  const BodyTokens* tokens = nullptr;
};

class Declarations {
public:
  explicit Declarations(UnitBuilder& builder);

  /// Registers the function, and queues its body if the rules can need it.
  std::uint32_t function(const clang::FunctionDecl& declaration);
  /// A function that Clang dropped altogether.
  std::uint32_t orphan(const BodyTokens& body);
  [[nodiscard]] std::optional<std::uint32_t> orphanNamed(llvm::StringRef name) const;
  /// A function known by its name alone.
  std::uint32_t undeclared(llvm::StringRef qualified, ir::Provenance provenance, bool method = false);
  /// The index, and whether it is new, in which case the caller lowers its initial value.
  std::pair<std::uint32_t, bool> global(const clang::VarDecl& variable);

  std::optional<PendingBody> nextPending();
  /// The tokens of the function that is, or holds, this one.
  [[nodiscard]] const BodyTokens* tokensOf(const clang::FunctionDecl& declaration) const;
  [[nodiscard]] bool isLowered(const BodyTokens& body) const { return lowered_.contains(&body); }
  /// Null if it has no body, or is one instantiation too many.
  const clang::FunctionDecl* instantiated(const clang::FunctionDecl& declaration);
  [[nodiscard]] bool isOverLimit(const clang::FunctionDecl& declaration) const {
    return overLimit_.contains(&declaration);
  }
  bool inProject(const clang::Decl& declaration) { return builder_.fileOf(declaration.getLocation()) != 0; }
  [[nodiscard]] bool hasErrorIn(ir::Span span);
  [[nodiscard]] llvm::ArrayRef<const clang::CXXMethodDecl*> overriders(const clang::CXXMethodDecl& method) const;
  [[nodiscard]] bool isOverrider(const clang::CXXMethodDecl& method) const;
  void noteOverrider(const clang::CXXMethodDecl& method);

private:
  ir::Function describe(const clang::FunctionDecl& declaration);
  void readLaunchBounds(const clang::FunctionDecl& declaration, ir::Function& function);
  [[nodiscard]] bool worthLowering(const clang::FunctionDecl& declaration, const BodyTokens* body) const;
  std::uint32_t append(ir::Function function);

  UnitBuilder& builder_;
  llvm::DenseMap<const clang::Decl*, std::uint32_t> indices_;
  llvm::StringMap<std::uint32_t> byName_;
  llvm::StringMap<std::uint32_t> orphans_;
  llvm::DenseMap<const clang::FunctionDecl*, unsigned> instantiations_;
  llvm::DenseMap<const clang::Decl*, llvm::SmallVector<const clang::CXXMethodDecl*, 2>> overriders_;
  llvm::DenseSet<const BodyTokens*> lowered_;
  llvm::DenseSet<const clang::FunctionDecl*> overLimit_;
  std::deque<PendingBody> pending_;
  std::vector<ir::Span> errors_;
  std::vector<ir::Span> inactive_;
  unsigned deviceTokens_ = 0;
};

std::string qualifiedName(const clang::NamedDecl& declaration);
llvm::StringRef plainName(const clang::NamedDecl* declaration);
bool isKernel(const clang::FunctionDecl& declaration);
/// Explicitly marked for the device, or a lambda inside such a function.
bool runsOnDevice(const clang::FunctionDecl& declaration);
const clang::FunctionDecl& patternOf(const clang::FunctionDecl& declaration);

} // namespace warplint::extract
