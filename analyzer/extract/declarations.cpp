#include "extract/declarations.h"

#include "extract/call_form.h"

#include <clang/AST/ASTLambda.h>
#include <clang/AST/Attr.h>
#include <clang/AST/StmtCXX.h>
#include <clang/Sema/Sema.h>
#include <llvm/Support/xxhash.h>

namespace warplint::extract {
using clang::FunctionDecl;
namespace {

// Instantiation is most of what extraction costs. Past these limits, a function leaves a gap.
constexpr unsigned kHostInstantiations = 256;      ///< Of one template.
constexpr unsigned kDeviceTokenBudget = 3'000'000; ///< For all templates of a unit.
constexpr unsigned kSmallBodyTokens = 200;

template <typename Attribute> bool hasExplicit(const clang::Decl& declaration) {
  return llvm::any_of(declaration.getMostRecentDecl()->specific_attrs<Attribute>(),
                      [](const Attribute* attribute) { return !attribute->isImplicit(); });
}

bool isDeviceOnly(const FunctionDecl& declaration) {
  return isKernel(declaration) ||
         (hasExplicit<clang::CUDADeviceAttr>(declaration) && !hasExplicit<clang::CUDAHostAttr>(declaration));
}

/// Units may see different types behind a missing header, so the parameters count by their number and spelling only.
std::string signatureOf(const FunctionDecl& declaration, const std::string& qualified) {
  if (!declaration.isExternallyVisible() || declaration.isMain()) return "";
  if (declaration.isExternC()) return plainName(&declaration).str();
  std::string text;
  llvm::raw_string_ostream out(text);
  const clang::PrintingPolicy policy = declaration.getASTContext().getPrintingPolicy();
  if (declaration.isTemplateInstantiation())
    declaration.getNameForDiagnostic(out, policy, true);
  else
    out << qualified;
  out << '(';
  for (const clang::ParmVarDecl* parameter : declaration.parameters())
    out << parameter->getType().getCanonicalType().getUnqualifiedType().getAsString(policy) << ',';
  return text;
}

std::string parameterTypes(const FunctionDecl& declaration) {
  std::string text = "(";
  for (const clang::ParmVarDecl* parameter : declaration.parameters())
    text += parameter->getType().getCanonicalType().getAsString(declaration.getASTContext().getPrintingPolicy()) + ',';
  return text + ')';
}

std::uint64_t identityOf(const FunctionDecl& declaration, ir::Span span) {
  std::string text = std::to_string(span.begin);
  llvm::raw_string_ostream out(text);
  for (const FunctionDecl* each = &declaration; each != nullptr;
       each = llvm::dyn_cast_or_null<FunctionDecl>(each->getParentFunctionOrMethod()))
    each->getNameForDiagnostic(out, declaration.getASTContext().getPrintingPolicy(), true);
  return llvm::xxh3_64bits(text);
}

std::uint64_t writtenArguments(const FunctionDecl& declaration) {
  const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(&declaration);
  const unsigned first = method != nullptr && method->isInstance() ? 1 : 0;
  std::uint64_t mask = first == 1 && !method->isConst() ? 1 : 0;
  const bool prints = plainName(&declaration).contains("printf");
  for (unsigned i = 0; first + i < 64; ++i) {
    bool writes = !prints && (declaration.isVariadic() || !declaration.hasPrototype());
    if (i < declaration.getNumParams()) {
      const clang::QualType pointee = declaration.getParamDecl(i)->getType()->getPointeeType();
      writes = !pointee.isNull() && !pointee.isConstQualified();
    }
    mask |= static_cast<std::uint64_t>(writes) << (first + i);
  }
  return mask;
}

void noteParameters(const FunctionDecl& declaration, ir::Function& function) {
  for (const clang::ParmVarDecl* parameter : llvm::reverse(declaration.parameters())) {
    const clang::QualType type = parameter->getType().getNonReferenceType().getCanonicalType().getUnqualifiedType();
    if (parameter->isInvalidDecl() || (!type->isRecordType() && !type->isPointerType())) continue;
    const std::string name = type.getAsString(declaration.getASTContext().getPrintingPolicy());
    function.takesTensors |=
        llvm::StringRef(name).ends_with("at::Tensor") || name.find("at::Tensor>") != std::string::npos;
    if (name == "CUstream_st *" && !plainName(parameter).empty() && !parameter->getType()->isReferenceType())
      function.streamParameter =
          static_cast<std::int32_t>(parameter->getFunctionScopeIndex() + (function.method ? 1 : 0));
  }
}

std::string templateArgumentsOf(const FunctionDecl& declaration) {
  const clang::TemplateArgumentList* arguments = declaration.getTemplateSpecializationArgs();
  if (arguments == nullptr) return "";
  std::string text;
  llvm::raw_string_ostream out(text);
  for (const clang::TemplateArgument& whole : arguments->asArray())
    for (const clang::TemplateArgument& each :
         whole.getKind() == clang::TemplateArgument::Pack ? whole.pack_elements() : llvm::ArrayRef(whole)) {
      out << (text.empty() ? "<" : ", ");
      if (each.getKind() == clang::TemplateArgument::Integral)
        out << each.getAsIntegral();
      else
        each.print(declaration.getASTContext().getPrintingPolicy(), out, false);
    }
  return text + '>';
}

bool overlaps(ir::Span outer, ir::Span inner) {
  return inner.file == outer.file && outer.begin <= inner.begin && inner.begin < outer.end;
}

} // namespace

llvm::StringRef plainName(const clang::NamedDecl* declaration) {
  return declaration != nullptr && declaration->getIdentifier() != nullptr ? declaration->getName() : "";
}

std::string qualifiedName(const clang::NamedDecl& declaration) {
  std::string name = declaration.getNameAsString();
  if (const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(&declaration)) {
    if (llvm::isa<clang::CXXConstructorDecl>(method)) name = plainName(method->getParent());
    if (llvm::isa<clang::CXXDestructorDecl>(method)) name = "~" + plainName(method->getParent()).str();
    const auto* outer = llvm::dyn_cast<FunctionDecl>(method->getParent()->getDeclContext());
    if (clang::isLambdaCallOperator(method) && outer != nullptr) return qualifiedName(*outer);
  }
  for (const clang::DeclContext* scope = declaration.getDeclContext(); scope != nullptr; scope = scope->getParent()) {
    const llvm::StringRef outer = plainName(llvm::dyn_cast<clang::NamedDecl>(scope));
    if (!outer.empty() && !scope->isInlineNamespace() && !scope->isFunctionOrMethod())
      name.insert(0, outer.str() + "::");
  }
  return name;
}

bool isKernel(const FunctionDecl& declaration) {
  return declaration.getMostRecentDecl()->hasAttr<clang::CUDAGlobalAttr>();
}

bool runsOnDevice(const FunctionDecl& declaration) {
  if (isKernel(declaration) || hasExplicit<clang::CUDADeviceAttr>(declaration)) return true;
  const auto* outer = llvm::dyn_cast_or_null<FunctionDecl>(declaration.getParentFunctionOrMethod());
  return clang::isLambdaCallOperator(&declaration) && outer != nullptr && runsOnDevice(*outer);
}

const FunctionDecl& patternOf(const FunctionDecl& declaration) {
  const FunctionDecl* pattern = declaration.getTemplateInstantiationPattern();
  if (pattern == nullptr) pattern = &declaration;
  const FunctionDecl* definition = pattern->getDefinition();
  return definition != nullptr ? *definition : *pattern;
}

Declarations::Declarations(UnitBuilder& builder) : builder_(builder) {
  for (const clang::SourceRange range : builder.parsed.inactive) inactive_.push_back(builder.span(range));
}

const BodyTokens* Declarations::tokensOf(const FunctionDecl& declaration) const {
  const FunctionDecl& pattern = patternOf(declaration);
  if (!pattern.isThisDeclarationADefinition() || builder_.fileOf(pattern.getLocation()) == 0) return nullptr;
  const clang::Stmt* body = pattern.getBody();
  if (const auto* attempt = llvm::dyn_cast_or_null<clang::CXXTryStmt>(body)) body = attempt->getTryBlock();
  if (const auto index = body != nullptr ? builder_.tokens.indexOf(body->getBeginLoc()) : std::nullopt)
    return builder_.tokens.bodyAround(*index);
  // The body of an invalid function is gone, but its tokens follow the name.
  const auto name = pattern.isDefaulted() ? std::nullopt : builder_.tokens.indexOf(pattern.getLocation());
  if (!name) return nullptr;
  const unsigned brace = builder_.tokens.find({*name, builder_.tokens.size()}, clang::tok::l_brace);
  return builder_.tokens.find({*name, brace}, clang::tok::semi) == brace ? builder_.tokens.bodyAround(brace) : nullptr;
}

bool Declarations::hasErrorIn(ir::Span span) {
  while (errors_.size() < builder_.parsed.errors.size())
    errors_.push_back(builder_.span(clang::SourceRange(builder_.parsed.errors[errors_.size()])));
  return llvm::any_of(errors_, [&](ir::Span error) { return overlaps(span, error); });
}

void Declarations::readLaunchBounds(const FunctionDecl& declaration, ir::Function& function) {
  const auto* bounds = declaration.getMostRecentDecl()->getAttr<clang::CUDALaunchBoundsAttr>();
  if (bounds == nullptr || bounds->getMaxThreads()->isValueDependent()) return;
  if (const auto threads = bounds->getMaxThreads()->getIntegerConstantExpr(builder_.context)) {
    function.maxThreads = static_cast<std::uint32_t>(threads->getLimitedValue(1U << 20U));
    function.boundsSpan = builder_.span(bounds->getRange());
  }
}

ir::Function Declarations::describe(const FunctionDecl& declaration) {
  const FunctionDecl& pattern = patternOf(declaration);
  const auto* method = llvm::dyn_cast<clang::CXXMethodDecl>(&declaration);
  ir::Function function{.qualified = qualifiedName(declaration)};
  function.lambda = clang::isLambdaCallOperator(&declaration);
  const std::size_t scope = function.qualified.rfind("::");
  function.name = function.lambda ? "" : function.qualified.substr(scope == std::string::npos ? 0 : scope + 2);
  if (function.lambda && function.isMain()) function.qualified = "main::lambda";
  function.method = method != nullptr && method->isInstance();
  function.parameters = declaration.getNumParams() + (function.method ? 1 : 0);
  function.writes = writtenArguments(declaration);
  function.noReturn = declaration.isNoReturn();
  function.pure = (function.method && method->isConst() && function.writes == 0) || declaration.isConstexpr() ||
                  declaration.hasAttr<clang::ConstAttr>();
  function.kernel = isKernel(declaration);
  function.deviceOnly = isDeviceOnly(declaration);
  function.pattern = declaration.isDependentContext();
  function.instance = declaration.isTemplateInstantiation();
  if (declaration.getBuiltinID() != 0 || !inProject(pattern)) {
    function.provenance = ir::Provenance::Library;
    for (const char* library : {"::thrust::", "::cub::"}) // As THRUST_CUB_WRAPPED_NAMESPACE has them.
      if (const std::size_t at = function.qualified.find(library); at != std::string::npos)
        function.qualified.erase(0, at + 2);
    if (function.qualified.starts_with("thrust::")) function.types = parameterTypes(declaration);
    if (function.qualified.starts_with("at::Tensor")) function.templateArguments = templateArgumentsOf(declaration);
    return function;
  }
  function.span = builder_.span(pattern.getSourceRange());
  if (function.kernel || (function.lambda && runsOnDevice(declaration)))
    function.identity = identityOf(declaration, function.span);
  // Every unit makes its own copy of an inline function or an implicit instantiation.
  const bool copied = pattern.isThisDeclarationADefinition() &&
                      (declaration.isTemplateInstantiation()
                           ? declaration.getTemplateSpecializationKind() == clang::TSK_ImplicitInstantiation
                           : pattern.isInlined());
  function.signature =
      function.pattern || function.lambda || copied ? "" : signatureOf(declaration, function.qualified);
  for (const FunctionDecl* each : pattern.redecls())
    if (const std::uint32_t file = builder_.fileOf(each->getLocation())) function.declaredIn.push_back(file);
  function.overrides = method != nullptr && method->size_overridden_methods() != 0;
  function.conditional = llvm::any_of(inactive_, [&](ir::Span skipped) { return overlaps(function.span, skipped); });
  readLaunchBounds(declaration, function);
  if (function.kernel) function.templateArguments = templateArgumentsOf(declaration);
  if (!function.deviceOnly) noteParameters(declaration, function);
  for (const auto* note : pattern.getMostRecentDecl()->specific_attrs<clang::AnnotateAttr>()) {
    function.fixesBlock |= note->getAnnotation() == "block size";
    function.clustered |= note->getAnnotation() == "cluster";
  }
  return function;
}

bool Declarations::worthLowering(const FunctionDecl& declaration, const BodyTokens* body) const {
  if (body == nullptr || body->effectful || body->body.size() <= kSmallBodyTokens) return true;
  if (runsOnDevice(declaration) || clang::isLambdaCallOperator(&declaration)) return true;
  return !declaration.isTemplateInstantiation() && builder_.sources.isInMainFile(patternOf(declaration).getLocation());
}

const FunctionDecl* Declarations::instantiated(const FunctionDecl& declaration) {
  // A use inside a template does not make Clang define an implicit member.
  if (declaration.isDefaulted() && !declaration.isDeleted() && !declaration.hasBody())
    builder_.parsed.sema.MarkFunctionReferenced(declaration.getLocation(), const_cast<FunctionDecl*>(&declaration));
  if (const FunctionDecl* definition = declaration.getDefinition()) return definition;
  const FunctionDecl& pattern = patternOf(declaration);
  if (!declaration.isTemplateInstantiation() || !pattern.hasBody() || pattern.isInvalidDecl()) return nullptr;
  const BodyTokens* body = runsOnDevice(declaration) ? tokensOf(declaration) : nullptr;
  deviceTokens_ += body != nullptr ? body->body.size() : 0;
  if (body != nullptr ? deviceTokens_ > kDeviceTokenBudget : ++instantiations_[&pattern] > kHostInstantiations) {
    overLimit_.insert(&declaration);
    return nullptr;
  }
  // Sema instantiates in place.
  builder_.parsed.sema.InstantiateFunctionDefinition(pattern.getLocation(), const_cast<FunctionDecl*>(&declaration));
  return declaration.getDefinition();
}

std::uint32_t Declarations::append(ir::Function function) {
  builder_.unit.functions.push_back(std::move(function));
  return static_cast<std::uint32_t>(builder_.unit.functions.size() - 1);
}

std::uint32_t Declarations::function(const FunctionDecl& declaration) {
  if (const auto known = indices_.find(declaration.getCanonicalDecl()); known != indices_.end()) return known->second;
  const std::uint32_t index = indices_[declaration.getCanonicalDecl()] = append(describe(declaration));
  ir::Function& function = builder_.unit.functions[index];
  if (function.provenance == ir::Provenance::Library) return index;
  const BodyTokens* body = tokensOf(declaration);
  if (body == nullptr && !patternOf(declaration).isThisDeclarationADefinition() && !declaration.isImplicit())
    return index;
  if (!worthLowering(declaration, body)) {
    function.provenance = ir::Provenance::Inert;
    return index;
  }
  if (body != nullptr && body->launches && !function.lambda && !function.deviceOnly && !function.isMain())
    function.call = callFormOf(declaration);
  function.ofOtherSide = builder_.parsed.skipsKernels && function.kernel && (body == nullptr || !body->launches);
  if (function.ofOtherSide) return index;
  if (body != nullptr) lowered_.insert(body);
  pending_.push_back({index, &declaration, body});
  return index;
}

std::uint32_t Declarations::orphan(const BodyTokens& body) {
  const std::string name = body.name != nullptr ? body.name->getName().str() : "operator";
  const std::uint32_t index = append({.name = name,
                                      .qualified = name,
                                      .span = builder_.span(TokenRange{body.parameters - 1, body.body.end}),
                                      .writes = ~std::uint64_t{0}});
  orphans_.try_emplace(name, index);
  lowered_.insert(&body);
  pending_.push_back({index, nullptr, &body});
  return index;
}

std::optional<std::uint32_t> Declarations::orphanNamed(llvm::StringRef name) const {
  const auto found = orphans_.find(name);
  return found == orphans_.end() ? std::nullopt : std::optional(found->second);
}

std::uint32_t Declarations::undeclared(llvm::StringRef qualified, ir::Provenance provenance, bool method) {
  const auto [entry, added] = byName_.try_emplace((method ? "." : "") + qualified.str(), 0);
  if (!added) return entry->second;
  const llvm::StringRef name = qualified.contains("::") ? qualified.rsplit("::").second : qualified;
  return entry->second = append({.name = name.str(),
                                 .qualified = qualified.str(),
                                 .provenance = provenance,
                                 .writes = method ? ~std::uint64_t{1} : ~std::uint64_t{0},
                                 .pure = method,
                                 .method = method});
}

std::pair<std::uint32_t, bool> Declarations::global(const clang::VarDecl& variable) {
  const auto [entry, added] = indices_.try_emplace(variable.getCanonicalDecl(), builder_.unit.globals.size());
  if (!added) return {entry->second, false};
  const clang::VarDecl& latest = *variable.getMostRecentDecl();
  const clang::VarDecl* definition = latest.getDefinition();
  ir::Global global{.name = plainName(&variable).str(),
                    .span = builder_.span((definition != nullptr ? *definition : latest).getSourceRange()),
                    .constant = latest.getType().isConstant(builder_.context),
                    .bytes = static_cast<std::uint64_t>(builder_.sizeOf(latest.getType()))};
  global.external = latest.isExternallyVisible() && !latest.isStaticLocal();
  global.exposed =
      global.external && (definition == nullptr || latest.getPreviousDecl() != nullptr || latest.isInline());
  if (latest.hasAttr<clang::CUDASharedAttr>())
    global.space = latest.hasExternalStorage() ? ir::Space::DynamicShared : ir::Space::Shared;
  else if (hasExplicit<clang::CUDADeviceAttr>(latest) || hasExplicit<clang::CUDAConstantAttr>(latest))
    global.space = ir::Space::Device;
  // Clang has no attribute for __managed__ in CUDA, so the frontend's headers spell it as an annotation.
  if (const auto* note = latest.getAttr<clang::AnnotateAttr>(); note != nullptr && note->getAnnotation() == "managed")
    global.space = ir::Space::Managed;
  builder_.unit.globals.push_back(std::move(global));
  return {entry->second, true};
}

std::optional<PendingBody> Declarations::nextPending() {
  if (pending_.empty()) return std::nullopt;
  const PendingBody next = pending_.front();
  pending_.pop_front();
  return next;
}

llvm::ArrayRef<const clang::CXXMethodDecl*> Declarations::overriders(const clang::CXXMethodDecl& method) const {
  const auto found = overriders_.find(method.getCanonicalDecl());
  if (found == overriders_.end()) return {};
  return found->second;
}

bool Declarations::isOverrider(const clang::CXXMethodDecl& method) const {
  return llvm::any_of(method.overridden_methods(),
                      [&](const clang::CXXMethodDecl* base) { return !overriders(*base).empty(); });
}

void Declarations::noteOverrider(const clang::CXXMethodDecl& method) {
  llvm::SmallVector<const clang::CXXMethodDecl*> bases(method.overridden_methods());
  while (!bases.empty()) {
    const clang::CXXMethodDecl* base = bases.pop_back_val();
    auto& known = overriders_[base->getCanonicalDecl()];
    if (!llvm::is_contained(known, method.getCanonicalDecl())) known.push_back(method.getCanonicalDecl());
    llvm::append_range(bases, base->overridden_methods());
  }
}

} // namespace warplint::extract
