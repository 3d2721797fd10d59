#include "symbolic/interpreter.h"

#include "symbolic/budget.h"

#include <algorithm>
#include <utility>

namespace warplint::symbolic {
using ir::Op;
namespace {

/// As the size of an object that may be empty is, which no caller means to launch on.
bool isZeroOrUnknown(const Terms& terms, TermId value) {
  const Term choice = terms[terms.bare(value)];
  const auto unknown = [&](TermId id) { return !terms.integerOf(id) && !terms.has(id, trait::kChoice); };
  return choice.kind == Kind::Ite && !terms.has(value, trait::kStatus) &&
         ((terms.integerOf(choice.b) == 0 && unknown(choice.c)) ||
          (terms.integerOf(choice.c) == 0 && unknown(choice.b)));
}

/// std::function, and the registries of pybind11 and PyTorch, do not call what they are given.
bool keepsForLater(const ir::Function& function) {
  const std::string& name = function.name;
  return name == "function" || (function.method && (name == "def" || name.starts_with("def_") || name == "impl"));
}

} // namespace

TermId Interpreter::functionTerm(FunctionRef function) {
  const auto [entry, added] = memory_.functionTerms.try_emplace({function.unit, function.index}, kNoTerm);
  if (added) {
    entry->second = terms_.make(
        {.kind = Kind::Function, .type = Type::Pointer, .value = static_cast<std::int64_t>(memory_.functions.size())});
    memory_.functions.push_back(entry->first);
  }
  return entry->second;
}

std::optional<FunctionRef> Interpreter::functionOf(TermId value) const {
  const Term term = terms_.plainTerm(value);
  if (term.kind != Kind::Function) return std::nullopt;
  const auto [unit, index] = memory_.functions[static_cast<std::size_t>(term.value)];
  return FunctionRef{unit, index};
}

void Interpreter::useWhatCallersSee() {
  for (const auto& [object, value] : memory_.maps.entries(state.cells))
    if (memory_.object(object).storage != Storage::Stack) model_.use(value);
}

std::vector<Interpreter::Exit> Interpreter::enter(FunctionRef callee, const CallSite* site,
                                                  std::vector<TermId> arguments) {
  Visits& visits = entered_[callee];
  ++visits.count;
  if (!concurrent_ && program_.effects(callee) != 0) visits.constants.insert(digestOf(arguments));
  const std::size_t firstStep = steps_;
  const std::size_t firstEvent = model_.events();
  frames_.push_back({callee, {}, site != nullptr ? Origin{&site->unit, site->node.span} : Origin{}});
  const std::size_t since = jumps_.size();
  const std::size_t callerJumps = std::exchange(frameJumps_, since);
  const bool helper = program_.effects(callee) == 0 && callee->writes == 0 && callee.outline().calls.empty();
  for (std::size_t i = callee->parameters; i < arguments.size(); ++i) model_.use(arguments[i]);
  for (std::size_t i = 0; i < callee->parameters && i < callee->locals.size(); ++i) {
    const ir::Local& parameter = callee->locals[i];
    const TermId value = i < arguments.size() ? arguments[i] : terms_.symbol(parameter.type);
    const Origin origin{site != nullptr ? &site->unit : callee.unit, site != nullptr ? site->node.span : ir::Span{},
                        helper ? Origin::Role::HelperParameter : Origin::Role::Parameter, parameter.name, &*callee};
    memory_.store(state, local(i), name(value, origin));
  }
  evaluate(callee->body);
  jump(Op::Return, 0, kNoTerm, {}, model_.events());

  std::vector<Exit> exits = takeJumps(since, Op::Return);
  const auto stray =
      std::remove_if(jumps_.begin() + static_cast<std::ptrdiff_t>(since), jumps_.end(), [&](const Jump& each) {
        if (each.kind == Op::Goto && each.exit.state.alive && !lostPath_)
          lostPath_ = {GapKind::Limit,
                       "'{}' jumps into a loop or a branch, which is not followed",
                       {callee.unit, callee->span, {}, callee->name}};
        return each.kind != Op::Throw || !each.exit.state.alive;
      });
  jumps_.erase(stray, jumps_.end());
  if (site != nullptr) {
    const TermId value = land(exits);
    for (const TermId address : frames_.back().locals)
      if (address != kNoTerm)
        state.cells = memory_.maps.set(state.cells, static_cast<std::uint32_t>(terms_[address].value), kNoTerm);
    exits = {{state, value}};
  }
  model_.leave(callee, firstEvent);
  visits.steps += steps_ - firstStep;
  frameJumps_ = callerJumps;
  frames_.pop_back();
  return exits;
}

std::vector<Interpreter::Exit> Interpreter::run(FunctionRef function, std::vector<TermId> arguments) {
  freshProgram_ = function->isMain();
  // This frame outlasts the run, for what happens at its exits.
  frames_.push_back({function, {}});
  std::vector<Exit> exits = enter(function, nullptr, std::move(arguments));
  jumps_.clear();
  return exits;
}

std::vector<Origin> Interpreter::calls() const {
  std::vector<Origin> all;
  for (const Frame& frame : frames_)
    if (frame.call.span.file != 0) all.push_back(frame.call);
  return all;
}

void Interpreter::runFinalizers(const ir::Unit& owner) {
  if (&owner != &unit()) return;
  for (const ir::NodeId action : owner.finalizers) evaluate(action);
}

bool Interpreter::isShort() const { return terms_.size() < budget::kTermsOfShortRun; }

bool Interpreter::isBesideFocus(FunctionRef callee) {
  if (focus == nullptr || (program_.effects(callee) & effect::kLaunches) == 0) return false;
  if (focus == frames_.front().function.unit ? callee.unit == focus : isShort()) return false;
  const auto [entry, added] = leadsToFocus_.try_emplace(callee);
  if (added) entry->second = !program_.sitesBehind(callee, *focus, true).empty();
  return !entry->second;
}

bool Interpreter::isSpareInstance(FunctionRef callee) {
  const bool across = focus != nullptr && focus != frames_.front().function.unit;
  if (!across || !callee->instance || (program_.effects(callee) & effect::kLaunches) == 0) return false;
  // The instantiations that the run is for get a longer turn than those on the way.
  const std::size_t freeSteps = fuel_ / (callee.unit == focus ? 24 : 96);
  return steps_ > freeSteps && !entered_.contains(callee) &&
         ++instancesAbroad_[callee.unit->locate(callee->span)] > budget::kInstancesAbroad;
}

/// Of what is known about the arguments; 0 if nothing is.
std::size_t Interpreter::digestOf(const std::vector<TermId>& arguments) {
  std::size_t digest = 0;
  const std::function<void(TermId, unsigned)> add = [&](TermId value, unsigned depth) {
    const Term term = terms_.plainTerm(value);
    digest *= 31;
    if (term.kind == Kind::Function ||
        (ir::isInteger(term.type) &&
         (term.kind == Kind::Constant || (term.traits & (trait::kChoice | trait::kLoop | trait::kGap)) != 0))) {
      digest += term.plain;
    } else if (term.kind == Kind::With) {
      add(term.c, depth);
      add(term.a, depth);
    } else if (term.kind == Kind::Object && depth == 0) {
      add(memory_.maps.find(state.cells, static_cast<std::uint32_t>(term.value)), 1);
    }
  };
  for (const TermId each : arguments) add(each, 0);
  return digest;
}

bool Interpreter::bringsNews(FunctionRef callee, const CallSite& site) {
  const std::size_t digest = digestOf(site.arguments);
  const auto known = entered_.find(callee);
  return digest != 0 && (known == entered_.end() || !known->second.constants.contains(digest));
}

bool Interpreter::shouldFollow(FunctionRef callee, const CallSite& site) {
  const std::uint8_t effects = program_.effects(callee);
  const bool matters = (effects & effect::kModelled) != 0;
  const auto active = std::ranges::count(frames_, callee, &Frame::function);
  if (concurrent_) return steps_ < fuel_ && active < 2 && frames_.size() <= budget::kDeepestCall;
  const bool needed = steps_ < fuel_ / 2 && model_.mustFollow(callee, site);
  if (!needed && (isBesideFocus(callee) || isSpareInstance(callee))) return false;
  const auto known = entered_.find(callee);
  const unsigned visits = known == entered_.end() ? 0 : known->second.count;
  const bool brief =
      (effects & effect::kLaunches) == 0 && callee->lastNode - callee->firstNode < budget::kLargestHelper;
  // In a long run, a costly function that has nothing new to show makes way for those not yet seen.
  const std::size_t cost = visits == 0 ? 0 : known->second.steps / visits;
  bool stale = steps_ > fuel_ / 24 && cost > (brief ? budget::kCheapCall * 4 : budget::kCheapCall) &&
               visits > (cost > fuel_ / 100 ? 0 : 1);
  if (stale && steps_ < fuel_ / 2 && visits < budget::kMostVisits) stale = effects == 0 || !bringsNews(callee, site);
  // What follows a launch differs from one call to the next, and a general trip stands for a loop's last.
  const std::pair place(&site.unit, site.node.span.begin);
  if ((effects & effect::kLaunches) != 0 && steps_ < fuel_ / 2 && callsFollowed_.insert(place).second) stale = false;
  const bool exhausted = steps_ > fuel_ || terms_.size() > mostTerms || (stale && !needed);
  const bool onConstants =
      active > 0 && !site.arguments.empty() &&
      std::ranges::all_of(site.arguments, [&](TermId each) { return terms_.integerOf(each).has_value(); });
  if (exhausted || active > (onConstants ? budget::kDeepestRecursion : 1) || frames_.size() > budget::kDeepestCall)
    return false;
  if (matters || callee->lambda || (onConstants && brief && visits < budget::kMostVisits)) return true;
  if (helperDepth_ >= budget::kDeepestHelper || active > 0) return false;
  return (brief && (steps_ < fuel_ / 24 || visits < budget::kMostVisits)) || needed ||
         std::ranges::any_of(site.arguments, [&](TermId argument) {
           return terms_.has(argument, trait::kStatus) && terms_[argument].type != Type::Other;
         });
}

void Interpreter::forgetGlobals(const ir::Unit* writer) {
  if (writer != nullptr) freshProgram_ = false;
  leftSight_ = true;
  for (const GlobalObject& each : globals_)
    if (each.changes && (each.shared || each.unit == writer)) memory_.forget(state, each.address, trait::kState);
}

void Interpreter::forgetReachable(TermId value, unsigned depth) {
  constexpr unsigned kDeepest = 4;
  const Term term = terms_[value];
  if (term.kind == Kind::With) {
    forgetReachable(term.a, depth);
    forgetReachable(term.c, depth);
  } else if (term.kind == Kind::Object || term.kind == Kind::FieldOf) {
    if (depth < kDeepest) forgetReachable(terms_.plain(memory_.load(state, value, Type::Other)), depth + 1);
    memory_.forget(state, value, trait::kState);
  } else if (term.kind == Kind::Item && terms_[term.a].kind == Kind::Object &&
             memory_.object(memory_.place(value).object).storage == Storage::Stack) {
    forgetReachable(term.a, depth);
  }
}

void Interpreter::invoke(TermId callee) {
  static constexpr ir::Node kNowhere{.op = Op::CallIndirect};
  if (terms_.plainTerm(callee).kind == Kind::Object) callee = memory_.load(state, callee, Type::Other);
  const bool closure = terms_.plainTerm(callee).kind == Kind::With;
  const auto function =
      functionOf(closure ? terms_.select(callee, terms_.key(ir::kClosureField), Type::Pointer) : callee);
  if (!function || !function->hasBody() || (*function)->deviceOnly) return;
  // A callback may be kept, and called once the program has set its globals.
  if (!closure && (program_.effects(*function) & effect::kLaunches) != 0) forgetGlobals(function->unit);
  callValue(callee, {unit(), kNowhere, {}});
}

TermId Interpreter::skip(const FunctionRef* callee, const CallSite& site) {
  const ir::Function* function = callee != nullptr ? &**callee : nullptr;
  const bool library = function != nullptr && function->provenance == ir::Provenance::Library;
  TermId identity = function != nullptr ? terms_.key(function->qualified) : kNoTerm;
  const bool pure = function != nullptr && function->pure;
  // Any function may look at which thread runs it.
  if (!pure || concurrent_) identity = terms_.symbol(Type::Other, concurrent_ ? trait::kNoInput : 0);
  for (const TermId& argument : site.arguments) {
    const Kind kind = terms_.plainTerm(argument).kind;
    const bool pointer = kind == Kind::Object || kind == Kind::FieldOf ||
                         (function != nullptr && function->method && argument == site.arguments[0]);
    const TermId given = model_.use(pointer ? memory_.load(state, argument, Type::Other) : argument);
    // The result stays tied to its arguments, so that it is seen to depend on a thread or a clock.
    const bool list = terms_.plainTerm(given).kind == Kind::With; // What it leaves unset says nothing of the result.
    if (pure || terms_.reads(given) != 0 ||
        terms_.has(given, list ? trait::kClock | trait::kGap : trait::kClock | trait::kNoInput))
      identity = terms_.apply(identity, given, Type::Other);
    // A lambda's first argument is the lambda itself.
    const bool own = function != nullptr && function->lambda && &argument == site.arguments.data();
    if (!own && (function == nullptr || !keepsForLater(*function))) invoke(argument);
  }
  if (!state.alive) return identity;
  model_.skipCall(callee, site);

  const bool readsInput =
      library && (function->qualified.find("::") == std::string::npos || function->name == "operator>>");
  for (std::size_t i = 0; i < site.arguments.size(); ++i) {
    const Term argument = terms_.plainTerm(site.arguments[i]);
    const bool written = function == nullptr || ((function->writes >> std::min<std::size_t>(i, 63)) & 1U) != 0;
    // A table that is itself constant may hold addresses that are not.
    if (!written && !library && !pure && (argument.kind == Kind::Object || argument.kind == Kind::Item))
      if (const TermId table = terms_.plain(memory_.content(state, memory_.place(argument.plain).object));
          terms_[table].kind == Kind::With)
        forgetReachable(table);
    if (!written || (argument.type != Type::Pointer && argument.kind != Kind::With)) continue;
    const TermId held =
        argument.kind == Kind::With ? argument.plain : terms_.plain(memory_.load(state, argument.plain, Type::Other));
    const bool intoArray = argument.kind == Kind::Item && terms_[argument.a].kind == Kind::Object;
    const TermId whole = intoArray ? terms_.plain(memory_.load(state, argument.a, Type::Other)) : held;
    if (terms_[whole].kind == Kind::With) forgetReachable(whole);
    if (argument.kind == Kind::With) continue;
    // A container or binder that is handed an address may write through it later.
    if (library && terms_[held].kind == Kind::Object) memory_.forget(state, held, trait::kState);
    if (terms_.has(identity, trait::kClock) || terms_.reads(identity) != 0)
      memory_.store(state, argument.plain, identity);
    else
      memory_.forget(state, argument.plain, readsInput ? 0 : trait::kState);
    if (!library && argument.kind == Kind::Object && escaped_.size() < budget::kMostEscaped)
      escaped_.push_back(argument.plain);
  }
  if (!library && !pure && !concurrent_) {
    // An address that was handed out earlier may be written now.
    for (const TermId address : escaped_)
      if (memory_.maps.find(state.cells, static_cast<std::uint32_t>(terms_[address].value)) != kNoTerm)
        memory_.forget(state, address, trait::kState);
    const bool seen = callee != nullptr && callee->hasBody();
    if (!seen || (program_.effects(*callee) & effect::kWritesGlobals) != 0)
      forgetGlobals(seen || callee == nullptr ? (seen ? callee->unit : &unit()) : nullptr);
  }
  if (function != nullptr && function->noReturn) state.alive = false;
  // What sqrt and its kind return follows from their argument, and is no input of its own.
  const bool derived = library && !function->method && site.node.type == Type::Float;
  const TermId result = terms_.apply(
      identity, derived ? terms_.make({.kind = Kind::Symbol, .traits = trait::kNoInput, .value = -1}) : kNoTerm,
      site.node.type);
  return function != nullptr && !concurrent_
             ? name(result, {&site.unit, site.node.span, Origin::Role::Call, function->name})
             : result;
}

TermId Interpreter::knownLibraryCall(std::string_view function, const CallSite& site) {
  const std::vector<TermId>& given = site.arguments;
  if (function == "memset" && given.size() == 3 && terms_.integerOf(given[1]) == 0 &&
      terms_.plainTerm(given[0]).kind == Kind::Object &&
      memory_.object(memory_.place(given[0]).object).storage == Storage::Stack) {
    memory_.store(state, given[0], terms_.make({.kind = Kind::Zero}));
    return given[0];
  }
  const bool divides = function == "ceil_div" || function == "ATenCeilDiv" || function == "THCCeilDiv";
  if (const Type type = site.node.type;
      (divides || function == "round_up") && given.size() == 2 && ir::isInteger(type)) {
    const TermId padded = terms_.arithmetic(Kind::Sub, terms_.arithmetic(Kind::Add, given[0], given[1], type),
                                            terms_.constant(1, type), type);
    const TermId count = terms_.arithmetic(Kind::Div, padded, given[1], type);
    return divides ? count : terms_.arithmetic(Kind::Mul, count, given[1], type);
  }
  if (given.empty() || given.size() > 2 || terms_.plainTerm(given.front()).kind != Kind::Constant ||
      terms_.plainTerm(given.back()).kind != Kind::Constant)
    return kNoTerm;
  const auto real = [&](TermId constant) { return terms_.plainTerm(terms_.cast(constant, Type::Float)).value; };
  const auto result = computeMath(function, real(given.front()), real(given.back()));
  return result ? terms_.cast(terms_.constant(*result, Type::Float), site.node.type) : kNoTerm;
}

TermId Interpreter::callFunction(FunctionRef callee, const CallSite& site) {
  callee = concurrent_ ? program_.forThreads(callee) : program_.resolve(callee);
  if (const TermId result = model_.callNamed(callee, site)) return result;
  if (const TermId result =
          callee->provenance == ir::Provenance::Library ? knownLibraryCall(callee->name, site) : kNoTerm)
    return result;
  if (!callee.hasBody()) return skip(&callee, site);
  if (!shouldFollow(callee, site)) {
    const TermId result = skip(&callee, site);
    // With constant arguments the result is no input, but a number that was not worked out.
    const bool fixed =
        ir::isInteger(site.node.type) && !site.arguments.empty() &&
        std::ranges::all_of(site.arguments, [&](TermId each) { return terms_.integerOf(each).has_value(); });
    return fixed ? terms_.gap(site.node.type, {GapKind::Limit,
                                               "the call of '{}' is too long to follow",
                                               {&site.unit, site.node.span, {}, callee->name}})
                 : result;
  }
  const unsigned helper = (program_.effects(callee) & effect::kModelled) == 0 && !callee->lambda ? 1 : 0;
  const std::size_t branches = branches_;
  helperDepth_ += helper;
  const Path path = state.path;
  const std::size_t generalTrips = generalTrips_;
  const TermId value = enter(callee, &site, site.arguments).front().value;
  helperDepth_ -= helper;
  // A helper that searches or sums, such as a parser of options, is as good as unseen.
  if (helper != 0 && generalTrips != generalTrips_ && !concurrent_) {
    state.path = path;
    const Kind kind = terms_.plainTerm(value).kind;
    if (value != kNoTerm && (kind == Kind::Ite || terms_.has(value, trait::kLoop)) && site.node.type != Type::Other)
      return terms_.symbol(site.node.type, site.node.type == Type::Bool ? 0 : trait::kNoInput);
  }
  if (value == kNoTerm) return terms_.symbol(site.node.type);
  if (helper != 0 && !concurrent_ && callee->method && isZeroOrUnknown(terms_, value)) return terms_.opaque(value);
  if (helper != 0 && !concurrent_ && isAtom(terms_[terms_.bare(value)].kind) && callee->method)
    return name(value, {&site.unit, site.node.span, Origin::Role::Call, callee->name});
  return branches == branches_ || isAddress(terms_.plainTerm(value).kind) ? value : terms_.mark(Kind::Chosen, value);
}

TermId Interpreter::callValue(TermId callee, const CallSite& site, unsigned depth) {
  const Term term = terms_.plainTerm(callee);
  if (term.kind == Kind::Ite && depth < budget::kDeepestCalleeChoice)
    return choose(
        memory_.paths.decide(state.path, term.a), [&] { return callValue(term.b, site, depth + 1); },
        [&] { return callValue(term.c, site, depth + 1); });
  if (const auto function = functionOf(callee)) return callFunction(*function, site);
  const auto closure = term.kind == Kind::With
                           ? functionOf(terms_.select(callee, terms_.key(ir::kClosureField), Type::Pointer))
                           : std::nullopt;
  if (!closure) return skip(nullptr, site);
  CallSite withObject = site;
  withObject.arguments.insert(withObject.arguments.begin(), memory_.create(newLocal()));
  memory_.store(state, withObject.arguments.front(), callee);
  return callFunction(*closure, withObject);
}

TermId Interpreter::call(const ir::Node& node) {
  CallSite site{unit(), node, {}};
  site.arguments.reserve(node.childCount);
  for (const ir::NodeId each : unit().childrenOf(node)) site.arguments.push_back(evaluate(each));
  if (!state.alive) return terms_.constant(0);
  if (node.op == Op::Launch) return model_.launch(site);
  if (node.op == Op::Call) return callFunction({&unit(), static_cast<std::uint32_t>(node.value)}, site);
  const TermId callee = site.arguments.front();
  site.arguments.erase(site.arguments.begin());
  return callValue(callee, site);
}

} // namespace warplint::symbolic
