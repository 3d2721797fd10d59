#include "extract/extract.h"

#include "extract/printf_calls.h"
#include "extract/token_lowering.h"

#include <clang/AST/ASTLambda.h>
#include <clang/AST/DeclFriend.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Sema/Sema.h>

namespace warplint::extract {
using clang::FunctionDecl;
using llvm::dyn_cast;
namespace {

bool mayGiveSize(const clang::CXXMethodDecl& method, const BodyTokens& body) {
  constexpr unsigned kLongestGetter = 40;
  const clang::QualType result = method.getReturnType();
  return body.body.size() <= kLongestGetter && (result->isIntegerType() || recordName(result) == "dim3");
}

class Extraction {
public:
  explicit Extraction(const ParsedUnit& parsed) : builder_(parsed), declarations_(builder_) {}

  ir::Unit run() && {
    for (const clang::Decl* declaration : builder_.parsed.declarations) gather(*declaration);
    const std::vector<const BodyTokens*> orphans = findOrphans();
    for (const BodyTokens* body : orphans)
      if (body->effectful) declarations_.orphan(*body);
    for (const Definition& each : definitions_)
      if (!each.function->isDependentContext() && isEntry(each)) declarations_.function(*each.function);
    addFinalizers();
    lowerPending();
    lowerUnusedTemplates();
    collectPrintfs(orphans);
    if (!builder_.loweredLaunches({0, builder_.tokens.size()}, 1)) ++builder_.unit.damage;
    builder_.unit.outline = ir::outlineOf(builder_.unit);
    return std::move(builder_.unit);
  }

private:
  struct Definition {
    const FunctionDecl* function = nullptr;
    const BodyTokens* body = nullptr;
  };

  void gatherFunction(const FunctionDecl& function) {
    if (!seen_.insert(&function).second) return;
    const BodyTokens* body = declarations_.tokensOf(function);
    const auto* method = dyn_cast<clang::CXXMethodDecl>(&function);
    // An override that is defined elsewhere may launch too.
    if (method != nullptr && method->isVirtual() && !method->isDependentContext() &&
        (body == nullptr || body->effectful || mayGiveSize(*method, *body)))
      declarations_.noteOverrider(*method);
    if (body != nullptr && (function.isThisDeclarationADefinition() || function.isTemplateInstantiation()))
      definitions_.push_back({&function, body});
  }

  void gather(const clang::Decl& declaration) {
    if (const auto* function = dyn_cast<FunctionDecl>(&declaration)) {
      gatherFunction(*function);
    } else if (const auto* pattern = dyn_cast<clang::FunctionTemplateDecl>(&declaration)) {
      gatherFunction(*pattern->getTemplatedDecl());
      for (const FunctionDecl* instance : pattern->specializations()) gatherFunction(*instance);
    } else if (const auto* record = dyn_cast<clang::ClassTemplateDecl>(&declaration)) {
      gather(*record->getTemplatedDecl());
      for (const clang::Decl* instance : record->specializations()) gather(*instance);
    } else if (const auto* befriended = dyn_cast<clang::FriendDecl>(&declaration)) {
      if (const auto* inner = dyn_cast_or_null<FunctionDecl>(befriended->getFriendDecl())) gatherFunction(*inner);
    } else if (const auto* variable = dyn_cast<clang::VarDecl>(&declaration)) {
      if (variable->isFileVarDecl() && !variable->isTemplated() && variable->hasInit()) globals_.push_back(variable);
    } else if (const auto* scope = dyn_cast<clang::DeclContext>(&declaration)) {
      if (!seen_.insert(&declaration).second) return;
      for (const clang::Decl* inner : scope->decls()) gather(*inner);
    }
  }

  [[nodiscard]] std::vector<const BodyTokens*> findOrphans() const {
    std::vector<const BodyTokens*> orphans;
    if (builder_.parsed.errors.empty()) return orphans;
    llvm::DenseSet<const BodyTokens*> claimed;
    for (const Definition& each : definitions_) claimed.insert(each.body);
    for (const BodyTokens& body : builder_.tokens.bodies())
      if (!claimed.contains(&body)) orphans.push_back(&body);
    return orphans;
  }

  /// Whether other code may call it, so that it is lowered even if nothing here does.
  [[nodiscard]] bool isEntry(const Definition& definition) const {
    const FunctionDecl& function = *definition.function;
    const bool inMainFile = builder_.sources.isInMainFile(patternOf(function).getLocation());
    const bool linkable = inMainFile && function.isExternallyVisible() && !function.isInlined();
    if (!function.isTemplateInstantiation())
      return definition.body->launches || linkable || (inMainFile && !runsOnDevice(function));
    if (function.getTemplateSpecializationKind() == clang::TSK_ExplicitInstantiationDefinition)
      return definition.body->launches ||
             (runsOnDevice(function) ? isKernel(function) : inMainFile && definition.body->effectful);
    const auto* method = dyn_cast<clang::CXXMethodDecl>(&function);
    return definition.body->launches && method != nullptr && method->isVirtual() &&
           function.getTemplateSpecializationKind() == clang::TSK_ImplicitInstantiation;
  }

  void addFinalizers() {
    AstLowering lowering(builder_, declarations_);
    for (const clang::VarDecl* variable : globals_) {
      if (!builder_.sources.isInMainFile(variable->getLocation())) continue;
      // A lambda or table at file scope is reached through its variable only.
      if (llvm::isa<clang::LambdaExpr>(variable->getInit()->IgnoreImplicit())) lowering.globalAddress(*variable);
      if (const NodeId action =
              lowering.destroy(variable->getType(), [&] { return lowering.globalAddress(*variable); }))
        builder_.unit.finalizers.push_back(action);
    }
  }

  /// Nothing if the AST does not hold all that the tokens do.
  std::optional<NodeId> lowerFromAst(const PendingBody& pending, const FunctionDecl& definition,
                                     std::vector<ir::Local>& locals) {
    const auto firstNode = static_cast<NodeId>(builder_.unit.nodes.size());
    if (definition.isInvalidDecl() || declarations_.hasErrorIn(builder_.unit.functions[pending.function].span))
      return std::nullopt;
    AstLowering lowering(builder_, declarations_);
    const NodeId body = lowering.lowerFunction(definition);
    locals = lowering.takeLocals();
    if (lowering.metDamage()) return std::nullopt;
    for (const clang::LambdaExpr* lambda : lowering.unusedLambdas()) unusedLambdas_.emplace_back(pending, lambda);
    // Lambdas are lowered apart and `if constexpr` discards code, so a missing launch proves damage only without them.
    const bool whole = pending.tokens == nullptr || builder_.parsed.errors.empty() ||
                       definition.isTemplateInstantiation() || definition.getParentFunctionOrMethod() != nullptr ||
                       lowering.metLambda() || builder_.loweredLaunches(pending.tokens->body, firstNode);
    return whole ? std::optional(body) : std::nullopt;
  }

  void lowerBody(const PendingBody& pending, bool fromTokens = false) {
    const FunctionDecl* declaration = pending.declaration;
    const bool pattern = declaration != nullptr && declaration->isDependentContext();
    const FunctionDecl* definition =
        declaration != nullptr && !pattern && !fromTokens ? declarations_.instantiated(*declaration) : nullptr;
    auto firstNode = static_cast<NodeId>(builder_.unit.nodes.size());
    std::vector<ir::Local> locals;
    std::optional<NodeId> body = definition != nullptr ? lowerFromAst(pending, *definition, locals) : std::nullopt;
    const bool damaged = !body && (declaration == nullptr || definition != nullptr || declaration->isInvalidDecl() ||
                                   declarations_.hasErrorIn(builder_.unit.functions[pending.function].span));
    // Device code is read for proofs, which guesses cannot give; and a nested function shares its parent's tokens.
    const bool recoverable = pending.tokens != nullptr &&
                             (declaration == nullptr ||
                              (declaration->getParentFunctionOrMethod() == nullptr &&
                               (pending.tokens->launches || !builder_.unit.functions[pending.function].deviceOnly)));
    const bool recovered = !body && recoverable;
    if (recovered) {
      firstNode = static_cast<NodeId>(builder_.unit.nodes.size());
      TokenLowering lowering(builder_, declarations_, declaration);
      body = lowering.lowerFunction(*pending.tokens);
      locals = lowering.takeLocals();
    }
    ir::Function& function = builder_.unit.functions[pending.function];
    function.body = body.value_or(ir::kNoNode);
    function.firstNode = firstNode;
    function.lastNode = static_cast<NodeId>(builder_.unit.nodes.size() - 1);
    function.locals = std::move(locals);
    function.recovered = recovered;
    function.damaged = damaged;
    function.overLimit = declaration != nullptr && declarations_.isOverLimit(*declaration);
    if (declaration == nullptr)
      function.parameters =
          static_cast<std::uint32_t>(builder_.tokens.split(builder_.tokens.inside(pending.tokens->parameters)).size());
    else if (recovered && pattern)
      function.parameters += static_cast<std::uint32_t>(
          llvm::count_if(templateParametersOf(*declaration), llvm::IsaPred<clang::NonTypeTemplateParmDecl>));
    if (damaged && (function.kernel || (pending.tokens != nullptr && pending.tokens->launches))) ++builder_.unit.damage;
  }

  void lowerPending() {
    while (const auto pending = declarations_.nextPending()) lowerBody(*pending);
    // Only a library calls these, so their launches are in no instantiation.
    for (const auto& [holder, lambda] : std::exchange(unusedLambdas_, {})) {
      const auto brace = builder_.tokens.indexOf(lambda->getBody()->getBeginLoc());
      if (!brace || builder_.loweredLaunches(builder_.tokens.inside(*brace), 1) ||
          holder.declaration->getParentFunctionOrMethod() != nullptr)
        continue;
      if (!lambda->getDependentCallOperator()->specializations().empty()) continue;
      lowerBody(holder, true);
      lowerPending();
    }
  }

  /// Callers come after their callees, so going backwards lowers each template once, with the arguments that it is
  /// given.
  void lowerUnusedTemplates() {
    for (const Definition& each : llvm::reverse(definitions_)) {
      // An error can cost a template its instantiations, and another file's launch its checking caller.
      const bool mayCheck = !builder_.parsed.errors.empty() && each.body->effectful && !runsOnDevice(*each.function) &&
                            builder_.sources.isInMainFile(each.function->getLocation());
      if (!each.function->isDependentContext() || !(each.body->launches || mayCheck) ||
          declarations_.isLowered(*each.body))
        continue;
      declarations_.function(*each.function);
      lowerPending();
    }
  }

  void collectPrintfs(const std::vector<const BodyTokens*>& orphans) {
    // Lowering has instantiated templates, and with them new ones.
    definitions_.clear();
    seen_.clear();
    for (const clang::Decl* declaration : builder_.parsed.declarations) gather(*declaration);
    llvm::DenseMap<const BodyTokens*, bool> prints;
    for (const auto [function, body] : definitions_) {
      const auto [entry, added] = prints.try_emplace(body, false);
      if (added) entry->second = builder_.tokens.mentions(body->body, "printf");
      if (!entry->second) continue;
      const bool wanted = function->isTemplateInstantiation() && runsOnDevice(*function) && function->isReferenced();
      if (const FunctionDecl* definition = wanted ? declarations_.instantiated(*function) : function->getDefinition())
        collectPrintfCalls(builder_, declarations_, *definition);
      if (!builder_.parsed.errors.empty() && !function->isTemplateInstantiation())
        recoverPrintfCalls(builder_, *body, function);
    }
    for (const BodyTokens* body : orphans) recoverPrintfCalls(builder_, *body, nullptr);
    builder_.unit.damage += static_cast<std::uint32_t>(
        llvm::count_if(builder_.unit.printfs, [](const PrintfCall& call) { return call.damaged; }));
  }

  UnitBuilder builder_;
  Declarations declarations_;
  std::vector<Definition> definitions_;
  std::vector<const clang::VarDecl*> globals_;
  std::vector<std::pair<PendingBody, const clang::LambdaExpr*>> unusedLambdas_;
  llvm::DenseSet<const clang::Decl*> seen_;
};

} // namespace

ir::Unit lowerUnit(const ParsedUnit& parsed) { return Extraction(parsed).run(); }

} // namespace warplint::extract
