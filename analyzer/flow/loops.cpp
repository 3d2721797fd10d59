// A loop is unrolled while its trips are few and known. Otherwise its first trip is run as it is, and one general trip
// stands for all the others, with the values that the loop changes unknown.
#include "flow/interpreter.h"

#include <algorithm>

namespace warplint::flow {
using ir::Op;
namespace {

constexpr std::int64_t kMostTrips = 130;
constexpr std::int64_t kMostCountedTrips = 40;
constexpr std::size_t kStepsForQuietLoop = 2'500;
constexpr std::size_t kStepsForBusyLoop = 30'000;
constexpr unsigned kDeepestUnrolled = 4;

/// Tells from the first trips that a counting loop is too long to unroll.
class Pace {
public:
  bool tooSlow(std::optional<std::int64_t> gap) {
    const auto step = gap && gap_ ? compute(Kind::Sub, *gap_, *gap, Type::I64) : std::nullopt;
    const bool steady = gap && step && step == step_ && *step != 0;
    gap_ = gap;
    step_ = step;
    return steady &&
           compute(Kind::Div, *gap, *step, Type::I64) > (std::abs(*step) == 1 ? kMostCountedTrips : kMostTrips);
  }

private:
  std::optional<std::int64_t> gap_;
  std::optional<std::int64_t> step_;
};

/// It went from 0 to 1, at least if the first trip did something, and is taken not to fall again.
bool isCounter(const Terms& terms, TermId before, TermId after) {
  const Term now = terms.plainTerm(after);
  if (terms.integerOf(before) != 0 || now.type == Type::Bool) return false;
  return now.kind == Kind::Ite ? terms.integerOf(now.b).value_or(2) + terms.integerOf(now.c).value_or(2) == 1
                               : terms.integerOf(after) == 1;
}

} // namespace

void Interpreter::findAssigned(ir::NodeId id, std::vector<std::uint32_t>& objects) {
  const ir::Node& node = unit().nodes[id];
  if (node.op == Op::Store || node.op == Op::Update) {
    const ir::Node& target = unit().nodes[child(node, 0)];
    if (target.op == Op::Local) objects.push_back(memory_.place(local(static_cast<std::size_t>(target.value))).object);
  }
  for (const ir::NodeId each : unit().childrenOf(node))
    if (unit().nodes[each].childCount != 0 && ++steps_ < fuel_) findAssigned(each, objects);
}

void Interpreter::trip(const ir::Node& node, std::vector<Exit>& exits) {
  const std::size_t since = jumps_.size();
  evaluate(child(node, 1));
  land(takeJumps(since, Op::Continue));
  const std::vector<Exit> breaks = takeJumps(since, Op::Break);
  exits.insert(exits.end(), breaks.begin(), breaks.end());
  evaluate(child(node, 2));
}

void Interpreter::generalTrip(const ir::Node& node, const State& entry, std::vector<Exit>& exits,
                              LoopSummary& summary) {
  std::vector<std::uint32_t> objects = memory_.maps.differences(entry.cells, state.cells);
  for (const ir::NodeId part : unit().childrenOf(node)) findAssigned(part, objects);
  std::ranges::sort(objects);
  objects.erase(std::unique(objects.begin(), objects.end()), objects.end());
  std::erase_if(objects, [&](std::uint32_t object) {
    const Storage storage = memory_.object(object).storage;
    return (storage == Storage::Stack || storage == Storage::Thread) &&
           memory_.maps.find(entry.cells, object) == kNoTerm;
  });

  std::vector<std::uint32_t> indices;
  findAssigned(child(node, 2), indices);

  // A status must still reach its check, and a flag must still tell whether the first trip did something.
  const auto generalize = [&](TermId value) {
    const Term term = terms_.plainTerm(value);
    const bool keeps = !model_.onDevice() && ((term.traits & trait::kStatus) != 0 || term.type == Type::Bool);
    return keeps ? value : terms_.symbol(term.type, trait::kLoop);
  };
  for (const std::uint32_t object : objects) {
    const TermId before = memory_.content(entry, object);
    const TermId now = memory_.content(state, object);
    TermId general =
        terms_.plain(before) == terms_.plain(now) ? generalize(now) : memory_.changeParts(before, now, generalize);
    // A check may depend on the count of launches. The loop's own index is left free, which is easier to solve.
    if (state.duty(Duty::Check) != 0 && std::ranges::count(indices, object) == 0 && isCounter(terms_, before, now))
      general = terms_.plain(
          terms_.arithmetic(Kind::Add, terms_.opaque(now), terms_.symbol(Type::U16, trait::kLoop), terms_[now].type));
    state.cells = memory_.maps.set(state.cells, object, general);
    summary.variables.push_back({object, before, now, general});
  }
  if (model_.onDevice()) state.path = entry.path;
  ++generalTrips_;
  model_.loopRepeats();
  summary.condition = test(child(node, 0));
  memory_.assume(state, summary.condition);
  trip(node, exits);
  for (std::size_t i = 0; i < objects.size(); ++i)
    summary.variables[i].afterGeneral = memory_.content(state, objects[i]);
  if (!state.alive) return;
  const TermId again = test(child(node, 0));
  // What stays true here may still change in a later trip, unless it is written as a constant.
  if (!terms_.isTrue(again) || unit().nodes[child(node, 0)].op == Op::Integer ||
      unit().nodes[child(node, 0)].op == Op::Cast)
    memory_.assume(state, terms_.negate(again));
  cutShort_ |= !state.alive && exits.empty();
}

void Interpreter::loop(const ir::Node& node) {
  const State entry = state;
  const std::size_t firstStep = steps_;
  const std::size_t firstEvent = model_.events();
  const std::size_t firstJump = jumps_.size();
  const ir::Node& condition = unit().nodes[child(node, 0)];
  const ir::Node& bare = condition.op == Op::Cast ? unit().nodes[child(condition, 0)] : condition;
  const bool literal = bare.op == Op::Integer || bare.op == Op::Named;
  std::vector<Exit> exits;
  if (node.detail != 0 && literal && terms_.isFalse(test(child(node, 0)))) {
    trip(node, exits); // do { ... } while (0)
    land(exits);
    return;
  }

  LoopSummary summary{.origin = originOf(node), .firstNewTerm = static_cast<TermId>(terms_.size())};
  Pace pace;
  bool general = false;
  ++loopDepth_;
  model_.loopBegins();
  for (std::int64_t trips = 0; state.alive; ++trips) {
    if (node.detail == 0 || trips > 0) {
      lastGap_.reset();
      const TermId again = test(child(node, 0));
      if (terms_.isFalse(again)) break;
      if (!terms_.isTrue(again)) {
        exits.push_back({state});
        memory_.assume(exits.back().state, terms_.negate(again));
        memory_.assume(state, again);
      }
      const std::size_t allowed = model_.events() == firstEvent ? kStepsForQuietLoop : kStepsForBusyLoop;
      const bool known = terms_.isTrue(again) && !(literal && !exits.empty()) && !model_.onDevice();
      const bool tooLong =
          pace.tooSlow(lastGap_) || trips > kMostTrips || steps_ - firstStep > allowed || steps_ > fuel_ / 2;
      general = trips > 0 ? !known || tooLong : loopDepth_ > kDeepestUnrolled;
      if (general) break;
    }
    const std::size_t before = exits.size();
    trip(node, exits);
    summary.leftEarly |= exits.size() != before;
  }
  if (general) generalTrip(node, entry, exits, summary);
  summary.leftEarly |= jumps_.size() != firstJump;
  --loopDepth_;
  model_.loopEnds(summary);

  land(exits);
  if (!state.alive || (!general && exits.empty())) return;
  // How a loop went matters only to the checks and waits inside it, and would otherwise burden every later condition.
  const bool quiet = general && model_.events() == firstEvent;
  const auto hide = [&](TermId value) {
    const Term term = terms_.plainTerm(value);
    const bool forgets = quiet && !model_.onDevice() && (term.traits & trait::kStatus) == 0;
    return forgets ? terms_.symbol(term.type, trait::kLoop) : terms_.opaque(value);
  };
  for (const std::uint32_t object : memory_.maps.differences(entry.cells, state.cells)) {
    const TermId hidden = memory_.changeParts(memory_.content(entry, object), memory_.content(state, object), hide);
    state.cells = memory_.maps.set(state.cells, object, hidden);
  }
  if (model_.onDevice() || quiet) state.path = entry.path;
}

} // namespace warplint::flow
