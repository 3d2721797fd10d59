#include "extract/ast_lowering.h"

#include "model/gpu_limits.h"

#include <clang/AST/ASTContext.h>
#include <clang/Sema/Sema.h>

namespace warplint::extract {
using clang::Expr;
using clang::Stmt;
using ir::Type;
using llvm::dyn_cast;
namespace {

std::int64_t bitsOf(const llvm::APSInt& value) { return value.extOrTrunc(64).getSExtValue(); }

/// Only literals, constants and operators, so it can be lowered wherever its variable is used.
bool isPlainArithmetic(const Stmt& expression, unsigned& budget) {
  if (budget == 0) return false;
  --budget;
  if (const auto* reference = dyn_cast<clang::DeclRefExpr>(&expression))
    return !llvm::isa<clang::ParmVarDecl>(reference->getDecl());
  if (llvm::isa<clang::UnaryExprOrTypeTraitExpr>(expression)) return true;
  return llvm::isa<clang::IntegerLiteral, clang::BinaryOperator, clang::ParenExpr, clang::CastExpr,
                   clang::ConstantExpr>(expression) &&
         llvm::all_of(expression.children(), [&](const Stmt* child) { return isPlainArithmetic(*child, budget); });
}

/// A const member that no constructor sets has its default value in every object.
const Expr* fixedValue(const clang::FieldDecl& field) {
  const auto* record = dyn_cast<clang::CXXRecordDecl>(field.getParent());
  if (!field.getType().isConstQualified() || record == nullptr || record->isAggregate()) return nullptr;
  for (const clang::CXXConstructorDecl* constructor : record->ctors()) {
    if (constructor->isImplicit() || constructor->isDeleted() || constructor->isDefaulted()) continue;
    const auto* definition = llvm::cast_or_null<clang::CXXConstructorDecl>(constructor->getDefinition());
    if (definition == nullptr || llvm::any_of(definition->inits(), [&](const clang::CXXCtorInitializer* each) {
          return each->isWritten() && each->getAnyMember() == &field;
        }))
      return nullptr;
  }
  return field.getInClassInitializer();
}

} // namespace

bool AstLowering::lostInitializer(const clang::VarDecl& variable) const {
  if (out_.parsed.errors.empty()) return false;
  const Expr* initial = variable.getAnyInitializer();
  if (initial != nullptr && initial->containsErrors()) return true;
  const auto name = out_.tokens.indexOf(variable.getLocation());
  return name && out_.tokens.is(*name + 1, clang::tok::equal) &&
         (initial == nullptr || initial->getEndLoc() == variable.getLocation() || initial->getEndLoc().isInvalid());
}

NodeId AstLowering::folded(const Expr& expression) {
  const Type type = out_.typeOf(expression.getType());
  Expr::EvalResult result;
  if (expression.isValueDependent() || !expression.EvaluateAsRValue(result, out_.context)) return out_.unknown(type);
  if (result.Val.isInt()) return out_.integer(bitsOf(result.Val.getInt()), type);
  if (!result.Val.isFloat()) return out_.unknown(type);
  llvm::APFloat number = result.Val.getFloat();
  bool inexact = false;
  number.convert(llvm::APFloat::IEEEdouble(), llvm::APFloat::rmNearestTiesToEven, &inexact);
  return out_.real(number.convertToDouble());
}

std::optional<NodeId> AstLowering::constantValue(const clang::ValueDecl& declaration) {
  const Type type = out_.typeOf(declaration.getType());
  const auto name = [&](NodeId constant) {
    return out_.named(plainName(&declaration), out_.span({declaration.getLocation(), declaration.getEndLoc()}),
                      constant);
  };
  if (declaration.isInvalidDecl()) return std::nullopt;
  const auto unparsed = [&] {
    return out_.unknownName(plainName(&declaration), type, out_.span(declaration.getSourceRange()));
  };
  if (const auto* enumerator = dyn_cast<clang::EnumConstantDecl>(&declaration)) {
    if (enumerator->getDeclContext()->isDependentContext()) return std::nullopt;
    // After an error, Clang counts on from the enumerator before.
    const auto* all = llvm::cast<clang::EnumDecl>(enumerator->getDeclContext());
    if (!out_.parsed.errors.empty() && declarations_.hasErrorIn(out_.span(all->getSourceRange()))) return unparsed();
    return name(out_.integer(bitsOf(enumerator->getInitVal()), type));
  }
  const auto* variable = dyn_cast<clang::VarDecl>(&declaration);
  if (variable == nullptr || llvm::isa<clang::ParmVarDecl>(variable)) return std::nullopt;
  if (plainName(variable) == "warpSize" && !declarations_.inProject(*variable)) return out_.integer(gpu::kWarpSize);
  if (!variable->getType().isConstQualified() || (!ir::isInteger(type) && type != Type::Float)) return std::nullopt;
  if (variable->getAnyInitializer() == nullptr &&
      variable->getTemplateSpecializationKind() == clang::TSK_ImplicitInstantiation)
    out_.parsed.sema.InstantiateVariableDefinition(variable->getLocation(), const_cast<clang::VarDecl*>(variable));
  const Expr* initial = variable->getAnyInitializer();
  if (lostInitializer(*variable)) return unparsed();
  if (initial == nullptr || initial->isValueDependent()) return std::nullopt;
  const NodeId constant = folded(*initial);
  if (out_.unit.nodes[constant].op == Op::Unknown) return std::nullopt;
  unsigned budget = 24;
  const bool spelledOut = depth_ < 24 && declarations_.inProject(*variable) && isPlainArithmetic(*initial, budget);
  return name(spelledOut ? value(initial) : constant);
}

NodeId AstLowering::defaultArgument(const clang::ParmVarDecl& parameter) {
  const bool ready =
      parameter.hasDefaultArg() && !parameter.hasUnparsedDefaultArg() && !parameter.hasUninstantiatedDefaultArg();
  return ready ? folded(*parameter.getDefaultArg()) : out_.unknown(out_.typeOf(parameter.getType()));
}

std::optional<NodeId> AstLowering::knownValue(const Expr& expression) {
  if (const auto* reference = dyn_cast<clang::DeclRefExpr>(&expression)) {
    const clang::ValueDecl* declaration = reference->getDecl();
    if (localIndices_.contains(declaration) || captures_.contains(declaration)) return std::nullopt;
    return constantValue(*declaration);
  }
  const auto* subscript = dyn_cast<clang::ArraySubscriptExpr>(&expression);
  const auto* access =
      dyn_cast<clang::MemberExpr>(subscript != nullptr ? subscript->getBase()->IgnoreParenImpCasts() : &expression);
  if (access == nullptr) return std::nullopt;
  const auto* field = dyn_cast<clang::FieldDecl>(access->getMemberDecl());
  if (field == nullptr) return subscript == nullptr ? constantValue(*access->getMemberDecl()) : std::nullopt;
  const Type type = out_.typeOf(expression.getType());
  if (plainName(field->getParent()) == "cudaDeviceProp" && ir::isInteger(type)) {
    const auto index = subscript != nullptr ? subscript->getIdx()->getIntegerConstantExpr(out_.context) : std::nullopt;
    return out_.deviceLimit(plainName(field), index ? std::optional(bitsOf(*index)) : std::nullopt);
  }
  if (subscript != nullptr) return std::nullopt;
  const auto* base = dyn_cast<clang::DeclRefExpr>(access->getBase()->IgnoreParenImpCasts());
  if (base != nullptr && isBuiltinVariable(*base->getDecl()))
    return out_.builtinVariable(plainName(base->getDecl()), plainName(field));
  const Expr* fixed = ir::isInteger(type) ? fixedValue(*field) : nullptr;
  const NodeId constant = fixed != nullptr ? folded(*fixed) : ir::kNoNode;
  if (out_.unit.nodes[constant].op != Op::Integer) return std::nullopt;
  return out_.named(plainName(field), out_.span(field->getSourceRange()), constant);
}

NodeId AstLowering::globalAddress(const clang::VarDecl& variable) {
  const auto [index, added] = declarations_.global(variable);
  const Expr* initial = variable.getAnyInitializer();
  if (added && declarations_.inProject(variable) && !variable.isInvalidDecl()) {
    // The initial value is evaluated outside any call, so it cannot use locals.
    AstLowering apart(out_, declarations_);
    NodeId node = ir::kNoNode;
    if (lostInitializer(variable))
      node =
          out_.unknownName(plainName(&variable), out_.typeOf(variable.getType()), out_.span(variable.getSourceRange()));
    else if (initial != nullptr && !initial->isValueDependent())
      node = apart.lower(*initial);
    else if (initial == nullptr && variable.hasDefinition() != clang::VarDecl::DeclarationOnly &&
             ir::isInteger(out_.typeOf(variable.getType())))
      node = out_.integer(0);
    if (!apart.damaged_) out_.unit.globals[index].initial = node;
  }
  return out_.add({.op = Op::Global, .type = Type::Pointer, .value = index});
}

} // namespace warplint::extract
