#include "extract/token_lowering.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>

namespace warplint::extract {
namespace tok = clang::tok;
using ir::Type;
using llvm::dyn_cast;
namespace {

const clang::DeclContext* scopeOf(const clang::NamedDecl& declaration) {
  if (const auto* alias = dyn_cast<clang::NamespaceAliasDecl>(&declaration)) return alias->getNamespace();
  if (const auto* pattern = dyn_cast<clang::ClassTemplateDecl>(&declaration)) return pattern->getTemplatedDecl();
  if (const auto* alias = dyn_cast<clang::TypedefNameDecl>(&declaration))
    return alias->getUnderlyingType()->getAsTagDecl();
  return llvm::isa<clang::FunctionDecl>(declaration) ? nullptr : dyn_cast<clang::DeclContext>(&declaration);
}

bool isSpecifier(const clang::Token& token) {
  return token.isOneOf(tok::kw_const, tok::kw_constexpr, tok::kw_static, tok::kw_volatile, tok::kw_typename,
                       tok::kw_struct, tok::kw_class, tok::kw_enum, tok::kw_extern, tok::kw_register,
                       tok::kw_thread_local, tok::kw_restrict);
}

} // namespace

llvm::ArrayRef<const clang::NamedDecl*> templateParametersOf(const clang::FunctionDecl& function) {
  const clang::FunctionTemplateDecl* pattern = patternOf(function).getDescribedFunctionTemplate();
  if (pattern == nullptr) return {};
  return std::as_const(*pattern->getTemplateParameters()).asArray();
}

const TokenLowering::Variable* TokenLowering::findVariable(llvm::StringRef name) const {
  for (const auto& scope : llvm::reverse(scopes_))
    if (const auto found = scope.find(name); found != scope.end()) return &found->second;
  return nullptr;
}

TokenLowering::Candidates TokenLowering::lookUpIn(const clang::DeclContext& scope, llvm::StringRef name,
                                                  unsigned depth) const {
  Candidates found;
  if (depth > 4 || !scope.isLookupContext() || scope.isTransparentContext()) return found;
  for (const clang::NamedDecl* each : scope.lookup(&out_.context.Idents.get(name)))
    found.push_back(each->getUnderlyingDecl());
  if (const auto* record = dyn_cast<clang::CXXRecordDecl>(&scope); record != nullptr && record->hasDefinition()) {
    for (const clang::CXXBaseSpecifier& base : record->bases())
      if (const auto* inherited = found.empty() ? base.getType()->getAsCXXRecordDecl() : nullptr)
        found = lookUpIn(*inherited, name, depth + 1);
  } else if (scope.isFileContext() && found.empty()) {
    for (const clang::UsingDirectiveDecl* directive : scope.using_directives())
      llvm::append_range(found, lookUpIn(*directive->getNominatedNamespace(), name, depth + 1));
  }
  return found;
}

TokenLowering::Candidates TokenLowering::lookUp(llvm::StringRef name) const {
  for (const clang::DeclContext* scope = scope_; scope != nullptr; scope = scope->getParent())
    if (Candidates found = lookUpIn(*scope, name); !found.empty()) return found;
  return {};
}

TokenLowering::Name TokenLowering::readName(TokenRange& rest) const {
  Name name;
  const clang::DeclContext* scope = nullptr;
  if (tokens_.is(rest.begin, tok::coloncolon)) {
    scope = out_.context.getTranslationUnitDecl();
    name.qualified = true;
    ++rest.begin;
  }
  while (!rest.empty()) {
    if (tokens_.is(rest.begin, tok::kw_template)) ++rest.begin;
    name.last = rest.begin++;
    const llvm::StringRef word = tokens_.word(name.last);
    name.text += word;
    name.templateArguments.clear();
    if (name.qualified)
      name.found = scope != nullptr ? lookUpIn(*scope, word) : Candidates{};
    else
      name.found = lookUp(word);

    const bool isTemplate = llvm::any_of(name.found, llvm::IsaPred<clang::TemplateDecl>);
    const auto after = tokens_.skipAngles(rest.begin);
    // For an undeclared name, what follows the `>` tells a template from a comparison.
    if (after && *after <= rest.end &&
        (isTemplate || (name.found.empty() && !tokens_.is(*after, tok::numeric_constant)))) {
      name.templateArguments = tokens_.split({rest.begin + 1, *after - 1});
      rest.begin = *after;
    }
    if (rest.size() < 2 || !tokens_.is(rest.begin, tok::coloncolon)) break;
    ++rest.begin;
    name.text += "::";
    name.qualified = true;
    // A member of a template depends on arguments that are not worked out here.
    scope = name.found.empty() || isTemplate ? nullptr : scopeOf(*name.found.front());
  }
  return name;
}

clang::QualType TokenLowering::typeNamed(const clang::NamedDecl& declaration) const {
  if (declaration.isInvalidDecl()) return {};
  if (const auto* alias = dyn_cast<clang::TypedefNameDecl>(&declaration)) return alias->getUnderlyingType();
  const auto* pattern = dyn_cast<clang::ClassTemplateDecl>(&declaration);
  const auto* tag = pattern != nullptr ? pattern->getTemplatedDecl() : dyn_cast<clang::TagDecl>(&declaration);
  return tag != nullptr ? clang::QualType(out_.context.getCanonicalTagType(tag)) : clang::QualType();
}

TokenLowering::Shape TokenLowering::shapeOf(clang::QualType type) const {
  if (type.isNull()) return {};
  Shape shape{.reference = type->isReferenceType()};
  type = type.getNonReferenceType();
  shape.type = out_.typeOf(type);
  shape.constant = type.isConstQualified();
  shape.pointer = type->isPointerType();
  shape.array = type->isArrayType();
  shape.known = shape.pointer ? type->getPointeeType() : type;
  if (shape.array || type->isRecordType()) shape.whole = type;
  if (shape.array) shape.known = out_.context.getAsArrayType(type)->getElementType();
  return shape;
}

std::optional<TokenLowering::Shape> TokenLowering::readType(TokenRange& rest, bool guess) const {
  const clang::ASTContext& context = out_.context;
  TokenRange cursor = rest;
  std::optional<Shape> shape;
  clang::QualType builtin;
  bool constant = false;
  bool isUnsigned = false;
  while (!cursor.empty()) {
    const clang::Token& token = tokens_[cursor.begin];
    constant |= token.isOneOf(tok::kw_const, tok::kw_constexpr);
    isUnsigned |= token.is(tok::kw_unsigned);
    if (token.isOneOf(tok::kw___attribute, tok::kw_decltype, tok::kw_alignas)) {
      if (token.is(tok::kw_decltype)) shape = Shape{};
      cursor.begin = tokens_.skip(cursor.begin + 1);
      continue;
    }
    if (token.isOneOf(tok::identifier, tok::coloncolon)) {
      if (shape || !builtin.isNull() || findVariable(tokens_.word(cursor.begin)) != nullptr) break;
      const Name name = readName(cursor);
      if (name.found.empty() && !guess) return std::nullopt;
      const auto* type = llvm::find_if(
          name.found, llvm::IsaPred<clang::TypeDecl, clang::ClassTemplateDecl, clang::TypeAliasTemplateDecl>);
      if (type == name.found.end() && !name.found.empty()) return std::nullopt;
      shape = name.found.empty() ? Shape{.undeclared = tokens_.word(name.last)} : shapeOf(typeNamed(**type));
      continue;
    }
    if (token.is(tok::kw_auto))
      shape = Shape{.deduced = true};
    else if (token.isOneOf(tok::kw_float, tok::kw_double))
      builtin = token.is(tok::kw_float) ? context.FloatTy : context.DoubleTy;
    else if (token.is(tok::kw_long))
      builtin = context.LongTy;
    else if (token.is(tok::kw_short))
      builtin = context.ShortTy;
    else if (token.is(tok::kw_char))
      builtin = context.SignedCharTy;
    else if (token.is(tok::kw_bool))
      builtin = context.BoolTy;
    else if (token.is(tok::kw_void))
      builtin = context.VoidTy;
    else if (token.isOneOf(tok::kw_int, tok::kw_unsigned, tok::kw_signed))
      builtin = builtin.isNull() ? context.IntTy : builtin;
    else if (!isSpecifier(token))
      break;
    ++cursor.begin;
  }
  if (!builtin.isNull())
    shape =
        shapeOf(isUnsigned && builtin->isSignedIntegerType() ? context.getCorrespondingUnsignedType(builtin) : builtin);
  if (!shape) return std::nullopt;
  shape->constant = constant;
  rest = cursor;
  return shape;
}

void TokenLowering::readPointers(TokenRange& rest, Shape& shape) const {
  for (; !rest.empty(); ++rest.begin) {
    const clang::Token& token = tokens_[rest.begin];
    if (token.is(tok::star))
      shape = {.type = Type::Pointer, .known = shape.pointer ? clang::QualType() : shape.known, .pointer = true};
    else if (token.isOneOf(tok::amp, tok::ampamp))
      shape.reference = true;
    else if (!isSpecifier(token))
      break;
  }
}

void TokenLowering::bindTemplateArguments(Nodes& steps) {
  if (function_ == nullptr) return;
  const clang::TemplateArgumentList* arguments = function_->getTemplateSpecializationArgs();
  for (const auto [index, parameter] : llvm::enumerate(templateParametersOf(*function_))) {
    const auto* valued = dyn_cast<clang::NonTypeTemplateParmDecl>(parameter);
    if (valued == nullptr) continue;
    Shape shape = shapeOf(valued->getType());
    shape.constant = true;
    const unsigned local = declareVariable(plainName(parameter), shape);
    if (arguments == nullptr) continue;
    const auto position = static_cast<unsigned>(index);
    const bool known =
        position < arguments->size() && arguments->get(position).getKind() == clang::TemplateArgument::Integral;
    const NodeId bound =
        known ? out_.integer(arguments->get(position).getAsIntegral().extOrTrunc(64).getSExtValue(), shape.type)
              : out_.unknown(shape.type);
    steps.push_back(
        out_.add({.op = Op::Declare, .span = out_.span(parameter->getSourceRange()), .value = local}, bound));
  }
}

} // namespace warplint::extract
