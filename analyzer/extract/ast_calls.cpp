#include "extract/ast_lowering.h"

#include "model/gpu_limits.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>

namespace warplint::extract {
using clang::Expr;
using ir::Type;
using llvm::dyn_cast;
namespace {

constexpr std::size_t kMostOverriders = 8;

const clang::TemplateArgumentList* templateArguments(clang::QualType type) {
  const auto* instance = llvm::dyn_cast_or_null<clang::ClassTemplateSpecializationDecl>(type->getAsCXXRecordDecl());
  return instance != nullptr && instance->isInStdNamespace() ? &instance->getTemplateArgs() : nullptr;
}

bool isHostVector(clang::QualType type) {
  const clang::TemplateArgumentList* arguments = templateArguments(type);
  return arguments != nullptr && recordName(type) == "vector" &&
         recordName(arguments->get(1).getAsType()) == "allocator" && !arguments->get(0).getAsType()->isBooleanType();
}

std::string tupleField(std::uint64_t index) {
  if (index < 2) return index == 0 ? "first" : "second";
  return "#" + std::to_string(index);
}

const clang::InitListExpr* bracedList(const Expr& argument) {
  const auto* wrapper = dyn_cast<clang::CXXStdInitializerListExpr>(argument.IgnoreImplicit());
  const auto* list =
      wrapper != nullptr ? dyn_cast<clang::InitListExpr>(wrapper->getSubExpr()->IgnoreImplicit()) : nullptr;
  return list != nullptr && list->getNumInits() != 0 ? list : nullptr;
}

bool isOwner(llvm::StringRef record) { return record == "unique_ptr" || record.contains("shared_ptr"); }

llvm::ArrayRef<const Expr*> argumentsOf(const auto& call) { return {call.getArgs(), call.getNumArgs()}; }

} // namespace

Nodes AstLowering::values(Arguments arguments) {
  Nodes nodes;
  for (const Expr* argument : arguments) nodes.push_back(value(argument));
  return nodes;
}

NodeId AstLowering::tuple(Arguments parts) {
  Nodes members;
  for (const Expr* each : parts) members.push_back(out_.member(tupleField(members.size()), value(each)));
  return out_.add({.op = Op::Aggregate}, members);
}

NodeId AstLowering::asResult(const Expr& whole, NodeId value) {
  return whole.isGLValue() ? out_.temporary(locals_, value) : value;
}

NodeId AstLowering::objectAddress(const Expr& object) {
  return object.getType()->isPointerType() ? value(&object) : address(&object);
}

NodeId AstLowering::launch(const clang::CUDAKernelCallExpr& expression) {
  const clang::CallExpr& setup = *expression.getConfig();
  // On the device, the configuration follows the kernel and its parameter buffer.
  const Arguments written = argumentsOf(setup).drop_front(setup.getNumArgs() > 4 ? 2 : 0);
  const NodeId kernel = value(expression.getCallee());
  const Nodes configuration = values(written);
  Nodes arguments;
  for (const Expr* argument : expression.arguments()) arguments.push_back(lower(*argument));
  return out_.chevronLaunch(setup.getBeginLoc(), kernel, configuration, arguments);
}

NodeId AstLowering::direct(const Expr& whole, const clang::FunctionDecl& callee, llvm::ArrayRef<NodeId> arguments) {
  damaged_ |= callee.isInvalidDecl();
  return out_.add({.op = Op::Call,
                   .type = whole.isGLValue() ? Type::Pointer : out_.typeOf(whole.getType()),
                   .span = out_.span(whole.getSourceRange()),
                   .value = declarations_.function(callee)},
                  arguments);
}

NodeId AstLowering::virtualCall(const Expr& whole, const clang::CXXMethodDecl& method,
                                llvm::ArrayRef<NodeId> arguments) {
  llvm::SmallVector<const clang::CXXMethodDecl*> targets(declarations_.overriders(method));
  if (!method.isPureVirtual() || targets.empty()) targets.push_back(&method);
  targets.truncate(std::min(targets.size(), kMostOverriders));
  NodeId choice = direct(whole, *targets.pop_back_val(), arguments);
  for (const clang::CXXMethodDecl* target : targets) {
    const Nodes parts{out_.unknown(Type::Bool), direct(whole, *target, arguments), choice};
    choice = out_.add({.op = Op::Conditional, .type = out_.unit.nodes[choice].type}, parts);
  }
  return choice;
}

std::optional<NodeId> AstLowering::firstItem(clang::QualType container, NodeId object) {
  if (const clang::ArrayType* array = out_.context.getAsArrayType(container))
    return out_.decay(object, out_.sizeOf(array->getElementType()));
  const clang::TemplateArgumentList* arguments = templateArguments(container);
  const llvm::StringRef name = recordName(container);
  if (arguments == nullptr) return std::nullopt;
  if (isHostVector(container) || name == "initializer_list")
    object = out_.field(object, ir::kVectorItemsField);
  else if (name != "array")
    return std::nullopt;
  return out_.decay(object, out_.sizeOf(arguments->get(0).getAsType()));
}

NodeId AstLowering::itemCount(clang::QualType container, NodeId object) {
  if (const auto* array = out_.context.getAsConstantArrayType(container))
    return out_.integer(array->getSExtSize(), Type::U64);
  const clang::TemplateArgumentList* arguments = templateArguments(container);
  if (arguments != nullptr && recordName(container) == "array")
    return out_.integer(arguments->get(1).getAsIntegral().getExtValue(), Type::U64);
  return out_.load(out_.field(object, ir::kVectorSizeField), Type::U64);
}

std::optional<NodeId> AstLowering::makeOwner(const clang::CallExpr& whole, const clang::FunctionDecl& callee) {
  const clang::TemplateArgumentList* arguments = callee.getTemplateSpecializationArgs();
  if (arguments == nullptr || arguments->get(0).getKind() != clang::TemplateArgument::Type) return std::nullopt;
  const clang::QualType type = arguments->get(0).getAsType();
  if (type->isArrayType() && !type->getBaseElementTypeUnsafe()->isRecordType())
    return out_.add({.op = Op::New, .detail = 1, .type = Type::Pointer, .span = out_.span(whole.getSourceRange())});
  const clang::CXXRecordDecl* record = type->getAsCXXRecordDecl();
  if (record == nullptr || !record->hasDefinition() || !declarations_.inProject(*record)) return std::nullopt;
  const clang::CXXConstructorDecl* chosen = nullptr;
  for (const clang::CXXConstructorDecl* constructor : record->ctors()) {
    if (constructor->isCopyOrMoveConstructor() || constructor->getNumParams() != whole.getNumArgs()) continue;
    if (chosen != nullptr) return std::nullopt;
    chosen = constructor;
  }
  if (chosen == nullptr) return std::nullopt;
  const unsigned pointer = newLocal(nullptr);
  Nodes passed{out_.load(out_.local(pointer), Type::Pointer)};
  for (unsigned i = 0; i < whole.getNumArgs(); ++i) {
    const clang::QualType wanted = chosen->getParamDecl(i)->getType();
    passed.push_back(wanted->isReferenceType() ? address(whole.getArg(i))
                                               : out_.cast(value(whole.getArg(i)), out_.typeOf(wanted)));
  }
  const Nodes steps{out_.add({.op = Op::Declare, .value = pointer}, out_.unknown(Type::Pointer)),
                    direct(whole, *chosen, passed), passed[0]};
  return out_.add({.op = Op::Sequence, .type = Type::Pointer}, steps);
}

std::optional<NodeId> AstLowering::libraryFunction(const clang::CallExpr& whole, const clang::FunctionDecl& callee) {
  const llvm::StringRef name = plainName(&callee);
  const Arguments arguments = argumentsOf(whole);
  const Type type = out_.typeOf(whole.getType());
  if (arguments.size() == 1 && (name == "move" || name == "forward" || name == "as_const" || name == "addressof"))
    return address(arguments[0]);
  if (name == "make_unique" || name == "make_shared") return makeOwner(whole, callee);
  if (name == "make_pair" || name == "make_tuple") return tuple(arguments);
  if (name.starts_with("make_") && !arguments.empty() && arguments.size() <= 3 &&
      name.ends_with(std::to_string(arguments.size())) && name.contains("int")) {
    Nodes members;
    for (const Expr* each : arguments)
      members.push_back(out_.member(std::string(1, gpu::kAxisNames[members.size()]), value(each)));
    return out_.add({.op = Op::Aggregate}, members);
  }
  if (const clang::TemplateArgumentList* which = callee.getTemplateSpecializationArgs();
      name == "get" && arguments.size() == 1 && which != nullptr &&
      which->get(0).getKind() == clang::TemplateArgument::Integral &&
      (recordName(arguments[0]->getType()) == "pair" || recordName(arguments[0]->getType()) == "tuple"))
    return out_.field(address(arguments[0]), tupleField(which->get(0).getAsIntegral().getZExtValue()));
  if (const auto* list =
          arguments.size() == 1 && (name == "min" || name == "max") ? bracedList(*arguments[0]) : nullptr) {
    NodeId result = value(list->getInit(0));
    for (const Expr* each : list->inits().drop_front())
      result = out_.binary(name == "min" ? ir::Operator::Min : ir::Operator::Max, result, value(each), type);
    return result;
  }
  if (arguments.size() == 1 && name == "size")
    return out_.cast(itemCount(arguments[0]->getType(), address(arguments[0])), type);
  if (arguments.size() == 2 && name == "swap" && callee.isInStdNamespace()) {
    const Type swapped = out_.typeOf(arguments[0]->getType());
    const unsigned kept = newLocal(nullptr);
    const Nodes steps{out_.add({.op = Op::Declare, .value = kept}, value(arguments[0])),
                      out_.add({.op = Op::Store}, {address(arguments[0]), value(arguments[1])}),
                      out_.add({.op = Op::Store}, {address(arguments[1]), out_.load(out_.local(kept), swapped)})};
    return out_.add({.op = Op::Sequence}, steps);
  }
  if (arguments.size() == 2 && callee.getOverloadedOperator() == clang::OO_Minus &&
      (recordName(whole.getType()) == "duration")) {
    const Nodes operands = values(arguments);
    return out_.binary(ir::Operator::Sub, operands[0], operands[1], Type::Other);
  }
  const bool numeric = llvm::all_of(arguments, [](const Expr* each) {
    return each->getType()->isArithmeticType() || each->getType()->isEnumeralType();
  });
  if (!numeric || (!ir::isInteger(type) && type != Type::Float)) return std::nullopt;
  if (!arguments.empty() && isArithmeticFunction(name))
    if (const auto result = out_.arithmeticCall(name, values(arguments), type)) return asResult(whole, *result);
  if (whole.isPRValue() && whole.isEvaluatable(out_.context)) return folded(whole);
  return std::nullopt;
}

std::optional<NodeId> AstLowering::libraryMethod(const clang::CallExpr& whole, const clang::CXXMethodDecl& callee,
                                                 const Expr& object, Arguments arguments) {
  const llvm::StringRef name = plainName(&callee);
  const llvm::StringRef record = plainName(callee.getParent());
  const clang::OverloadedOperatorKind op = callee.getOverloadedOperator();
  const clang::QualType type = out_.context.getCanonicalTagType(callee.getParent());
  const auto self = [&] { return objectAddress(object); };
  const auto itemAt = [&](NodeId first, NodeId index) {
    return out_.add({.op = Op::Offset, .type = Type::Pointer, .value = out_.sizeOf(whole.getType())}, {first, index});
  };
  if (record == "integral_constant" && whole.isPRValue()) return folded(whole);
  if (record == "function" && op == clang::OO_Call) {
    Nodes parts{out_.load(self(), Type::Other)};
    for (const Expr* argument : arguments) parts.push_back(lower(*argument));
    return out_.add(
        {.op = Op::CallIndirect, .type = out_.typeOf(whole.getType()), .span = out_.span(whole.getSourceRange())},
        parts);
  }
  if (isOwner(record) && (name == "get" || op == clang::OO_Arrow || op == clang::OO_Star))
    return out_.load(self(), Type::Pointer);
  if (isOwner(record) && op == clang::OO_Subscript)
    return itemAt(out_.load(self(), Type::Pointer), value(arguments[0]));
  if (llvm::isa<clang::CXXConversionDecl>(callee) && (record == "dim3" || record == "uint3"))
    return out_.load(self(), Type::Other);
  if (arguments.empty() && name == "size") return out_.cast(itemCount(type, self()), out_.typeOf(whole.getType()));
  if (arguments.empty() && name == "empty")
    return out_.binary(ir::Operator::Equal, itemCount(type, self()), out_.integer(0, Type::U64), Type::Bool);
  const bool indexed = arguments.size() == 1 && (op == clang::OO_Subscript || name == "at");
  if ((indexed || name == "data" || name == "front") && (isHostVector(type) || record == "array"))
    if (const auto first = firstItem(type, self())) return indexed ? itemAt(*first, value(arguments[0])) : *first;
  return std::nullopt;
}

NodeId AstLowering::call(const clang::CallExpr& expression) {
  if (const auto* kernelCall = dyn_cast<clang::CUDAKernelCallExpr>(&expression)) return launch(*kernelCall);
  const clang::FunctionDecl* callee = expression.getDirectCallee();
  Arguments arguments = argumentsOf(expression);
  const auto* named = dyn_cast<clang::DeclRefExpr>(expression.getCallee()->IgnoreParenImpCasts());
  // By name, as a program that loads the driver itself calls it through a pointer.
  if (named != nullptr && isLaunchApi(plainName(named->getDecl())))
    if (const auto node = out_.apiLaunch(named->getLocation(), plainName(named->getDecl()), values(arguments)))
      return *node;

  Nodes passed;
  const auto pass = [&](bool library) {
    for (const Expr* argument : arguments) {
      // A library cannot change a const scalar, and its value may be a status that is being passed on.
      const bool copy = library && argument->getType().isConstQualified() && argument->getType()->isScalarType();
      passed.push_back(copy ? value(argument) : lower(*argument));
    }
  };
  if (callee == nullptr) {
    const bool bound = expression.getCallee()->hasPlaceholderType();
    passed.push_back(bound ? out_.unknown(Type::Pointer) : value(expression.getCallee()));
    pass(false);
    const Type type = expression.isGLValue() ? Type::Pointer : out_.typeOf(expression.getType());
    return out_.add({.op = Op::CallIndirect, .type = type, .span = out_.span(expression.getSourceRange())}, passed);
  }

  const bool library = !declarations_.inProject(patternOf(*callee)) || callee->getBuiltinID() != 0;
  const auto* method = dyn_cast<clang::CXXMethodDecl>(callee);
  if (method == nullptr || !method->isInstance()) {
    if (const auto node = library ? libraryFunction(expression, *callee) : std::nullopt) return *node;
    pass(library);
    return direct(expression, *callee, passed);
  }

  const auto* memberCall = dyn_cast<clang::CXXMemberCallExpr>(&expression);
  const Expr* object = memberCall != nullptr ? memberCall->getImplicitObjectArgument() : arguments.front();
  if (memberCall == nullptr) arguments = arguments.drop_front();
  const bool assigns = method->isCopyAssignmentOperator() || method->isMoveAssignmentOperator();
  if (assigns && (library || !method->isUserProvided())) {
    const Nodes parts{objectAddress(*object), value(arguments[0])};
    return out_.add({.op = Op::Store, .span = out_.span(expression.getSourceRange())}, parts);
  }
  if (llvm::isa<clang::CXXConversionDecl>(method) && method->getParent()->isLambda()) return value(object);
  if (const auto node = library ? libraryMethod(expression, *method, *object, arguments) : std::nullopt) return *node;
  passed.push_back(objectAddress(*object));
  pass(library);
  const auto* access = dyn_cast<clang::MemberExpr>(expression.getCallee()->IgnoreParens());
  if (!method->isVirtual() || (access != nullptr && access->hasQualifier())) return direct(expression, *method, passed);
  if (const clang::CXXMethodDecl* exact = method->getDevirtualizedMethod(object, false))
    return direct(expression, *exact, passed);
  return virtualCall(expression, *method, passed);
}

std::optional<NodeId> AstLowering::libraryObject(const clang::CXXConstructExpr& expression) {
  const llvm::StringRef record = recordName(expression.getType());
  const Arguments arguments = argumentsOf(expression);
  const bool fromRecord = !arguments.empty() && arguments[0]->getType()->isRecordType();
  if (record == "dim3") return fromRecord ? value(arguments[0]) : out_.dim3(values(arguments));
  if ((record == "function" || isOwner(record)) && !arguments.empty()) return value(arguments[0]);
  if (record == "pair" || record == "tuple")
    return arguments.size() == 1 && fromRecord ? value(arguments[0]) : tuple(arguments);
  if (!isHostVector(expression.getType()) || arguments.empty()) return std::nullopt;
  if (recordName(arguments[0]->getType()) == "initializer_list") return value(arguments[0]);
  if (!arguments[0]->getType()->isIntegerType()) return std::nullopt;
  return out_.add({.op = Op::Aggregate}, out_.member(ir::kVectorSizeField, value(arguments[0])));
}

NodeId AstLowering::construct(const clang::CXXConstructExpr& expression) {
  const clang::CXXConstructorDecl& constructor = *expression.getConstructor();
  const bool library = !declarations_.inProject(patternOf(constructor));
  if (constructor.isCopyOrMoveConstructor() && (library || !constructor.isUserProvided() || expression.isElidable()))
    return value(expression.getArg(0));
  if (expression.getType()->isArrayType()) return out_.unknown(Type::Other);
  if (const auto node = library ? libraryObject(expression) : std::nullopt) return *node;
  if (constructor.isTrivial())
    return out_.add(
        {.op = Op::Aggregate, .detail = static_cast<std::uint8_t>(expression.requiresZeroInitialization())});
  const unsigned object = newLocal(nullptr);
  Nodes passed{out_.local(object)};
  for (const Expr* argument : expression.arguments()) passed.push_back(lower(*argument));
  const Nodes steps{out_.add({.op = Op::Declare, .value = object}), direct(expression, constructor, passed),
                    out_.load(out_.local(object), Type::Other)};
  return out_.add({.op = Op::Sequence}, steps);
}

NodeId AstLowering::initialize(NodeId object, const Expr& initial, ir::Span span) {
  const auto* construction = dyn_cast<clang::CXXConstructExpr>(initial.IgnoreImplicit());
  const clang::CXXConstructorDecl* constructor = construction != nullptr ? construction->getConstructor() : nullptr;
  const bool inPlace = constructor != nullptr && initial.isPRValue() && !constructor->isTrivial() &&
                       !initial.getType()->isArrayType() && declarations_.inProject(patternOf(*constructor)) &&
                       (constructor->isUserProvided() || !constructor->isCopyOrMoveConstructor());
  if (!inPlace) return out_.add({.op = Op::Store, .span = span}, {object, lower(initial)});
  Nodes passed{object};
  for (const Expr* argument : construction->arguments()) passed.push_back(lower(*argument));
  return direct(initial, *constructor, passed);
}

NodeId AstLowering::allocate(const clang::CXXNewExpr& expression) {
  // A class's own operator new often hands out managed memory.
  const clang::FunctionDecl* allocator = expression.getOperatorNew();
  const bool plain =
      allocator != nullptr && !declarations_.inProject(*allocator) && expression.getNumPlacementArgs() == 0;
  const NodeId memory = plain ? out_.add({.op = Op::New,
                                          .detail = static_cast<std::uint8_t>(expression.isArray()),
                                          .type = Type::Pointer,
                                          .span = out_.span(expression.getSourceRange())})
                              : out_.unknown(Type::Pointer);
  if (expression.isArray() || !expression.hasInitializer()) return memory;
  const unsigned pointer = newLocal(nullptr);
  const NodeId object = out_.load(out_.local(pointer), Type::Pointer);
  const Nodes steps{out_.add({.op = Op::Declare, .value = pointer}, memory),
                    initialize(object, *expression.getInitializer()), object};
  return out_.add({.op = Op::Sequence, .type = Type::Pointer}, steps);
}

} // namespace warplint::extract
