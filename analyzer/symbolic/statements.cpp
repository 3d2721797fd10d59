#include "symbolic/interpreter.h"

#include <algorithm>
#include <utility>

namespace warplint::symbolic {
using ir::Op;

void Interpreter::jump(Op kind, std::int64_t label, TermId value, ir::Span span, std::size_t eventsBefore) {
  if (state.alive) jumps_.push_back({kind, label, {state, value, span, eventsBefore}});
  state.alive = false;
}

std::vector<Interpreter::Exit> Interpreter::takeJumps(std::size_t since, Op kind, std::int64_t label) {
  // Taken jumps stay in place, dead, so that the marks of enclosing statements hold.
  std::vector<Exit> taken;
  for (std::size_t i = since; i < jumps_.size(); ++i) {
    Jump& each = jumps_[i];
    if (each.kind != kind || each.label != label || !each.exit.state.alive) continue;
    taken.push_back(each.exit);
    each.exit.state.alive = false;
  }
  while (kind != Op::Goto && jumps_.size() > since && !jumps_.back().exit.state.alive) jumps_.pop_back();
  return taken;
}

TermId Interpreter::land(const std::vector<Exit>& exits, TermId value) {
  // The latest exit parted from this path last, so joining backwards undoes the branches in order.
  for (auto exit = exits.rbegin(); exit != exits.rend(); ++exit) {
    const TermId tookExit = memory_.merge(exit->state, state);
    value = value == kNoTerm || exit->value == kNoTerm ? std::max(value, exit->value)
                                                       : terms_.ite(tookExit, exit->value, value);
  }
  return value;
}

TermId Interpreter::block(const ir::Node& node) {
  TermId last = terms_.constant(0);
  for (const ir::NodeId each : unit().childrenOf(node)) {
    if (!state.alive && jumps_.size() == frameJumps_) break;
    last = evaluate(each);
  }
  return last;
}

TermId Interpreter::cleanup(const ir::Node& node) {
  const std::size_t since = jumps_.size();
  const TermId value = evaluate(child(node, 0));
  const State normal = state;
  for (std::size_t i = since, end = jumps_.size(); i < end; ++i) {
    state = jumps_[i].exit.state;
    if (state.alive) evaluate(child(node, 1));
    jumps_[i].exit.state = state;
  }
  state = normal;
  if (state.alive) evaluate(child(node, 1));
  return value;
}

void Interpreter::switchStatement(const ir::Node& node) {
  const TermId value = model_.use(evaluate(child(node, 0)));
  if (!state.alive) return;
  ++branches_;
  const std::size_t since = jumps_.size();
  std::optional<std::int64_t> fallback;
  std::vector<const ir::Node*> options;
  for (const ir::NodeId id : unit().childrenOf(node).subspan(2)) options.push_back(&unit().nodes[id]);
  // Breaks are joined backwards, which simplifies only if the cases part in the order in which they are written.
  std::ranges::sort(options, {}, &ir::Node::value);
  for (const ir::Node* option : options) {
    if (option->childCount == 0) fallback = option->value;
    if (option->childCount == 0 || !state.alive) continue;
    const TermId lowest = evaluate(child(*option, 0));
    TermId matches = terms_.equal(value, lowest);
    if (child(*option, 0) != child(*option, 1))
      matches =
          terms_.negate(terms_.either(terms_.less(value, lowest), terms_.less(evaluate(child(*option, 1)), value)));
    matches = memory_.paths.decide(state.path, matches);
    const State before = state;
    memory_.assume(state, matches);
    jump(Op::Goto, option->value);
    state = before;
    memory_.assume(state, terms_.negate(matches));
  }
  const State unmatched = state;
  if (fallback) jump(Op::Goto, *fallback);
  state.alive = false;
  evaluate(child(node, 1));
  std::vector<Exit> exits = takeJumps(since, Op::Break);
  if (!fallback) exits.push_back({std::exchange(state, unmatched)});
  land(exits);
}

void Interpreter::tryStatement(const ir::Node& node) {
  const std::size_t since = jumps_.size();
  if (entersHandlers)
    choose(
        terms_.symbol(Type::Bool),
        [&] {
          jump(Op::Throw);
          return kNoTerm;
        },
        [] { return kNoTerm; });
  evaluate(child(node, 0));
  std::vector<Exit> ends{{state}};
  state.alive = false;
  land(takeJumps(since, Op::Throw));
  for (std::size_t handler = 1; handler < node.childCount && state.alive; ++handler) {
    const TermId catches = handler + 1 == node.childCount ? terms_.truth(true) : terms_.symbol(Type::Bool);
    State uncaught = state;
    memory_.assume(uncaught, terms_.negate(catches));
    memory_.assume(state, catches);
    evaluate(child(node, handler));
    ends.push_back({std::exchange(state, uncaught)});
  }
  land(ends);
}

TermId Interpreter::execute(const ir::Node& node) {
  switch (node.op) {
  case Op::Block: return block(node);
  case Op::Cleanup: return cleanup(node);
  case Op::Declare: {
    const auto index = static_cast<std::size_t>(node.value);
    const auto& locals = current()->locals;
    const TermId value = node.childCount != 0
                             ? evaluate(child(node, 0))
                             : terms_.symbol(index < locals.size() ? locals[index].type : Type::Other, trait::kNoInput);
    store(local(index), value, node);
    break;
  }
  case Op::Inline: {
    const std::size_t since = jumps_.size();
    evaluate(child(node, 0));
    const TermId value = land(takeJumps(since, Op::Return));
    return value != kNoTerm ? value : terms_.symbol(Type::Other);
  }
  case Op::Loop: loop(node); break;
  case Op::Switch: switchStatement(node); break;
  case Op::Try: tryStatement(node); break;
  case Op::Label: land(takeJumps(frameJumps_, Op::Goto, node.value)); break;
  case Op::Goto: jump(Op::Goto, node.value); break;
  case Op::Break:
  case Op::Continue: jump(node.op); break;
  case Op::Return: {
    const std::size_t events = model_.events();
    const TermId value = node.childCount != 0 ? evaluate(child(node, 0)) : kNoTerm;
    jump(Op::Return, 0, value, node.span, events);
    break;
  }
  case Op::Throw:
    model_.use(evaluate(child(node, 0)));
    jump(Op::Throw);
    break;
  default: break;
  }
  return terms_.constant(0);
}

} // namespace warplint::symbolic
