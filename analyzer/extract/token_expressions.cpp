#include "extract/token_lowering.h"

#include <clang/AST/ASTContext.h>
#include <clang/Basic/OperatorPrecedence.h>
#include <llvm/ADT/ScopeExit.h>

#include <limits>

namespace warplint::extract {
namespace tok = clang::tok;
using ir::Operator;
using ir::Type;
namespace {

constexpr unsigned kDeepestExpression = 400;

std::optional<Operator> operatorOf(tok::TokenKind kind) {
  struct Entry {
    tok::TokenKind plain;
    tok::TokenKind assigning;
    Operator op;
  };
  static constexpr std::array<Entry, 16> kOperators{{
      {tok::plus, tok::plusequal, Operator::Add},
      {tok::minus, tok::minusequal, Operator::Sub},
      {tok::star, tok::starequal, Operator::Mul},
      {tok::slash, tok::slashequal, Operator::Div},
      {tok::percent, tok::percentequal, Operator::Rem},
      {tok::lessless, tok::lesslessequal, Operator::Shl},
      {tok::greatergreater, tok::greatergreaterequal, Operator::Shr},
      {tok::amp, tok::ampequal, Operator::BitAnd},
      {tok::pipe, tok::pipeequal, Operator::BitOr},
      {tok::caret, tok::caretequal, Operator::BitXor},
      {tok::less, tok::less, Operator::Less},
      {tok::lessequal, tok::lessequal, Operator::LessEqual},
      {tok::greater, tok::greater, Operator::Greater},
      {tok::greaterequal, tok::greaterequal, Operator::GreaterEqual},
      {tok::equalequal, tok::equalequal, Operator::Equal},
      {tok::exclaimequal, tok::exclaimequal, Operator::NotEqual},
  }};
  for (const Entry& entry : kOperators)
    if (entry.plain == kind || entry.assigning == kind) return entry.op;
  return std::nullopt;
}

Type commonType(Type left, Type right) {
  if (left == Type::Float || right == Type::Float) return Type::Float;
  if (!ir::isInteger(left) || !ir::isInteger(right)) return Type::Other;
  return std::max({left, right, Type::I32});
}

int precedenceOf(const clang::Token& token) { return clang::getBinOpPrecedence(token.getKind(), true, true); }

} // namespace

NodeId TokenLowering::value(const Operand& operand) {
  if (operand.lambda) return inlineLambda(*operand.lambda, {});
  if (!operand.isAddress) return operand.node;
  if (operand.shape.array) return out_.decay(operand.node, out_.sizeOf(operand.shape.known));
  return out_.load(operand.node, operand.shape.type);
}

NodeId TokenLowering::address(const Operand& operand) {
  return operand.isAddress ? operand.node : out_.temporary(locals_, value(operand));
}

NodeId TokenLowering::convert(const Operand& operand, Shape shape) {
  return shape.isDim3() ? out_.add({.op = Op::Dim3}, value(operand)) : out_.cast(value(operand), shape.type);
}

TokenLowering::Operand TokenLowering::expression(TokenRange range) {
  if (range.empty()) return {};
  if (const auto operand = intactExpression(range)) return *operand;
  const TokenRange whole = range;
  Operand result = assignment(range);
  if (range.empty()) return result;
  Nodes parts{value(result)};
  bool understood = true;
  while (!range.empty()) {
    // Step over what makes no sense, so that the launches and checks behind it are still found.
    understood &= tokens_.is(range.begin, tok::comma);
    if (!tokens_[range.begin].isOneOf(tok::identifier, tok::l_paren, tok::l_brace)) ++range.begin;
    if (range.empty()) break;
    result = assignment(range);
    parts.push_back(value(result));
  }
  if (!understood) return plain(out_.unknown(Type::Other, parts), Type::Other);
  const Op first = out_.unit.nodes[parts[0]].op;
  const bool dropsValue = first == Op::Integer || first == Op::Named || first == Op::Load || first == Op::Binary;
  const ir::Node node{.op = Op::Sequence,
                      .detail = static_cast<std::uint8_t>(dropsValue),
                      .type = result.shape.type,
                      .span = out_.span(whole)};
  return {out_.add(node, parts), false, result.shape};
}

TokenLowering::Operand TokenLowering::update(const Operand& target, Operator op, NodeId operand, bool yieldsOld,
                                             TokenRange whole) {
  const Type type = target.shape.type;
  const ir::Node node{.op = Op::Update,
                      .detail = static_cast<std::uint8_t>(op),
                      .type = type,
                      .computation = commonType(type, out_.unit.nodes[operand].type),
                      .span = out_.span(whole),
                      .value = yieldsOld ? ir::kUpdateYieldsOld : 0};
  Nodes parts{address(target), operand};
  if (type == Type::Pointer) parts.push_back(out_.integer(out_.sizeOf(target.shape.known)));
  return {out_.add(node, parts), !yieldsOld, target.shape};
}

TokenLowering::Operand TokenLowering::assignment(TokenRange& rest) {
  const unsigned start = rest.begin;
  if (tokens_.is(start, tok::kw_throw)) {
    ++rest.begin;
    return plain(out_.add({.op = Op::Throw}, value(assignment(rest))), Type::Other);
  }
  const Operand left = binary(rest, clang::prec::LogicalOr);
  if (rest.empty()) return left;
  const clang::Token& op = tokens_[rest.begin];
  if (op.is(tok::question)) {
    ++rest.begin;
    const Operand then = assignment(rest);
    ++rest.begin;
    const Operand otherwise = assignment(rest);
    Shape shape = then.shape;
    if (then.shape.type != otherwise.shape.type) shape = {commonType(then.shape.type, otherwise.shape.type)};
    return {out_.add({.op = Op::Conditional, .type = shape.type}, {value(left), value(then), value(otherwise)}), false,
            shape};
  }
  if (precedenceOf(op) != clang::prec::Assignment) return left;
  ++rest.begin;
  if (const auto compound = operatorOf(op.getKind())) {
    const NodeId operand = value(assignment(rest));
    return update(left, *compound, operand, false, {start, rest.begin});
  }
  NodeId stored = ir::kNoNode;
  if (tokens_.is(rest.begin, tok::l_brace)) {
    stored = initialValue(left.shape, tokens_.inside(rest.begin));
    rest.begin = tokens_.skip(rest.begin);
  } else {
    stored = convert(assignment(rest), left.shape);
  }
  return {out_.add({.op = Op::Store, .span = out_.span(TokenRange{start, rest.begin})}, {address(left), stored}), true,
          left.shape};
}

TokenLowering::Operand TokenLowering::binary(TokenRange& rest, int weakest) {
  Operand left = unary(rest);
  while (!rest.empty() && precedenceOf(tokens_[rest.begin]) >= weakest) {
    const clang::Token& op = tokens_[rest.begin++];
    left = combine(op.getKind(), left, binary(rest, precedenceOf(op) + 1));
  }
  return left;
}

TokenLowering::Operand TokenLowering::combine(tok::TokenKind op, const Operand& left, const Operand& right) {
  if (op == tok::plus && (left.shape.pointer || left.shape.array)) {
    const Operand item = subscript(left, value(right));
    return {item.node, false, {.type = Type::Pointer, .known = left.shape.known, .pointer = true}};
  }
  const Nodes parts{value(left), value(right)};
  if (op == tok::ampamp || op == tok::pipepipe)
    return plain(out_.logical(op == tok::ampamp, parts[0], parts[1]), Type::Bool);
  const auto known = operatorOf(op);
  if (!known) return plain(out_.unknown(Type::Other, parts), Type::Other);
  const bool shifts = *known == Operator::Shl || *known == Operator::Shr;
  const Type type = commonType(left.shape.type, shifts ? Type::I32 : right.shape.type);
  const Type result = *known >= Operator::Less ? Type::Bool : type;
  return plain(out_.binary(*known, out_.cast(parts[0], type), out_.cast(parts[1], type), result), result);
}

TokenLowering::Operand TokenLowering::unary(TokenRange& rest) {
  if (depth_ > kDeepestExpression) rest.begin = rest.end;
  if (rest.empty()) return {};
  ++depth_;
  const llvm::scope_exit leave([this] { --depth_; });
  const unsigned start = rest.begin;
  const tok::TokenKind kind = tokens_[start].getKind();
  if (!tokens_[start].isOneOf(tok::plusplus, tok::minusminus, tok::amp, tok::star, tok::plus, tok::minus, tok::tilde,
                              tok::exclaim, tok::kw_new, tok::kw_delete, tok::kw___extension__))
    return postfix(rest);
  ++rest.begin;
  if (kind == tok::kw_delete && tokens_.is(rest.begin, tok::l_square)) rest.begin = tokens_.skip(rest.begin);
  const Operand operand = unary(rest);
  const auto constant = [&](std::int64_t number) { return plain(out_.integer(number), Type::I32); };
  switch (kind) {
  case tok::plusplus:
  case tok::minusminus:
    return update(operand, kind == tok::plusplus ? Operator::Add : Operator::Sub, out_.integer(1), false,
                  {start, rest.begin});
  case tok::amp:
    if (out_.unit.nodes[operand.node].op == Op::Function) return operand;
    return {address(operand), false, {.type = Type::Pointer, .known = operand.shape.known, .pointer = true}};
  case tok::star: return {value(operand), true, operand.shape.pointer ? shapeOf(operand.shape.known) : Shape{}};
  case tok::minus: return combine(tok::minus, constant(0), operand);
  case tok::tilde: return combine(tok::caret, operand, constant(-1));
  case tok::exclaim:
    return combine(tok::equalequal, plain(out_.cast(value(operand), Type::Bool), Type::Bool), constant(0));
  case tok::kw_new:
  case tok::kw_delete: return plain(out_.unknown(Type::Pointer, value(operand)), Type::Pointer);
  default: return operand;
  }
}

TokenLowering::Operand TokenLowering::subscript(const Operand& base, NodeId index) {
  if (!base.shape.pointer && !base.shape.array)
    return {out_.add({.op = Op::Offset, .type = Type::Pointer}, {out_.decay(address(base), 0), index}), true};
  const ir::Node node{.op = Op::Offset, .type = Type::Pointer, .value = out_.sizeOf(base.shape.known)};
  return {out_.add(node, {value(base), index}), true, shapeOf(base.shape.known)};
}

TokenLowering::Operand TokenLowering::memberOf(const Operand& object, TokenRange& rest) {
  const bool arrow = tokens_.is(rest.begin++, tok::arrow);
  if (tokens_.is(rest.begin, tok::kw_template)) ++rest.begin;
  const llvm::StringRef word = tokens_.word(rest.begin);
  Name name{.text = word.str(), .last = rest.begin++};
  const bool direct = !object.shape.known.isNull() && arrow == object.shape.pointer;
  if (const clang::RecordDecl* record = direct ? object.shape.known->getAsRecordDecl() : nullptr)
    name.found = lookUpIn(*record, word);
  if (const auto after = tokens_.skipAngles(rest.begin); after && *after < rest.end && tokens_.is(*after, tok::l_paren))
    rest.begin = *after;
  const Operand self{arrow ? value(object) : address(object), true, {.known = object.shape.known}};
  if (!rest.empty() && tokens_.is(rest.begin, tok::l_paren)) return call(name, self, rest);
  if (name.found.empty() || recordName(object.shape.known) == "cudaDeviceProp")
    if (const auto limit = out_.deviceLimit(word)) return plain(*limit, out_.unit.nodes[*limit].type);
  const auto* field = name.found.empty() ? nullptr : llvm::dyn_cast<clang::FieldDecl>(name.found.front());
  if (field == nullptr && !name.found.empty()) return declared(*name.found.front());
  const Shape shape = field != nullptr && !field->isInvalidDecl() ? shapeOf(field->getType()) : Shape{};
  const NodeId slot = out_.field(self.node, word);
  return {shape.reference ? out_.load(slot, Type::Pointer) : slot, true, shape};
}

TokenLowering::Operand TokenLowering::postfix(TokenRange& rest) {
  const unsigned start = rest.begin;
  Operand result = primary(rest);
  while (!rest.empty()) {
    const unsigned at = rest.begin;
    if (tokens_[at].isOneOf(tok::period, tok::arrow)) {
      result = memberOf(result, rest);
    } else if (tokens_.is(at, tok::l_square)) {
      rest.begin = tokens_.skip(at);
      result = subscript(result, valueOf(tokens_.inside(at)));
    } else if (tokens_[at].isOneOf(tok::plusplus, tok::minusminus)) {
      result = update(result, tokens_.is(at, tok::plusplus) ? Operator::Add : Operator::Sub, out_.integer(1), true,
                      {start, ++rest.begin});
    } else if (tokens_.is(at, tok::lesslessless)) {
      result = launch(result, rest);
    } else if (tokens_.is(at, tok::l_paren)) {
      const std::vector<Operand> arguments = readArguments(rest);
      if (result.lambda) {
        result = plain(inlineLambda(*result.lambda, arguments), Type::Other);
        continue;
      }
      Nodes parts{value(result)};
      llvm::append_range(parts, values(arguments));
      result = plain(out_.add({.op = Op::CallIndirect}, parts), Type::Other);
    } else {
      break;
    }
  }
  return result;
}

TokenLowering::Operand TokenLowering::number(unsigned index) {
  std::string text = llvm::StringRef(out_.spelling({index, index + 1})).lower();
  std::erase(text, '\'');
  const llvm::StringRef digits = llvm::StringRef(text).rtrim("ul");
  std::uint64_t whole = 0;
  if (digits.getAsInteger(0, whole)) {
    double real = 0;
    const bool failed = digits.rtrim('f').getAsDouble(real);
    return plain(failed ? out_.unknown(Type::Float) : out_.real(real), Type::Float);
  }
  const llvm::StringRef suffix = llvm::StringRef(text).drop_front(digits.size());
  const bool isUnsigned = suffix.contains('u');
  const bool wide = suffix.contains('l') || whole > (isUnsigned ? std::numeric_limits<std::uint32_t>::max()
                                                                : std::numeric_limits<std::int32_t>::max());
  Type type = isUnsigned ? Type::U32 : Type::I32;
  if (wide) type = isUnsigned ? Type::U64 : Type::I64;
  return plain(out_.literal(static_cast<std::int64_t>(whole), type, tokens_[index].getLocation()), type);
}

TokenLowering::Operand TokenLowering::parenthesized(TokenRange& rest) {
  const TokenRange inside = tokens_.inside(rest.begin);
  rest.begin = tokens_.skip(rest.begin);
  if (tokens_.is(inside.begin, tok::l_brace)) return plain(block(tokens_.inside(inside.begin)), Type::Other);
  // An undeclared name is a type if an operand follows it directly, or if it ends in a star.
  const bool guess = tokens_.is(inside.end - 1, tok::star) ||
                     (!rest.empty() && tokens_[rest.begin].isOneOf(tok::identifier, tok::numeric_constant));
  TokenRange type = inside;
  auto shape = rest.empty() ? std::nullopt : readType(type, guess);
  if (shape) readPointers(type, *shape);
  if (!shape || !type.empty()) return expression(inside);
  const Operand operand = unary(rest);
  return {convert(operand, *shape), false, *shape};
}

TokenLowering::Operand TokenLowering::primary(TokenRange& rest) {
  const unsigned start = rest.begin;
  const clang::Token& token = tokens_[start];
  if (token.is(tok::l_paren)) return parenthesized(rest);
  if (const auto shape = readType(rest, false)) {
    if (rest.empty() || !tokens_[rest.begin].isOneOf(tok::l_paren, tok::l_brace))
      return plain(out_.unknown(Type::Other), Type::Other);
    const unsigned open = std::exchange(rest.begin, tokens_.skip(rest.begin));
    return {initialValue(*shape, tokens_.inside(open)), false, *shape};
  }
  if (token.isOneOf(tok::identifier, tok::coloncolon)) return named(rest);
  rest.begin = tokens_.skip(start);
  switch (token.getKind()) {
  case tok::numeric_constant: return number(start);
  case tok::kw_true:
  case tok::kw_false: return plain(out_.integer(token.is(tok::kw_true) ? 1 : 0, Type::Bool), Type::Bool);
  case tok::kw_nullptr:
  case tok::kw___null: return plain(out_.integer(0, Type::Pointer), Type::Pointer);
  case tok::l_brace: {
    std::vector<Operand> items;
    for (const TokenRange each : tokens_.split(tokens_.inside(start))) items.push_back(expression(each));
    return plain(out_.unknown(Type::Other, values(items)), Type::Other);
  }
  case tok::kw_this: {
    const auto* method = llvm::dyn_cast_or_null<clang::CXXMethodDecl>(function_);
    if (method == nullptr || !method->isInstance()) break;
    return {out_.local(0), true, {.type = Type::Pointer, .known = typeNamed(*method->getParent()), .pointer = true}};
  }
  case tok::l_square:
    if (const auto body = lambdaBody(start)) {
      rest.begin = tokens_.skip(*body);
      return {.lambda = start};
    }
    break;
  case tok::kw_sizeof: {
    if (!tokens_.is(rest.begin, tok::l_paren)) break;
    TokenRange inside = tokens_.inside(std::exchange(rest.begin, tokens_.skip(rest.begin)));
    const auto shape = readType(inside, false);
    const std::int64_t bytes =
        shape && inside.empty() && !shape->pointer && !shape->array ? out_.sizeOf(shape->known) : 0;
    return plain(bytes != 0 ? out_.integer(bytes, Type::U64)
                            : out_.add({.op = Op::Unknown, .detail = ir::kUnknownNoInput, .type = Type::U64}),
                 Type::U64);
  }
  case tok::kw_static_cast:
  case tok::kw_const_cast:
  case tok::kw_dynamic_cast:
  case tok::kw_reinterpret_cast: {
    const auto open = tokens_.skipAngles(rest.begin);
    if (!open) break;
    TokenRange type{rest.begin + 1, *open};
    Shape shape = readType(type, true).value_or(Shape{});
    readPointers(type, shape);
    rest.begin = tokens_.skip(*open);
    return {convert(expression(tokens_.inside(*open)), shape), false, shape};
  }
  default:
    while (tok::isStringLiteral(token.getKind()) && !rest.empty() &&
           tok::isStringLiteral(tokens_[rest.begin].getKind()))
      ++rest.begin;
  }
  return plain(out_.unknown(Type::Other), Type::Other);
}

} // namespace warplint::extract
