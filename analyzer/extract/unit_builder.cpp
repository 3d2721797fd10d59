#include "extract/unit_builder.h"

#include "model/gpu_limits.h"

#include <clang/AST/ASTContext.h>
#include <clang/Lex/Lexer.h>
#include <clang/Sema/Sema.h>

#include <bit>
#include <map>

namespace warplint::extract {
using clang::SourceLocation;
using ir::Operator;
using ir::Type;

UnitBuilder::UnitBuilder(const ParsedUnit& parsed)
    : parsed(parsed), context(parsed.sema.getASTContext()), sources(context.getSourceManager()), tokens(parsed.tokens) {
  // A macro may expand its argument several times; that is still one site.
  std::map<std::array<std::uint32_t, 3>, std::uint32_t> distinct;
  for (const LaunchTokens& launch : tokens.launches()) {
    ir::Site site = describe(launch);
    if (site.span.file == 0) continue;
    const auto [entry, added] =
        distinct.try_emplace({site.span.file, site.span.begin, site.spelled.begin}, unit.sites.size());
    if (added) unit.sites.push_back(std::move(site));
    siteAt_[tokens[launch.marker].getLocation()] = entry->second;
  }
  lastLaunchNode_.resize(unit.sites.size());
}

ir::Site UnitBuilder::describe(const LaunchTokens& launch) {
  const SourceLocation marker = tokens[launch.marker].getLocation();
  const SourceLocation spelled = sources.getSpellingLoc(marker);
  ir::Site site{.spelled = span(clang::SourceRange(spelled)), .chevrons = launch.chevrons};
  site.inMacro = sources.getFileLoc(marker) != spelled;
  site.span = site.inMacro ? span(clang::SourceRange(marker)) : span(launch.whole);
  site.kernel = spelling(launch.kernel);
  site.kernelSpan = exactSpan(launch.kernel);
  const bool inOrder = launch.chevrons || (tokens.word(launch.marker).starts_with("cudaLaunch") &&
                                           !tokens.word(launch.marker).contains("Ex"));
  static constexpr std::array<std::size_t, 4> kApiPositions{1, 2, 4, 5};
  for (std::size_t i = 0; inOrder && i < site.arguments.size(); ++i) {
    const std::size_t position = launch.chevrons ? i : kApiPositions[i];
    if (position >= launch.configuration.size()) break;
    if (!site.inMacro) site.arguments[i] = exactSpan(launch.configuration[position]);
    if (i < site.text.size()) site.text[i] = spelling(launch.configuration[position]);
  }
  return site;
}

NodeId UnitBuilder::add(ir::Node node, llvm::ArrayRef<NodeId> children) {
  node.firstChild = static_cast<std::uint32_t>(unit.children.size());
  node.childCount = static_cast<std::uint32_t>(children.size());
  unit.children.insert(unit.children.end(), children.begin(), children.end());
  unit.nodes.push_back(node);
  return static_cast<NodeId>(unit.nodes.size() - 1);
}

NodeId UnitBuilder::integer(std::int64_t value, Type type) {
  return add({.op = Op::Integer, .type = type, .value = value});
}

NodeId UnitBuilder::real(double value) {
  return add({.op = Op::Real, .type = Type::Float, .value = std::bit_cast<std::int64_t>(value)});
}

NodeId UnitBuilder::literal(std::int64_t value, Type type, SourceLocation location) {
  const SourceLocation spelled = sources.getSpellingLoc(location);
  NodeId node = add({.op = Op::Integer, .type = type, .span = span(clang::SourceRange(spelled)), .value = value});
  bool part = false;
  while (location.isMacroID()) {
    if (sources.isMacroArgExpansion(location)) {
      location = sources.getImmediateSpellingLoc(location);
      continue;
    }
    node = namedByMacroAt(location, node);
    part |= macroBodyAt(location).find_first_of("+-*/%<>&|^~!?,;") != llvm::StringRef::npos;
    unit.nodes[node].detail = part ? 1 : 0;
    location = sources.getImmediateExpansionRange(location).getBegin();
  }
  return node;
}

llvm::StringRef UnitBuilder::macroBodyAt(SourceLocation location) const {
  const clang::FileID expansion = sources.getFileID(location);
  const SourceLocation body = sources.getSpellingLoc(sources.getComposedLoc(expansion, 0));
  const auto [file, offset] = sources.getDecomposedLoc(body);
  return sources.getBufferData(file).substr(offset, sources.getFileIDSize(expansion));
}

NodeId UnitBuilder::namedByMacroAt(SourceLocation location, NodeId constant) {
  return named(clang::Lexer::getImmediateMacroName(location, sources, context.getLangOpts()),
               span(clang::SourceRange(sources.getSpellingLoc(location))), constant);
}

NodeId UnitBuilder::wholeMacro(const clang::ParenExpr& expression, NodeId value) {
  const SourceLocation first = expression.getLParen();
  if (!first.isMacroID() || !sources.isMacroBodyExpansion(first) ||
      !sources.isAtStartOfImmediateMacroExpansion(first) ||
      !sources.isAtEndOfImmediateMacroExpansion(expression.getRParen().getLocWithOffset(1)) ||
      unit.nodes[value].op != Op::Binary)
    return value;
  const clang::CharSourceRange use = sources.getImmediateExpansionRange(first);
  const bool takesArguments = use.getBegin() != use.getEnd();
  return takesArguments || expression.isValueDependent() || !expression.isIntegerConstantExpr(context)
             ? value
             : namedByMacroAt(first, value);
}

NodeId UnitBuilder::named(llvm::StringRef name, ir::Span definition, NodeId constant) {
  return add({.op = Op::Named, .type = unit.nodes[constant].type, .span = definition, .value = intern(name)}, constant);
}

NodeId UnitBuilder::unknown(Type type, llvm::ArrayRef<NodeId> children) {
  return add({.op = Op::Unknown, .type = type}, children);
}

NodeId UnitBuilder::local(unsigned index) { return add({.op = Op::Local, .type = Type::Pointer, .value = index}); }

NodeId UnitBuilder::load(NodeId address, Type type) { return add({.op = Op::Load, .type = type}, address); }

NodeId UnitBuilder::field(NodeId address, llvm::StringRef name) {
  return add({.op = Op::Field, .type = Type::Pointer, .value = intern(name)}, address);
}

NodeId UnitBuilder::decay(NodeId array, std::int64_t itemBytes) {
  return add({.op = Op::Decay, .type = Type::Pointer, .value = itemBytes}, array);
}

NodeId UnitBuilder::binary(Operator op, NodeId left, NodeId right, Type type, ir::Span span) {
  return add({.op = Op::Binary, .detail = static_cast<std::uint8_t>(op), .type = type, .span = span}, {left, right});
}

NodeId UnitBuilder::cast(NodeId value, Type type) {
  if (unit.nodes[value].type == type || (!ir::isInteger(type) && type != Type::Float)) return value;
  return add({.op = Op::Cast, .type = type}, value);
}

NodeId UnitBuilder::single(NodeId value) { return add({.op = Op::Single, .type = Type::Float}, value); }

NodeId UnitBuilder::unknownName(llvm::StringRef name, Type type, ir::Span span) {
  return add({.op = Op::Unknown, .detail = ir::kUnknownName, .type = type, .span = span, .value = intern(name)});
}

NodeId UnitBuilder::block(llvm::ArrayRef<NodeId> steps) {
  constexpr std::int64_t kAgain = std::int64_t{1} << 32;
  constexpr std::int64_t kDone = kAgain * 2;
  for (std::size_t i = 0; i < steps.size(); ++i) {
    const ir::Node label = unit.nodes[steps[i]];
    bool loops = false;
    for (NodeId id = steps[i]; label.op == Op::Label && label.detail != 0 && id < unit.nodes.size(); ++id) {
      if (unit.nodes[id].op != Op::Goto || unit.nodes[id].value != label.value) continue;
      unit.nodes[id].value += kAgain;
      loops = true;
    }
    if (!loops) continue;
    const Nodes trip{block(steps.drop_front(i + 1)), add({.op = Op::Goto, .value = label.value + kDone}),
                     add({.op = Op::Label, .value = label.value + kAgain})};
    Nodes before(steps.take_front(i + 1));
    const Nodes parts{integer(1, Type::Bool), add({.op = Op::Block}, trip), ir::kNoNode};
    before.append({add({.op = Op::Loop, .detail = ir::kLoopOfGoto}, parts),
                   add({.op = Op::Label, .value = label.value + kDone})});
    return add({.op = Op::Block}, before);
  }
  return add({.op = Op::Block}, steps);
}

NodeId UnitBuilder::logical(bool isAnd, NodeId left, NodeId right) {
  const NodeId settled = integer(isAnd ? 0 : 1, Type::Bool);
  right = cast(right, Type::Bool);
  return add({.op = Op::Conditional, .type = Type::Bool}, {left, isAnd ? right : settled, isAnd ? settled : right});
}

NodeId UnitBuilder::member(llvm::StringRef name, NodeId value) {
  return add({.op = Op::Member, .value = intern(name)}, value);
}

NodeId UnitBuilder::item(std::size_t index, NodeId value) {
  return add({.op = Op::Member, .detail = 1, .value = static_cast<std::int64_t>(index)}, value);
}

NodeId UnitBuilder::dim3(llvm::ArrayRef<NodeId> extents) {
  static constexpr std::array kAxes{"x", "y", "z"};
  Nodes members;
  for (std::size_t axis = 0; axis < kAxes.size(); ++axis)
    members.push_back(
        member(kAxes[axis], axis < extents.size() ? cast(extents[axis], Type::U32) : integer(1, Type::U32)));
  return add({.op = Op::Aggregate}, members);
}

NodeId UnitBuilder::temporary(std::vector<ir::Local>& locals, NodeId value) {
  const auto index = static_cast<unsigned>(locals.size());
  locals.push_back({"", unit.nodes[value].type});
  const NodeId declare = add({.op = Op::Declare, .value = index}, value);
  return add({.op = Op::Sequence, .type = Type::Pointer}, {declare, local(index)});
}

std::int64_t UnitBuilder::intern(llvm::StringRef text) {
  const auto [entry, added] = strings_.try_emplace(text, unit.strings.size());
  if (added) unit.strings.emplace_back(text);
  return entry->second;
}

bool isArithmeticFunction(llvm::StringRef name) {
  return llvm::any_of(std::array{"min", "max", "mul24", "expect", "ceil", "clamp"},
                      [&](const char* part) { return name.contains(part); });
}

std::optional<NodeId> UnitBuilder::arithmeticCall(llvm::StringRef name, llvm::ArrayRef<NodeId> values, Type type) {
  const auto among = [&](std::initializer_list<llvm::StringRef> names) { return llvm::is_contained(names, name); };
  const auto pair = [&](Operator op, NodeId left, NodeId right) {
    return binary(op, cast(left, type), cast(right, type), type);
  };
  if (values.size() == 2) {
    if (among({"min", "umin", "llmin", "ullmin", "fmin", "fminf"})) return pair(Operator::Min, values[0], values[1]);
    if (among({"max", "umax", "llmax", "ullmax", "fmax", "fmaxf"})) return pair(Operator::Max, values[0], values[1]);
    if (among({"__mul24", "__umul24"})) return pair(Operator::Mul, values[0], values[1]);
    if (name == "__builtin_expect") return values[0];
    if (name == "ceil_div") {
      const NodeId sum = pair(Operator::Add, values[0], values[1]);
      return pair(Operator::Div, pair(Operator::Sub, sum, integer(1)), values[1]);
    }
  }
  if (values.size() == 3 && name == "clamp")
    return pair(Operator::Min, pair(Operator::Max, values[0], values[1]), values[2]);
  if (values.size() == 1 && among({"ceil", "ceilf"}))
    return add({.op = Op::Ceil, .type = Type::Float}, cast(values[0], Type::Float));
  return std::nullopt;
}

std::optional<NodeId> UnitBuilder::deviceLimit(llvm::StringRef member, std::optional<std::int64_t> index) {
  if (index && *index >= 0 && *index < 3) {
    const auto axis = static_cast<std::size_t>(*index);
    if (member == "maxThreadsDim") return integer(gpu::kMaxBlock[axis]);
    if (member == "maxGridSize") return integer(gpu::kMaxGrid[axis]);
  }
  if (member == "maxThreadsPerBlock") return named(member, {}, integer(gpu::kMaxThreads));
  if (member == "warpSize") return named(member, {}, integer(gpu::kWarpSize));
  if (member == "sharedMemPerBlock") return named(member, {}, integer(gpu::kDefaultSharedBytes, Type::U64));
  return std::nullopt;
}

std::optional<NodeId> UnitBuilder::builtinVariable(llvm::StringRef variable, llvm::StringRef axis) {
  static constexpr std::array<llvm::StringLiteral, 4> kVariables{"threadIdx", "blockIdx", "blockDim", "gridDim"};
  const auto* found = llvm::find(kVariables, variable);
  if (found == kVariables.end() || axis.size() != 1 || axis[0] < 'x' || axis[0] > 'z') return std::nullopt;
  return add({.op = Op::Builtin, .type = Type::U32, .value = (3 * (found - kVariables.begin())) + (axis[0] - 'x')});
}

std::optional<NodeId> UnitBuilder::launch(SourceLocation marker, ir::LaunchForm form, llvm::ArrayRef<NodeId> parts) {
  const auto site = siteAt_.find(marker);
  if (site == siteAt_.end()) return std::nullopt;
  const ir::Node node{.op = Op::Launch,
                      .detail = static_cast<std::uint8_t>(form),
                      .type = Type::I32,
                      .span = unit.sites[site->second].span,
                      .value = site->second};
  return lastLaunchNode_[site->second] = add(node, parts);
}

NodeId UnitBuilder::chevronLaunch(SourceLocation marker, NodeId kernel, llvm::ArrayRef<NodeId> configuration,
                                  llvm::ArrayRef<NodeId> arguments) {
  Nodes parts{kernel};
  for (std::size_t i = 0; i < 4; ++i) parts.push_back(i < configuration.size() ? configuration[i] : integer(0));
  llvm::append_range(parts, arguments);
  const auto node = launch(marker, ir::LaunchForm::Chevrons, parts);
  return node ? *node : unknown(Type::Other, parts);
}

std::optional<NodeId> UnitBuilder::apiLaunch(SourceLocation marker, llvm::StringRef api,
                                             llvm::ArrayRef<NodeId> values) {
  using ir::LaunchForm;
  const bool runtime = api.starts_with("cuda");
  const auto optional = [&](std::size_t index) { return index < values.size() ? values[index] : integer(0); };
  if (values.size() < 2) return std::nullopt;
  const bool node = api.contains("Graph");
  if (!api.contains("Ex") && !node) {
    if (runtime && values.size() >= 4)
      return launch(marker, LaunchForm::RuntimeArray,
                    {values[0], values[1], values[2], optional(4), optional(5), values[3]});
    if (runtime || values.size() < 10) return std::nullopt;
    return launch(marker, LaunchForm::Driver,
                  {values[0], dim3(values.slice(1, 3)), dim3(values.slice(4, 3)), values[7], values[8]});
  }
  const auto setting = [&](llvm::StringRef name, Type type) {
    return load(field(node ? values.back() : values[0], name), type);
  };
  const auto extents = [&](const std::string& name) {
    return runtime
               ? setting(name, Type::Other)
               : dim3({setting(name + "X", Type::U32), setting(name + "Y", Type::U32), setting(name + "Z", Type::U32)});
  };
  if (node)
    return launch(marker, LaunchForm::GraphNode,
                  {setting("func", Type::Pointer), extents("gridDim"), extents("blockDim"),
                   setting("sharedMemBytes", Type::U32), values[1], setting("kernelParams", Type::Pointer)});
  if (!runtime)
    return launch(marker, LaunchForm::Driver,
                  {values[1], extents("gridDim"), extents("blockDim"), setting("sharedMemBytes", Type::U32),
                   setting("hStream", Type::Pointer)});
  Nodes parts{values[1], setting("gridDim", Type::Other), setting("blockDim", Type::Other),
              setting("dynamicSmemBytes", Type::U64), setting("stream", Type::Pointer)};
  llvm::append_range(parts, values.drop_front(2));
  return launch(marker, api.contains("ExC") ? LaunchForm::RuntimeArray : LaunchForm::RuntimeValues, parts);
}

bool UnitBuilder::loweredLaunches(TokenRange range, NodeId firstNode) const {
  const auto& all = tokens.launches();
  auto launch = llvm::partition_point(all, [&](const LaunchTokens& each) { return each.marker < range.begin; });
  for (; launch != all.end() && launch->marker < range.end; ++launch) {
    const auto site = siteAt_.find(tokens[launch->marker].getLocation());
    if (site != siteAt_.end() && lastLaunchNode_[site->second] < firstNode) return false;
  }
  return true;
}

Type UnitBuilder::typeOf(clang::QualType type) const {
  if (type.isNull() || type->isDependentType() || type->containsErrors()) return Type::Other;
  if (type->isBooleanType()) return Type::Bool;
  if (type->isRealFloatingType()) return Type::Float;
  if (type->isPointerType() || type->isReferenceType() || type->isNullPtrType()) return Type::Pointer;
  if (!type->isIntegralOrEnumerationType()) return Type::Other;
  const bool isSigned = type->isSignedIntegerOrEnumerationType();
  switch (context.getTypeSize(type)) {
  case 8: return isSigned ? Type::I8 : Type::U8;
  case 16: return isSigned ? Type::I16 : Type::U16;
  case 32: return isSigned ? Type::I32 : Type::U32;
  default: return isSigned ? Type::I64 : Type::U64;
  }
}

std::int64_t UnitBuilder::sizeOf(clang::QualType type) const {
  if (type.isNull() || type->isDependentType() || type->containsErrors() || type->isIncompleteType()) return 0;
  if (type->isUndeducedType() || type->isPlaceholderType() || !type->isConstantSizeType()) return 0;
  const clang::RecordDecl* record = type->getBaseElementTypeUnsafe()->getAsRecordDecl();
  if (record != nullptr && record->isInvalidDecl()) return 0;
  return context.getTypeSizeInChars(type).getQuantity();
}

std::uint32_t UnitBuilder::fileOf(SourceLocation location) {
  if (location.isInvalid()) return 0;
  const clang::FileID id = sources.getFileID(sources.getFileLoc(location));
  if (id.isInvalid()) return 0;
  const auto [entry, added] = files_.try_emplace(id, 0);
  if (!added) return entry->second;
  const std::string& path = parsed.projectPath(id);
  if (path.empty()) return 0;
  const auto [known, fresh] = filesByPath_.try_emplace(path, unit.files.size());
  if (fresh) unit.files.push_back(path);
  return entry->second = known->second;
}

ir::Span UnitBuilder::fileSpan(SourceLocation begin, SourceLocation end) {
  const std::uint32_t file = fileOf(begin);
  if (file == 0) return {};
  const unsigned from = sources.getFileOffset(begin);
  return {file, from, fileOf(end) == file ? std::max(from, sources.getFileOffset(end)) : from};
}

ir::Span UnitBuilder::span(clang::SourceRange range) {
  if (range.isInvalid() || fileOf(range.getBegin()) == 0) return {};
  SourceLocation last = range.getEnd();
  while (last.isMacroID())
    last = sources.isMacroArgExpansion(last) ? sources.getImmediateSpellingLoc(last)
                                             : sources.getImmediateExpansionRange(last).getEnd();
  const auto length = static_cast<int>(clang::Lexer::MeasureTokenLength(last, sources, context.getLangOpts()));
  return fileSpan(sources.getFileLoc(range.getBegin()), last.getLocWithOffset(length));
}

ir::Span UnitBuilder::span(TokenRange range) {
  if (range.empty()) return {};
  return span({tokens[range.begin].getLocation(), tokens[range.end - 1].getLocation()});
}

ir::Span UnitBuilder::exactSpan(clang::SourceRange range) {
  if (range.isInvalid()) return {};
  const auto text =
      clang::Lexer::makeFileCharRange(clang::CharSourceRange::getTokenRange(range), sources, context.getLangOpts());
  return text.isValid() ? fileSpan(text.getBegin(), text.getEnd()) : ir::Span{};
}

ir::Span UnitBuilder::exactSpan(TokenRange range) {
  if (range.empty()) return {};
  return exactSpan({tokens[range.begin].getLocation(), tokens[range.end - 1].getLocation()});
}

std::string UnitBuilder::spelling(TokenRange range) const {
  std::string text;
  for (unsigned i = range.begin; i < range.end; ++i) {
    const bool opened = tokens[i - 1].isOneOf(clang::tok::l_paren, clang::tok::l_square);
    if (i != range.begin && !opened && (tokens[i].hasLeadingSpace() || tokens[i].isAtStartOfLine())) text += ' ';
    text += clang::Lexer::getSpelling(tokens[i], sources, context.getLangOpts());
  }
  return text;
}

} // namespace warplint::extract
