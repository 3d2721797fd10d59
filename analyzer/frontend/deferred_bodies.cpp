#include "frontend/deferred_bodies.h"

#include "extract/token_index.h"

#include <clang/AST/Attr.h>
#include <clang/AST/DeclCXX.h>
#include <clang/Sema/Sema.h>

namespace warplint::frontend {
namespace {

namespace tok = clang::tok;
using clang::FunctionDecl;
using clang::Token;
using extract::BodyTokens;
using extract::TokenIndex;
using extract::TokenRange;

struct Deferred {
  FunctionDecl* function = nullptr;
  const BodyTokens* body = nullptr;
  bool inUse = false;
};

/// Constructors, operators and overrides run without being named, and so do the functions of loops and bindings.
bool runsOnlyByName(const FunctionDecl& function) {
  const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(&function);
  if (function.getIdentifier() == nullptr || (method != nullptr && method->isVirtual())) return false;
  return !llvm::is_contained({"begin", "end", "get", "main"}, function.getName());
}

/// Launches with their callers, and the printf calls of device code, are judged wherever they stand.
bool mattersUnused(const Deferred& deferred, const TokenIndex& index) {
  if (deferred.body->launches) return true;
  const TokenRange range = deferred.body->body;
  return index.mentions(range, "printf") &&
         (deferred.function->hasAttr<clang::CUDADeviceAttr>() || deferred.function->hasAttr<clang::CUDAGlobalAttr>() ||
          index.mentions(range, "device")); // The attribute of a lambda.
}

/// Follows names, from the code that was parsed into the bodies that were not. `all` is in the order of the tokens.
void markThoseInUse(std::vector<Deferred>& all, const TokenIndex& index) {
  std::vector<TokenRange> unread;
  const auto use = [&](Deferred& deferred) {
    deferred.inUse = true;
    unread.push_back(deferred.body->body);
  };
  llvm::DenseMap<const clang::IdentifierInfo*, llvm::SmallVector<Deferred*, 1>> byName;
  llvm::DenseSet<clang::SourceLocation> declaredNames;
  unsigned next = 0;
  for (Deferred& deferred : all) {
    unread.push_back({next, deferred.body->body.begin});
    next = deferred.body->body.end;
    for (const FunctionDecl* declaration : deferred.function->redecls())
      declaredNames.insert(declaration->getLocation());
    if (!runsOnlyByName(*deferred.function) || mattersUnused(deferred, index))
      use(deferred);
    else
      byName[deferred.function->getIdentifier()].push_back(&deferred);
  }
  unread.push_back({next, index.size()});

  while (!unread.empty()) {
    const TokenRange range = unread.back();
    unread.pop_back();
    for (unsigned at = range.begin; at < range.end; ++at) {
      const auto named = index.is(at, tok::identifier) ? byName.find(index[at].getIdentifierInfo()) : byName.end();
      if (named == byName.end() || declaredNames.contains(index[at].getLocation())) continue;
      for (Deferred* deferred : named->second) use(*deferred);
      byName.erase(named);
    }
  }
}

void parseTemplate(clang::Sema& sema, FunctionDecl& function) {
  if (function.isLateTemplateParsed())
    sema.LateTemplateParser(sema.OpaqueParser, *sema.LateParsedTemplateMap[&function]);
}

/// Clang's way with templates serves any function.
void parseSkipped(clang::Sema& sema, FunctionDecl& function, llvm::ArrayRef<Token> tokens) {
  function.setHasSkippedBody(false);
  // Clang enters the parameters in the function each time that it begins the body.
  for (clang::ParmVarDecl* parameter : function.parameters())
    if (function.containsDecl(parameter)) function.removeDecl(parameter);
  clang::CachedTokens copy(tokens);
  sema.MarkAsLateParsedTemplate(&function, &function, copy);
  parseTemplate(sema, function);
}

/// A brace that is never closed has swallowed the rest of the file, which must show as an error.
bool isBalanced(llvm::ArrayRef<Token> tokens) {
  const auto count = [&](tok::TokenKind kind) {
    return llvm::count_if(tokens, [&](const Token& token) { return token.is(kind); });
  };
  return count(tok::l_brace) == count(tok::r_brace);
}

/// The tokens that the parser skipped, from the opening brace.
llvm::ArrayRef<Token> bodyAt(llvm::ArrayRef<Token> tokens, unsigned brace) {
  tokens = tokens.drop_front(brace);
  int depth = 0;
  for (const auto& [index, token] : llvm::enumerate(tokens)) {
    depth += static_cast<int>(token.is(tok::l_brace)) - static_cast<int>(token.is(tok::r_brace));
    if (depth == 0) return tokens.take_front(index + 1);
  }
  return tokens;
}

/// Null if the index does not see this very body.
const BodyTokens* bodyOfTemplate(llvm::ArrayRef<Token> cached, const TokenIndex& index) {
  if (!isBalanced(cached)) return nullptr;
  const auto* brace = llvm::find_if(cached, [](const Token& token) { return token.is(tok::l_brace); });
  const auto at = brace != cached.end() ? index.indexOf(brace->getLocation()) : std::nullopt;
  const BodyTokens* body = at ? index.bodyAround(*at) : nullptr;
  return body != nullptr && index[body->body.end - 1].getLocation() == cached.back().getLocation() ? body : nullptr;
}

} // namespace

bool DeferredBodies::defer(FunctionDecl& function, const Token& current) {
  if (function.isTemplated() || function.getTemplatedKind() != FunctionDecl::TK_NonTemplate ||
      function.isInvalidDecl() || function.getFriendObjectKind() != clang::Decl::FOK_None ||
      function.getParentFunctionOrMethod() != nullptr)
    return false;
  if (!runsOnlyByName(function) || current.isNot(tok::l_brace) || tokens_.empty() ||
      tokens_.back().getLocation() != current.getLocation())
    return false;
  skipped.push_back({&function, static_cast<unsigned>(tokens_.size() - 1)});
  return true;
}

void DeferredBodies::parseThoseInUse(clang::Sema& sema) const {
  if (skipped.empty() && sema.LateParsedTemplateMap.empty()) return;
  const TokenIndex index(tokens_);

  // A body that the index cannot place is parsed at once.
  std::vector<Deferred> all;
  std::vector<FunctionDecl*> unplaced;
  for (const auto& [function, late] : sema.LateParsedTemplateMap) {
    if (const BodyTokens* body = bodyOfTemplate(late->Toks, index))
      all.push_back({late->D->getAsFunction(), body});
    else
      unplaced.push_back(late->D->getAsFunction());
  }
  for (FunctionDecl* function : unplaced) parseTemplate(sema, *function);
  for (const auto [function, brace] : skipped) {
    const BodyTokens* body = index.bodyAround(brace);
    if (body != nullptr && body->brace == brace && isBalanced(bodyAt(tokens_, brace)))
      all.push_back({function, body});
    else
      parseSkipped(sema, *function, bodyAt(tokens_, brace));
  }

  llvm::sort(all, [](const Deferred& a, const Deferred& b) { return a.body->brace < b.body->brace; });
  markThoseInUse(all, index);
  for (const Deferred& deferred : all) {
    FunctionDecl& function = *deferred.function;
    if (function.isTemplated()) {
      if (mattersUnused(deferred, index)) parseTemplate(sema, function);
    } else if (deferred.inUse) {
      parseSkipped(sema, function, bodyAt(tokens_, deferred.body->brace));
    }
  }
}

} // namespace warplint::frontend
