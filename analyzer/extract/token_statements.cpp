#include "extract/token_lowering.h"

#include <clang/AST/ASTContext.h>
#include <clang/Sema/Sema.h>
#include <llvm/ADT/ScopeExit.h>

namespace warplint::extract {
namespace tok = clang::tok;
using ir::Type;
namespace {

constexpr unsigned kDeepestStatement = 300;
constexpr unsigned kMostInlinedLambdas = 400;

const clang::DeclContext* namespaceAround(const UnitBuilder& builder, clang::SourceLocation location) {
  const clang::DeclContext* found = builder.context.getTranslationUnitDecl();
  llvm::SmallVector<const clang::Decl*> work(builder.parsed.declarations.begin(), builder.parsed.declarations.end());
  while (!work.empty()) {
    const auto* scope = llvm::dyn_cast<clang::NamespaceDecl>(work.pop_back_val());
    if (scope == nullptr || scope->getEndLoc().isInvalid() ||
        !builder.sources.isPointWithin(location, scope->getBeginLoc(), scope->getEndLoc()))
      continue;
    found = scope;
    work.assign(scope->decls_begin(), scope->decls_end());
  }
  return found;
}

} // namespace

TokenLowering::TokenLowering(UnitBuilder& builder, Declarations& declarations, const clang::FunctionDecl* function)
    : out_(builder), tokens_(builder.tokens), declarations_(declarations), function_(function),
      ast_(builder, declarations), scopes_(1) {}

NodeId TokenLowering::lowerFunction(const BodyTokens& body) {
  scope_ =
      function_ != nullptr ? function_->getDeclContext() : namespaceAround(out_, tokens_[body.brace].getLocation());
  const auto* method = llvm::dyn_cast_or_null<clang::CXXMethodDecl>(function_);
  if (method != nullptr && method->isInstance()) locals_.push_back({"this", Type::Pointer});
  if (function_ == nullptr) {
    declareParameters(body.parameters, false); // Its callers know no better than to pass values.
  } else {
    const clang::FunctionDecl& pattern = patternOf(*function_);
    if (pattern.getBody() != nullptr) indexSyntax(*pattern.getBody());
    for (const auto [index, parameter] : llvm::enumerate(function_->parameters())) {
      // Only the definition has the names that the body uses, and an invalid parameter's type is made up.
      const clang::ParmVarDecl* written = index < pattern.getNumParams() ? pattern.getParamDecl(index) : nullptr;
      declareVariable(plainName(written), parameter->isInvalidDecl() ? Shape{} : shapeOf(parameter->getType()));
    }
  }
  Nodes steps;
  bindTemplateArguments(steps);
  if (body.body.begin != body.brace)
    for (const TokenRange initializer : tokens_.split({body.body.begin + 1, body.brace}))
      steps.push_back(valueOf(tokens_.inside(tokens_.partner(initializer.end - 1))));
  steps.push_back(block({body.brace + 1, body.body.end - 1}));
  return out_.add({.op = Op::Block}, steps);
}

unsigned TokenLowering::declareVariable(llvm::StringRef name, Shape shape) {
  const auto index = static_cast<unsigned>(locals_.size());
  locals_.push_back({name.str(), shape.reference ? Type::Pointer : shape.type});
  scopes_.back()[name] = {index, shape};
  return index;
}

std::vector<TokenLowering::Variable> TokenLowering::declareParameters(unsigned open, bool keepsReferences) {
  std::vector<Variable> declared;
  for (TokenRange parameter : tokens_.split(tokens_.inside(open))) {
    Shape shape = readType(parameter, true).value_or(Shape{});
    readPointers(parameter, shape);
    shape.reference &= keepsReferences;
    declared.push_back({declareVariable(parameter.empty() ? "" : tokens_.word(parameter.begin), shape), shape});
  }
  return declared;
}

Nodes TokenLowering::capture(unsigned introducer) {
  const TokenRange list = tokens_.inside(introducer);
  const auto isCopied = [&](llvm::StringRef name) {
    for (unsigned i = list.begin; i < list.end; ++i)
      if (tokens_.word(i) == name) return !tokens_.is(i - 1, tok::amp);
    return tokens_.is(list.begin, tok::equal);
  };
  Scope scope;
  Nodes steps;
  const TokenRange body = tokens_.inside(lambdaBody(introducer).value_or(introducer));
  for (unsigned i = body.begin; i < body.end; ++i) {
    const llvm::StringRef name = tokens_.word(i);
    const Variable* outer = tokens_.is(i, tok::identifier) && !scope.contains(name) ? findVariable(name) : nullptr;
    if (outer == nullptr) continue;
    Variable& inner = scope[name] = *outer;
    if (!isCopied(name) || inner.lambda || inner.shape.reference) continue;
    const NodeId copy = out_.load(out_.local(inner.local), inner.shape.type);
    inner.local = static_cast<unsigned>(locals_.size());
    locals_.push_back({"", inner.shape.type});
    steps.push_back(out_.add({.op = Op::Declare, .value = inner.local}, copy));
  }
  captures_[introducer] = std::move(scope);
  return steps;
}

std::optional<unsigned> TokenLowering::lambdaBody(unsigned introducer) const {
  for (unsigned i = tokens_.skip(introducer); i < tokens_.size(); i = tokens_.skipAngles(i).value_or(tokens_.skip(i))) {
    if (tokens_.is(i, tok::l_brace)) return i;
    if (tokens_[i].isOneOf(tok::semi, tok::comma, tok::r_paren, tok::r_brace, tok::equal)) break;
  }
  return std::nullopt;
}

NodeId TokenLowering::inlineLambda(unsigned introducer, llvm::ArrayRef<Operand> arguments) {
  const auto body = lambdaBody(introducer);
  if (!body || ++inlined_ > kMostInlinedLambdas) return out_.unknown(Type::Other);
  // A lambda among the arguments is lowered here, in the caller's scope.
  std::vector<Operand> given(arguments.begin(), arguments.end());
  for (Operand& each : given)
    if (each.lambda) each = plain(value(each), Type::Other);
  scopes_.push_back(captures_.lookup(introducer));
  Nodes steps;
  unsigned open = tokens_.skip(introducer);
  while (tokens_.is(open, tok::kw___attribute)) open = tokens_.skip(open + 1);
  if (tokens_.is(open, tok::l_paren))
    for (const auto [index, parameter] : llvm::enumerate(declareParameters(open, true))) {
      const NodeId initial = index >= given.size()       ? out_.unknown(locals_[parameter.local].type)
                             : parameter.shape.reference ? address(given[index])
                                                         : convert(given[index], parameter.shape);
      steps.push_back(out_.add({.op = Op::Declare, .value = parameter.local}, initial));
    }
  steps.push_back(block(tokens_.inside(*body)));
  scopes_.pop_back();
  // The host never runs the body of a device lambda.
  if (tokens_.mentions({introducer, *body}, "device") && !tokens_.mentions({introducer, *body}, "host"))
    return out_.unknown(Type::Other);
  return out_.add({.op = Op::Inline}, out_.add({.op = Op::Block}, steps));
}

NodeId TokenLowering::block(TokenRange range) {
  scopes_.emplace_back();
  Nodes steps;
  while (!range.empty()) {
    cleanups_.clear();
    steps.push_back(statement(range));
    if (cleanups_.empty()) continue;
    const NodeId action = out_.add({.op = Op::Block}, cleanups_);
    steps.push_back(out_.add({.op = Op::Cleanup}, {block(range), action}));
    break;
  }
  cleanups_.clear();
  scopes_.pop_back();
  return out_.block(steps);
}

NodeId TokenLowering::condition(TokenRange range) {
  if (range.empty()) return out_.integer(1, Type::Bool);
  const unsigned semicolon = tokens_.find(range, tok::semi);
  if (semicolon != range.end) {
    const NodeId start = simpleStatement({range.begin, semicolon});
    return out_.add({.op = Op::Sequence}, {start, condition({semicolon + 1, range.end})});
  }
  const auto first = static_cast<unsigned>(locals_.size());
  const auto declared = tokens_.find(range, tok::equal) != range.end ? declaration(range) : std::nullopt;
  if (!declared) return valueOf(range);
  const auto local = static_cast<unsigned>(locals_.size() > first ? locals_.size() - 1 : first);
  return out_.add({.op = Op::Sequence}, {*declared, out_.load(out_.local(local), locals_[local].type)});
}

NodeId TokenLowering::ifStatement(TokenRange& rest) {
  rest.begin += tokens_.is(rest.begin + 1, tok::kw_constexpr) ? 2 : 1;
  const NodeId test = condition(tokens_.inside(rest.begin));
  rest.begin = tokens_.skip(rest.begin);
  const NodeId then = statement(rest);
  NodeId otherwise = ir::kNoNode;
  if (!rest.empty() && tokens_.is(rest.begin, tok::kw_else)) {
    ++rest.begin;
    otherwise = statement(rest);
  }
  return out_.add({.op = Op::Conditional, .detail = 1}, {test, then, otherwise});
}

NodeId TokenLowering::rangeLoop(TokenRange head, TokenRange& rest) {
  const unsigned colon = tokens_.find(head, tok::colon);
  const TokenRange range{colon + 1, head.end};
  NodeId first = ir::kNoNode;
  NodeId count = ir::kNoNode;
  if (tokens_.is(range.begin, tok::l_brace)) {
    const TokenRange items = tokens_.inside(range.begin);
    first = out_.decay(out_.temporary(locals_, initialValue({.array = true}, items)), 0);
    count = out_.integer(static_cast<std::int64_t>(tokens_.split(items).size()), Type::U64);
  } else if (const Operand container = expression(range);
             !container.shape.whole.isNull() && !container.shape.whole->isDependentType()) {
    const clang::QualType type = container.shape.whole;
    const NodeId object = address(container);
    first = ast_.firstItem(type, object).value_or(out_.unknown(Type::Pointer, object));
    count = ast_.itemCount(type, object);
  } else {
    first = out_.unknown(Type::Pointer, value(container));
    count = out_.unknown(Type::U64);
  }
  const unsigned items = declareVariable("#items", {Type::Pointer});
  const unsigned position = declareVariable("#position", {Type::U64});
  const unsigned end = declareVariable("#end", {Type::U64});
  const NodeId index = out_.load(out_.local(position), Type::U64);
  const NodeId place = out_.add({.op = Op::Offset, .type = Type::Pointer, .value = out_.unit.nodes[first].value},
                                {out_.load(out_.local(items), Type::Pointer), index});
  TokenRange declared{head.begin, colon};
  Shape item = readType(declared, true).value_or(Shape{});
  readPointers(declared, item);
  const NodeId bind = out_.add({.op = Op::Declare,
                                .span = out_.span(TokenRange{colon - 1, head.end}),
                                .value = declareVariable(tokens_.word(colon - 1), item)},
                               item.reference ? place : out_.cast(out_.load(place, Type::Other), item.type));
  const Nodes parts{out_.binary(ir::Operator::Less, index, out_.load(out_.local(end), Type::U64), Type::Bool),
                    out_.add({.op = Op::Block}, {bind, statement(rest)}),
                    out_.add({.op = Op::Update, .type = Type::U64, .computation = Type::U64},
                             {out_.local(position), out_.integer(1, Type::U64)})};
  const Nodes steps{
      out_.add({.op = Op::Declare, .value = items}, first), out_.add({.op = Op::Declare, .value = end}, count),
      out_.add({.op = Op::Declare, .value = position}, out_.integer(0, Type::U64)), out_.add({.op = Op::Loop}, parts)};
  return out_.add({.op = Op::Block}, steps);
}

NodeId TokenLowering::forStatement(TokenRange& rest) {
  const TokenRange head = tokens_.inside(rest.begin + 1);
  rest.begin = tokens_.skip(rest.begin + 1);
  const unsigned first = tokens_.find(head, tok::semi);
  if (first == head.end) return rangeLoop(head, rest);
  const unsigned second = tokens_.find({first + 1, head.end}, tok::semi);
  const NodeId start = simpleStatement({head.begin, first});
  const NodeId test = condition({first + 1, second});
  const NodeId step = simpleStatement({second + 1, head.end});
  return out_.add({.op = Op::Block}, {start, out_.add({.op = Op::Loop}, {test, statement(rest), step})});
}

NodeId TokenLowering::switchStatement(TokenRange& rest) {
  Nodes parts{condition(tokens_.inside(rest.begin + 1))};
  rest.begin = tokens_.skip(rest.begin + 1);
  cases_.emplace_back();
  parts.push_back(statement(rest));
  llvm::append_range(parts, cases_.back());
  cases_.pop_back();
  return out_.add({.op = Op::Switch}, parts);
}

NodeId TokenLowering::keywordStatement(TokenRange& rest) {
  const unsigned start = rest.begin;
  switch (tokens_[start].getKind()) {
  case tok::kw_if: return ifStatement(rest);
  case tok::kw_for: return forStatement(rest);
  case tok::kw_switch: return switchStatement(rest);
  case tok::kw_while: {
    const NodeId test = condition(tokens_.inside(start + 1));
    rest.begin = tokens_.skip(start + 1);
    return out_.add({.op = Op::Loop}, {test, statement(rest), ir::kNoNode});
  }
  case tok::kw_do: {
    ++rest.begin;
    const NodeId body = statement(rest);
    if (!tokens_.is(rest.begin, tok::kw_while)) return body;
    const NodeId test = valueOf(tokens_.inside(rest.begin + 1));
    rest.begin = tokens_.skip(rest.begin + 1);
    if (tokens_.is(rest.begin, tok::semi)) ++rest.begin;
    return out_.add({.op = Op::Loop, .detail = ir::kLoopBodyFirst}, {test, body, ir::kNoNode});
  }
  default: {
    ++rest.begin;
    Nodes parts{statement(rest)};
    while (!rest.empty() && tokens_.is(rest.begin, tok::kw_catch)) {
      rest.begin = tokens_.skip(rest.begin + 1);
      parts.push_back(statement(rest));
    }
    return out_.add({.op = Op::Try}, parts);
  }
  }
}

NodeId TokenLowering::statement(TokenRange& rest) {
  if (depth_ > kDeepestStatement) rest.begin = rest.end;
  if (rest.empty()) return ir::kNoNode;
  ++depth_;
  const llvm::scope_exit leave([this] { --depth_; });
  if (const auto node = intactStatement(rest)) return *node;
  const unsigned start = rest.begin;
  const clang::Token& token = tokens_[start];
  const auto labelNamed = [&](unsigned index) {
    return labels_.try_emplace(tokens_.word(index), ++labelCount_).first->second;
  };

  if (token.is(tok::l_square) && tokens_.is(start + 1, tok::l_square)) {
    rest.begin = tokens_.skip(start);
    return statement(rest);
  }
  if (token.is(tok::l_brace)) {
    rest.begin = tokens_.skip(start);
    return block(tokens_.inside(start));
  }
  if (token.isOneOf(tok::kw_if, tok::kw_for, tok::kw_switch, tok::kw_while, tok::kw_do, tok::kw_try)) {
    scopes_.emplace_back();
    const NodeId node = keywordStatement(rest);
    scopes_.pop_back();
    return node;
  }
  if (token.isOneOf(tok::kw_case, tok::kw_default)) {
    const unsigned colon = tokens_.find(rest, tok::colon);
    rest.begin = colon + 1;
    Nodes bounds;
    if (token.is(tok::kw_case)) bounds.assign(2, valueOf({start + 1, colon}));
    if (!cases_.empty()) cases_.back().push_back(out_.add({.op = Op::Case, .value = labelCount_ + 1}, bounds));
    return out_.add({.op = Op::Label, .value = ++labelCount_});
  }
  if (token.is(tok::identifier) && tokens_.is(start + 1, tok::colon)) {
    rest.begin += 2;
    return out_.add({.op = Op::Label, .detail = 1, .value = labelNamed(start)});
  }
  // A macro of a missing header may stand without a semicolon, or act as a loop's head.
  if (const unsigned after = tokens_.is(start + 1, tok::l_paren) ? tokens_.skip(start + 1) : start + 1;
      token.is(tok::identifier) && after < rest.end && findVariable(tokens_.word(start)) == nullptr &&
      ((after != start + 1 && tokens_[after].isOneOf(tok::l_brace, tok::identifier, tok::kw_const)) ||
       ((!tokens_.word(after).empty() ||
         tokens_[after].isOneOf(tok::star, tok::plusplus, tok::minusminus, tok::l_brace)) &&
        tokens_[after].isAtStartOfLine() && tokens_.word(start) == tokens_.word(start).upper()) ||
       tokens_[after].isOneOf(tok::kw_if, tok::kw_for, tok::kw_return, tok::kw_while, tok::kw_switch))) {
    rest.begin = after;
    return simpleStatement({start, after});
  }

  const unsigned semicolon = tokens_.find(rest, tok::semi);
  rest.begin = semicolon + 1;
  const TokenRange operand{start + 1, semicolon};
  switch (token.getKind()) {
  case tok::kw_break: return out_.add({.op = Op::Break});
  case tok::kw_continue: return out_.add({.op = Op::Continue});
  case tok::kw_goto: return out_.add({.op = Op::Goto, .value = labelNamed(start + 1)});
  case tok::kw_return: {
    const ir::Node node{.op = Op::Return, .span = out_.span(TokenRange{start, semicolon})};
    if (operand.empty()) return out_.add(node);
    const Operand result = expression(operand);
    const Shape wanted =
        function_ != nullptr && !function_->isInvalidDecl() ? shapeOf(function_->getReturnType()) : Shape{};
    return out_.add(node, wanted.reference ? address(result) : value(result));
  }
  case tok::kw_using:
  case tok::kw_typedef:
  case tok::kw_static_assert:
  case tok::kw_namespace:
  case tok::kw_asm: return ir::kNoNode;
  default: return simpleStatement({start, semicolon});
  }
}

NodeId TokenLowering::simpleStatement(TokenRange range) {
  if (range.empty()) return ir::kNoNode;
  if (const auto declared = declaration(range)) return *declared;
  const llvm::StringRef word = tokens_.word(range.begin);
  if (range.size() == 1 && tokens_.is(range.begin, tok::identifier) && findVariable(word) == nullptr)
    return out_.add({.op = Op::Call,
                     .detail = 1,
                     .span = out_.span(range),
                     .value = declarations_.undeclared(word, ir::Provenance::Undeclared)});
  const NodeId node = expression(range).node;
  if (out_.unit.nodes[node].op == Op::Call) out_.unit.nodes[node].detail = 1;
  return node;
}

std::optional<NodeId> TokenLowering::declaration(TokenRange range) {
  const auto base = readType(range, true);
  if (!base) return std::nullopt;
  TokenRange probe = range;
  Shape ignored;
  readPointers(probe, ignored);
  const bool ends = probe.size() == 1 ||
                    tokens_[probe.begin + 1].isOneOf(tok::equal, tok::l_paren, tok::l_brace, tok::comma, tok::l_square);
  if (probe.empty() || !tokens_.is(probe.begin, tok::identifier) || !ends) return std::nullopt;
  Nodes steps;
  for (const TokenRange each : tokens_.split(range)) steps.push_back(declarator(each, *base));
  return out_.add({.op = Op::Sequence}, steps);
}

NodeId TokenLowering::initialValue(Shape shape, TokenRange arguments) {
  std::vector<Operand> operands;
  for (const TokenRange each : tokens_.split(arguments))
    if (!each.empty()) operands.push_back(expression(each));
  if (operands.size() == 1 && !shape.array && (shape.type != Type::Other || shape.isDim3() || shape.deduced))
    return convert(operands[0], shape);
  const Nodes given = values(operands);
  if (shape.isDim3()) return out_.dim3(given);
  Nodes members;
  const clang::RecordDecl* record = shape.known.isNull() || shape.pointer ? nullptr : shape.known->getAsRecordDecl();
  const auto* object = llvm::dyn_cast_or_null<clang::CXXRecordDecl>(record);
  if (shape.array) {
    for (const NodeId each : given) members.push_back(out_.item(members.size(), each));
  } else if (object != nullptr && object->hasDefinition() && object->isAggregate() && object->getNumBases() == 0 &&
             !tokens_.is(arguments.begin, tok::period)) {
    for (const clang::FieldDecl* field : record->fields())
      if (members.size() < given.size()) members.push_back(out_.member(fieldName(*field), given[members.size()]));
  }
  return members.size() == given.size() ? out_.add({.op = Op::Aggregate}, members) : out_.unknown(shape.type, given);
}

const clang::CXXConstructorDecl* TokenLowering::onlyConstructor(const Shape& shape, std::size_t arguments) {
  const bool object = !shape.known.isNull() && !shape.pointer && !shape.array && !shape.reference;
  clang::CXXRecordDecl* record = object ? shape.known->getAsCXXRecordDecl() : nullptr;
  if (record == nullptr || !record->hasDefinition() || record->isInvalidDecl() || record->isDependentContext() ||
      !declarations_.inProject(*record))
    return nullptr;
  const clang::CXXConstructorDecl* found = nullptr;
  for (const clang::NamedDecl* each : out_.parsed.sema.LookupConstructors(record)) {
    const auto* constructor = llvm::dyn_cast<clang::CXXConstructorDecl>(each);
    if (constructor == nullptr) return nullptr;
    if (arguments < constructor->getMinRequiredArguments() || arguments > constructor->getNumParams()) continue;
    if (found != nullptr || constructor->isCopyOrMoveConstructor()) return nullptr;
    found = constructor;
  }
  return found != nullptr && !found->isTrivial() && !found->isDeleted() ? found : nullptr;
}

NodeId TokenLowering::declarator(TokenRange range, Shape shape) {
  readPointers(range, shape);
  const ir::Span span = out_.span(range);
  const llvm::StringRef name = tokens_.word(range.begin);
  const bool persistent = tokens_.is(range.begin - 2, tok::kw_static) && !shape.constant;
  for (++range.begin; !range.empty() && tokens_.is(range.begin, tok::l_square); range.begin = tokens_.skip(range.begin))
    shape = {.known = shape.pointer ? clang::QualType() : shape.known, .array = true};
  const bool assigned = !range.empty() && tokens_.is(range.begin, tok::equal);
  if (assigned) ++range.begin;

  const std::vector<TokenRange> arguments =
      range.empty() ? std::vector<TokenRange>{} : tokens_.split(tokens_.inside(range.begin));
  const clang::CXXConstructorDecl* constructor = assigned ? nullptr : onlyConstructor(shape, arguments.size());
  std::vector<Operand> operands;

  Nodes initial;
  std::optional<unsigned> lambda;
  if (constructor != nullptr) {
    for (const TokenRange each : arguments) operands.push_back(expression(each));
  } else if (range.empty()) {
    if (shape.isDim3()) initial.push_back(out_.dim3({}));
  } else if (!assigned || tokens_.is(range.begin, tok::l_brace)) {
    shape.reference = false;
    initial.push_back(initialValue(shape, tokens_.inside(range.begin)));
  } else if (const Operand operand = expression(range); operand.lambda) {
    lambda = operand.lambda;
    initial.push_back(out_.unknown(Type::Other, capture(*lambda)));
  } else {
    if (shape.deduced) {
      const Shape written = std::exchange(shape, operand.shape);
      shape.constant = written.constant;
      shape.reference = written.reference;
      shape.undeclared = "";
    }
    initial.push_back(shape.reference ? address(operand) : convert(operand, shape));
  }
  if (persistent)
    initial.assign(1, out_.add({.op = Op::Unknown, .detail = ir::kUnknownNoInput, .type = shape.type}, initial));
  const unsigned local = declareVariable(name, shape);
  scopes_.back()[name].lambda = lambda;
  if (!shape.pointer && !shape.reference)
    if (const NodeId action = ast_.destroy(shape.known, [&] { return out_.local(local); })) cleanups_.push_back(action);
  if (!shape.reference && !shape.undeclared.empty()) {
    const std::uint32_t destructor = declarations_.undeclared("~" + shape.undeclared.str(), ir::Provenance::Undeclared);
    cleanups_.push_back(out_.add({.op = Op::Call, .span = span, .value = destructor}));
  }
  const NodeId declare = out_.add({.op = Op::Declare, .span = span, .value = local}, initial);
  if (constructor == nullptr) return declare;
  return out_.add({.op = Op::Sequence},
                  {declare, callDeclared(*constructor, {}, {out_.local(local)}, operands, span).node});
}

} // namespace warplint::extract
