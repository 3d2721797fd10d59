// What is known of the standard library and of CUDA's vector types, whose bodies are not read.
#include "extract/ast_lowering.h"

#include "model/gpu_limits.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <llvm/Support/DJB.h>

namespace warplint::extract {
using clang::Expr;
using ir::Type;
using llvm::dyn_cast;
namespace {

const clang::TemplateArgumentList* templateArguments(clang::QualType type) {
  const auto* instance = llvm::dyn_cast_or_null<clang::ClassTemplateSpecializationDecl>(type->getAsCXXRecordDecl());
  return instance != nullptr && (instance->isInStdNamespace() || plainName(instance) == "host_vector")
             ? &instance->getTemplateArgs()
             : nullptr;
}

bool isHostVector(clang::QualType type) {
  const clang::TemplateArgumentList* arguments = templateArguments(type);
  return arguments != nullptr && (recordName(type) == "vector" || recordName(type) == "host_vector") &&
         arguments->size() == 2 &&
         (recordName(arguments->get(1).getAsType()) == "allocator" || arguments->get(1).getAsType()->isVoidType()) &&
         !arguments->get(0).getAsType()->isBooleanType();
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

} // namespace

NodeId AstLowering::tuple(Arguments parts) {
  Nodes members;
  for (const Expr* each : parts) members.push_back(out_.member(tupleField(members.size()), value(each)));
  return out_.add({.op = Op::Aggregate}, members);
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
  if (type->isArrayType() && !type->getBaseElementTypeUnsafe()->isRecordType()) return hostMemory(whole, "new");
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

std::optional<NodeId> AstLowering::compareText(const clang::CallExpr& whole, const clang::FunctionDecl& callee) {
  const clang::OverloadedOperatorKind op = callee.getOverloadedOperator();
  const bool isOperator = op == clang::OO_EqualEqual || op == clang::OO_ExclaimEqual;
  const llvm::StringRef name = isOperator ? "#same text" : plainName(&callee);
  if ((!isOperator && name != "strcmp" && name != "strcasecmp") || whole.getNumArgs() != 2) return std::nullopt;
  const bool literalFirst = llvm::isa<clang::StringLiteral>(whole.getArg(0)->IgnoreParenImpCasts());
  const auto* literal = dyn_cast<clang::StringLiteral>(whole.getArg(literalFirst ? 0 : 1)->IgnoreParenImpCasts());
  if (literal == nullptr || (literalFirst && !isOperator)) return std::nullopt;
  const Nodes operands{value(whole.getArg(literalFirst ? 1 : 0)),
                       out_.integer(llvm::djbHash(literal->getBytes()), Type::U32)};
  const NodeId result = out_.add({.op = Op::Call,
                                  .type = out_.typeOf(whole.getType()),
                                  .value = declarations_.undeclared(name, ir::Provenance::Library, true)},
                                 operands);
  return op == clang::OO_ExclaimEqual
             ? out_.binary(ir::Operator::Equal, result, out_.integer(0, Type::Bool), Type::Bool)
             : result;
}

std::optional<NodeId> AstLowering::libraryFunction(const clang::CallExpr& whole, const clang::FunctionDecl& callee) {
  const llvm::StringRef name = plainName(&callee);
  const Arguments arguments = argumentsOf(whole);
  const Type type = out_.typeOf(whole.getType());
  if (arguments.size() == 1 && (name == "move" || name == "forward" || name == "as_const" || name == "addressof"))
    return address(arguments[0]);
  if (name == "raw_pointer_cast" && arguments.size() == 1 && arguments[0]->getType()->isPointerType())
    return value(arguments[0]);
  if (const auto test = compareText(whole, callee)) return test;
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
  // std::ignore, under each of its names.
  if (op == clang::OO_Equal && (record == "_Swallow_assign" || record == "_Ignore" || record == "__ignore_type"))
    return out_.add({.op = Op::Sequence}, {value(arguments[0]), out_.unknown(Type::Pointer)});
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

std::int64_t AstLowering::bytesOfItems(const clang::CXXMethodDecl& method) {
  const llvm::StringRef name = plainName(&method);
  if (method.getNumParams() != 0 || (name != "data" && !name.ends_with("data_ptr"))) return 0;
  clang::QualType item = method.getReturnType()->getPointeeType();
  if (const auto* wrapper =
          llvm::dyn_cast_or_null<clang::ClassTemplateSpecializationDecl>(method.getReturnType()->getAsCXXRecordDecl());
      plainName(wrapper) == "device_ptr")
    item = wrapper->getTemplateArgs()[0].getAsType();
  return item.isNull() || item->isVoidType() ? 0 : out_.sizeOf(item);
}

std::optional<NodeId> AstLowering::libraryObject(const clang::CXXConstructExpr& expression) {
  const llvm::StringRef record = recordName(expression.getType());
  const Arguments arguments = argumentsOf(expression);
  const bool fromRecord = !arguments.empty() && arguments[0]->getType()->isRecordType();
  if (record == "dim3") return fromRecord ? value(arguments[0]) : out_.dim3(values(arguments));
  if ((record == "function" || isOwner(record)) && !arguments.empty()) return value(arguments[0]);
  // The sizes in a tensor's shape.
  if (arguments.size() == 1 && ((record == "__Any" && arguments[0]->getType()->isIntegerType()) ||
                                (record == "ArrayRef" && bracedList(*arguments[0]) != nullptr)))
    return value(arguments[0]);
  if (record == "pair" || record == "tuple")
    return arguments.size() == 1 && fromRecord ? value(arguments[0]) : tuple(arguments);
  if (!isHostVector(expression.getType()) || arguments.empty()) return std::nullopt;
  if (recordName(arguments[0]->getType()) == "initializer_list") return value(arguments[0]);
  if (!arguments[0]->getType()->isIntegerType()) return std::nullopt;
  return out_.add({.op = Op::Aggregate}, out_.member(ir::kVectorSizeField, value(arguments[0])));
}

} // namespace warplint::extract
