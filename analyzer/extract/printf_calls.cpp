#include "extract/printf_calls.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Lex/LiteralSupport.h>
#include <clang/Sema/Sema.h>

namespace warplint::extract {
using llvm::dyn_cast;
namespace {

bool namesPrintf(const clang::Expr& callee, Declarations& declarations) {
  const clang::Expr* bare = callee.IgnoreParenImpCasts();
  if (const auto* unresolved = dyn_cast<clang::UnresolvedLookupExpr>(bare))
    return unresolved->getName().getAsString() == "printf";
  const auto* reference = dyn_cast<clang::DeclRefExpr>(bare);
  const clang::FunctionDecl* function = reference != nullptr ? reference->getDecl()->getAsFunction() : nullptr;
  return plainName(function) == "printf" &&
         !(function->hasBody() && declarations.inProject(*function->getDefinition()));
}

/// Whether every use of the variable in `statement` only takes its value.
bool isOnlyRead(const clang::VarDecl& variable, const clang::Stmt* statement) {
  if (statement == nullptr) return true;
  const auto* cast = dyn_cast<clang::ImplicitCastExpr>(statement);
  if (cast != nullptr && cast->getCastKind() == clang::CK_LValueToRValue &&
      llvm::isa<clang::DeclRefExpr>(cast->getSubExpr()))
    return true;
  if (const auto* reference = dyn_cast<clang::DeclRefExpr>(statement)) return reference->getDecl() != &variable;
  return llvm::all_of(statement->children(), [&](const clang::Stmt* child) { return isOnlyRead(variable, child); });
}

bool keepsInitialValue(const clang::VarDecl& variable) {
  if (llvm::isa<clang::ParmVarDecl>(variable) || variable.getAnyInitializer() == nullptr) return false;
  const auto* function = llvm::dyn_cast_or_null<clang::FunctionDecl>(variable.getParentFunctionOrMethod());
  return variable.getType().isConstant(variable.getASTContext()) ||
         (function != nullptr && function->hasBody() && isOnlyRead(variable, function->getBody()));
}

const clang::StringLiteral* formatOf(const clang::Expr& argument) {
  const clang::Expr* bare = argument.IgnoreParenCasts();
  const auto* reference = dyn_cast<clang::DeclRefExpr>(bare);
  const auto* variable = reference != nullptr ? dyn_cast<clang::VarDecl>(reference->getDecl()) : nullptr;
  if (variable != nullptr && keepsInitialValue(*variable)) bare = variable->getAnyInitializer()->IgnoreParenCasts();
  const auto* literal = dyn_cast<clang::StringLiteral>(bare);
  return literal != nullptr && literal->getCharByteWidth() == 1 ? literal : nullptr;
}

PrintfArgument describe(UnitBuilder& builder, const clang::Expr& argument, bool typesReliable) {
  using Class = PrintfArgument::Class;
  const clang::Expr& written = *argument.IgnoreImpCasts();
  PrintfArgument result{.location = builder.unit.locate(builder.exactSpan(argument.getSourceRange())),
                        .compound = llvm::isa<clang::BinaryOperator, clang::AbstractConditionalOperator>(written)};
  const clang::QualType type = argument.getType();
  if (!typesReliable || argument.isTypeDependent() || argument.containsErrors() || type->isPlaceholderType())
    return result;
  result.typeName = written.getType().getUnqualifiedType().getAsString(builder.context.getPrintingPolicy());
  result.bytes = static_cast<std::uint32_t>(std::max<std::int64_t>(builder.sizeOf(type), 4));
  if (type->isIntegralOrEnumerationType()) {
    result.kind = type->isUnsignedIntegerOrEnumerationType() ? Class::Unsigned : Class::Signed;
  } else if (type->isRecordType()) {
    result.kind = Class::Record;
  } else {
    result.kind = type->isRealFloatingType() ? Class::Floating : Class::Pointer;
    result.bytes = 8;
  }
  return result;
}

class Collector {
public:
  Collector(UnitBuilder& builder, Declarations& declarations, const clang::FunctionDecl& function)
      : builder_(builder), declarations_(declarations), function_(function),
        damaged_(function.isInvalidDecl() ||
                 declarations.hasErrorIn(builder.span(patternOf(function).getSourceRange()))) {}

  void walk(const clang::Stmt* statement, bool onDevice) {
    if (statement == nullptr) return;
    if (const auto* lambda = dyn_cast<clang::LambdaExpr>(statement)) {
      onDevice |= runsOnDevice(*lambda->getCallOperator());
      if (const clang::FunctionTemplateDecl* generic = lambda->getDependentCallOperator())
        for (const clang::FunctionDecl* instance : generic->specializations()) walk(instance->getBody(), onDevice);
    }
    const auto* call = dyn_cast<clang::CallExpr>(statement);
    if (onDevice && call != nullptr && call->getNumArgs() > 0 && namesPrintf(*call->getCallee(), declarations_))
      add(*call, *call->getArg(0));
    for (const clang::Stmt* child : statement->children()) walk(child, onDevice);
  }

private:
  void add(const clang::CallExpr& call, const clang::Expr& written) {
    if (const auto* choice = dyn_cast<clang::ConditionalOperator>(written.IgnoreParenCasts())) {
      add(call, *choice->getTrueExpr());
      add(call, *choice->getFalseExpr());
    }
    const clang::StringLiteral* format = formatOf(written);
    if (format == nullptr) return;
    PrintfCall result{.location = builder_.unit.locate(builder_.span(call.getSourceRange())),
                      .function = qualifiedName(function_),
                      .inKernel = function_.hasAttr<clang::CUDAGlobalAttr>(),
                      .damaged = damaged_,
                      .format = format->getString().str()};
    if (format == call.getArg(0)->IgnoreParenCasts()) locatePercentSigns(*format, result);
    for (const clang::Expr* argument : llvm::drop_begin(call.arguments())) {
      result.argumentsKnown &= !llvm::isa<clang::PackExpansionExpr>(argument);
      result.arguments.push_back(describe(builder_, *argument, !damaged_));
    }
    builder_.unit.printfs.push_back(std::move(result));
  }

  void locatePercentSigns(const clang::StringLiteral& format, PrintfCall& result) {
    const clang::SourceManager& sources = builder_.sources;
    for (unsigned index = 0; index < result.format.size(); ++index) {
      if (result.format[index] != '%') continue;
      unsigned piece = 0;
      unsigned pieceStart = 0;
      const clang::SourceLocation byte = format.getLocationOfByte(
          index, sources, builder_.context.getLangOpts(), builder_.context.getTargetInfo(), &piece, &pieceStart);
      const clang::SourceLocation token = format.getStrTokenLoc(piece);
      if (sources.getFileLoc(token) != sources.getSpellingLoc(token)) continue;
      const std::uint32_t offset = sources.getFileOffset(sources.getSpellingLoc(byte));
      result.percentSigns.push_back({index, builder_.unit.locate({builder_.fileOf(token), offset, offset + 1})});
    }
  }

  UnitBuilder& builder_;
  Declarations& declarations_;
  const clang::FunctionDecl& function_;
  bool damaged_;
};

bool markedForDevice(const TokenIndex& tokens, const BodyTokens& body) {
  unsigned start = body.parameters;
  while (start > 0 && !tokens[start - 1].isOneOf(clang::tok::semi, clang::tok::r_brace, clang::tok::l_brace)) --start;
  for (unsigned i = start; i < body.parameters; ++i)
    if (tokens.is(i, clang::tok::kw___attribute) && (tokens.word(i + 3) == "global" || tokens.word(i + 3) == "device"))
      return true;
  return false;
}

} // namespace

void collectPrintfCalls(UnitBuilder& builder, Declarations& declarations, const clang::FunctionDecl& function) {
  Collector(builder, declarations, function).walk(function.getBody(), runsOnDevice(function));
}

void recoverPrintfCalls(UnitBuilder& builder, const BodyTokens& body, const clang::FunctionDecl* function) {
  const TokenIndex& tokens = builder.tokens;
  if (function != nullptr ? !runsOnDevice(*function) : !markedForDevice(tokens, body)) return;
  for (unsigned i = body.body.begin; i < body.body.end; ++i) {
    if (tokens.word(i) != "printf" || !tokens.is(i + 1, clang::tok::l_paren)) continue;
    const Location location = builder.unit.locate(builder.span(TokenRange{i, tokens.skip(i + 1)}));
    if (llvm::any_of(builder.unit.printfs, [&](const PrintfCall& known) {
          return known.location.file == location.file && known.location.end == location.end;
        }))
      continue;
    llvm::SmallVector<clang::Token> pieces;
    for (unsigned piece = i + 2; tokens.is(piece, clang::tok::string_literal); ++piece) pieces.push_back(tokens[piece]);
    if (pieces.empty()) continue;
    const clang::StringLiteralParser format(pieces, builder.parsed.sema.getPreprocessor());
    if (format.hadError) continue;
    builder.unit.printfs.push_back({.location = location,
                                    .function = body.name != nullptr ? body.name->getName().str() : "",
                                    .damaged = true,
                                    .format = format.GetString().str(),
                                    .argumentsKnown = false});
  }
}

} // namespace warplint::extract
