// A loop is unrolled while its trips are few and known. One general trip stands for the rest: all that the loop changes
// is widened to placeholders, until a trip changes nothing else.
#include "symbolic/budget.h"
#include "symbolic/interpreter.h"

#include <algorithm>

namespace warplint::symbolic {
using ir::Op;
namespace {

/// Tells from the first trips that a counting loop is too long to unroll.
class Pace {
public:
  bool tooSlow(std::optional<std::int64_t> gap) {
    const auto step = gap && gap_ ? compute(Kind::Sub, *gap_, *gap, Type::I64) : std::nullopt;
    const bool steady = gap && step && step == step_ && *step != 0;
    gap_ = gap;
    step_ = step;
    return steady && compute(Kind::Div, *gap, *step, Type::I64) >
                         (std::abs(*step) == 1 ? budget::kMostCountedTrips : budget::kMostTrips);
  }

private:
  std::optional<std::int64_t> gap_;
  std::optional<std::int64_t> step_;
};

bool covers(const LoopVariable& outer, std::uint32_t object, const Keys& keys) {
  return outer.object == object && outer.keys.size() <= keys.size() &&
         std::equal(outer.keys.begin(), outer.keys.end(), keys.begin());
}

/// Whether a pointer is made of what was there before the trip.
bool isOlder(const Terms& terms, TermId id, const LoopSummary& loop, unsigned depth = 0) {
  constexpr unsigned kDeepest = 8;
  const Term& term = terms[id];
  if (id < loop.firstNewTerm || term.kind == Kind::Key || term.kind == Kind::Constant) return true;
  if (term.kind == Kind::Symbol) return term.value < 0;
  return term.kind != Kind::Object && depth < kDeepest && isOlder(terms, term.a, loop, depth + 1) &&
         isOlder(terms, term.b, loop, depth + 1) && isOlder(terms, term.c, loop, depth + 1);
}

bool hasJump(const ir::Unit& unit, ir::NodeId id) {
  const ir::Node& node = unit.nodes[id];
  return node.op == Op::Break || node.op == Op::Goto || node.op == Op::Return ||
         std::ranges::any_of(unit.childrenOf(node), [&](ir::NodeId each) { return hasJump(unit, each); });
}

/// Appends the statements of a body, without the blocks around them.
void collectStatements(const ir::Unit& unit, ir::NodeId id, std::vector<const ir::Node*>& statements) {
  const ir::Node& node = unit.nodes[id];
  if (node.op != Op::Block && node.op != Op::Nothing) statements.push_back(&node);
  for (const ir::NodeId each : node.op == Op::Block ? unit.childrenOf(node) : std::span<const ir::NodeId>{})
    collectStatements(unit, each, statements);
}

/// The variable of a loop that does nothing but double it, as one that seeks a power of two does.
const ir::Node* doubledBy(const ir::Unit& unit, const ir::Node& loop) {
  std::vector<const ir::Node*> statements;
  for (const ir::NodeId part : unit.childrenOf(loop).subspan(1)) collectStatements(unit, part, statements);
  if (statements.size() != 1 || statements[0]->op != Op::Update || !ir::isInteger(statements[0]->type)) return nullptr;
  const ir::Node& variable = unit.nodes[unit.childrenOf(*statements[0])[0]];
  const ir::Node* by = &unit.nodes[unit.childrenOf(*statements[0])[1]];
  if (by->op == Op::Cast) by = &unit.nodes[unit.childrenOf(*by)[0]];
  const auto op = static_cast<ir::Operator>(statements[0]->detail);
  const bool doubles = by->op == Op::Integer && by->value == (op == ir::Operator::Mul   ? 2
                                                              : op == ir::Operator::Shl ? 1
                                                                                        : -1);
  return doubles && variable.op == Op::Local ? &variable : nullptr;
}

bool add(std::vector<LoopVariable>& variables, LoopVariable added) {
  if (std::ranges::any_of(variables, [&](const auto& each) { return covers(each, added.object, added.keys); }))
    return false;
  std::erase_if(variables, [&](const LoopVariable& each) { return covers(added, each.object, each.keys); });
  variables.push_back(std::move(added));
  return true;
}

} // namespace

void Interpreter::losePath(const Cause& cause) {
  if (!lostPath_) lostPath_ = cause;
  state.alive = false;
}

/// Only a first guess, which spares most loops a second round.
void Interpreter::findAssigned(ir::NodeId id, std::vector<LoopVariable>& variables) {
  const ir::Node& node = unit().nodes[id];
  if (node.op == Op::Store || node.op == Op::Update) {
    const ir::Node* target = &unit().nodes[child(node, 0)];
    const bool moves = node.op == Op::Update && node.type == Type::Pointer && target->op == Op::Local;
    while (target->op == Op::Offset || target->op == Op::Decay) target = &unit().nodes[child(*target, 0)];
    if (target->op == Op::Local)
      add(variables, {.object = memory_.place(local(static_cast<std::size_t>(target->value))).object,
                      .itemBytes = moves ? unit().nodes[child(node, 2)].value : 0});
  }
  for (const ir::NodeId each : unit().childrenOf(node))
    if (unit().nodes[each].childCount != 0 && ++steps_ < fuel_) findAssigned(each, variables);
}

bool Interpreter::addChanged(const State& before, const LoopSummary& summary, std::vector<LoopVariable>& variables) {
  bool added = false;
  for (const std::uint32_t index : memory_.maps.differences(before.cells, state.cells)) {
    const Object& object = memory_.object(index);
    // What a trip makes or finds itself is another object in each, and a thread reads shared memory anew anyway.
    bool outlasts = !concurrent_ && (index < summary.firstNewObject || object.storage == Storage::Static);
    if (object.storage == Storage::Stack) outlasts = memory_.maps.find(before.cells, index) != kNoTerm;
    if (object.pointer != kNoTerm) outlasts = !concurrent_ && isOlder(terms_, object.pointer, summary);
    if (!outlasts || std::ranges::any_of(variables, [&](const auto& each) { return covers(each, index, {}); }))
      continue;
    for (Keys& keys : memory_.changedParts(memory_.content(before, index), memory_.content(state, index)))
      added |= add(variables, {index, std::move(keys)});
  }
  return added;
}

void Interpreter::widen(std::vector<LoopVariable>& variables, const State& head) {
  for (LoopVariable& variable : variables) {
    const TermId whole = memory_.content(state, variable.object);
    variable.start = memory_.part(memory_.content(head, variable.object), variable.keys);
    variable.general = variable.after = variable.step = kNoTerm;
    // A status must still reach its check.
    if (terms_.has(variable.start, trait::kStatus)) continue;
    const Type declared = variable.keys.empty() ? memory_.object(variable.object).type : Type::Other;
    Type type = declared != Type::Other ? declared : terms_[variable.start].type;
    if (type != declared && ir::isInteger(type) && type != Type::Bool && ir::bitsOf(type) < 32) type = Type::I64;
    TermId value = variable.general = terms_.placeholder(variable.itemBytes != 0 ? Type::I64 : type);
    if (variable.itemBytes != 0) {
      const Term item = terms_[memory_.offset(variable.start, value, variable.itemBytes)];
      variable.start = item.b == value ? terms_.constant(0) : terms_.plainTerm(variable.start).b;
      value = terms_.make({.kind = Kind::Item, .type = Type::Pointer, .a = item.a, .b = value, .value = item.value});
    }
    state.cells = memory_.maps.set(state.cells, variable.object, memory_.withPart(whole, variable.keys, value));
  }
}

void Interpreter::trip(const ir::Node& node, std::vector<Exit>& exits) {
  const std::size_t since = jumps_.size();
  evaluate(child(node, 1));
  if ((node.detail & ir::kLoopOfGoto) != 0) return;
  land(takeJumps(since, Op::Continue));
  const std::vector<Exit> breaks = takeJumps(since, Op::Break);
  exits.insert(exits.end(), breaks.begin(), breaks.end());
  evaluate(child(node, 2));
}

void Interpreter::generalTrip(const ir::Node& node, const State& head, std::vector<Exit>& exits, LoopSummary& summary) {
  std::vector<LoopVariable> variables = loopVariables_[&node];
  std::erase_if(variables, [&](const LoopVariable& each) {
    return memory_.object(each.object).storage != Storage::Static &&
           memory_.maps.find(head.cells, each.object) == kNoTerm;
  });
  const std::size_t exitCount = exits.size();
  const std::size_t jumpCount = jumps_.size();
  const bool jumps = !concurrent_ && hasJump(unit(), child(node, 1));
  ++generalTrips_;
  for (unsigned round = 0;; ++round) {
    state = head;
    callsFollowed_.clear();
    summary.firstNewTerm = static_cast<TermId>(terms_.size());
    summary.firstNewObject = memory_.objectCount();
    widen(variables, head);
    const State widened = state;
    const TermId made = terms_.placeholder(Type::Bool);
    model_.generalTripBegins(round != 0);
    // The test that fails is the one after this trip, so even what this one computes lies in a trip that is made.
    if (concurrent_ || jumps) memory_.assume(state, made);
    summary.condition = terms_.truthOf(model_.use(evaluate(child(node, 0))));
    memory_.assume(state, summary.condition);
    const std::size_t beforeBody = jumps_.size();
    trip(node, exits);
    summary.leftEarly |= exits.size() != exitCount || jumps_.size() != beforeBody;

    summary.variables = variables;
    bool stable = !state.alive || !addChanged(widened, summary, variables);
    std::erase_if(summary.variables, [](const LoopVariable& each) { return each.general == kNoTerm; });
    for (LoopVariable& each : summary.variables) {
      each.after = state.alive ? memory_.part(memory_.content(state, each.object), each.keys) : kNoTerm;
      if (each.itemBytes == 0 || !state.alive) continue;
      const Term now = terms_.plainTerm(each.after);
      const bool moved = now.kind == Kind::Item && now.a == terms_.plainTerm(memory_.content(widened, each.object)).a;
      each.after = now.b;
      stable &= moved;
      if (!moved) std::ranges::find(variables, each.object, &LoopVariable::object)->itemBytes = 0;
    }
    if (stable) {
      const auto continues = state.alive ? memory_.paths.conditions(state.path, head.path) : std::vector<TermId>{};
      terms_.define(made, defineVariables(terms_, summary, continues));
      break;
    }
    for (const LoopVariable& each : summary.variables)
      terms_.define(each.general, terms_.gap(terms_[each.general].type, summary.cause));
    terms_.define(made, terms_.truth(true));
    if (round == budget::kWideningRounds) {
      losePath({GapKind::Limit, "a loop changes too much to follow", summary.cause.origin});
      break;
    }
    exits.resize(exitCount);
    jumps_.resize(jumpCount);
  }
  loopVariables_[&node] = std::move(variables);
}

/// How a loop went matters only to the model's events inside it, and would otherwise burden every later condition.
void Interpreter::hideResults(const State& entry, const LoopSummary& summary, bool forgets, bool leftByJump) {
  for (const std::uint32_t index : memory_.maps.differences(entry.cells, state.cells)) {
    const Object& object = memory_.object(index);
    if (object.storage == Storage::Stack ? memory_.maps.find(entry.cells, index) == kNoTerm : concurrent_) continue;
    TermId whole = memory_.content(state, index);
    for (const Keys& keys : memory_.changedParts(memory_.content(entry, index), whole)) {
      const TermId value = memory_.part(whole, keys);
      TermId hidden = terms_.opaque(value);
      if (forgets && !terms_.has(value, trait::kStatus)) {
        const Type type = keys.empty() && object.type != Type::Other ? object.type : terms_[value].type;
        hidden = terms_.gap(type, summary.cause);
        // It must still be seen to differ between threads.
        if (terms_.reads(value) != 0 || (concurrent_ && terms_.has(value, trait::kLoop)))
          hidden = terms_.apply(hidden, value, type);
      }
      whole = memory_.withPart(whole, keys, hidden);
    }
    state.cells = memory_.maps.set(state.cells, index, whole);
  }
  if (!forgets) return;
  state.path = entry.path;
  if (leftByJump) memory_.assume(state, terms_.gap(Type::Bool, summary.cause));
}

void Interpreter::loop(const ir::Node& node) {
  const State entry = state;
  const std::size_t firstStep = steps_;
  const std::size_t firstEvent = model_.events();
  const std::size_t firstJump = jumps_.size();
  const ir::Node& condition = unit().nodes[child(node, 0)];
  const ir::Node& bare = condition.op == Op::Cast ? unit().nodes[child(condition, 0)] : condition;
  const bool literal = bare.op == Op::Integer || bare.op == Op::Named;
  const bool bodyFirst = (node.detail & ir::kLoopBodyFirst) != 0;
  std::vector<Exit> exits;
  if (bodyFirst && literal && terms_.isFalse(test(child(node, 0)))) {
    trip(node, exits); // do { ... } while (0)
    land(exits);
    return;
  }
  const auto jumped = [&] {
    return std::any_of(jumps_.begin() + static_cast<std::ptrdiff_t>(std::min(firstJump, jumps_.size())), jumps_.end(),
                       [](const Jump& each) { return each.exit.state.alive; });
  };
  // Leaves the loop where its condition fails, and returns that condition.
  State head;
  const auto testOrLeave = [&] {
    head = state;
    lastGap_.reset();
    const TermId again = test(child(node, 0));
    if (!terms_.isTrue(again) && state.alive) {
      exits.push_back({state});
      memory_.assume(exits.back().state, terms_.negate(again));
    }
    memory_.assume(state, again);
    head.path = state.path;
    return again;
  };

  LoopSummary summary{
      .cause = {GapKind::WidenedLoop, "a loop changes a value in a way that has no closed form", originOf(node)},
      .firstNewTerm = static_cast<TermId>(terms_.size()),
      .firstNewObject = memory_.objectCount()};
  Pace pace;
  const ir::Node* doubled = concurrent_ || literal ? nullptr : doubledBy(unit(), node);
  bool general = false;
  bool certain = true; // No trip so far depended on an unknown.
  openLoops_.push_back(originOf(node));
  model_.loopBegins();
  for (std::int64_t trips = 0; state.alive; ++trips) {
    if (!bodyFirst || trips > 0) {
      const TermId power = doubled != nullptr
                               ? memory_.load(state, local(static_cast<std::size_t>(doubled->value)), Type::Other)
                               : kNoTerm;
      // One more trip would overflow, and the loop then never ends.
      if (ir::bitsOf(terms_[power].type) >= 32 &&
          terms_.integerOf(power) >=
              std::int64_t{1} << (ir::bitsOf(terms_[power].type) - (terms_[power].type == Type::U32 ? 1 : 2)) &&
          trips > 0)
        break;
      summary.entered = testOrLeave();
      if (!state.alive) break;
      if (terms_.integerOf(power) > 0 && ir::bitsOf(terms_[power].type) >= 32) {
        trip(node, exits);
        continue;
      }
      const std::size_t allowed =
          model_.events() == firstEvent ? budget::kStepsForQuietLoop : budget::kStepsForBusyLoop;
      const bool known = terms_.isTrue(summary.entered) && !(literal && (!exits.empty() || jumped()));
      const bool tooLong =
          pace.tooSlow(lastGap_) || trips > budget::kMostTrips || steps_ - firstStep > allowed || steps_ > fuel_ / 2;
      certain &= known;
      general = concurrent_ || (trips > 0 ? !known || tooLong : openLoops_.size() > budget::kDeepestUnrolled);
      if (general) break;
    }
    const std::size_t before = exits.size();
    trip(node, exits);
    summary.leftEarly |= exits.size() != before;
  }
  const bool unsure = general || exits.size() > 1;
  if (general) {
    if (certain && !concurrent_ && !literal)
      summary.cause = {GapKind::Limit, "a loop has too many trips to follow", originOf(node)};
    std::vector<LoopVariable>& variables = loopVariables_[&node];
    for (const ir::NodeId part : unit().childrenOf(node)) findAssigned(part, variables);
    addChanged(entry, summary, variables);
    generalTrip(node, head, exits, summary);
    const bool followed = state.alive && model_.generalTripEnds();
    TermId again = state.alive ? testOrLeave() : kNoTerm;
    if (state.alive && followed) {
      generalTrip(node, head, exits, summary);
      if (state.alive) model_.generalTripEnds();
      again = state.alive ? testOrLeave() : kNoTerm;
    }
    // A condition that nothing in sight changes may be changed by a signal, a thread or an unseen object.
    if (state.alive && terms_.isTrue(again) && !literal) {
      memory_.assume(state, terms_.gap(Type::Bool, summary.cause));
      exits.push_back({state});
    }
    state.alive = false;
  }
  openLoops_.pop_back();
  land(exits);
  model_.loopEnds(summary);
  if (state.alive && unsure)
    hideResults(entry, summary, general && (concurrent_ || model_.events() == firstEvent), jumped());
}

} // namespace warplint::symbolic
