#include "extract/ast_lowering.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <llvm/ADT/ScopeExit.h>

namespace warplint::extract {
using clang::Expr;
using clang::Stmt;
using ir::Operator;
using ir::Type;
using llvm::cast;
using llvm::dyn_cast;
namespace {

constexpr unsigned kDeepestExpression = 400;
constexpr unsigned kLongestList = 48;

std::optional<Operator> operatorOf(clang::BinaryOperatorKind kind) {
  switch (kind) {
  case clang::BO_Add: return Operator::Add;
  case clang::BO_Sub: return Operator::Sub;
  case clang::BO_Mul: return Operator::Mul;
  case clang::BO_Div: return Operator::Div;
  case clang::BO_Rem: return Operator::Rem;
  case clang::BO_Shl: return Operator::Shl;
  case clang::BO_Shr: return Operator::Shr;
  case clang::BO_And: return Operator::BitAnd;
  case clang::BO_Or: return Operator::BitOr;
  case clang::BO_Xor: return Operator::BitXor;
  case clang::BO_LT: return Operator::Less;
  case clang::BO_LE: return Operator::LessEqual;
  case clang::BO_GT: return Operator::Greater;
  case clang::BO_GE: return Operator::GreaterEqual;
  case clang::BO_EQ: return Operator::Equal;
  case clang::BO_NE: return Operator::NotEqual;
  default: return std::nullopt;
  }
}

} // namespace

llvm::StringRef recordName(clang::QualType type) {
  return type.isNull() ? "" : plainName(type.getNonReferenceType()->getAsRecordDecl());
}

std::string fieldName(const clang::FieldDecl& field) {
  if (plainName(&field).empty()) return "#" + std::to_string(field.getFieldIndex());
  const auto* record = dyn_cast<clang::CXXRecordDecl>(field.getParent());
  bool hides = false;
  if (record != nullptr && record->hasDefinition() && record->getNumBases() != 0)
    record->forallBases([&](const clang::CXXRecordDecl* base) {
      hides = !base->lookup(field.getDeclName()).empty();
      return !hides;
    });
  return hides ? (plainName(record) + "::" + plainName(&field)).str() : plainName(&field).str();
}

bool isBuiltinVariable(const clang::ValueDecl& declaration) {
  const auto* variable = dyn_cast<clang::VarDecl>(&declaration);
  return variable != nullptr && variable->hasGlobalStorage() &&
         variable->getDeclContext()->getRedeclContext()->isTranslationUnit() &&
         llvm::is_contained({"threadIdx", "blockIdx", "blockDim", "gridDim"}, plainName(variable)) &&
         variable->getFirstDecl()->hasExternalStorage();
}

NodeId AstLowering::rounded(const Expr& expression, NodeId value) {
  return !onDevice_ && expression.getType()->isSpecificBuiltinType(clang::BuiltinType::Float) ? out_.single(value)
                                                                                              : value;
}

unsigned AstLowering::newLocal(const clang::ValueDecl* declaration) {
  const auto index = static_cast<unsigned>(locals_.size());
  locals_.push_back(
      {plainName(declaration).str(), declaration != nullptr ? out_.typeOf(declaration->getType()) : Type::Other});
  if (declaration != nullptr) localIndices_[declaration] = index;
  return index;
}

NodeId AstLowering::value(const Expr* expression) {
  if (!expression->isGLValue() || expression->getType()->isFunctionType()) return lower(*expression);
  if (const auto known = knownValue(*expression->IgnoreParens())) return *known;
  if (const auto* temporary = dyn_cast<clang::MaterializeTemporaryExpr>(expression))
    return value(temporary->getSubExpr());
  if (const auto* same = dyn_cast<clang::ImplicitCastExpr>(expression);
      same != nullptr && same->getCastKind() == clang::CK_NoOp)
    return value(same->getSubExpr());
  if (const auto* choice = dyn_cast<clang::ConditionalOperator>(expression->IgnoreParens())) {
    const Nodes parts{value(choice->getCond()), value(choice->getTrueExpr()), value(choice->getFalseExpr())};
    return out_.add({.op = Op::Conditional, .type = out_.typeOf(choice->getType())}, parts);
  }
  const bool named = llvm::isa<clang::DeclRefExpr>(expression);
  return out_.add({.op = Op::Load,
                   .detail = static_cast<std::uint8_t>(expression->getType().isVolatileQualified()),
                   .type = out_.typeOf(expression->getType()),
                   .span = named ? ir::Span{} : out_.span(expression->getSourceRange())},
                  lower(*expression));
}

NodeId AstLowering::address(const Expr* expression) {
  return expression->isGLValue() ? lower(*expression) : out_.temporary(locals_, lower(*expression));
}

NodeId AstLowering::discarded(const Expr* expression) {
  const NodeId node = lower(*expression);
  if (out_.unit.nodes[node].op == Op::Call) out_.unit.nodes[node].detail = 1;
  return node;
}

NodeId AstLowering::boundTemporary(const clang::CXXBindTemporaryExpr& expression) {
  const NodeId value = lower(*expression.getSubExpr());
  if (temporaries_ == nullptr || !declarations_.inProject(*expression.getTemporary()->getDestructor())) return value;
  const unsigned kept = newLocal(nullptr);
  temporaries_->push_back(destroy(expression.getType(), [&] { return out_.local(kept); }));
  return out_.add({.op = Op::Sequence},
                  {out_.add({.op = Op::Declare, .value = kept}, value), out_.load(out_.local(kept), Type::Other)});
}

NodeId AstLowering::thisPointer() {
  const NodeId self = out_.load(out_.local(0), Type::Pointer);
  if (capturedThis_ == nullptr) return self;
  const NodeId slot = out_.field(self, fieldName(*capturedThis_));
  return capturedThis_->getType()->isPointerType() ? out_.load(slot, Type::Pointer) : slot;
}

NodeId AstLowering::variable(const clang::ValueDecl& declaration) {
  damaged_ |= declaration.isInvalidDecl();
  if (const auto* function = dyn_cast<clang::FunctionDecl>(&declaration))
    return out_.add({.op = Op::Function, .type = Type::Pointer, .value = declarations_.function(*function)});
  const auto through = [&](NodeId slot, clang::QualType type) {
    return type->isReferenceType() ? out_.load(slot, Type::Pointer) : slot;
  };
  if (const clang::FieldDecl* capture = captures_.lookup(&declaration))
    return through(out_.field(out_.load(out_.local(0), Type::Pointer), fieldName(*capture)), capture->getType());
  if (const auto local = localIndices_.find(&declaration); local != localIndices_.end())
    return through(out_.local(local->second), declaration.getType());
  if (const auto* binding = dyn_cast<clang::BindingDecl>(&declaration);
      binding != nullptr && binding->getBinding() != nullptr)
    return address(binding->getBinding());
  const auto* global = dyn_cast<clang::VarDecl>(&declaration);
  if (global != nullptr && global->hasGlobalStorage()) {
    const llvm::StringRef name = isBuiltinVariable(*global) ? plainName(global) : "";
    if (const auto x = out_.builtinVariable(name, "x"))
      return out_.temporary(locals_, out_.dim3({*x, out_.builtinVariable(name, "y").value_or(*x),
                                                out_.builtinVariable(name, "z").value_or(*x)}));
    return through(globalAddress(*global), declaration.getType());
  }
  const auto constant = constantValue(declaration);
  if (llvm::isa<clang::EnumConstantDecl>(declaration)) return constant.value_or(ir::kNoNode);
  return constant ? out_.temporary(locals_, *constant) : out_.unknown(Type::Pointer);
}

NodeId AstLowering::memberAccess(const clang::MemberExpr& expression) {
  const auto* field = dyn_cast<clang::FieldDecl>(expression.getMemberDecl());
  if (field == nullptr) return variable(*expression.getMemberDecl());
  damaged_ |= field->isInvalidDecl();
  const NodeId object = expression.isArrow() ? value(expression.getBase()) : address(expression.getBase());
  // The members of a union share their storage, so a store to one must replace the others.
  if (field->getParent()->isUnion()) return out_.unknown(expression.isGLValue() ? Type::Pointer : Type::Other, object);
  NodeId slot = out_.field(object, fieldName(*field));
  if (field->getType()->isReferenceType()) slot = out_.load(slot, Type::Pointer);
  return expression.isGLValue() ? slot : out_.load(slot, out_.typeOf(expression.getType()));
}

NodeId AstLowering::conversion(const clang::CastExpr& expression) {
  const Expr* operand = expression.getSubExpr();
  switch (expression.getCastKind()) {
  case clang::CK_LValueToRValue: return value(operand);
  case clang::CK_ToVoid: return discarded(operand);
  case clang::CK_NullToPointer: return out_.integer(0, Type::Pointer);
  case clang::CK_ArrayToPointerDecay:
    return out_.decay(address(operand), out_.sizeOf(expression.getType()->getPointeeType()));
  case clang::CK_IntegralToFloating:
  case clang::CK_FloatingCast: return rounded(expression, out_.cast(value(operand), Type::Float));
  case clang::CK_IntegralCast:
  case clang::CK_IntegralToBoolean:
  case clang::CK_FloatingToIntegral:
  case clang::CK_FloatingToBoolean:
  case clang::CK_PointerToBoolean: return out_.cast(value(operand), out_.typeOf(expression.getType()));
  case clang::CK_LValueToRValueBitCast: return out_.unknown(out_.typeOf(expression.getType()), value(operand));
  default: return lower(*operand);
  }
}

NodeId AstLowering::offset(const Expr& pointer, NodeId index, const Expr* subscript) {
  Nodes parts{value(&pointer), index};
  const auto* array = out_.context.getAsConstantArrayType(pointer.IgnoreParenImpCasts()->getType());
  if (subscript != nullptr && array != nullptr) parts.push_back(out_.integer(array->getSExtSize()));
  return out_.add({.op = Op::Offset, .type = Type::Pointer, .value = out_.sizeOf(pointer.getType()->getPointeeType())},
                  parts);
}

NodeId AstLowering::update(const Expr& whole, const Expr& target, Operator op, NodeId operand, bool yieldsOld) {
  const Type type = out_.typeOf(target.getType());
  const auto* compound = dyn_cast<clang::CompoundAssignOperator>(&whole);
  ir::Node node{.op = Op::Update,
                .detail = static_cast<std::uint8_t>(op),
                .type = type,
                .computation = compound != nullptr ? out_.typeOf(compound->getComputationResultType()) : type,
                .span = out_.span(whole.getSourceRange()),
                .value = yieldsOld ? ir::kUpdateYieldsOld : 0};
  if (!onDevice_ && target.getType()->isSpecificBuiltinType(clang::BuiltinType::Float)) node.value |= ir::kUpdateSingle;
  // A pointer moves by items: the third child carries their size.
  Nodes parts{address(&target), operand};
  if (type == Type::Pointer) parts.push_back(out_.integer(out_.sizeOf(target.getType()->getPointeeType())));
  const NodeId result = out_.add(node, parts);
  return yieldsOld || whole.isGLValue() ? result : out_.load(result, type);
}

NodeId AstLowering::unary(const clang::UnaryOperator& expression) {
  const Expr* operand = expression.getSubExpr();
  const Type type = out_.typeOf(expression.getType());
  if (expression.isIncrementDecrementOp())
    return update(expression, *operand, expression.isIncrementOp() ? Operator::Add : Operator::Sub, out_.integer(1),
                  expression.isPostfix());
  switch (expression.getOpcode()) {
  case clang::UO_AddrOf: return lower(*operand);
  case clang::UO_Deref:
  case clang::UO_Plus: return value(operand);
  case clang::UO_Extension: return lower(*operand);
  case clang::UO_Minus: return out_.binary(Operator::Sub, out_.cast(out_.integer(0), type), value(operand), type);
  case clang::UO_Not: return out_.binary(Operator::BitXor, value(operand), out_.cast(out_.integer(-1), type), type);
  case clang::UO_LNot:
    return out_.binary(Operator::Equal, out_.cast(value(operand), Type::Bool), out_.integer(0, Type::Bool), Type::Bool);
  default: return out_.unknown(type, lower(*operand));
  }
}

NodeId AstLowering::binary(const clang::BinaryOperator& expression) {
  const Expr& left = *expression.getLHS();
  const Expr& right = *expression.getRHS();
  const Type type = out_.typeOf(expression.getType());
  if (expression.isCommaOp()) {
    const bool dropsValue =
        ir::isInteger(out_.typeOf(left.getType())) &&
        (!left.HasSideEffects(out_.context, false) && !llvm::isa<clang::CallExpr>(left.IgnoreParenCasts()));
    const Nodes parts{discarded(&left), expression.isGLValue() && dropsValue ? value(&right) : lower(right)};
    const NodeId node = out_.add({.op = Op::Sequence,
                                  .detail = static_cast<std::uint8_t>(dropsValue),
                                  .type = type,
                                  .span = out_.exactSpan(expression.getSourceRange())},
                                 parts);
    return expression.isGLValue() && dropsValue ? out_.temporary(locals_, node) : node;
  }
  if (expression.getOpcode() == clang::BO_Assign) {
    const Nodes parts{address(&left), value(&right)};
    const NodeId store = out_.add({.op = Op::Store, .span = out_.span(expression.getSourceRange())}, parts);
    return expression.isGLValue() ? store : out_.load(store, type);
  }
  if (expression.isCompoundAssignmentOp()) {
    const auto op = operatorOf(clang::BinaryOperator::getOpForCompoundAssignment(expression.getOpcode()));
    return update(expression, left, op.value_or(Operator::Add), value(&right), false);
  }
  if (expression.isAdditiveOp() && type == Type::Pointer) {
    const bool pointerFirst = left.getType()->isPointerType();
    NodeId index = value(pointerFirst ? &right : &left);
    if (expression.getOpcode() == clang::BO_Sub)
      index = out_.binary(Operator::Sub, out_.integer(0, Type::I64), out_.cast(index, Type::I64), Type::I64);
    return offset(pointerFirst ? left : right, index);
  }
  const Nodes parts{value(&left), value(&right)};
  if (expression.isLogicalOp()) return out_.logical(expression.getOpcode() == clang::BO_LAnd, parts[0], parts[1]);
  const auto op = operatorOf(expression.getOpcode());
  if (!op || (*op == Operator::Sub && left.getType()->isPointerType())) return out_.unknown(type, parts);
  // Fixes edit the products of a kernel and the quotients of the host.
  const bool editable = *op == (onDevice_ ? Operator::Mul : Operator::Div);
  return rounded(expression, out_.binary(*op, parts[0], parts[1], expression.isComparisonOp() ? Type::Bool : type,
                                         editable ? out_.exactSpan(expression.getSourceRange()) : ir::Span{}));
}

NodeId AstLowering::initializerList(const clang::InitListExpr& list) {
  const clang::RecordDecl* record = list.getType()->getAsRecordDecl();
  if (list.getNumInits() > kLongestList || (record != nullptr && record->isUnion())) return out_.unknown(Type::Other);
  const bool wrapsArray = recordName(list.getType()) == "array" && !declarations_.inProject(*record);
  if (list.getNumInits() == 1 && (list.isTransparent() || wrapsArray)) return lower(*list.getInit(0));
  if (record == nullptr && !list.getType()->isArrayType()) return folded(list);
  Nodes members;
  if (record == nullptr) {
    for (const Expr* each : list.inits()) members.push_back(out_.item(members.size(), lower(*each)));
    const bool zeroFilled = !list.hasArrayFiller() || llvm::isa<clang::ImplicitValueInitExpr>(list.getArrayFiller());
    return out_.add({.op = Op::Aggregate, .detail = static_cast<std::uint8_t>(zeroFilled && list.hasArrayFiller())},
                    members);
  }
  const auto* derived = dyn_cast<clang::CXXRecordDecl>(record);
  unsigned index = derived != nullptr ? derived->getNumBases() : 0;
  for (const clang::FieldDecl* field : record->fields())
    if (!field->isUnnamedBitField() && index < list.getNumInits())
      members.push_back(out_.member(fieldName(*field), lower(*list.getInit(index++))));
  return out_.add({.op = Op::Aggregate}, members);
}

NodeId AstLowering::lambda(const clang::LambdaExpr& expression) {
  metLambda_ = true;
  Nodes members;
  // Code out of sight is taken to call a generic lambda as the first visible caller does.
  const clang::FunctionDecl* body = expression.getCallOperator();
  if (const clang::FunctionTemplateDecl* generic = expression.getDependentCallOperator())
    body = generic->specializations().empty() ? nullptr : *generic->spec_begin();
  if (body != nullptr)
    members.push_back(out_.member(ir::kClosureField, variable(*body)));
  else
    unusedLambdas_.push_back(&expression);
  auto field = expression.getLambdaClass()->field_begin();
  for (const Expr* initial : expression.capture_inits()) {
    if (initial != nullptr) members.push_back(out_.member(fieldName(**field), lower(*initial)));
    ++field;
  }
  return out_.add({.op = Op::Aggregate}, members);
}

NodeId AstLowering::lower(const Expr& expression) {
  const Type type = expression.isGLValue() ? Type::Pointer : out_.typeOf(expression.getType());
  damaged_ |= expression.containsErrors() || depth_ > kDeepestExpression;
  if (damaged_) return out_.unknown(type);
  ++depth_;
  const llvm::scope_exit leave([this] { --depth_; });

  if (const auto* each = dyn_cast<clang::CastExpr>(&expression)) return conversion(*each);
  if (const auto* each = dyn_cast<clang::BinaryOperator>(&expression)) return binary(*each);
  if (const auto* each = dyn_cast<clang::CallExpr>(&expression)) return call(*each);
  if (const auto* each = dyn_cast<clang::CXXConstructExpr>(&expression)) return construct(*each);
  if (const auto* each = dyn_cast<clang::FullExpr>(&expression)) return lower(*each->getSubExpr());
  switch (expression.getStmtClass()) {
  case Stmt::IntegerLiteralClass:
    return out_.literal(static_cast<std::int64_t>(cast<clang::IntegerLiteral>(expression).getValue().getLimitedValue()),
                        type, expression.getBeginLoc());
  case Stmt::DeclRefExprClass: return variable(*cast<clang::DeclRefExpr>(expression).getDecl());
  case Stmt::MemberExprClass: return memberAccess(cast<clang::MemberExpr>(expression));
  case Stmt::UnaryOperatorClass: return unary(cast<clang::UnaryOperator>(expression));
  case Stmt::ParenExprClass: {
    const auto& parentheses = cast<clang::ParenExpr>(expression);
    const NodeId inside = lower(*parentheses.getSubExpr());
    return onDevice_ ? inside : out_.wholeMacro(parentheses, inside);
  }
  case Stmt::CXXThisExprClass: return thisPointer();
  case Stmt::InitListExprClass: return initializerList(cast<clang::InitListExpr>(expression));
  case Stmt::LambdaExprClass: return lambda(cast<clang::LambdaExpr>(expression));
  case Stmt::CXXNewExprClass: return allocate(cast<clang::CXXNewExpr>(expression));
  case Stmt::CXXDefaultArgExprClass: return lower(*cast<clang::CXXDefaultArgExpr>(expression).getExpr());
  case Stmt::CXXBindTemporaryExprClass: return boundTemporary(cast<clang::CXXBindTemporaryExpr>(expression));
  case Stmt::CXXRewrittenBinaryOperatorClass:
    return lower(*cast<clang::CXXRewrittenBinaryOperator>(expression).getSemanticForm());
  case Stmt::CXXStdInitializerListExprClass: {
    const Expr* items = cast<clang::CXXStdInitializerListExpr>(expression).getSubExpr();
    const Nodes members{out_.member(ir::kVectorItemsField, value(items)),
                        out_.member(ir::kVectorSizeField, itemCount(items->getType(), ir::kNoNode))};
    return out_.add({.op = Op::Aggregate}, members);
  }
  case Stmt::MaterializeTemporaryExprClass:
    return address(cast<clang::MaterializeTemporaryExpr>(expression).getSubExpr());
  case Stmt::CXXNullPtrLiteralExprClass:
  case Stmt::GNUNullExprClass:
  case Stmt::CXXScalarValueInitExprClass:
  case Stmt::ImplicitValueInitExprClass:
    return type == Type::Other ? out_.add({.op = Op::Aggregate, .detail = 1}) : out_.cast(out_.integer(0), type);
  case Stmt::CXXDefaultInitExprClass: {
    // It may read other members, and in a braced list `this` would be the wrong object.
    const Expr& initial = *cast<clang::CXXDefaultInitExpr>(expression).getExpr();
    return constructing_ || initial.isEvaluatable(out_.context) ? lower(initial) : out_.unknown(type);
  }
  case Stmt::CompoundLiteralExprClass:
    return asResult(expression, value(cast<clang::CompoundLiteralExpr>(expression).getInitializer()));
  case Stmt::SubstNonTypeTemplateParmExprClass: {
    const auto& parameter = cast<clang::SubstNonTypeTemplateParmExpr>(expression);
    const NodeId replacement = lower(*parameter.getReplacement());
    if (!ir::isInteger(type)) return replacement;
    const clang::NamedDecl* declaration = parameter.getParameter();
    return out_.named(plainName(declaration), out_.span(declaration->getSourceRange()), folded(expression));
  }
  case Stmt::ArraySubscriptExprClass: {
    const auto& subscript = cast<clang::ArraySubscriptExpr>(expression);
    if (!subscript.getBase()->getType()->isPointerType()) return out_.unknown(type);
    return offset(*subscript.getBase(), value(subscript.getIdx()), &subscript);
  }
  case Stmt::ConditionalOperatorClass: {
    const auto& choice = cast<clang::ConditionalOperator>(expression);
    const Nodes parts{value(choice.getCond()), lower(*choice.getTrueExpr()), lower(*choice.getFalseExpr())};
    return out_.add({.op = Op::Conditional, .type = type}, parts);
  }
  case Stmt::StmtExprClass: return statement(cast<clang::StmtExpr>(expression).getSubStmt());
  case Stmt::CXXThrowExprClass: {
    const Expr* thrown = cast<clang::CXXThrowExpr>(expression).getSubExpr();
    return out_.add({.op = Op::Throw}, thrown != nullptr ? lower(*thrown) : ir::kNoNode);
  }
  case Stmt::CXXDeleteExprClass: {
    const auto& deletion = cast<clang::CXXDeleteExpr>(expression);
    return destroy(deletion.getDestroyedType(), [&] { return value(deletion.getArgument()); });
  }
  case Stmt::PseudoObjectExprClass: {
    // Clang's own headers make threadIdx.x a property.
    const auto* property =
        dyn_cast<clang::MSPropertyRefExpr>(cast<clang::PseudoObjectExpr>(expression).getSyntacticForm());
    const auto* holder = property != nullptr ? dyn_cast<clang::OpaqueValueExpr>(property->getBaseExpr()) : nullptr;
    const auto* base =
        holder != nullptr ? dyn_cast<clang::DeclRefExpr>(holder->getSourceExpr()->IgnoreParenImpCasts()) : nullptr;
    if (base != nullptr)
      if (const auto builtin = out_.builtinVariable(plainName(base->getDecl()), plainName(property->getPropertyDecl())))
        return *builtin;
    return out_.add({.op = Op::Unknown, .detail = ir::kUnknownAssembly, .type = type});
  }
  default:
    return expression.isPRValue() && type != Type::Other && type != Type::Pointer ? folded(expression)
                                                                                  : out_.unknown(type);
  }
}

} // namespace warplint::extract
