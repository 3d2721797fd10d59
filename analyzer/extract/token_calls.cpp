#include "extract/token_lowering.h"

#include <clang/AST/DeclTemplate.h>
#include <llvm/ADT/StringExtras.h>

namespace warplint::extract {
namespace tok = clang::tok;
using ir::Type;
using llvm::dyn_cast;
namespace {

bool accepts(const clang::FunctionDecl& function, std::size_t arguments) {
  const bool open =
      function.isVariadic() || (!function.param_empty() && function.parameters().back()->isParameterPack());
  return arguments >= function.getMinRequiredArguments() && (open || arguments <= function.getNumParams());
}

} // namespace

std::vector<TokenLowering::Operand> TokenLowering::readArguments(TokenRange& rest) {
  std::vector<Operand> arguments;
  for (const TokenRange each : tokens_.split(tokens_.inside(rest.begin))) arguments.push_back(expression(each));
  rest.begin = tokens_.skip(rest.begin);
  return arguments;
}

Nodes TokenLowering::values(llvm::ArrayRef<Operand> operands) {
  Nodes nodes;
  for (const Operand& operand : operands) nodes.push_back(value(operand));
  return nodes;
}

TokenLowering::Operand TokenLowering::launch(const Operand& kernel, TokenRange& rest) {
  const auto& launches = tokens_.launches();
  const auto found =
      llvm::partition_point(launches, [&](const LaunchTokens& each) { return each.marker < rest.begin; });
  if (found == launches.end() || found->marker != rest.begin || found->arguments == 0) {
    ++rest.begin;
    return {};
  }
  Nodes configuration;
  for (TokenRange each : found->configuration) {
    if (configuration.size() >= 2)
      configuration.push_back(valueOf(each));
    else if (tokens_.is(each.begin, tok::l_brace))
      configuration.push_back(out_.dim3(values(readArguments(each))));
    else
      configuration.push_back(out_.add({.op = Op::Dim3}, valueOf(each)));
  }
  rest.begin = found->arguments;
  const Nodes arguments = values(readArguments(rest));
  return plain(out_.chevronLaunch(tokens_[found->marker].getLocation(), value(kernel), configuration, arguments),
               Type::Other);
}

TokenLowering::Operand TokenLowering::declared(const clang::NamedDecl& declaration) {
  if (const clang::FunctionDecl* function = declaration.getAsFunction())
    return plain(out_.add({.op = Op::Function, .type = Type::Pointer, .value = declarations_.function(*function)}),
                 Type::Pointer);
  const auto* valued = dyn_cast<clang::ValueDecl>(&declaration);
  if (valued == nullptr) return plain(out_.unknown(Type::Other), Type::Other);
  if (valued->isInvalidDecl()) return undeclaredValue(plainName(valued), out_.span(valued->getSourceRange()));
  const Shape shape = shapeOf(valued->getType());
  if (const auto constant = ast_.constantValue(*valued)) return plain(*constant, shape.type);
  const auto* method = llvm::dyn_cast_or_null<clang::CXXMethodDecl>(function_);
  const auto* variable = dyn_cast<clang::VarDecl>(valued);
  NodeId slot = ir::kNoNode;
  if (variable != nullptr && !variable->isTemplated())
    slot = ast_.globalAddress(*variable);
  else if (llvm::isa<clang::FieldDecl>(valued) && method != nullptr && method->isInstance())
    slot = out_.field(out_.load(out_.local(0), Type::Pointer), plainName(valued));
  else
    return plain(out_.unknown(shape.type), shape.type);
  return {shape.reference ? out_.load(slot, Type::Pointer) : slot, true, shape};
}

TokenLowering::Operand TokenLowering::named(TokenRange& rest) {
  const llvm::StringRef word = tokens_.word(rest.begin);
  if (const Variable* variable = tokens_.is(rest.begin + 1, tok::coloncolon) ? nullptr : findVariable(word)) {
    ++rest.begin;
    const NodeId slot = out_.local(variable->local);
    return {variable->shape.reference ? out_.load(slot, Type::Pointer) : slot, true, variable->shape, variable->lambda};
  }
  const Name name = readName(rest);
  if (!rest.empty() && tokens_.is(rest.begin, tok::l_paren)) return call(name, std::nullopt, rest);
  if (name.found.size() == 1) return declared(*name.found.front());
  if (!name.found.empty() || !name.templateArguments.empty()) return plain(out_.unknown(Type::Other), Type::Other);
  return undeclaredValue(name.text, out_.span(TokenRange{name.last, name.last + 1}));
}

/// It has one value, whatever that is, wherever it is named. That of a constant could have been known, and is a gap.
TokenLowering::Operand TokenLowering::undeclaredValue(llvm::StringRef name, ir::Span span) {
  const bool constant =
      name.size() > 1 && !name.contains("::") && (name.upper() == name || (name[0] == 'k' && llvm::isUpper(name[1])));
  if (constant) return plain(out_.unknownName(name, Type::Other, span), Type::Other);
  return plain(out_.add({.op = Op::Call, .value = declarations_.undeclared(name, ir::Provenance::Library, true)}),
               Type::Other);
}

TokenLowering::Operand TokenLowering::callDeclared(const clang::FunctionDecl& callee, const Name& name, Nodes passed,
                                                   llvm::ArrayRef<Operand> arguments, ir::Span span) {
  const clang::ParmVarDecl* pack =
      callee.param_empty() || !callee.parameters().back()->isParameterPack() ? nullptr : callee.parameters().back();
  for (unsigned i = 0; i < std::max<std::size_t>(arguments.size(), callee.getNumParams()); ++i) {
    const clang::ParmVarDecl* parameter = i < callee.getNumParams() ? callee.getParamDecl(i) : nullptr;
    const Shape wanted = parameter == nullptr || parameter->isInvalidDecl() ? Shape{} : shapeOf(parameter->getType());
    if (i < arguments.size())
      passed.push_back(wanted.reference ? address(arguments[i]) : convert(arguments[i], wanted));
    else if (parameter != pack)
      passed.push_back(ast_.defaultArgument(*parameter));
  }
  if (pack == nullptr)
    for (const auto [index, parameter] : llvm::enumerate(templateParametersOf(callee)))
      if (llvm::isa<clang::NonTypeTemplateParmDecl>(parameter))
        passed.push_back(index < name.templateArguments.size() ? valueOf(name.templateArguments[index])
                                                               : out_.unknown(Type::Other));
  const Shape result = callee.isInvalidDecl() ? Shape{} : shapeOf(callee.getReturnType());
  const ir::Node node{.op = Op::Call,
                      .type = result.reference ? Type::Pointer : result.type,
                      .span = span,
                      .value = declarations_.function(callee)};
  return {out_.add(node, passed), result.reference, result};
}

TokenLowering::Operand TokenLowering::callUndeclared(const Name& name, Nodes passed, llvm::ArrayRef<Operand> arguments,
                                                     ir::Span span) {
  const bool method = !passed.empty();
  const llvm::StringRef word = tokens_.word(name.last);
  llvm::append_range(passed, values(arguments));
  const bool library = !name.found.empty() && !declarations_.inProject(*name.found.front());
  const auto orphan = method ? std::nullopt : declarations_.orphanNamed(word);
  const std::string qualified = library ? qualifiedName(*name.found.front()) : name.text;
  const std::uint32_t callee =
      orphan
          ? *orphan
          : declarations_.undeclared(qualified, library ? ir::Provenance::Library : ir::Provenance::Undeclared, method);
  const NodeId node = out_.add({.op = Op::Call, .span = span, .value = callee}, passed);
  if (!tokens_.is(tokens_.skip(tokens_.find({name.last, tokens_.size()}, tok::l_paren)), tok::semi) || library)
    return plain(node, Type::Other);
  // A call that ends its statement may fill in the variables that it is given.
  Nodes steps;
  for (const Operand& argument : arguments)
    if (argument.isAddress && !argument.shape.constant &&
        (ir::isInteger(argument.shape.type) || argument.shape.isDim3()) &&
        tokens_[name.last - 1].isOneOf(tok::semi, tok::l_brace, tok::r_brace, tok::period, tok::arrow, tok::coloncolon))
      steps.push_back(out_.add({.op = Op::Store}, {argument.node, out_.unknown(argument.shape.type)}));
  if (steps.empty()) return plain(node, Type::Other);
  return plain(out_.add({.op = Op::Cleanup}, {node, out_.add({.op = Op::Block}, steps)}), Type::Other);
}

TokenLowering::Operand TokenLowering::call(const Name& name, std::optional<Operand> object, TokenRange& rest) {
  const std::vector<Operand> arguments = readArguments(rest);
  const ir::Span span = out_.span(TokenRange{name.last, rest.begin});
  const llvm::StringRef word = tokens_.word(name.last);
  if (isLaunchApi(word))
    if (const auto node = out_.apiLaunch(tokens_[name.last].getLocation(), word, values(arguments)))
      return plain(*node, Type::I32);

  llvm::SmallVector<const clang::FunctionDecl*, 2> viable;
  for (const clang::NamedDecl* each : name.found)
    if (const clang::FunctionDecl* function = each->getAsFunction();
        function != nullptr && accepts(*function, arguments.size()))
      viable.push_back(function);
  const bool own = !viable.empty() && declarations_.inProject(*viable.front());
  if (!own && !object && !arguments.empty() && isArithmeticFunction(word)) {
    const Type type =
        arguments.front().shape.type == arguments.back().shape.type ? arguments.front().shape.type : Type::Other;
    if (const auto node = out_.arithmeticCall(word, values(arguments), type))
      return plain(*node, out_.unit.nodes[*node].type);
  }
  Nodes passed;
  if (object) passed.push_back(object->node);
  // Overloads of the project are told apart by their number of parameters only; any of them may be meant.
  if (viable.empty() || (!own && (viable.size() > 1 || viable.front()->isTemplated())))
    return callUndeclared(name, passed, arguments, span);
  std::optional<Operand> result;
  for (const clang::FunctionDecl* callee : viable) {
    const auto* method = dyn_cast<clang::CXXMethodDecl>(callee);
    const bool needsObject = method != nullptr && method->isInstance();
    if (!needsObject)
      passed.clear();
    else if (passed.empty())
      passed.push_back(locals_.empty() ? out_.unknown(Type::Pointer) : out_.load(out_.local(0), Type::Pointer));
    const Operand next = callDeclared(*callee, name, passed, arguments, span);
    if (!result)
      result = next;
    else
      result = plain(out_.unknown(Type::Other, out_.add({.op = Op::Conditional},
                                                        {out_.unknown(Type::Bool), result->node, next.node})),
                     Type::Other);
  }
  return result.value_or(Operand{});
}

} // namespace warplint::extract
