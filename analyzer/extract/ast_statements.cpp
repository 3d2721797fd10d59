#include "extract/ast_lowering.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ASTLambda.h>
#include <llvm/Support/Regex.h>

namespace warplint::extract {
using clang::Stmt;
using ir::Type;
using llvm::cast;
using llvm::dyn_cast;

NodeId AstLowering::lowerFunction(const clang::FunctionDecl& function) {
  onDevice_ = runsOnDevice(function);
  instance_ = function.isTemplateInstantiation();
  const auto* method = dyn_cast<clang::CXXMethodDecl>(&function);
  if (method != nullptr && method->isInstance()) locals_.push_back({"this", Type::Pointer});
  if (clang::isLambdaCallOperator(&function)) method->getParent()->getCaptureFields(captures_, capturedThis_);
  for (const clang::ParmVarDecl* parameter : function.parameters()) newLocal(parameter);

  Nodes steps;
  if (const auto* constructor = dyn_cast<clang::CXXConstructorDecl>(&function)) constructMembers(*constructor, steps);
  steps.push_back(statement(function.getBody()));
  const NodeId body = out_.add({.op = Op::Block}, steps);
  if (!llvm::isa<clang::CXXDestructorDecl>(function)) return body;
  steps.clear();
  destroyMembers(*method->getParent(), steps);
  return out_.add({.op = Op::Cleanup}, {body, out_.add({.op = Op::Block}, steps)});
}

std::optional<NodeId> AstLowering::lowerPart(const Stmt& part, bool asStatement, Nodes& cleanups) {
  Nodes steps;
  Nodes actions;
  if (const auto* declarations = dyn_cast<clang::DeclStmt>(&part)) {
    for (const clang::Decl* each : declarations->decls()) {
      const auto& variable = cast<clang::VarDecl>(*each);
      steps.push_back(declare(variable));
      if (const auto* whole = dyn_cast<clang::DecompositionDecl>(&variable))
        for (const clang::BindingDecl* binding : whole->bindings()) {
          if (const clang::VarDecl* holder = binding->getHoldingVar()) steps.push_back(declare(*holder));
          const NodeId copy =
              binding->getBinding() != nullptr ? value(binding->getBinding()) : out_.unknown(Type::Other);
          steps.push_back(out_.add({.op = Op::Declare, .value = newLocal(binding)}, copy));
        }
      if (const NodeId action = destroy(variable.getType(), [&] { return out_.local(localOf(variable)); }))
        actions.push_back(action);
    }
  } else {
    steps.push_back(asStatement ? statement(&part) : lower(cast<clang::Expr>(part)));
  }
  if (std::exchange(damaged_, false)) return std::nullopt;
  llvm::append_range(cleanups, actions);
  return steps.size() == 1 ? steps.front() : out_.add({.op = Op::Sequence}, steps);
}

void AstLowering::constructMembers(const clang::CXXConstructorDecl& constructor, Nodes& steps) {
  for (const clang::CXXCtorInitializer* initializer : constructor.inits()) {
    NodeId object = thisPointer();
    if (const clang::FieldDecl* field = initializer->getAnyMember())
      object = out_.field(object, fieldName(*field));
    else if (!llvm::isa<clang::CXXConstructExpr>(initializer->getInit()->IgnoreImplicit()))
      continue;
    const auto* base = dyn_cast<clang::CXXConstructExpr>(initializer->getInit());
    // A base shares its fields with the whole object, so one that cannot be followed must not overwrite them.
    if (!initializer->isAnyMemberInitializer() && base != nullptr &&
        (base->getConstructor()->isTrivial() || !declarations_.inProject(*base->getConstructor())))
      continue;
    constructing_ = initializer->isInClassMemberInitializer();
    steps.push_back(initialize(object, *initializer->getInit(), out_.span(initializer->getSourceRange())));
    constructing_ = false;
  }
  noteDynamicType(*constructor.getParent(), steps);
}

void AstLowering::destroyMembers(const clang::CXXRecordDecl& record, Nodes& steps) {
  for (const clang::FieldDecl* field : record.fields())
    steps.push_back(destroy(field->getType(), [&] { return out_.field(thisPointer(), fieldName(*field)); }));
  std::ranges::reverse(steps);
  for (const clang::CXXBaseSpecifier& base : record.bases())
    steps.push_back(destroy(base.getType(), [&] { return thisPointer(); }));
}

NodeId AstLowering::destroy(clang::QualType type, llvm::function_ref<NodeId()> object) {
  const clang::CXXRecordDecl* record = type.isNull() ? nullptr : type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (record == nullptr || !record->hasDefinition() || record->isInvalidDecl()) return ir::kNoNode;
  const auto callTo = [&](std::uint32_t function, llvm::ArrayRef<NodeId> arguments) {
    return out_.add({.op = Op::Call, .detail = 1, .value = function}, arguments);
  };
  const auto library = [&](const char* name) {
    return callTo(declarations_.undeclared(name, ir::Provenance::Library), {});
  };
  if (declarations_.inProject(*record->getDefinition())) {
    if (record->hasTrivialDestructor()) return ir::kNoNode;
    const clang::CXXDestructorDecl* destructor = record->getDestructor();
    return destructor != nullptr ? callTo(declarations_.function(*destructor), object()) : ir::kNoNode;
  }
  const llvm::StringRef name = plainName(record);
  if (name == "device_vector" || name == "universal_vector") return library(ir::kFreeDeviceMemory);
  if (name == "shared_ptr") return library(ir::kUnseenDeleter);
  const auto* instance = dyn_cast<clang::ClassTemplateSpecializationDecl>(record);
  if (instance == nullptr || (name != "unique_ptr" && name != "vector" && name != "optional")) return ir::kNoNode;
  const clang::TemplateArgumentList& arguments = instance->getTemplateArgs();
  if (name == "optional" && arguments[0].getKind() == clang::TemplateArgument::Type)
    return destroy(arguments[0].getAsType(), [&] { return out_.unknown(Type::Pointer); });
  if (arguments.size() != 2 || arguments[0].getKind() != clang::TemplateArgument::Type) return ir::kNoNode;
  const llvm::StringRef policy = recordName(arguments[1].getAsType());
  const clang::CXXRecordDecl* deleter = name == "unique_ptr" ? arguments[1].getAsType()->getAsCXXRecordDecl() : nullptr;
  if (deleter != nullptr && deleter->hasDefinition() && declarations_.inProject(*deleter))
    for (const clang::CXXMethodDecl* method : deleter->methods())
      if (method->getOverloadedOperator() == clang::OO_Call && method->isInstance())
        return callTo(declarations_.function(*method),
                      {out_.unknown(Type::Pointer), out_.load(object(), Type::Pointer)});
  if (policy != "default_delete" && policy != "allocator") return library(ir::kUnseenDeleter);
  if (name == "unique_ptr")
    return destroy(arguments[0].getAsType(), [&] { return out_.load(object(), Type::Pointer); });
  return destroy(arguments[0].getAsType(), [&] { return out_.unknown(Type::Pointer); });
}

NodeId AstLowering::callDeleter(const clang::VarDecl& owner, Nodes& steps) {
  const llvm::StringRef name = recordName(owner.getType());
  const auto* construction =
      owner.hasInit() ? dyn_cast<clang::CXXConstructExpr>(owner.getInit()->IgnoreImplicit()) : nullptr;
  if ((name != "unique_ptr" && name != "shared_ptr") || construction == nullptr || construction->getNumArgs() != 2)
    return ir::kNoNode;
  const unsigned deleter = newLocal(nullptr);
  steps.push_back(out_.add({.op = Op::Declare, .value = deleter}, value(construction->getArg(1))));
  return out_.add({.op = Op::CallIndirect}, {out_.load(out_.local(deleter), Type::Other),
                                             out_.load(out_.local(localIndices_[&owner]), Type::Pointer)});
}

std::int64_t AstLowering::label(const void* target) {
  // Apart from the numbers that the token lowering gives to its labels in the same function.
  constexpr std::size_t kFirst = 1U << 24U;
  return labels_.try_emplace(target, kFirst + labels_.size()).first->second;
}

const Stmt* AstLowering::withoutLabels(const Stmt* statement, Nodes& labels) {
  while (true) {
    if (const auto* labelled = llvm::dyn_cast_or_null<clang::LabelStmt>(statement)) {
      labels.push_back(out_.add({.op = Op::Label, .detail = 1, .value = label(labelled->getDecl())}));
      statement = labelled->getSubStmt();
    } else if (const auto* option = llvm::dyn_cast_or_null<clang::SwitchCase>(statement)) {
      labels.push_back(out_.add({.op = Op::Label, .value = label(option)}));
      statement = option->getSubStmt();
    } else {
      return statement;
    }
  }
}

NodeId AstLowering::block(llvm::ArrayRef<const Stmt*> statements) {
  // Each object with a destructor opens a scope that holds the rest of the block.
  std::vector<Nodes> scopes(1);
  Nodes actions;
  for (const Stmt* each : statements) {
    each = withoutLabels(each, scopes.back());
    const auto* declarations = llvm::dyn_cast_or_null<clang::DeclStmt>(each);
    if (declarations == nullptr) {
      scopes.back().push_back(statement(each));
      continue;
    }
    for (const clang::Decl* declaration : declarations->decls()) {
      damaged_ |= declaration->isInvalidDecl();
      const auto* variable = dyn_cast<clang::VarDecl>(declaration);
      if (variable != nullptr && variable->isStaticLocal() && !onDevice_)
        if (const NodeId action = destroy(variable->getType(), [&] { return globalAddress(*variable); }))
          out_.unit.finalizers.push_back(action);
      if (variable == nullptr || !variable->hasLocalStorage()) continue;
      scopes.back().push_back(declare(*variable));
      if (const auto* whole = dyn_cast<clang::DecompositionDecl>(variable))
        for (const clang::BindingDecl* part : whole->bindings())
          if (const clang::VarDecl* holder = part->getHoldingVar()) scopes.back().push_back(declare(*holder));
      NodeId action = destroy(variable->getType(), [&] { return out_.local(localIndices_[variable]); });
      if (const NodeId deleting = callDeleter(*variable, scopes.back())) action = deleting;
      if (action == ir::kNoNode) continue;
      actions.push_back(action);
      scopes.emplace_back();
    }
  }
  while (!actions.empty()) {
    const NodeId body = out_.block(scopes.back());
    scopes.pop_back();
    scopes.back().push_back(out_.add({.op = Op::Cleanup}, {body, actions.pop_back_val()}));
  }
  return out_.block(scopes.back());
}

NodeId AstLowering::declare(const clang::VarDecl& variable) {
  const unsigned index = newLocal(&variable);
  const clang::Expr* initial = variable.getInit();
  const ir::Span span = out_.span({variable.getLocation(), variable.getEndLoc()});
  const ir::Node node{.op = Op::Declare, .span = span, .value = index};
  damaged_ |= lostInitializer(variable);
  if (initial == nullptr) return out_.add(node);
  const auto* construction = dyn_cast<clang::CXXConstructExpr>(initial->IgnoreImplicit());
  if (construction != nullptr && !variable.getType()->isReferenceType() &&
      !construction->getConstructor()->isTrivial() && declarations_.inProject(*construction->getConstructor()) &&
      !construction->isElidable())
    return out_.add({.op = Op::Sequence}, {out_.add(node), initialize(out_.local(index), *construction)});
  return out_.add(node, lower(*initial));
}

NodeId AstLowering::condition(const Stmt* declaration, const clang::Expr* test) {
  if (test == nullptr) return out_.integer(1, Type::Bool);
  if (declaration == nullptr) return value(test);
  const NodeId declared = statement(declaration);
  return out_.add({.op = Op::Sequence}, {declared, value(test)});
}

NodeId AstLowering::ifStatement(const clang::IfStmt& statement) {
  const NodeId start = this->statement(statement.getInit());
  const NodeId test = condition(statement.getConditionVariableDeclStmt(), statement.getCond());
  const NodeId then = this->statement(statement.getThen());
  const NodeId choice =
      out_.add({.op = Op::Conditional, .detail = 1}, {test, then, this->statement(statement.getElse())});
  return start == ir::kNoNode ? choice : out_.add({.op = Op::Block}, {start, choice});
}

NodeId AstLowering::loop(const Stmt& whole, NodeId condition, const Stmt* body, const clang::Expr* step) {
  const NodeId inside = statement(body);
  const ir::Node node{.op = Op::Loop,
                      .detail = llvm::isa<clang::DoStmt>(whole) ? ir::kLoopBodyFirst : std::uint8_t{0},
                      .span = out_.span(clang::SourceRange(whole.getBeginLoc()))};
  return out_.add(node, {condition, inside, step != nullptr ? discarded(step) : ir::kNoNode});
}

NodeId AstLowering::rangeLoop(const clang::CXXForRangeStmt& statement) {
  const clang::VarDecl& variable = *statement.getLoopVariable();
  const clang::Expr* range = statement.getRangeInit();
  damaged_ |= range == nullptr || variable.isInvalidDecl();
  if (damaged_) return ir::kNoNode;
  const unsigned container = newLocal(nullptr);
  const unsigned position = newLocal(nullptr);
  Nodes steps{this->statement(statement.getInit()), out_.add({.op = Op::Declare, .value = container}, address(range)),
              out_.add({.op = Op::Declare, .value = position}, out_.integer(0, Type::U64))};
  const NodeId object = out_.load(out_.local(container), Type::Pointer);
  const NodeId index = out_.load(out_.local(position), Type::U64);
  const clang::QualType itemType = variable.getType().getNonReferenceType();
  NodeId item = out_.unknown(out_.typeOf(variable.getType()));
  if (const auto first = firstItem(range->getType(), object)) {
    item = out_.add({.op = Op::Offset, .type = Type::Pointer, .value = out_.unit.nodes[*first].value}, {*first, index});
    if (!variable.getType()->isReferenceType()) item = out_.cast(out_.load(item, Type::Other), out_.typeOf(itemType));
  }
  const NodeId test = out_.binary(ir::Operator::Less, index, itemCount(range->getType(), object), Type::Bool);
  const NodeId bind = out_.add({.op = Op::Declare,
                                .span = out_.span({variable.getLocation(), range->getEndLoc()}),
                                .value = newLocal(&variable)},
                               item);
  const NodeId body = out_.add({.op = Op::Block}, {bind, this->statement(statement.getBody())});
  const NodeId step = out_.add({.op = Op::Update, .type = Type::U64, .computation = Type::U64},
                               {out_.local(position), out_.integer(1, Type::U64)});
  steps.push_back(out_.add({.op = Op::Loop}, {test, body, step}));
  return out_.add({.op = Op::Block}, steps);
}

NodeId AstLowering::switchStatement(const clang::SwitchStmt& statement) {
  const NodeId start = this->statement(statement.getInit());
  Nodes parts{condition(statement.getConditionVariableDeclStmt(), statement.getCond())};
  parts.push_back(this->statement(statement.getBody()));
  for (const auto* option = statement.getSwitchCaseList(); option != nullptr; option = option->getNextSwitchCase()) {
    Nodes bounds;
    if (const auto* valued = dyn_cast<clang::CaseStmt>(option)) {
      bounds.push_back(folded(*valued->getLHS()));
      bounds.push_back(valued->getRHS() != nullptr ? folded(*valued->getRHS()) : bounds.front());
    }
    parts.push_back(out_.add({.op = Op::Case, .value = label(option)}, bounds));
  }
  return out_.add({.op = Op::Block}, {start, out_.add({.op = Op::Switch}, parts)});
}

/// Assembly that only computes registers from registers is an unknown function. Other PTX counts as a library's code,
/// which may use the thread's position, memory and other threads; only a call in it leaves a gap.
NodeId AstLowering::assembly(const clang::GCCAsmStmt& statement) {
  const std::string text = statement.getAsmString();
  static const llvm::Regex kReachesOut(R"(\[|%%?[a-zA-Z]|sync|bar|vote|shfl|exit|trap|call|cp\.)");
  const bool computes = statement.getNumOutputs() != 0 && !kReachesOut.match(text);
  Nodes operands;
  for (const clang::Expr* input : statement.inputs()) operands.push_back(value(input));
  for (unsigned i = 0; i < statement.getNumOutputs(); ++i)
    if (statement.isOutputPlusConstraint(i)) operands.push_back(value(statement.getOutputExpr(i)));
  Nodes steps;
  for (const clang::Expr* output : statement.outputs())
    steps.push_back(
        out_.add({.op = Op::Store}, {address(output), out_.unknown(out_.typeOf(output->getType()), operands)}));
  if (!computes && onDevice_ && text.find("call") == std::string::npos) {
    const bool waits = text.find("bar.") != std::string::npos || text.find("barrier") != std::string::npos;
    const std::uint32_t callee =
        declarations_.undeclared(waits ? "__nvvm::sync" : "__nvvm::assembly", ir::Provenance::Library);
    steps.push_back(
        out_.add({.op = Op::Call, .span = out_.span(clang::SourceRange(statement.getBeginLoc())), .value = callee}));
    return out_.add({.op = Op::Block}, steps);
  }
  if (computes) return out_.add({.op = Op::Block}, steps);
  return out_.add({.op = Op::Unknown,
                   .detail = ir::kUnknownAssembly,
                   .span = out_.span(clang::SourceRange(statement.getBeginLoc()))},
                  steps);
}

/// A use of an invalid declaration drops its statement without a word, so the tokens between statements are checked.
void AstLowering::checkForDroppedStatements(const clang::CompoundStmt& block) {
  const TokenIndex& tokens = out_.tokens;
  std::optional<unsigned> previous = tokens.indexOf(block.getLBracLoc());
  const auto checkGap = [&](clang::SourceLocation next) {
    const auto end = tokens.indexOf(next);
    if (!previous || !end) return;
    for (unsigned i = *previous + 1; i < *end; i = tokens.skip(i))
      damaged_ |= tokens.is(i, clang::tok::identifier) && tokens.find({i, *end}, clang::tok::semi) != *end;
  };
  for (const Stmt* each : block.body()) {
    checkGap(each->getBeginLoc());
    previous = tokens.indexOf(each->getEndLoc());
  }
  checkGap(block.getRBracLoc());
}

NodeId AstLowering::statement(const Stmt* statement) {
  if (statement == nullptr) return ir::kNoNode;
  if (const auto* expression = dyn_cast<clang::Expr>(statement)) {
    Nodes actions;
    Nodes* const outer = std::exchange(temporaries_, &actions);
    const NodeId node = discarded(expression);
    temporaries_ = outer;
    return actions.empty() ? node : out_.add({.op = Op::Cleanup}, {node, out_.add({.op = Op::Block}, actions)});
  }
  switch (statement->getStmtClass()) {
  case Stmt::CompoundStmtClass: {
    const auto& compound = cast<clang::CompoundStmt>(*statement);
    if (!out_.parsed.errors.empty()) checkForDroppedStatements(compound);
    return block(llvm::ArrayRef<const Stmt*>(compound.body_begin(), compound.size()));
  }
  case Stmt::DeclStmtClass:
  case Stmt::LabelStmtClass:
  case Stmt::CaseStmtClass:
  case Stmt::DefaultStmtClass: return block(statement);
  case Stmt::AttributedStmtClass: return this->statement(cast<clang::AttributedStmt>(statement)->getSubStmt());
  case Stmt::IfStmtClass: return ifStatement(cast<clang::IfStmt>(*statement));
  case Stmt::SwitchStmtClass: return switchStatement(cast<clang::SwitchStmt>(*statement));
  case Stmt::CXXForRangeStmtClass: return rangeLoop(cast<clang::CXXForRangeStmt>(*statement));
  case Stmt::ForStmtClass: {
    const auto& each = cast<clang::ForStmt>(*statement);
    const NodeId start = this->statement(each.getInit());
    const NodeId test = condition(each.getConditionVariableDeclStmt(), each.getCond());
    return out_.add({.op = Op::Block}, {start, loop(each, test, each.getBody(), each.getInc())});
  }
  case Stmt::WhileStmtClass: {
    const auto& each = cast<clang::WhileStmt>(*statement);
    return loop(each, condition(each.getConditionVariableDeclStmt(), each.getCond()), each.getBody(), nullptr);
  }
  case Stmt::DoStmtClass: {
    const auto& each = cast<clang::DoStmt>(*statement);
    return loop(each, value(each.getCond()), each.getBody(), nullptr);
  }
  case Stmt::BreakStmtClass: return out_.add({.op = Op::Break});
  case Stmt::ContinueStmtClass: return out_.add({.op = Op::Continue});
  case Stmt::GotoStmtClass:
    return out_.add({.op = Op::Goto, .value = label(cast<clang::GotoStmt>(statement)->getLabel())});
  case Stmt::ReturnStmtClass: {
    const clang::Expr* result = cast<clang::ReturnStmt>(statement)->getRetValue();
    const ir::Node node{.op = Op::Return, .span = out_.span(statement->getSourceRange())};
    return result != nullptr ? out_.add(node, lower(*result)) : out_.add(node);
  }
  case Stmt::CXXTryStmtClass: {
    const auto& attempt = cast<clang::CXXTryStmt>(*statement);
    Nodes parts{this->statement(attempt.getTryBlock())};
    for (unsigned i = 0; i < attempt.getNumHandlers(); ++i)
      parts.push_back(this->statement(attempt.getHandler(i)->getHandlerBlock()));
    return out_.add({.op = Op::Try}, parts);
  }
  case Stmt::GCCAsmStmtClass: return assembly(cast<clang::GCCAsmStmt>(*statement));
  case Stmt::NullStmtClass:
    // It also stands in for a branch that did not parse, or that `if constexpr` discarded.
    if (const auto index = out_.parsed.errors.empty() ? std::nullopt : out_.tokens.indexOf(statement->getBeginLoc()))
      damaged_ |= out_.tokens.is(*index, clang::tok::identifier) && !instance_;
    return ir::kNoNode;
  default: return ir::kNoNode;
  }
}

} // namespace warplint::extract
