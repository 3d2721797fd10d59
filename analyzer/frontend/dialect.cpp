#include "frontend/dialect.h"

#include <clang/Basic/DiagnosticSema.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Sema.h>

namespace warplint::frontend {
namespace {

namespace tok = clang::tok;

/// Turns <<<grid, {16, 16}>>> into <<<grid, dim3{16, 16}>>>.
bool nameBracedDimension(clang::Sema& sema, clang::Token& token) {
  clang::Preprocessor& preprocessor = sema.getPreprocessor();
  if (preprocessor.isBacktrackEnabled()) return false; // The brace is on record already, and would come twice.
  auto brace = std::make_unique<clang::Token[]>(1);
  brace[0] = token;
  preprocessor.EnterTokenStream(std::move(brace), 1, /*DisableMacroExpansion=*/true, /*IsReinject=*/true);
  token.setKind(tok::identifier);
  token.setIdentifierInfo(preprocessor.getIdentifierInfo("dim3"));
  return true;
}

} // namespace

bool Dialect::watch(clang::Sema& sema, clang::Token& token) {
  sema_ = &sema;
  if (sharedVariable_.isValid()) restoreSharedVariable(sema);
  const bool startsArgument = depth_ == 0 && (previous_ == tok::lesslessless || previous_ == tok::comma);
  previous_ = token.getKind();
  if (token.is(tok::lesslessless)) depth_ = 0;
  if (depth_ < 0) return false;
  if (token.isOneOf(tok::l_paren, tok::l_square, tok::l_brace)) ++depth_;
  if (token.isOneOf(tok::r_paren, tok::r_square, tok::r_brace)) --depth_;
  if (depth_ == 0 && token.isOneOf(tok::greatergreatergreater, tok::semi)) depth_ = -1;
  return startsArgument && token.is(tok::l_brace) && nameBracedDimension(sema, token);
}

bool Dialect::forgives(unsigned diagnostic, clang::SourceLocation at) {
  // An instantiation reads no tokens, so nothing could restore its variable in time.
  if (diagnostic != clang::diag::err_shared_var_init || sema_ == nullptr || sema_->inTemplateInstantiation())
    return false;
  sharedVariable_ = at;
  return true;
}

void Dialect::restoreSharedVariable(clang::Sema& sema) {
  for (clang::Decl* declaration : sema.CurContext->noload_decls())
    if (declaration->getLocation() == sharedVariable_) declaration->setInvalidDecl(false);
  sharedVariable_ = {};
}

} // namespace warplint::frontend
