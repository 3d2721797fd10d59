// Lowers a function that Clang could not keep whole: a header is missing, or a template has no arguments. Each
// statement and expression that Clang did keep is left to AstLowering, and only the rest is read from its tokens. What
// cannot be understood becomes an unknown value.
#pragma once

#include "extract/ast_lowering.h"

#include <llvm/ADT/SmallPtrSet.h>

namespace warplint::extract {

class TokenLowering {
public:
  TokenLowering(UnitBuilder& builder, Declarations& declarations, const clang::FunctionDecl* function);

  NodeId lowerFunction(const BodyTokens& body);
  std::vector<ir::Local> takeLocals() { return std::move(locals_); }

private:
  using Candidates = llvm::SmallVector<const clang::NamedDecl*, 2>;

  /// As much of a type as the tokens reveal.
  struct Shape {
    ir::Type type = ir::Type::Other;
    clang::QualType known; ///< Of the object, or of what a pointer points to.
    bool pointer = false;
    bool array = false;
    bool reference = false;
    bool constant = false;
    bool deduced = false;
    llvm::StringRef undeclared; ///< The name of a type that a missing header has.
    clang::QualType whole;      ///< Set for an array or a class that Clang knows.

    [[nodiscard]] bool isDim3() const { return !pointer && !array && recordName(known) == "dim3"; }
  };

  struct Operand {
    NodeId node = ir::kNoNode;
    bool isAddress = false;
    Shape shape;
    std::optional<unsigned> lambda; ///< The `[` of a lambda, which is lowered where it is called.
  };

  struct Variable {
    unsigned local = 0;
    Shape shape;
    std::optional<unsigned> lambda;
  };

  struct Name {
    std::string text; ///< With its qualifiers.
    unsigned last = 0;
    bool qualified = false;
    Candidates found;
    std::vector<TokenRange> templateArguments;
  };

  using Scope = llvm::StringMap<Variable>;

  // token_intact.cpp
  void indexSyntax(const clang::Stmt& statement);
  [[nodiscard]] bool isIntact(const clang::Stmt& statement);
  /// Ties the locals that it names, and does not declare itself, to those in scope. False if one cannot be.
  bool bindVariables(const clang::Stmt& statement, llvm::SmallPtrSetImpl<const clang::Decl*>& own);
  std::optional<NodeId> lowerIntact(const clang::Stmt& part, TokenRange range, bool asStatement);
  std::optional<NodeId> intactStatement(TokenRange& rest);
  std::optional<Operand> intactExpression(TokenRange range);

  // token_statements.cpp
  NodeId block(TokenRange range);
  NodeId statement(TokenRange& rest);
  NodeId keywordStatement(TokenRange& rest);
  NodeId ifStatement(TokenRange& rest);
  NodeId rangeLoop(TokenRange head, TokenRange& rest);
  NodeId forStatement(TokenRange& rest);
  NodeId switchStatement(TokenRange& rest);
  NodeId simpleStatement(TokenRange range);
  NodeId condition(TokenRange range);
  std::optional<NodeId> declaration(TokenRange range);
  /// Null unless the number of arguments picks one of a project's class that does something.
  const clang::CXXConstructorDecl* onlyConstructor(const Shape& shape, std::size_t arguments);
  NodeId declarator(TokenRange range, Shape shape);
  NodeId initialValue(Shape shape, TokenRange arguments);
  unsigned declareVariable(llvm::StringRef name, Shape shape);
  /// Declares the parameters between these parentheses, and returns them.
  std::vector<Variable> declareParameters(unsigned open, bool keepsReferences);
  /// Notes what a lambda's names mean where it is written, and returns the steps that copy what it captures by value.
  Nodes capture(unsigned introducer);
  NodeId inlineLambda(unsigned introducer, llvm::ArrayRef<Operand> arguments);
  [[nodiscard]] std::optional<unsigned> lambdaBody(unsigned introducer) const;

  // token_names.cpp
  Name readName(TokenRange& rest) const;
  [[nodiscard]] Candidates lookUp(llvm::StringRef name) const;
  [[nodiscard]] Candidates lookUpIn(const clang::DeclContext& scope, llvm::StringRef name, unsigned depth = 0) const;
  [[nodiscard]] const Variable* findVariable(llvm::StringRef name) const;
  /// Reads specifiers and a type name. With `guess`, an undeclared name is taken for a type.
  std::optional<Shape> readType(TokenRange& rest, bool guess) const;
  void readPointers(TokenRange& rest, Shape& shape) const;
  [[nodiscard]] Shape shapeOf(clang::QualType type) const;
  [[nodiscard]] clang::QualType typeNamed(const clang::NamedDecl& declaration) const;
  void bindTemplateArguments(Nodes& steps);

  // token_expressions.cpp
  Operand expression(TokenRange range);
  NodeId valueOf(TokenRange range) { return value(expression(range)); }
  NodeId value(const Operand& operand);
  NodeId address(const Operand& operand);
  NodeId convert(const Operand& operand, Shape shape);
  Operand assignment(TokenRange& rest);
  Operand binary(TokenRange& rest, int weakest);
  Operand combine(clang::tok::TokenKind op, const Operand& left, const Operand& right);
  Operand unary(TokenRange& rest);
  Operand update(const Operand& target, ir::Operator op, NodeId operand, bool yieldsOld, TokenRange whole);
  Operand postfix(TokenRange& rest);
  Operand primary(TokenRange& rest);
  Operand number(unsigned index);
  Operand parenthesized(TokenRange& rest);
  Operand memberOf(const Operand& object, TokenRange& rest);
  Operand subscript(const Operand& base, NodeId index);
  [[nodiscard]] static Operand plain(NodeId node, ir::Type type) { return {node, false, {type}}; }

  // token_calls.cpp
  Operand named(TokenRange& rest);
  Operand declared(const clang::NamedDecl& declaration);
  Operand undeclaredValue(llvm::StringRef name, ir::Span span);
  Operand launch(const Operand& kernel, TokenRange& rest);
  Operand call(const Name& name, std::optional<Operand> object, TokenRange& rest);
  Operand callDeclared(const clang::FunctionDecl& callee, const Name& name, Nodes passed,
                       llvm::ArrayRef<Operand> arguments, ir::Span span);
  Operand callUndeclared(const Name& name, Nodes passed, llvm::ArrayRef<Operand> arguments, ir::Span span);
  std::vector<Operand> readArguments(TokenRange& rest);
  Nodes values(llvm::ArrayRef<Operand> operands);

  UnitBuilder& out_;
  const TokenIndex& tokens_;
  Declarations& declarations_;
  const clang::FunctionDecl* function_;
  const clang::DeclContext* scope_ = nullptr; ///< Where names are looked up.
  AstLowering ast_;
  std::vector<ir::Local>& locals_ = ast_.locals();
  std::vector<Scope> scopes_;
  llvm::DenseMap<unsigned, Scope> captures_; ///< By the lambda's `[`.
  /// What Clang kept, by its first token: the outermost statement, and the expressions from the outside in.
  llvm::DenseMap<clang::SourceLocation, const clang::Stmt*> statements_;
  llvm::DenseMap<clang::SourceLocation, llvm::SmallVector<const clang::Expr*, 2>> expressions_;
  llvm::DenseMap<const clang::Stmt*, bool> intact_;
  std::vector<Nodes> cases_; ///< For each switch that is open.
  Nodes cleanups_;           ///< The destructor calls that the last statement made due.
  llvm::StringMap<std::int64_t> labels_;
  std::int64_t labelCount_ = 0;
  unsigned depth_ = 0;
  unsigned inlined_ = 0;
};

/// A template lowered without arguments takes its integer parameters after the ordinary ones.
llvm::ArrayRef<const clang::NamedDecl*> templateParametersOf(const clang::FunctionDecl& function);

} // namespace warplint::extract
