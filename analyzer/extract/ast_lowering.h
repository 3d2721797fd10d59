// Lowers one function that parsed cleanly. The comments in the class name the source file of each part.
#pragma once

#include "extract/declarations.h"

#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtCXX.h>

namespace warplint::extract {

class AstLowering {
public:
  AstLowering(UnitBuilder& builder, Declarations& declarations) : out_(builder), declarations_(declarations) {}

  NodeId lowerFunction(const clang::FunctionDecl& function);
  /// The address of a variable with static storage.
  NodeId globalAddress(const clang::VarDecl& variable);
  /// The value of an integer or floating constant, with its name kept for notes.
  std::optional<NodeId> constantValue(const clang::ValueDecl& declaration);
  NodeId defaultArgument(const clang::ParmVarDecl& parameter);
  /// What destroying the object at `object` does; kNoNode if nothing that matters.
  NodeId destroy(clang::QualType type, llvm::function_ref<NodeId()> object);
  /// The address of the first item of an array, std::array, std::initializer_list or std::vector.
  std::optional<NodeId> firstItem(clang::QualType container, NodeId object);
  NodeId itemCount(clang::QualType container, NodeId object);

  // For a function that is otherwise lowered from its tokens.
  std::vector<ir::Local>& locals() { return locals_; }
  void bind(const clang::ValueDecl& variable, unsigned local) { localIndices_[&variable] = local; }
  [[nodiscard]] unsigned localOf(const clang::ValueDecl& variable) const { return localIndices_.lookup(&variable); }
  /// An expression yields its address if it has one. `cleanups` gains what ends the variables that a statement
  /// declares. Nothing if Clang dropped some of it.
  std::optional<NodeId> lowerPart(const clang::Stmt& part, bool asStatement, Nodes& cleanups);

  std::vector<ir::Local> takeLocals() { return std::move(locals_); }
  /// Clang replaced or silently dropped part of the body.
  [[nodiscard]] bool metDamage() const { return damaged_; }
  [[nodiscard]] bool metLambda() const { return metLambda_; }
  /// Generic lambdas that nothing has instantiated yet.
  [[nodiscard]] const std::vector<const clang::LambdaExpr*>& unusedLambdas() const { return unusedLambdas_; }

private:
  using Arguments = llvm::ArrayRef<const clang::Expr*>;

  // ast_statements.cpp
  NodeId statement(const clang::Stmt* statement);
  NodeId block(llvm::ArrayRef<const clang::Stmt*> statements);
  const clang::Stmt* withoutLabels(const clang::Stmt* statement, Nodes& labels);
  NodeId declare(const clang::VarDecl& variable);
  /// The call that ends a smart pointer which was given a deleter; else kNoNode. `steps` gains what keeps the deleter.
  NodeId callDeleter(const clang::VarDecl& owner, Nodes& steps);
  NodeId ifStatement(const clang::IfStmt& statement);
  NodeId loop(const clang::Stmt& whole, NodeId condition, const clang::Stmt* body, const clang::Expr* step);
  NodeId rangeLoop(const clang::CXXForRangeStmt& statement);
  NodeId switchStatement(const clang::SwitchStmt& statement);
  NodeId assembly(const clang::GCCAsmStmt& statement);
  NodeId condition(const clang::Stmt* declaration, const clang::Expr* test);
  void constructMembers(const clang::CXXConstructorDecl& constructor, Nodes& steps);
  void destroyMembers(const clang::CXXRecordDecl& record, Nodes& steps);
  void checkForDroppedStatements(const clang::CompoundStmt& block);
  std::int64_t label(const void* target);

  // ast_expressions.cpp
  NodeId value(const clang::Expr* expression);
  NodeId address(const clang::Expr* expression);
  /// The address of a glvalue, else the value: what a reference binds to, or a copy takes.
  NodeId lower(const clang::Expr& expression);
  NodeId discarded(const clang::Expr* expression);

  NodeId variable(const clang::ValueDecl& declaration);
  NodeId memberAccess(const clang::MemberExpr& expression);
  NodeId conversion(const clang::CastExpr& expression);
  /// Rounds to single precision on the host, where sizes are computed, if that is the expression's type.
  NodeId rounded(const clang::Expr& expression, NodeId value);
  NodeId unary(const clang::UnaryOperator& expression);
  NodeId binary(const clang::BinaryOperator& expression);
  NodeId update(const clang::Expr& whole, const clang::Expr& target, ir::Operator op, NodeId operand, bool yieldsOld);
  NodeId offset(const clang::Expr& pointer, NodeId index, const clang::Expr* subscript = nullptr);
  NodeId initializerList(const clang::InitListExpr& list);
  NodeId lambda(const clang::LambdaExpr& expression);
  NodeId boundTemporary(const clang::CXXBindTemporaryExpr& expression);
  NodeId thisPointer();
  unsigned newLocal(const clang::ValueDecl* declaration);

  // ast_constants.cpp
  std::optional<NodeId> knownValue(const clang::Expr& expression);
  /// Clang drops an initializer that has an error, and the variable then looks as if it had none.
  [[nodiscard]] bool lostInitializer(const clang::VarDecl& variable) const;
  NodeId folded(const clang::Expr& expression);

  // ast_calls.cpp
  NodeId call(const clang::CallExpr& expression);
  NodeId launch(const clang::CUDAKernelCallExpr& expression);
  NodeId direct(const clang::Expr& whole, const clang::FunctionDecl& callee, llvm::ArrayRef<NodeId> arguments);
  /// A constructor leaves a tag for each virtual method in its object, so that a call can pick the right one.
  void noteDynamicType(const clang::CXXRecordDecl& record, Nodes& steps);
  NodeId overriderSlot(NodeId object, const clang::CXXMethodDecl& method);
  NodeId overriderTag(const clang::CXXMethodDecl& method);
  NodeId virtualCall(const clang::Expr& whole, const clang::CXXMethodDecl& method, llvm::ArrayRef<NodeId> arguments);
  NodeId objectAddress(const clang::Expr& object);
  NodeId hostMemory(const clang::Expr& whole, llvm::StringRef source);
  NodeId kernelArgument(const clang::Expr& argument);
  NodeId construct(const clang::CXXConstructExpr& expression);
  /// Initializes the object at `object` in place, so that a constructor sees its final address.
  NodeId initialize(NodeId object, const clang::Expr& initial, ir::Span span = {});
  NodeId allocate(const clang::CXXNewExpr& expression);
  NodeId asResult(const clang::Expr& whole, NodeId value);
  Nodes values(Arguments arguments);
  static Arguments argumentsOf(const auto& call) { return {call.getArgs(), call.getNumArgs()}; }

  // ast_library.cpp
  /// A comparison with a string literal, which gives the same answer wherever it is repeated.
  std::optional<NodeId> compareText(const clang::CallExpr& whole, const clang::FunctionDecl& callee);
  std::optional<NodeId> libraryFunction(const clang::CallExpr& whole, const clang::FunctionDecl& callee);
  std::optional<NodeId> libraryMethod(const clang::CallExpr& whole, const clang::CXXMethodDecl& callee,
                                      const clang::Expr& object, Arguments arguments);
  /// Of the memory that data() or data_ptr() gives, for the model as a last argument; 0 for any other method.
  std::int64_t bytesOfItems(const clang::CXXMethodDecl& method);
  std::optional<NodeId> libraryObject(const clang::CXXConstructExpr& expression);
  std::optional<NodeId> makeOwner(const clang::CallExpr& whole, const clang::FunctionDecl& callee);
  NodeId tuple(Arguments parts);

  UnitBuilder& out_;
  Declarations& declarations_;
  std::vector<ir::Local> locals_;
  llvm::DenseMap<const clang::ValueDecl*, unsigned> localIndices_;
  llvm::DenseMap<const clang::ValueDecl*, clang::FieldDecl*> captures_;
  clang::FieldDecl* capturedThis_ = nullptr;
  llvm::DenseMap<const void*, std::int64_t> labels_;
  Nodes* temporaries_ = nullptr; ///< Collects the destructor calls that end the current statement.
  unsigned depth_ = 0;
  bool damaged_ = false;
  bool onDevice_ = false;
  bool metLambda_ = false;
  std::vector<const clang::LambdaExpr*> unusedLambdas_;
  bool constructing_ = false;
  bool instance_ = false;
};

/// The name of a class, without namespaces and template arguments.
llvm::StringRef recordName(clang::QualType type);
/// Whether it is threadIdx or one of its kind, which projects declare again for their editors.
bool isBuiltinVariable(const clang::ValueDecl& declaration);
/// Fields of closures and anonymous members have no name of their own, and one may hide a base's.
std::string fieldName(const clang::FieldDecl& field);

} // namespace warplint::extract
