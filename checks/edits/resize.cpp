// Chooses a better block, and proves that the kernel computes the same with it. It does if it sees the configuration
// only through its global index and stride, and the indices that do anything are the same before and after.
#include "checks/edits/resize.h"

#include "checks/questions/guards.h"

#include <limits>

namespace warplint::checks {
using cuda::Origin;
using Sizes = std::array<std::int64_t, 3>;
namespace {

/// Leaves room for kernels with many registers.
constexpr std::int64_t kModestBlock = 256;
constexpr std::int64_t kUnbounded = std::numeric_limits<std::int64_t>::max();

std::int64_t productOf(const Sizes& sizes) { return sizes[0] * sizes[1] * sizes[2]; }

Sizes shrunk(Sizes sizes, std::int64_t limit) {
  limit = std::min(limit, kModestBlock);
  if (sizes[1] == 1 && sizes[2] == 1) return Sizes{limit, 1, 1};
  while (productOf(sizes) > limit || sizes[2] > gpu::kMaxBlock[2]) {
    std::int64_t& largest = sizes[2] > gpu::kMaxBlock[2] ? sizes[2] : *std::max_element(sizes.rbegin(), sizes.rend());
    largest = (largest + 1) / 2;
  }
  return sizes;
}

std::optional<Sizes> filled(const Sizes& sizes, std::int64_t limit) {
  std::optional<Sizes> best;
  for (std::int64_t y = sizes[1]; y < sizes[1] + (sizes[1] > 1 ? gpu::kWarpSize : 1); ++y) {
    Sizes next{sizes[0], y, sizes[2]};
    while (productOf(next) % gpu::kWarpSize != 0) ++next[0];
    if (productOf(next) <= limit && (!best || productOf(next) < productOf(*best))) best = next;
  }
  return best;
}

/// What the kernel needs of one axis.
struct Need {
  bool anything = true;       ///< Every effect lies in a grid-stride loop.
  bool guarded = true;        ///< Every effect lies under `index < limit`...
  std::vector<TermId> limits; ///< ...for one of these.
  std::int64_t capacity = kUnbounded;
};

bool mentions(const Terms& terms, TermId term, TermId placeholder, std::set<TermId>& seen) {
  if (term == placeholder) return true;
  const Term& shape = terms[terms.plain(term)];
  if ((shape.traits & trait::kLoop) == 0 || !seen.insert(term).second) return false;
  return mentions(terms, shape.a, placeholder, seen) || mentions(terms, shape.b, placeholder, seen) ||
         mentions(terms, shape.c, placeholder, seen);
}

/// The axis along which the loop visits each index below a limit once, and hands nothing else from trip to trip.
std::optional<std::size_t> strideAxis(Terms& terms, const cuda::KernelTrace& trace, const cuda::Loop& loop) {
  const Term test = terms[loop.summary.condition];
  if (loop.summary.leftEarly || test.kind != Kind::Less || terms.reads(terms.resolved(test.b)) != 0 ||
      terms.has(test.b, trait::kLoop))
    return std::nullopt;
  std::optional<std::size_t> found;
  for (const symbolic::LoopVariable& variable : loop.summary.variables) {
    if (variable.general == terms.bare(test.a)) {
      if (ir::bitsOf(terms[variable.general].type) < 32) return std::nullopt;
      const auto isLabel = [&](TermId value, std::uint32_t bit) {
        return terms[terms.bare(value)].kind == Kind::Label && terms.reads(value) == bit;
      };
      for (std::size_t axis = 0; axis < 3; ++axis)
        if (isLabel(variable.start, cuda::globalIndexBit(axis)) && isLabel(variable.step, cuda::strideBit(axis)))
          found = axis;
      continue;
    }
    std::set<TermId> seen;
    const auto carries = [&](TermId term) { return mentions(terms, term, variable.general, seen); };
    for (std::size_t i = loop.accesses.begin; i < loop.accesses.end; ++i)
      if (const Access& access = trace.accesses[i];
          carries(access.address) || carries(access.stored) || carries(access.guard))
        return std::nullopt;
    for (const cuda::Loop& other : trace.loops)
      for (const symbolic::LoopVariable& inner : other.summary.variables)
        if (&other != &loop && (carries(inner.start) || carries(inner.after))) return std::nullopt;
  }
  return found;
}

/// An access or a side effect, with what grid-stride loops contribute taken out.
struct Step {
  std::uint32_t reads = 0;
  TermId guard = kNoTerm;
  bool writes = true;
  unsigned strideAxes = 0;
};

class Resizer {
public:
  Resizer(LaunchView& launch, const Sizes& block)
      : launch_(launch), terms_(launch.terms), trace_(*launch.trace), configuration_(launch.configuration),
        block_(block), explainer_(launch.explainer()) {
    collectSteps();
    separable_ = trace_.showsAll() && !trace_.conditional && !trace_.cooperates() && hasRegisters() &&
                 (loopReads_ & cuda::kBareBuiltins) == 0 &&
                 std::ranges::none_of(steps_, [](const Step& step) { return (step.reads & cuda::kBareBuiltins) != 0; });
    for (std::size_t axis = 0; axis < 3; ++axis) needs_[axis] = needOf(axis);
  }

  std::optional<Resize> propose() {
    Resize resize{.block = {{block_[0], block_[1], block_[2]}}};
    for (const Origin& call : launch_.execution.calls) resize.grounds.push_back(call.location());
    if (launch_.kernel != nullptr) {
      resize.kernel = launch_.kernelUnit->locate(launch_.kernel->span);
      resize.units = {launch_.execution.site.unit->request.file, launch_.kernelUnit->request.file};
    }
    byLiterals(resize);
    byRewriting(resize);
    // More threads in a kernel with no guard would turn waste into damage.
    const bool hasGuards = std::ranges::all_of(steps_, [&](const Step& step) {
      return !step.writes || step.strideAxes != 0 ||
             (terms_.reads(terms_.resolved(step.guard)) & cuda::kAnyPosition) != 0;
    });
    resize.guarded = hasGuards;
    resize.scalarGrid = isScalar(launch_.grid);
    resize.scalarBlock = isScalar(launch_.block);
    if (!resize.literalsProven && !resize.guarded) resize.literals.clear();
    if (!resize.rewriteProven && !resize.guarded) {
      resize.gridFactor.reset();
      resize.grid.reset();
    }
    return resize;
  }

private:
  bool isScalar(const std::array<Dimension, 3>& extent) {
    return terms_.integerOf(extent[1].value) == 1 && explainer_.nameOf(extent[1].traced).empty();
  }

  /// Registers are handed out by the warp, and a modest block has enough for any kernel.
  [[nodiscard]] bool hasRegisters() const {
    return productOf(block_) <= kModestBlock ||
           productOf(block_) - configuration_.block.knownProduct() < gpu::kWarpSize;
  }

  /// The largest index that survives the conversions on its way. An int is taken to be wide enough.
  [[nodiscard]] std::int64_t capacityOf(TermId index) const {
    std::int64_t capacity = kUnbounded;
    for (index = terms_.plain(index); terms_[index].kind == Kind::Cast; index = terms_[index].a)
      if (const Type type = terms_[index].type; ir::bitsOf(type) < 32)
        capacity = std::min(capacity, (std::int64_t{1} << (ir::bitsOf(type) - (ir::isUnsigned(type) ? 0 : 1))) - 1);
    return capacity;
  }

  void collectSteps() {
    std::unordered_map<TermId, TermId> entered;
    for (const Access& access : trace_.accesses)
      steps_.push_back({terms_.reads(access.address) | terms_.reads(access.stored), access.guard, access.writes});
    for (const cuda::SideEffect& effect : trace_.sideEffects) steps_.push_back({effect.reads, effect.guard});
    for (const cuda::Loop& loop : trace_.loops) {
      const auto axis = strideAxis(terms_, trace_, loop);
      if (!axis) {
        loopReads_ |= terms_.reads(loop.summary.condition);
        for (const symbolic::LoopVariable& each : loop.summary.variables)
          loopReads_ |= terms_.reads(each.start) | terms_.reads(each.after);
        continue;
      }
      entered[loop.summary.entered] = terms_.truth(true);
      for (std::size_t i = 0; i < steps_.size(); ++i)
        if (i < trace_.accesses.size() ? loop.accesses.contains(i)
                                       : loop.sideEffects.contains(i - trace_.accesses.size()))
          steps_[i].strideAxes |= 1U << *axis;
    }
    for (Step& step : steps_)
      step.reads |= terms_.reads(step.strideAxes != 0 ? terms_.rewrite(step.guard, entered) : step.guard);
  }

  Need needOf(std::size_t axis) {
    const std::uint32_t position = cuda::globalIndexBit(axis) | cuda::strideBit(axis);
    Need need{.anything = (loopReads_ & position) == 0, .guarded = (loopReads_ & cuda::strideBit(axis)) == 0};
    for (const Step& step : steps_) {
      const bool strided = ((step.strideAxes >> axis) & 1U) != 0;
      need.anything &= (step.reads & position) == 0 && (strided || !step.writes);
      need.guarded &= (step.reads & cuda::strideBit(axis)) == 0 && !strided;
      if (!step.writes && ((step.reads | loopReads_) & position) == 0) continue;
      const std::vector<Bound> bounds = boundsIn(terms_, step.guard);
      const auto bound = std::ranges::find_if(bounds, [&](const Bound& each) {
        const Term& index = terms_[terms_.bare(each.index)];
        return index.kind == Kind::Label && index.reads == cuda::globalIndexBit(axis);
      });
      need.guarded &= bound != bounds.end();
      if (bound == bounds.end()) continue;
      need.limits.push_back(bound->limit);
      need.capacity = std::min(need.capacity, capacityOf(bound->index));
    }
    return need;
  }

  bool covers(TermId grid, std::int64_t threads, TermId limit) {
    const auto blocks = terms_.integerOf(grid);
    const auto extent = terms_.integerOf(limit);
    if (blocks && extent) return *blocks * threads >= *extent;
    const auto count = explainer_.quotient(grid);
    const auto divisor = count ? terms_.integerOf(count->divisor) : std::nullopt;
    return count && divisor && count->roundsUp && !count->clamped && !count->adjusted && *divisor <= threads &&
           terms_.same(count->extent, limit);
  }

  /// Whether every index that matters along the axis is still visited, and no other.
  bool keepsMeaning(std::size_t axis, TermId grid) {
    const TermId before = launch_.grid[axis].traced;
    const std::int64_t threads = configuration_.block.axes[axis].value_or(0);
    const auto blocks = terms_.integerOf(grid);
    if (blocks && (*blocks <= 0 || *blocks > gpu::kMaxGrid[axis])) return false;
    if (launch_.kernel != nullptr && launch_.kernel->clustered && !terms_.same(before, grid)) return false;
    if (threads == block_[axis] && terms_.same(before, grid)) return true;
    if (blocks && terms_.integerOf(before).value_or(0) * threads == *blocks * block_[axis]) return true;
    const Need& need = needs_[axis];
    if (need.capacity != kUnbounded && (!blocks || (*blocks * block_[axis]) - 1 > need.capacity)) return false;
    return need.anything || (need.guarded && std::ranges::all_of(need.limits, [&](TermId limit) {
                               return covers(before, threads, limit) && covers(grid, block_[axis], limit);
                             }));
  }

  /// The value once the literals are replaced; kNoTerm if a decision may have hung on them.
  TermId replay(TermId value, std::vector<Binding>* bindings) {
    const Term term = terms_[value];
    const Origin origin = terms_.origin(value);
    if (term.plain == value || ++replayed_ > 2000) return replayed_ > 2000 ? kNoTerm : value;
    if (term.kind == Kind::Constant) {
      const auto replaced = literals_.find(origin.location());
      return replaced == literals_.end() ? value : terms_.constant(replaced->second, term.type);
    }
    const bool binary = term.kind <= Kind::Max;
    const TermId a = replay(term.kind == Kind::Ite ? term.b : term.a, bindings);
    const TermId b = binary || term.kind == Kind::Ite ? replay(binary ? term.b : term.c, bindings) : a;
    if (a == kNoTerm || b == kNoTerm) return kNoTerm;
    if (term.kind == Kind::Ite) return a == term.b && b == term.c ? value : kNoTerm;
    if (a == term.a && (!binary || b == term.b)) return term.kind == Kind::Chosen && decisive_ ? kNoTerm : value;
    if (binary) return terms_.arithmetic(term.kind, a, b, term.type);
    if (term.kind == Kind::Cast) return terms_.cast(a, term.type);
    if (term.kind == Kind::Ceil) return terms_.ceil(a);
    if (term.kind == Kind::Single) return terms_.single(a);
    if (term.kind != Kind::Named) return kNoTerm;
    if (bindings != nullptr) bind(origin, *bindings);
    return a;
  }

  static void bind(const Origin& origin, std::vector<Binding>& bindings) {
    // What a helper such as ceil_div does with its parameters shows in its result.
    if (origin.role == Origin::Role::HelperParameter) return;
    Binding binding{std::string(origin.name), origin.location(), {}, origin.role == Origin::Role::Parameter};
    const auto& own = origin.unit->functions;
    if (std::ranges::any_of(own, [&](const ir::Function& each) { return &each == origin.function; }))
      binding.scope = origin.unit->locate(origin.function->span);
    else if (origin.function == nullptr && origin.role >= Origin::Role::Constant &&
             binding.statement.file == origin.unit->request.file)
      binding.scope = {binding.statement.file, 0, ~std::uint32_t{0}};
    bindings.push_back(std::move(binding));
  }

  bool replaceLiteral(TermId value, std::int64_t replacement) {
    const TermId literal = explainer_.peel(value);
    const Location place = terms_.origin(literal).location();
    if (terms_[literal].kind != Kind::Constant || !place.valid()) return false;
    return literals_.try_emplace(place, replacement).first->second == replacement;
  }

  /// The grid may spell the block size out again, or be a number itself.
  void adaptGrid(std::size_t axis) {
    const TermId grid = launch_.grid[axis].traced;
    const std::int64_t threads = configuration_.block.axes[axis].value_or(0);
    const auto count = explainer_.quotient(grid);
    if (count && terms_.integerOf(count->divisor) == threads && count->roundsUp) {
      if (replaceLiteral(count->divisor, block_[axis]) && count->padding != kNoTerm)
        replaceLiteral(count->padding, block_[axis] - 1);
      // As in (n + 250 - 1) / 250.
      for (TermId sum = explainer_.peel(terms_[count->division].a);
           terms_[sum].kind == Kind::Add || terms_[sum].kind == Kind::Sub; sum = explainer_.peel(terms_[sum].a))
        if (terms_.integerOf(terms_[sum].b) == threads && terms_[sum].b != count->extent)
          replaceLiteral(terms_[sum].b, block_[axis]);
    } else if (const auto blocks = terms_.integerOf(grid);
               blocks && (block_[axis] < threads || !keepsMeaning(axis, grid))) {
      replaceLiteral(grid, ((*blocks * threads) + block_[axis] - 1) / block_[axis]);
    }
  }

  void byLiterals(Resize& resize) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (configuration_.block.axes[axis] == block_[axis]) continue;
      if (!replaceLiteral(launch_.block[axis].traced, block_[axis])) return;
      adaptGrid(axis);
    }
    bool proven = separable_;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      decisive_ = false;
      const TermId threads = replay(launch_.block[axis].traced, &resize.bindings);
      decisive_ = true;
      const TermId grid = replay(launch_.grid[axis].traced, &resize.bindings);
      if (threads == kNoTerm || grid == kNoTerm || terms_.integerOf(threads) != block_[axis]) return;
      const bool shrinks = block_[axis] < configuration_.block.axes[axis];
      if (shrinks && terms_.same(grid, launch_.grid[axis].traced) && !keepsMeaning(axis, grid)) return;
      proven = proven && keepsMeaning(axis, grid);
    }
    for (const auto& [place, value] : literals_) resize.literals.push_back({place, std::to_string(value)});
    resize.literalsProven = proven;
  }

  void byNewGrid(Resize& resize) {
    if (!configuration_.grid.known()) return;
    Extent grid;
    resize.rewriteProven = separable_;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const std::int64_t threads =
          configuration_.grid.axes[axis].value_or(1) * configuration_.block.axes[axis].value_or(1);
      const std::int64_t blocks = (threads + block_[axis] - 1) / block_[axis];
      grid.axes[axis] = blocks;
      resize.rewriteProven &= keepsMeaning(axis, terms_.constant(blocks));
    }
    resize.grid = grid;
  }

  void byRewriting(Resize& resize) {
    // A number in its place must not cut the launch off from a caller's or a template's argument.
    if (!std::ranges::all_of(launch_.block, [&](const Dimension& each) { return launch_.isWrittenInPlace(each); }))
      return;
    const std::int64_t threads = configuration_.block.axes[0].value_or(0);
    const bool shrinks = configuration_.block.knownProduct() > productOf(block_);
    const bool flat = configuration_.block.knownProduct() == threads && configuration_.grid.axes[1] == 1 &&
                      configuration_.grid.axes[2] == 1;
    if (shrinks && (!flat || threads % block_[0] != 0)) return byNewGrid(resize);
    resize.gridFactor = shrinks ? threads / block_[0] : 1;
    resize.rewriteProven = separable_;
    for (std::size_t axis = 0; axis < 3 && !shrinks; ++axis)
      resize.rewriteProven &= keepsMeaning(axis, launch_.grid[axis].traced);
  }

  LaunchView& launch_;
  Terms& terms_;
  const cuda::KernelTrace& trace_;
  const Configuration& configuration_;
  Sizes block_;
  Explainer explainer_;
  std::vector<Step> steps_;
  std::uint32_t loopReads_ = 0; ///< What the other loops use of the position.
  std::array<Need, 3> needs_;
  std::map<Location, std::int64_t> literals_;
  unsigned replayed_ = 0;
  bool separable_ = false;
  bool decisive_ = false;
};

} // namespace

std::optional<Resize> proposeResize(LaunchView& launch) {
  const Configuration& configuration = launch.configuration;
  const bool oversize = configuration.blockTooLarge() || configuration.exceedsBounds();
  if (!configuration.block.known() || configuration.empty() || (!oversize && !configuration.hasPartialWarp()))
    return std::nullopt;
  if (configuration.block.knownProduct() > (std::int64_t{1} << 30)) return std::nullopt;
  const auto& axes = configuration.block.axes;
  const Sizes now{axes[0].value_or(1), axes[1].value_or(1), axes[2].value_or(1)};
  const std::int64_t limit = configuration.maxThreads != 0 ? configuration.maxThreads : gpu::kMaxThreads;
  const auto wanted = filled(oversize ? shrunk(now, limit) : now, limit);
  return wanted ? Resizer(launch, *wanted).propose() : std::nullopt;
}

} // namespace warplint::checks
