#include "cuda/launch_view.h"

#include "model/gpu_limits.h"

#include <algorithm>

namespace warplint::cuda {
namespace {

bool isWrittenIn(const Terms& terms, TermId value, const ir::Function& function) {
  constexpr std::uint32_t kDeepest = 12;
  const Term& term = terms[value];
  const Origin& origin = terms.origin(value);
  if (origin.role >= Origin::Role::Parameter || (origin.function != nullptr && origin.function != &function))
    return false;
  if (term.kind == Kind::Constant) return term.plain != value || term.value == 1;
  const bool passes = term.kind == Kind::Named || term.kind == Kind::Cast;
  return (passes || term.kind <= Kind::Shr) && term.depth < kDeepest && isWrittenIn(terms, term.a, function) &&
         (passes || isWrittenIn(terms, term.b, function));
}

} // namespace

bool LaunchView::isWrittenInPlace(const Dimension& dimension) const {
  return isWrittenIn(terms, dimension.traced, *execution.function);
}

LaunchView::LaunchView(HostView& host, const Execution& execution, const Execution::Values& values,
                       const Conditions& choices, std::unordered_map<TermId, TermId> decided, Assignment witness)
    : host(host), execution(execution), shared{execution.traced[Execution::kShared], values[Execution::kShared]},
      reached(choices), decided_(std::move(decided)), witness_(std::move(witness)), choices_(choices.size()),
      kernelTerm_(terms.bare(values[Execution::kKernel])) {
  std::ranges::copy(host.memory.paths.conditions(execution.state.path), std::back_inserter(reached));
  for (std::size_t axis = 0; axis < 3; ++axis) {
    grid[axis] = {execution.traced[Execution::kGrid + axis], values[Execution::kGrid + axis]};
    block[axis] = {execution.traced[Execution::kBlock + axis], values[Execution::kBlock + axis]};
  }
  bindSizes();
  static const KernelTrace kBehindPointer{.gaps = {{GapKind::UnknownKernel, "its kernel is not known"}}};
  trace = &kBehindPointer;
  if (terms[kernelTerm_].kind != Kind::Function) return;
  const auto [unit, index] = host.memory.functions[static_cast<std::size_t>(terms[kernelTerm_].value)];
  kernel = &unit->functions[index];
  kernelUnit = unit;
  // The block between the chevrons is then a placeholder.
  for (std::size_t axis = 0; axis < 3 && kernel->fixesBlock; ++axis) {
    const TermId size = terms.symbol(Type::U32, trait::kNoInput);
    block[axis] = {size, size};
    bindSizes();
  }
  configuration.kernel = kernel->qualified;
  configuration.maxThreads = kernel->maxThreads;
  configuration.bounds = unit->locate(kernel->boundsSpan);
  trace = &host.kernels.read({{unit, index}, execution.arguments, execution.stored}, *execution.site);
}

void LaunchView::bindSizes() {
  bound_ = decided_;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    configuration.grid.axes[axis] = terms.integerOf(grid[axis].value);
    configuration.block.axes[axis] = terms.integerOf(block[axis].value);
    bound_[builtinTerm(terms, BuiltinKind::GridDim, axis)] = grid[axis].value;
    bound_[builtinTerm(terms, BuiltinKind::BlockDim, axis)] = block[axis].value;
  }
  configuration.sharedBytes = terms.integerOf(shared.value);
}

Answer LaunchView::confirm() {
  const auto path = reached.begin() + static_cast<std::ptrdiff_t>(choices_);
  Answer answer = host.memory.prover.find({reached.begin(), path}, {path, reached.end()});
  if (answer.witness() != nullptr) witness_ = *answer.witness();
  host.leaveGap(execution.site, answer);
  return answer;
}

Answer LaunchView::find(const Conditions& goal) {
  Answer answer = host.memory.prover.find(goal, reached);
  host.leaveGap(execution.site, answer);
  return answer;
}

const Conditions& LaunchView::accepted() {
  if (!accepted_.empty()) return accepted_;
  TermId threads = terms.constant(1);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    for (const auto& [extent, limit] :
         {std::pair(grid[axis].value, gpu::kMaxGrid[axis]), std::pair(block[axis].value, gpu::kMaxBlock[axis])})
      accepted_.insert(accepted_.end(),
                       {terms.less(terms.constant(0), extent), terms.less(extent, terms.constant(limit + 1))});
    threads = terms.arithmetic(Kind::Mul, threads, block[axis].value, Type::I64);
  }
  accepted_.push_back(terms.less(threads, terms.constant(gpu::kMaxThreads + 1)));
  accepted_.insert(accepted_.end(), reached.begin(), reached.end());
  return accepted_;
}

Conditions LaunchView::threadGoal(const Conditions& goal, Threads threads) {
  Conditions parts;
  std::uint32_t reads = 0;
  for (const TermId each : goal) {
    parts.push_back(bind(each));
    reads |= terms.reads(parts.back());
  }
  for (std::size_t axis = 0; axis < 3; ++axis)
    for (const auto& [kind, bits, extent] : {std::tuple(BuiltinKind::BlockIdx, blockBits(axis), grid[axis].value),
                                             std::tuple(BuiltinKind::ThreadIdx, threadBits(axis), block[axis].value)}) {
      const bool spread = terms.integerOf(extent) || (threads == Threads::Any && !terms.has(extent, trait::kGap));
      if ((reads & bits) != 0)
        parts.push_back(terms.less(builtinTerm(terms, kind, axis), spread ? extent : terms.constant(1)));
    }
  return parts;
}

Answer LaunchView::findThread(const Conditions& goal, Threads threads) {
  Answer answer = host.memory.prover.find(threadGoal(goal, threads), accepted());
  host.leaveGap(execution.site, answer);
  return answer;
}

Answer LaunchView::findThreadQuickly(const Conditions& goal, Threads threads) {
  Conditions parts = threadGoal(goal, threads);
  Answer answer = host.memory.prover.findQuickly(parts, accepted());
  if (answer.gap() == nullptr || answer.gap()->kind != GapKind::Undecided) return answer;
  // What a search does not stumble on lies mostly in the last block, or in its last thread.
  for (const auto& [kind, extent] : {std::pair(BuiltinKind::BlockIdx, &configuration.grid),
                                     std::pair(BuiltinKind::ThreadIdx, &configuration.block)}) {
    std::unordered_map<TermId, TermId> last;
    for (std::size_t axis = 0; axis < 3; ++axis)
      last[builtinTerm(terms, kind, axis)] = terms.constant(extent->axes[axis].value_or(1) - 1, Type::U32);
    const std::vector<std::pair<TermId, TermId>> pins(last.begin(), last.end());
    for (TermId& part : parts) part = terms.rewrite(part, last);
    for (const auto& [position, value] : std::map(pins.begin(), pins.end()))
      parts.push_back(terms.equal(position, value));
    if (Answer atEnd = host.memory.prover.findQuickly(parts, accepted()); atEnd.found()) return atEnd;
  }
  return answer;
}

void LaunchView::shrink(const std::vector<TermId>& inputs, const Conditions& goal, Assignment& witness,
                        std::int64_t least) {
  Conditions all = goal;
  all.insert(all.end(), reached.begin(), reached.end());
  host.memory.prover.shrink(inputs, all, witness, least);
}

std::optional<std::int64_t> LaunchView::largest(TermId value, const Conditions& goal, Assignment& witness,
                                                Threads threads) {
  return host.memory.prover.maximize(bind(value), threadGoal(goal, threads), accepted(), witness);
}

bool LaunchView::isInput(TermId atom) {
  const Term shape = terms[atom];
  if (shape.kind != Kind::Symbol) return shape.kind != Kind::Builtin;
  if ((shape.traits & (trait::kGap | trait::kLoop)) == 0) return true;
  // The trips of a loop on the host are an input of the kernel.
  return (shape.traits & trait::kGap) == 0 && std::ranges::any_of(execution.arguments, [&](TermId each) {
           return terms.has(each, trait::kLoop) && std::ranges::count(host.memory.prover.atomsOf(each), atom) != 0;
         });
}

bool LaunchView::readsInput(TermId bound) {
  const Term term = terms[bound];
  if (isAtom(term.kind)) return isInput(bound);
  if (term.kind >= Kind::Constant && term.kind != Kind::Item) return false;
  if (const auto known = readsInput_.find(bound); known != readsInput_.end()) return known->second;
  return readsInput_[bound] = readsInput(term.a) || readsInput(term.b) || readsInput(term.c);
}

std::vector<TermId> LaunchView::inputsOf(TermId term) {
  if (!hasInputs(term)) return {};
  std::vector<TermId> inputs = host.memory.prover.atomsOf(bind(term));
  std::erase_if(inputs, [&](TermId atom) { return !isInput(atom); });
  std::ranges::sort(inputs);
  return inputs;
}

std::vector<TermId> LaunchView::sizeInputs() {
  std::set<TermId> all;
  for (const auto* extent : {&grid, &block})
    for (const Dimension& each : *extent)
      for (const TermId atom : inputsOf(each.value)) all.insert(atom);
  return {all.begin(), all.end()};
}

std::set<Gap> LaunchView::gapsIn(TermId term) {
  std::set<Gap> gaps;
  if (!terms.has(term, trait::kGap)) return gaps;
  for (const TermId atom : host.memory.prover.atomsOf(term))
    if (terms.has(atom, trait::kGap)) gaps.insert(terms.gapIn(atom));
  return gaps;
}

std::optional<std::int64_t> LaunchView::optIn() {
  if (kernel == nullptr) return std::nullopt;
  std::int64_t most = 0;
  for (const auto& [target, bytes] : std::span(host.optIns).first(execution.optIns)) {
    const TermId which = terms.bare(bind(target));
    if (which != kernelTerm_ && terms[which].kind == Kind::Function) continue;
    const auto allowed = which == kernelTerm_ ? terms.integerOf(bind(bytes)) : std::nullopt;
    if (!allowed) return std::nullopt;
    most = std::max(most, *allowed);
  }
  // A function that this run never entered, such as an init(), may have opted in.
  const ir::Unit* unit = host.memory.functions[static_cast<std::size_t>(terms[kernelTerm_].value)].first;
  const bool seenAll = std::ranges::all_of(unit->outline.optingIn,
                                           [&](std::uint32_t index) { return host.entered.contains({unit, index}); });
  return most != 0 || seenAll ? std::optional(most) : std::nullopt;
}

std::vector<std::pair<std::string_view, TermId>> LaunchView::locals() {
  std::vector<std::pair<std::string_view, TermId>> all;
  for (const TermId address : execution.locals) {
    const auto index = static_cast<std::uint32_t>(terms[address].value);
    const TermId value = address != kNoTerm ? host.memory.maps.find(execution.state.cells, index) : kNoTerm;
    if (value != kNoTerm && !host.memory.object(index).origin.name.empty())
      all.emplace_back(host.memory.object(index).origin.name, value);
  }
  return all;
}

std::vector<Note> LaunchView::originOf(std::span<const Dimension> dimensions) const {
  std::vector<Note> notes;
  Explainer tracer = explainer();
  for (const Dimension& each : dimensions)
    if (terms.integerOf(each.value)) tracer.trace(each.traced, notes);
  return notes;
}

} // namespace warplint::cuda
