// Builds the nodes and tables of an ir::Unit. Both ways of lowering, from the AST and from tokens, share it, so that
// they agree on places, sites and what library functions mean.
#pragma once

#include "extract/extract.h"
#include "extract/token_index.h"

#include <clang/AST/Expr.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringMap.h>

#include <optional>

namespace clang {
class ASTContext;
class QualType;
} // namespace clang

namespace warplint::extract {

using ir::NodeId;
using ir::Op;
using Nodes = llvm::SmallVector<NodeId, 8>;

class UnitBuilder {
public:
  explicit UnitBuilder(const ParsedUnit& parsed);

  const ParsedUnit& parsed;
  clang::ASTContext& context;
  const clang::SourceManager& sources;
  const TokenIndex tokens;
  ir::Unit unit;

  NodeId add(ir::Node node, llvm::ArrayRef<NodeId> children = {});
  NodeId integer(std::int64_t value, ir::Type type = ir::Type::I32);
  NodeId real(double value);
  /// One literal token. It keeps its place, and the name of the macro that it came through.
  NodeId literal(std::int64_t value, ir::Type type, clang::SourceLocation location);
  /// Gives `value` the name of a macro that stands for just this constant expression.
  NodeId wholeMacro(const clang::ParenExpr& expression, NodeId value);
  NodeId named(llvm::StringRef name, ir::Span definition, NodeId constant);
  NodeId unknown(ir::Type type, llvm::ArrayRef<NodeId> children = {});
  NodeId local(unsigned index);
  NodeId load(NodeId address, ir::Type type);
  NodeId field(NodeId address, llvm::StringRef name);
  NodeId decay(NodeId array, std::int64_t itemBytes);
  NodeId binary(ir::Operator op, NodeId left, NodeId right, ir::Type type, ir::Span span = {});
  NodeId cast(NodeId value, ir::Type type);
  /// Rounds a floating value to single precision.
  NodeId single(NodeId value);
  /// A name that is declared nowhere, or whose definition did not parse.
  NodeId unknownName(llvm::StringRef name, ir::Type type, ir::Span span);
  /// A label that a later goto jumps back to becomes the head of a loop.
  NodeId block(llvm::ArrayRef<NodeId> steps);
  NodeId logical(bool isAnd, NodeId left, NodeId right);
  NodeId member(llvm::StringRef name, NodeId value);
  NodeId item(std::size_t index, NodeId value);
  NodeId dim3(llvm::ArrayRef<NodeId> extents);
  /// Puts `value` in a new local of `locals` and yields its address.
  NodeId temporary(std::vector<ir::Local>& locals, NodeId value);
  std::int64_t intern(llvm::StringRef text);

  /// What min, ceil and their kind compute from these values.
  std::optional<NodeId> arithmeticCall(llvm::StringRef name, llvm::ArrayRef<NodeId> values, ir::Type type);
  /// A member of cudaDeviceProp, or an item of one, that every GPU shares.
  std::optional<NodeId> deviceLimit(llvm::StringRef member, std::optional<std::int64_t> index = std::nullopt);
  std::optional<NodeId> builtinVariable(llvm::StringRef variable, llvm::StringRef axis);
  NodeId chevronLaunch(clang::SourceLocation marker, NodeId kernel, llvm::ArrayRef<NodeId> configuration,
                       llvm::ArrayRef<NodeId> arguments);
  std::optional<NodeId> apiLaunch(clang::SourceLocation marker, llvm::StringRef api, llvm::ArrayRef<NodeId> values);
  /// Whether each launch in `range` has been lowered since `firstNode` was added.
  [[nodiscard]] bool loweredLaunches(TokenRange range, NodeId firstNode) const;

  [[nodiscard]] ir::Type typeOf(clang::QualType type) const;
  [[nodiscard]] std::int64_t sizeOf(clang::QualType type) const;
  /// Where a person sees this range: inside a macro's body, the macro's use.
  ir::Span span(clang::SourceRange range);
  ir::Span span(TokenRange range);
  /// The range if its text is exactly these tokens, so that it can be edited.
  ir::Span exactSpan(clang::SourceRange range);
  std::uint32_t fileOf(clang::SourceLocation location);
  [[nodiscard]] std::string spelling(TokenRange range) const;

private:
  [[nodiscard]] llvm::StringRef macroBodyAt(clang::SourceLocation location) const;
  NodeId namedByMacroAt(clang::SourceLocation location, NodeId constant);
  ir::Span fileSpan(clang::SourceLocation begin, clang::SourceLocation end);
  ir::Span exactSpan(TokenRange range);
  ir::Site describe(const LaunchTokens& launch);
  std::optional<NodeId> launch(clang::SourceLocation marker, ir::LaunchForm form, llvm::ArrayRef<NodeId> parts);

  llvm::StringMap<std::int64_t> strings_;
  llvm::StringMap<std::uint32_t> filesByPath_;
  llvm::DenseMap<clang::FileID, std::uint32_t> files_;
  llvm::DenseMap<clang::SourceLocation, std::uint32_t> siteAt_;
  std::vector<NodeId> lastLaunchNode_; ///< For each site.
};

/// Whether UnitBuilder::arithmeticCall may know this name.
bool isArithmeticFunction(llvm::StringRef name);

} // namespace warplint::extract
