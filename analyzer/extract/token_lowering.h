// Lowers a function from its tokens, for code that Clang could not keep: a header is missing, or a template has no
// arguments. Names are looked up in the AST where it has them; what cannot be understood becomes an unknown value.
#pragma once

#include "extract/ast_lowering.h"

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

  // token_statements.cpp
  NodeId block(TokenRange range);
  NodeId statement(TokenRange& rest);
  NodeId keywordStatement(TokenRange& rest);
  NodeId ifStatement(TokenRange& rest);
  NodeId forStatement(TokenRange& rest);
  NodeId switchStatement(TokenRange& rest);
  NodeId simpleStatement(TokenRange range);
  NodeId condition(TokenRange range);
  std::optional<NodeId> declaration(TokenRange range);
  NodeId declarator(TokenRange range, Shape shape);
  NodeId initialValue(Shape shape, TokenRange arguments);
  unsigned declareVariable(llvm::StringRef name, Shape shape);
  /// Declares the parameters between these parentheses, and returns their locals.
  std::vector<unsigned> declareParameters(unsigned open);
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
  std::vector<ir::Local> locals_;
  std::vector<llvm::StringMap<Variable>> scopes_;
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
