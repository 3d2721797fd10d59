#include "extract/ast_lowering.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <llvm/Support/DJB.h>

namespace warplint::extract {
using clang::Expr;
using ir::Type;
using llvm::dyn_cast;
namespace {

constexpr std::size_t kMostOverriders = 8;

/// For the model, as the last argument of a call on a cooperative group: a tile's size, or 0 for the block.
std::optional<std::int64_t> sizeOfGroup(const Expr* group) {
  if (group == nullptr) return std::nullopt;
  const clang::CXXRecordDecl* record = group->IgnoreParenImpCasts()->getType()->getAsCXXRecordDecl();
  if (record == nullptr || !llvm::StringRef(qualifiedName(*record)).starts_with("cooperative_groups::"))
    return std::nullopt;
  if (plainName(record) == "thread_block") return 0;
  const auto* tile = dyn_cast<clang::ClassTemplateSpecializationDecl>(record);
  if (plainName(tile) != "thread_block_tile") return std::nullopt;
  return tile->getTemplateArgs()[0].getAsIntegral().getExtValue();
}

} // namespace

Nodes AstLowering::values(Arguments arguments) {
  Nodes nodes;
  for (const Expr* argument : arguments) nodes.push_back(value(argument));
  return nodes;
}

NodeId AstLowering::asResult(const Expr& whole, NodeId value) {
  return whole.isGLValue() ? out_.temporary(locals_, value) : value;
}

NodeId AstLowering::hostMemory(const Expr& whole, llvm::StringRef source) {
  return out_.add(
      {.op = Op::New, .type = Type::Pointer, .span = out_.span(whole.getSourceRange()), .value = out_.intern(source)});
}

NodeId AstLowering::kernelArgument(const Expr& argument) {
  const Expr* bare = argument.IgnoreParenCasts();
  if (llvm::isa<clang::StringLiteral>(bare)) return hostMemory(argument, "a string literal");
  const auto* call = dyn_cast<clang::CXXMemberCallExpr>(bare);
  const llvm::StringRef method = call != nullptr ? plainName(call->getMethodDecl()) : "";
  const bool inString = (method == "c_str" || method == "data") &&
                        recordName(call->getObjectType()) == "basic_string" &&
                        !call->getImplicitObjectArgument()->HasSideEffects(out_.context);
  return inString ? hostMemory(argument, "a std::string") : lower(argument);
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
  for (const Expr* argument : expression.arguments()) arguments.push_back(kernelArgument(*argument));
  const NodeId node = out_.chevronLaunch(setup.getBeginLoc(), kernel, configuration, arguments);
  for (std::size_t i = 0; i < 2 && i < written.size() && out_.unit.nodes[node].op == Op::Launch; ++i) {
    using enum ir::ExtentShape;
    const clang::QualType type = written[i]->IgnoreUnlessSpelledInSource()->getType();
    const ir::ExtentShape shape = type->isIntegerType() ? Integer : recordName(type) == "dim3" ? Dim3 : Other;
    ir::ExtentShape& known = out_.unit.sites[static_cast<std::size_t>(out_.unit.nodes[node].value)].shapes[i];
    known = known == Unknown || known == shape ? shape : Other;
  }
  return node;
}

NodeId AstLowering::direct(const Expr& whole, const clang::FunctionDecl& callee, llvm::ArrayRef<NodeId> arguments) {
  damaged_ |= callee.isInvalidDecl();
  return out_.add({.op = Op::Call,
                   .type = whole.isGLValue() ? Type::Pointer : out_.typeOf(whole.getType()),
                   .span = out_.span(whole.getSourceRange()),
                   .value = declarations_.function(callee)},
                  arguments);
}

NodeId AstLowering::overriderSlot(NodeId object, const clang::CXXMethodDecl& method) {
  return out_.field(object, "#virtual " + method.getNameAsString());
}

NodeId AstLowering::overriderTag(const clang::CXXMethodDecl& method) {
  constexpr std::uint32_t kTags = 1U << 24U;
  return out_.integer(
      llvm::djbHash(clang::QualType(out_.context.getCanonicalTagType(method.getParent())).getAsString()) % kTags);
}

void AstLowering::noteDynamicType(const clang::CXXRecordDecl& record, Nodes& steps) {
  for (const clang::CXXMethodDecl* method : record.methods()) {
    const bool chosenAmong = !declarations_.overriders(*method).empty() || declarations_.isOverrider(*method);
    if (chosenAmong && !llvm::isa<clang::CXXDestructorDecl>(method))
      steps.push_back(out_.add({.op = Op::Store}, {overriderSlot(thisPointer(), *method), overriderTag(*method)}));
  }
}

NodeId AstLowering::virtualCall(const Expr& whole, const clang::CXXMethodDecl& method,
                                llvm::ArrayRef<NodeId> arguments) {
  llvm::SmallVector<const clang::CXXMethodDecl*> targets(declarations_.overriders(method));
  if (!method.isPureVirtual() || targets.empty()) targets.push_back(&method);
  targets.truncate(std::min(targets.size(), kMostOverriders));
  NodeId choice = direct(whole, *targets.pop_back_val(), arguments);
  for (const clang::CXXMethodDecl* target : targets) {
    const NodeId held = out_.load(overriderSlot(arguments.front(), method), Type::I32);
    const Nodes parts{out_.binary(ir::Operator::Equal, held, overriderTag(*target), Type::Bool),
                      direct(whole, *target, arguments), choice};
    choice = out_.add({.op = Op::Conditional, .type = out_.unit.nodes[choice].type}, parts);
  }
  return choice;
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
      const bool copy = library && !plainName(callee).contains("Symbol") && argument->getType().isConstQualified() &&
                        argument->getType()->isScalarType();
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
    if (const auto size = library && !arguments.empty() ? sizeOfGroup(arguments.front()) : std::nullopt)
      passed.push_back(out_.integer(*size, Type::I16));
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
  if (const auto size = library ? sizeOfGroup(object) : std::nullopt) passed.push_back(out_.integer(*size, Type::I16));
  if (const std::int64_t bytes = library ? bytesOfItems(*method) : 0) passed.push_back(out_.integer(bytes));
  const auto* access = dyn_cast<clang::MemberExpr>(expression.getCallee()->IgnoreParens());
  if (!method->isVirtual() || (access != nullptr && access->hasQualifier())) return direct(expression, *method, passed);
  if (const clang::CXXMethodDecl* exact = method->getDevirtualizedMethod(object, false))
    return direct(expression, *exact, passed);
  return virtualCall(expression, *method, passed);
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
  const NodeId memory = plain ? hostMemory(expression, "new") : out_.unknown(Type::Pointer);
  if (expression.isArray() || !expression.hasInitializer()) return memory;
  const unsigned pointer = newLocal(nullptr);
  const NodeId object = out_.load(out_.local(pointer), Type::Pointer);
  const Nodes steps{out_.add({.op = Op::Declare, .value = pointer}, memory),
                    initialize(object, *expression.getInitializer()), object};
  return out_.add({.op = Op::Sequence, .type = Type::Pointer}, steps);
}

} // namespace warplint::extract
