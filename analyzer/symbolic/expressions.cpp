#include "symbolic/interpreter.h"

#include "symbolic/budget.h"

#include <utility>

namespace warplint::symbolic {
using ir::Op;
using ir::Operator;

Interpreter::Interpreter(const Program& program, Memory& memory, Model& model, Mode mode)
    : program_(program), memory_(memory), terms_(memory.terms), model_(model), concurrent_(mode == Mode::Thread),
      fuel_(concurrent_ ? budget::kKernelSteps : budget::kHostSteps) {}

TermId Interpreter::local(std::size_t index) {
  Frame& frame = frames_.back();
  if (index >= frame.locals.size()) frame.locals.resize(index + 1, kNoTerm);
  if (frame.locals[index] == kNoTerm) {
    const ir::Function& function = *frame.function;
    static const ir::Local kTemporary;
    const ir::Local& variable = index < function.locals.size() ? function.locals[index] : kTemporary;
    frame.locals[index] = memory_.create(
        newLocal({frame.function.unit, {}, Origin::Role::Variable, variable.name, &function}, variable.type));
  }
  return frame.locals[index];
}

TermId Interpreter::global(std::size_t index) {
  const ir::Global& variable = unit().globals[index];
  if (const auto known = globalAddresses_.find(&variable); known != globalAddresses_.end()) return known->second;
  // Units share what they declare extern, and the two sides of a unit share their memory.
  const bool shared = program_.isShared(unit(), variable);
  const bool bothSides = variable.space == ir::Space::Managed || variable.space == ir::Space::Device;
  TermId& address = memory_.statics[{!shared && bothSides ? unit().locate(variable.span) : Location{},
                                     shared || bothSides ? nullptr : &variable, variable.name}];
  const Origin origin{&unit(), variable.span, Origin::Role::Variable, variable.name};
  if (address == kNoTerm)
    address = memory_.create({.storage = Storage::Static,
                              .origin = origin,
                              .bytes = terms_.constant(static_cast<std::int64_t>(variable.bytes)),
                              .space = variable.space});
  const TermId result = globalAddresses_[&variable] = address;
  Object& object = memory_.object(memory_.place(result).object);
  const bool changes = !variable.constant && (shared || unit().outline.writtenGlobals[index] != 0);
  globals_.push_back({&unit(), result, shared, changes});
  const bool holdsInitial = !changes || (freshProgram_ && !(shared && leftSight_));
  if (object.initial == kNoTerm && holdsInitial && variable.initial != ir::kNoNode &&
      (variable.space == ir::Space::Host || variable.constant)) {
    // It ran before the program did, and must leave no mark on this path.
    const State saved = state;
    const std::size_t jumps = jumps_.size();
    frames_.push_back({current(), {}});
    const TermId initial = evaluate(variable.initial);
    frames_.pop_back();
    jumps_.resize(jumps);
    state = saved;
    // A zero that other units can overwrite is a placeholder, and their constructors run first.
    if (!shared || variable.constant || terms_.integerOf(initial) != 0) object.initial = name(initial, origin);
  }
  return result;
}

TermId Interpreter::name(TermId value, Origin origin) {
  const Term term = terms_.plainTerm(value);
  const bool worthNaming =
      !origin.name.empty() && term.type != Type::Pointer && term.type != Type::Bool && term.kind != Kind::Status;
  return worthNaming ? terms_.mark(Kind::Named, value, origin) : value;
}

TermId Interpreter::load(const ir::Node& node) {
  const TermId address = evaluate(child(node, 0));
  if (!state.alive) return address;
  // What is volatile may be waited on, or changed by another thread.
  if (node.detail != 0 && !concurrent_)
    return terms_.apply(terms_.symbol(Type::Other, trait::kNoInput), address, node.type);
  const TermId value = model_.load(address, unit(), node);
  const Term term = terms_.plainTerm(value);
  // What was forgotten or zeroed as a whole takes its type from this use.
  if (term.type == Type::Other && node.type != Type::Other) {
    if (term.kind == Kind::Zero) return terms_.constant(0, node.type);
    if (term.kind == Kind::Select) terms_.settleType(term.plain, node.type);
  }
  const ir::Node& source = unit().nodes[child(node, 0)];
  if ((value != term.plain && term.kind != Kind::Select) || term.kind == Kind::Constant || concurrent_) return value;
  if (source.op == Op::Field)
    return name(value,
                {&unit(), node.span, Origin::Role::Text, unit().strings[static_cast<std::size_t>(source.value)]});
  if (source.op == Op::Offset && term.kind == Kind::Select && ir::isInteger(node.type))
    return name(value, {&unit(), node.span, Origin::Role::Text, "]"});
  if (value != term.plain) return value;
  const bool filledIn = source.op == Op::Local && term.kind == Kind::Select && ir::isInteger(node.type);
  return source.op == Op::Global || filledIn ? name(value, memory_.object(memory_.place(address).object).origin)
                                             : value;
}

void Interpreter::store(TermId address, TermId value, const ir::Node& node) {
  if (!state.alive) return;
  if (node.span.file != 0) {
    const Place place = memory_.place(address);
    Object& object = memory_.object(place.object);
    if (node.op == Op::Declare) object.origin.span = node.span;
    Origin origin = object.origin;
    origin.unit = &unit();
    origin.span = node.span;
    if (origin.name.empty() && !place.steps.empty()) origin = {&unit(), node.span, Origin::Role::Text, "the field"};
    const Term last = terms_[place.steps.size() == 1 ? place.steps.back() : kNoTerm];
    // A field that depends on inputs is named with its record, as in "image.rows", and no deeper part by the record's
    // name.
    const bool computedPart = !place.steps.empty() && !concurrent_ && !object.origin.name.empty() &&
                              !terms_.integerOf(value) && ir::isInteger(terms_[value].type);
    if (computedPart && last.kind == Kind::FieldOf)
      value = terms_.select(name(terms_.with(terms_.make({.kind = Kind::Zero}), last.b, value), origin), last.b,
                            Type::Other);
    else if (!computedPart || terms_.plainTerm(value).kind == Kind::Ite)
      value = name(value, origin);
  }
  model_.store(address, value, unit(), node);
}

TermId Interpreter::binary(const ir::Node& node, Operator op, TermId left, TermId right, Type type) {
  // Comparing a status uses it only once the answer is used.
  const auto isStatus = [&](TermId value) { return terms_.plainTerm(value).kind == Kind::Status; };
  if ((op == Operator::Equal || op == Operator::NotEqual) &&
      ((isStatus(left) && terms_.integerOf(right)) || (isStatus(right) && terms_.integerOf(left))))
    return terms_.binary(op, left, right, type);
  left = model_.use(left);
  right = model_.use(right);
  if (op >= Operator::Less && op <= Operator::NotEqual) {
    const auto a = terms_.integerOf(left);
    const auto b = terms_.integerOf(right);
    lastGap_ = a && b ? compute(Kind::Sub, *b, *a, Type::I64) : std::nullopt;
    return terms_.mark(Kind::Chosen, terms_.binary(op, left, right, type));
  }
  const Origin origin = originOf(node);
  const TermId result =
      terms_.binary(op, left, right, type, node.span.file != 0 && node.op == Op::Binary ? &origin : nullptr);
  return op <= Operator::BitXor ? model_.compute(static_cast<Kind>(op), left, right, result) : result;
}

TermId Interpreter::update(const ir::Node& node) {
  const TermId address = evaluate(child(node, 0));
  TermId operand = evaluate(child(node, 1));
  if (!state.alive) return address;
  const TermId old = model_.load(address, unit(), node);
  const auto op = static_cast<Operator>(node.detail);
  TermId result = kNoTerm;
  if (node.type == Type::Pointer) {
    if (op == Operator::Sub) operand = terms_.arithmetic(Kind::Sub, terms_.constant(0), operand, Type::I64);
    result = memory_.offset(old, operand, unit().nodes[child(node, 2)].value);
  } else {
    const Type type = node.computation;
    result = terms_.cast(binary(node, op, terms_.cast(old, type), terms_.cast(operand, type), type), node.type);
  }
  store(address, (node.value & ir::kUpdateSingle) != 0 ? terms_.single(result) : result, node);
  return (node.value & ir::kUpdateYieldsOld) != 0 ? old : address;
}

TermId Interpreter::aggregate(const ir::Node& node) {
  TermId result = node.detail != 0 ? terms_.make({.kind = Kind::Zero})
                                   : terms_.make({.kind = Kind::Symbol, .traits = trait::kNoInput, .value = -3});
  if (node.detail == 0 && node.childCount == 0) result = terms_.symbol(Type::Other, trait::kNoInput);
  for (const ir::NodeId id : unit().childrenOf(node)) {
    const ir::Node& member = unit().nodes[id];
    const TermId key = member.detail != 0 ? terms_.constant(member.value)
                                          : terms_.key(unit().strings[static_cast<std::size_t>(member.value)]);
    result = terms_.with(result, key, evaluate(child(member, 0)));
  }
  return result;
}

TermId Interpreter::test(ir::NodeId condition) {
  const TermId value = evaluate(condition);
  if (!state.alive) return terms_.truth(false);
  const TermId truth = terms_.truthOf(model_.use(value));
  return memory_.paths.decide(state.path, truth);
}

TermId Interpreter::choose(TermId condition, const std::function<TermId()>& then,
                           const std::function<TermId()>& otherwise) {
  ++branches_;
  if (terms_.isTrue(condition)) return then();
  if (terms_.isFalse(condition)) return otherwise();
  const State before = state;
  memory_.assume(state, condition);
  const TermId first = then();
  const State afterFirst = std::exchange(state, before);
  memory_.assume(state, terms_.negate(condition));
  const TermId second = otherwise();
  const bool oneSided = afterFirst.alive != state.alive;
  const TermId tookFirst = memory_.merge(afterFirst, state);
  if (oneSided) model_.sideEnded();
  if (first == kNoTerm || second == kNoTerm) return std::max(first, second);
  return terms_.ite(tookFirst, first, second);
}

TermId Interpreter::evaluate(ir::NodeId id) {
  const ir::Node& node = unit().nodes[id];
  if (!state.alive && node.op != Op::Block && node.op != Op::Label && node.op != Op::Cleanup) return terms_.constant(0);
  ++steps_;
  if (terms_.size() > budget::kMostTerms) {
    losePath({GapKind::Limit, "the code that leads to it is too long to follow", originOf(node)});
    return terms_.constant(0);
  }
  const auto index = static_cast<std::size_t>(node.value);
  const auto operand = [&](std::size_t position) { return evaluate(child(node, position)); };
  switch (node.op) {
  case Op::Integer: {
    const TermId constant = terms_.constant(node.value, node.type);
    return node.span.file != 0 && !concurrent_ ? terms_.mark(Kind::Constant, constant, originOf(node)) : constant;
  }
  case Op::Real: return terms_.constant(node.value, Type::Float);
  case Op::Named:
    return name(operand(0), {&unit(), node.span, node.detail != 0 ? Origin::Role::PartOfMacro : Origin::Role::Constant,
                             unit().strings[index]});
  case Op::Builtin:
    return terms_.make({.kind = Kind::Builtin, .type = node.type, .value = node.value, .reads = 1U << index});
  case Op::Local: return local(index);
  case Op::Global: return global(index);
  case Op::Function: return functionTerm(program_.resolve({&unit(), static_cast<std::uint32_t>(index)}));
  case Op::Load: return load(node);
  case Op::Store: {
    const TermId value = operand(1);
    const TermId address = operand(0);
    store(address, value, node);
    return address;
  }
  case Op::Update: return update(node);
  case Op::Field:
    return terms_.make({.kind = Kind::FieldOf,
                        .type = Type::Pointer,
                        .a = terms_.plain(operand(0)),
                        .b = terms_.key(unit().strings[index])});
  case Op::Decay: return memory_.firstItem(operand(0), node.value);
  case Op::Offset: {
    const TermId pointer = operand(0);
    const TermId position = operand(1);
    model_.widen(position, unit(), node);
    return memory_.offset(pointer, position, node.value,
                          node.childCount > 2 && concurrent_ ? terms_.plain(operand(2)) : kNoTerm);
  }
  case Op::Aggregate: return aggregate(node);
  case Op::Dim3: return model_.extents(operand(0));
  case Op::Binary: {
    const TermId left = operand(0);
    return binary(node, static_cast<Operator>(node.detail), left, operand(1), node.type);
  }
  case Op::Cast: {
    const TermId value = operand(0);
    if (ir::isInteger(node.type) && ir::bitsOf(node.type) == 64) model_.widen(value, unit(), node);
    const bool copies =
        terms_.plainTerm(value).kind == Kind::Status && ir::isInteger(node.type) && node.type != Type::Bool;
    return terms_.cast(copies ? value : model_.use(value), node.type);
  }
  case Op::Ceil: return terms_.ceil(operand(0));
  case Op::Single: return terms_.single(operand(0));
  case Op::Conditional: {
    const TermId condition = test(child(node, 0));
    const auto arm = [&](std::size_t position) {
      const TermId value = operand(position);
      return node.detail == 0 ? value : kNoTerm;
    };
    const TermId result = choose(condition, [&] { return arm(1); }, [&] { return arm(2); });
    if (result == kNoTerm) return terms_.constant(0);
    return isAddress(terms_.plainTerm(result).kind) ? result : terms_.mark(Kind::Chosen, result);
  }
  case Op::Sequence: {
    TermId last = terms_.constant(0);
    for (const ir::NodeId each : unit().childrenOf(node)) last = evaluate(each);
    return node.detail != 0 ? terms_.mark(Kind::Comma, last, originOf(node)) : last;
  }
  case Op::New: {
    const Object object{concurrent_ ? Storage::Unknown : Storage::Heap,
                        {&unit(), node.span, Origin::Role::Text, unit().strings[index]}};
    return memory_.allocate(object);
  }
  case Op::Unknown: {
    if (node.detail == ir::kUnknownName) {
      Origin origin = originOf(node);
      origin.name = unit().strings[static_cast<std::size_t>(node.value)];
      TermId& value = memory_.unknownNames[{origin.name, node.type}];
      if (value == kNoTerm)
        value = terms_.gap(
            node.type,
            unit().outcome.missingHeaders.empty()
                ? Cause{GapKind::UnseenCode, "the value of '{}' is not known; the build may pass it with -D", origin}
                : Cause{GapKind::Unparsed, "the value of '{}' is not known; it may come from a missing header",
                        origin});
      return value;
    }
    TermId result = terms_.symbol(node.type, node.detail == ir::kUnknownInput && !concurrent_ ? 0 : trait::kNoInput);
    for (const ir::NodeId each : unit().childrenOf(node))
      if (const TermId part = model_.use(evaluate(each)); terms_.reads(part) != 0)
        result = terms_.apply(result, part, node.type);
    if (node.detail == ir::kUnknownAssembly && state.alive) model_.skipCall(nullptr, {unit(), node, {}});
    return result;
  }
  case Op::Call:
  case Op::CallIndirect:
  case Op::Launch: return call(node);
  default: return execute(node);
  }
}

} // namespace warplint::symbolic
