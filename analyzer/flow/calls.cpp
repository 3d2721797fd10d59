#include "flow/interpreter.h"

#include <algorithm>
#include <utility>

namespace warplint::flow {
using ir::Op;
namespace {

constexpr std::size_t kDeepestCall = 40;
constexpr unsigned kDeepestHelper = 6;
constexpr long kDeepestRecursion = 8;
constexpr std::uint32_t kLargestHelper = 600;
constexpr unsigned kDeepestCalleeChoice = 48;
constexpr std::size_t kMostEscaped = 32;
constexpr std::size_t kCheapCall = 150;
constexpr unsigned kMostVisits = 40;
constexpr unsigned kInstancesAbroad = 4;
constexpr std::size_t kTermsOfShortRun = 6'000;
constexpr std::size_t kTermsOfLongRun = 900'000;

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

bool Interpreter::inDamagedCode() const {
  return std::ranges::any_of(frames_, [](const Frame& frame) { return frame.function->damaged; });
}

std::vector<std::pair<std::string_view, TermId>> Interpreter::namedLocals() {
  std::vector<std::pair<std::string_view, TermId>> all;
  for (const TermId address : frames_.back().locals) {
    const auto object = static_cast<std::uint32_t>(terms_[address].value);
    const TermId value = address != kNoTerm ? memory_.maps.find(state.cells, object) : kNoTerm;
    if (value != kNoTerm && !memory_.object(object).origin.name.empty())
      all.emplace_back(memory_.object(object).origin.name, value);
  }
  return all;
}

void Interpreter::useWhatCallersSee() {
  for (const auto& [object, value] : memory_.maps.entries(state.cells))
    if (memory_.object(object).storage != Storage::Stack) model_.use(value);
}

std::vector<Interpreter::Exit> Interpreter::enter(FunctionRef callee, const CallSite* site,
                                                  std::vector<TermId> arguments) {
  Visits& visits = entered_[callee];
  ++visits.count;
  const std::size_t firstStep = steps_;
  frames_.push_back({callee, {}});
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
  // A jump backwards is not followed.
  const auto stray =
      std::remove_if(jumps_.begin() + static_cast<std::ptrdiff_t>(since), jumps_.end(), [&](const Jump& each) {
        cutShort_ |= each.kind == Op::Goto && each.exit.state.alive;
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

void Interpreter::runFinalizers(const ir::Unit& owner) {
  if (&owner != &unit()) return;
  for (const ir::NodeId action : owner.finalizers) evaluate(action);
}

bool Interpreter::isShort() const { return terms_.size() < kTermsOfShortRun; }

bool Interpreter::isBesideFocus(FunctionRef callee) {
  if (focus == nullptr || (program_.effects(callee) & effect::kLaunches) == 0) return false;
  if (focus == frames_.front().function.unit) return callee.unit != focus;
  if (isShort()) return false;
  const auto [entry, added] = leadsToFocus_.try_emplace(callee);
  if (added) entry->second = program_.launchesIn(callee, *focus);
  return !entry->second;
}

bool Interpreter::isSpareInstance(FunctionRef callee) {
  const bool across = focus != nullptr && focus != frames_.front().function.unit;
  if (!across || !callee->instance || (program_.effects(callee) & effect::kLaunches) == 0) return false;
  // The instantiations that the run is for get a longer turn than those on the way.
  const std::size_t freeSteps = fuel_ / (callee.unit == focus ? 24 : 96);
  return steps_ > freeSteps && !entered_.contains(callee) &&
         ++instancesAbroad_[callee.unit->locate(callee->span)] > kInstancesAbroad;
}

bool Interpreter::shouldFollow(FunctionRef callee, const CallSite& site) {
  const std::uint8_t effects = program_.effects(callee);
  const bool matters = model_.onDevice() || (effects & effect::kUsesRuntime) != 0;
  const auto active = std::ranges::count(frames_, callee, &Frame::function);
  if (isBesideFocus(callee) || isSpareInstance(callee)) return false;
  const auto known = entered_.find(callee);
  const unsigned visits = known == entered_.end() ? 0 : known->second.count;
  const bool brief = (effects & effect::kLaunches) == 0 && callee->lastNode - callee->firstNode < kLargestHelper;
  // In a long run, a costly function that has nothing new to show makes way for those not yet seen.
  const std::size_t cost = visits == 0 ? 0 : known->second.steps / visits;
  bool stale =
      steps_ > fuel_ / 24 && cost > (brief ? kCheapCall * 4 : kCheapCall) && visits > (cost > fuel_ / 100 ? 0 : 1);
  if (visits != 0 && steps_ < fuel_ / 4 && visits < kMostVisits) {
    std::size_t digest = 0;
    for (const TermId argument : site.arguments)
      digest = (digest * 31) + static_cast<std::size_t>(terms_.integerOf(argument).value_or(-1));
    stale &= !known->second.constants.insert(digest).second || cost > fuel_ / 100;
  }
  const bool exhausted = steps_ > fuel_ || terms_.size() > kTermsOfLongRun || stale;
  const bool onConstants =
      active > 0 && (effects & effect::kLaunches) != 0 && !site.arguments.empty() &&
      std::ranges::all_of(site.arguments, [&](TermId each) { return terms_.integerOf(each).has_value(); });
  if (exhausted || active > (onConstants ? kDeepestRecursion : 1) || frames_.size() > kDeepestCall) {
    cutShort_ |= matters && (visits == 0 || model_.onDevice());
    return false;
  }
  if (matters || callee->lambda) return true;
  if (helperDepth_ >= kDeepestHelper || active > 0) return false;
  return (brief && (steps_ < fuel_ / 24 || visits < kMostVisits)) || model_.mustFollow(site) ||
         std::ranges::any_of(site.arguments, [&](TermId argument) {
           return terms_.has(argument, trait::kStatus) && terms_[argument].type != Type::Other;
         });
}

void Interpreter::forgetGlobals(const ir::Unit* writer) {
  if (writer != nullptr) freshProgram_ = false;
  leftSight_ = true;
  for (const GlobalObject& each : globals_)
    if (each.changes && (each.global->exposed || each.unit == writer)) memory_.forget(state, each.address);
}

void Interpreter::invoke(TermId callee) {
  static constexpr ir::Node kNowhere{.op = Op::CallIndirect};
  if (terms_.plainTerm(callee).kind == Kind::Object) callee = memory_.load(state, callee, Type::Other);
  const bool closure = terms_.plainTerm(callee).kind == Kind::With;
  const auto function =
      functionOf(closure ? terms_.select(callee, terms_.key(ir::kClosureField), Type::Pointer) : callee);
  if (function && function->hasBody() && !(*function)->deviceOnly) callValue(callee, {unit(), kNowhere, {}});
}

TermId Interpreter::skip(const FunctionRef* callee, const CallSite& site) {
  const ir::Function* function = callee != nullptr ? &**callee : nullptr;
  const bool library = function != nullptr && function->provenance == ir::Provenance::Library;
  TermId identity = function != nullptr ? terms_.key(function->qualified) : kNoTerm;
  const bool pure = function != nullptr && function->pure;
  // On a device, any function may look at the thread's position.
  if (!pure || model_.onDevice()) identity = terms_.symbol(Type::Other, model_.onDevice() ? trait::kNoInput : 0);
  for (const TermId& argument : site.arguments) {
    const Kind kind = terms_.plainTerm(argument).kind;
    const bool pointer = kind == Kind::Object || kind == Kind::FieldOf ||
                         (function != nullptr && function->method && argument == site.arguments[0]);
    const TermId given = model_.use(pointer ? memory_.load(state, argument, Type::Other) : argument);
    // The result stays tied to its arguments, so that it is seen to depend on a thread or a clock.
    if (pure || terms_.reads(given) != 0 || terms_.has(given, trait::kClock | trait::kNoInput))
      identity = terms_.apply(identity, given, Type::Other);
    // A lambda's first argument is the lambda itself.
    const bool own = function != nullptr && function->lambda && &argument == site.arguments.data();
    if (!own && (function == nullptr || !keepsForLater(*function))) invoke(argument);
  }
  if (!state.alive) return identity;
  model_.skipCall(callee, site);

  for (std::size_t i = 0; i < site.arguments.size(); ++i) {
    const Term argument = terms_.plainTerm(site.arguments[i]);
    const bool written = function == nullptr || ((function->writes >> std::min<std::size_t>(i, 63)) & 1U) != 0;
    if (!written || (argument.type != Type::Pointer && argument.kind != Kind::With)) continue;
    // What an object points to is within reach too: a closure's captures, an option's target.
    const TermId held =
        argument.kind == Kind::With ? argument.plain : terms_.plain(memory_.load(state, argument.plain, Type::Other));
    for (TermId link = held; terms_[link].kind == Kind::With; link = terms_[link].a)
      if (terms_[terms_[link].c].kind == Kind::Object) memory_.forget(state, terms_[link].c);
    if (argument.kind == Kind::With) continue;
    // A container or binder that is handed an address may write through it later.
    if (library && terms_[held].kind == Kind::Object) memory_.forget(state, held);
    if (terms_.has(identity, trait::kClock) || terms_.reads(identity) != 0)
      memory_.store(state, argument.plain, identity);
    else
      memory_.forget(state, argument.plain);
    if (!library && argument.kind == Kind::Object && escaped_.size() < kMostEscaped) escaped_.push_back(argument.plain);
  }
  if (!library && !pure && !model_.onDevice()) {
    // An address that was handed out earlier may be written now.
    for (const TermId address : escaped_)
      if (memory_.maps.find(state.cells, static_cast<std::uint32_t>(terms_[address].value)) != kNoTerm)
        memory_.forget(state, address);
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
  return function != nullptr && !model_.onDevice()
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
  if (given.empty() || given.size() > 2 || terms_.plainTerm(given.front()).kind != Kind::Constant ||
      terms_.plainTerm(given.back()).kind != Kind::Constant)
    return kNoTerm;
  const auto real = [&](TermId constant) { return terms_.plainTerm(terms_.cast(constant, Type::Float)).value; };
  const auto result = computeMath(function, real(given.front()), real(given.back()));
  return result ? terms_.cast(terms_.constant(*result, Type::Float), site.node.type) : kNoTerm;
}

TermId Interpreter::callFunction(FunctionRef callee, const CallSite& site) {
  callee = program_.resolve(callee);
  if (const TermId result = model_.callNamed(callee, site)) return result;
  if (const TermId result =
          callee->provenance == ir::Provenance::Library ? knownLibraryCall(callee->name, site) : kNoTerm)
    return result;
  if (!callee.hasBody() || !shouldFollow(callee, site)) return skip(&callee, site);
  const unsigned helper = (program_.effects(callee) & effect::kUsesRuntime) == 0 && !callee->lambda ? 1 : 0;
  const std::size_t branches = branches_;
  helperDepth_ += helper;
  const Path path = state.path;
  const std::size_t generalTrips = generalTrips_;
  const TermId value = enter(callee, &site, site.arguments).front().value;
  helperDepth_ -= helper;
  // A helper that searches or sums, such as a parser of options, is as good as unseen.
  if (helper != 0 && generalTrips != generalTrips_ && !model_.onDevice()) {
    state.path = path;
    const Kind kind = terms_.plainTerm(value).kind;
    if (value != kNoTerm && (kind == Kind::Ite || terms_.has(value, trait::kLoop)) && site.node.type != Type::Other)
      return terms_.symbol(site.node.type, site.node.type == Type::Bool ? 0 : trait::kNoInput);
  }
  if (value == kNoTerm) return terms_.symbol(site.node.type);
  if (helper != 0 && !model_.onDevice() && callee->method && isZeroOrUnknown(terms_, value))
    return terms_.opaque(value);
  if (helper != 0 && !model_.onDevice() && isAtom(terms_[terms_.bare(value)].kind) && callee->method)
    return name(value, {&site.unit, site.node.span, Origin::Role::Call, callee->name});
  return branches == branches_ || isAddress(terms_.plainTerm(value).kind) ? value : terms_.mark(Kind::Chosen, value);
}

TermId Interpreter::callValue(TermId callee, const CallSite& site, unsigned depth) {
  const Term term = terms_.plainTerm(callee);
  if (term.kind == Kind::Ite && depth < kDeepestCalleeChoice)
    return choose(
        memory_.paths.decide(state.path, term.a), [&] { return callValue(term.b, site, depth + 1); },
        [&] { return callValue(term.c, site, depth + 1); });
  if (const auto function = functionOf(callee)) return callFunction(*function, site);
  const auto closure = term.kind == Kind::With
                           ? functionOf(terms_.select(callee, terms_.key(ir::kClosureField), Type::Pointer))
                           : std::nullopt;
  if (!closure) return skip(nullptr, site);
  CallSite withObject = site;
  withObject.arguments.insert(withObject.arguments.begin(),
                              memory_.create({model_.onDevice() ? Storage::Thread : Storage::Stack}));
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

} // namespace warplint::flow
