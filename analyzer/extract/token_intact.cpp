// Finds the parts of a damaged function or a template that Clang did understand, so that they mean what they mean in
// any other function.
#include "extract/token_lowering.h"

namespace warplint::extract {
namespace tok = clang::tok;
using clang::Expr;
using clang::Stmt;
using llvm::dyn_cast;
namespace {

bool isPlainLocal(const clang::Decl* declaration) {
  if (llvm::isa<clang::BindingDecl>(declaration)) return true;
  const auto* variable = dyn_cast<clang::VarDecl>(declaration);
  if (variable == nullptr || variable->isInvalidDecl() || !variable->hasLocalStorage()) return false;
  const clang::QualType type = variable->getType();
  // The names of a structured binding become copies, which would not do for a reference.
  return !(llvm::isa<clang::DecompositionDecl>(variable) && type->isReferenceType()) &&
         !type->isInstantiationDependentType() && !type->containsErrors() && !type->isUndeducedType();
}

/// Lambdas and jumps reach beyond the part that they stand in.
bool standsAlone(const Stmt& statement) {
  if (llvm::isa<clang::LambdaExpr, clang::GotoStmt, clang::LabelStmt, clang::ParenListExpr>(statement)) return false;
  if (const auto* expression = dyn_cast<Expr>(&statement))
    return !expression->isInstantiationDependent() && !expression->containsErrors() && !expression->getType().isNull();
  if (const auto* declarations = dyn_cast<clang::DeclStmt>(&statement))
    return llvm::all_of(declarations->decls(), isPlainLocal);
  // What is returned has not been converted yet if the function's type is a template's.
  const auto* exit = dyn_cast<clang::ReturnStmt>(&statement);
  return exit == nullptr || exit->getRetValue() == nullptr || exit->getRetValue()->isPRValue();
}

bool hasLooseCase(const Stmt& statement) {
  if (llvm::isa<clang::SwitchStmt, Expr>(statement)) return false;
  return llvm::isa<clang::SwitchCase>(statement) ||
         llvm::any_of(statement.children(), [](const Stmt* child) { return child != nullptr && hasLooseCase(*child); });
}

} // namespace

void TokenLowering::indexSyntax(const Stmt& statement) {
  for (llvm::SmallVector<const Stmt*> work{&statement}; !work.empty();) {
    const Stmt* each = work.pop_back_val();
    statements_.try_emplace(each->getBeginLoc(), each);
    if (const auto* expression = dyn_cast<Expr>(each)) expressions_[each->getBeginLoc()].push_back(expression);
    for (const Stmt* child : each->children())
      if (child != nullptr) work.push_back(child);
  }
}

bool TokenLowering::isIntact(const Stmt& statement) {
  if (const auto known = intact_.find(&statement); known != intact_.end()) return known->second;
  const bool intact = standsAlone(statement) && llvm::all_of(statement.children(), [&](const Stmt* child) {
                        return child == nullptr || isIntact(*child);
                      });
  return intact_[&statement] = intact;
}

bool TokenLowering::bindVariables(const Stmt& statement, llvm::SmallPtrSetImpl<const clang::Decl*>& own) {
  if (const auto* declarations = dyn_cast<clang::DeclStmt>(&statement))
    for (const clang::Decl* each : declarations->decls()) {
      own.insert(each);
      if (const auto* split = dyn_cast<clang::DecompositionDecl>(each))
        own.insert(split->bindings().begin(), split->bindings().end());
    }
  const auto* reference = dyn_cast<clang::DeclRefExpr>(&statement);
  const clang::ValueDecl* named = reference != nullptr ? reference->getDecl() : nullptr;
  if (llvm::isa_and_nonnull<clang::VarDecl, clang::BindingDecl>(named) &&
      named->getParentFunctionOrMethod() != nullptr && !own.contains(named)) {
    const Variable* variable = findVariable(plainName(named));
    if (variable == nullptr || !isPlainLocal(named) || variable->lambda ||
        variable->shape.reference != named->getType()->isReferenceType())
      return false;
    ast_.bind(*named, variable->local);
  }
  return llvm::all_of(statement.children(),
                      [&](const Stmt* child) { return child == nullptr || bindVariables(*child, own); });
}

std::optional<NodeId> TokenLowering::lowerIntact(const Stmt& part, TokenRange range, bool asStatement) {
  llvm::SmallPtrSet<const clang::Decl*, 8> own;
  if (!isIntact(part) || hasLooseCase(part) || declarations_.hasErrorIn(out_.span(range)) || !bindVariables(part, own))
    return std::nullopt;
  return ast_.lowerPart(part, asStatement, cleanups_);
}

std::optional<NodeId> TokenLowering::intactStatement(TokenRange& rest) {
  const Stmt* whole = statements_.lookup(tokens_[rest.begin].getLocation());
  const auto last = whole != nullptr && isIntact(*whole) ? tokens_.indexOf(whole->getEndLoc()) : std::nullopt;
  if (!last || !rest.contains(*last)) return std::nullopt;
  const unsigned end = *last + (!tokens_.is(*last, tok::semi) && tokens_.is(*last + 1, tok::semi) ? 2 : 1);
  // Clang may have dropped its tail.
  const bool ends = tokens_.is(end - 1, tok::semi) || (tokens_.is(end - 1, tok::r_brace) && !llvm::isa<Expr>(whole));
  const bool takesElse = !llvm::isa<Expr, clang::CompoundStmt, clang::DoStmt, clang::ReturnStmt>(whole);
  if (!ends || (takesElse && tokens_.is(end, tok::kw_else))) return std::nullopt;
  const auto node = lowerIntact(*whole, {rest.begin, end}, true);
  if (!node) return std::nullopt;
  rest.begin = end;
  if (const auto* declarations = dyn_cast<clang::DeclStmt>(whole))
    for (const clang::Decl* each : declarations->decls()) {
      const auto& variable = llvm::cast<clang::VarDecl>(*each);
      const auto name = [&](const clang::ValueDecl& declared) {
        scopes_.back()[plainName(&declared)] = {ast_.localOf(declared), shapeOf(declared.getType())};
      };
      name(variable);
      if (const auto* split = dyn_cast<clang::DecompositionDecl>(&variable))
        for (const clang::BindingDecl* part : split->bindings()) name(*part);
    }
  return node;
}

std::optional<TokenLowering::Operand> TokenLowering::intactExpression(TokenRange range) {
  const auto starting = expressions_.find(tokens_[range.begin].getLocation());
  if (starting == expressions_.end() || tokens_.is(range.begin, tok::l_brace)) return std::nullopt;
  // The innermost is what was written; those around it convert it for a use that may be damaged.
  for (const Expr* each : llvm::reverse(starting->second)) {
    if (each->getEndLoc() != tokens_[range.end - 1].getLocation()) continue;
    if (!isIntact(*each) || each->hasPlaceholderType() || each->getType()->isFunctionType()) break;
    // A name is read as well from its token, and a constant then keeps its name for notes.
    if (llvm::isa<clang::DeclRefExpr>(each)) break;
    const auto node = lowerIntact(*each, range, false);
    if (!node) break;
    return Operand{*node, each->isGLValue(), shapeOf(each->getType())};
  }
  return std::nullopt;
}

} // namespace warplint::extract
