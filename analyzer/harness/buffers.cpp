#include "harness/buffers.h"

#include "harness/inputs.h"

#include <algorithm>

namespace warplint::harness {
namespace {

using Content = Buffer::Content;
using cuda::Access;
namespace trait = symbolic::trait;

constexpr std::size_t kMostAccesses = 48;
constexpr std::int64_t kLargestExtent = std::int64_t{1} << 50;

using Accesses = std::vector<const Access*>;

class Describer {
public:
  explicit Describer(Launcher& launcher) : launcher_(launcher), terms_(launcher.terms) {}

  std::map<std::size_t, Buffer> run() {
    for (const std::size_t argument : launcher_.supplied)
      if (const ir::Argument::Kind kind = launcher_.form.arguments[argument].kind;
          kind == ir::Argument::Kind::Buffer || kind == ir::Argument::Kind::Tensor)
        buffers_[argument];
    for (const auto& launch : launcher_.launches) describe(*launch);
    for (auto& [argument, buffer] : buffers_) {
      if (unbounded_.contains(argument) || unread_) buffer.extent.reset();
      if (buffer.content == Content::Numbers && (unread_ || steeredByData_)) buffer.content = Content::Counts;
    }
    return std::move(buffers_);
  }

private:
  void describe(LaunchView& launch) {
    unread_ |= !launch.trace->gaps.empty() || launch.trace->generic;
    for (const TermId each : launch.execution.arguments)
      if (terms_[each].type == Type::Pointer && !terms_.integerOf(each))
        if (const auto argument = argumentOf(launcher_.host.memory.place(each).object))
          buffers_[*argument].reachesKernel = true;
    std::map<std::size_t, Accesses> byBuffer;
    for (const Access& access : launch.trace->accesses) {
      for (const TermId step : access.place.steps)
        if (terms_[step].kind == Kind::Item)
          noteSources(terms_[step].b, access.inBlock()                  ? Content::Counts
                                      : access.writes && !access.atomic ? Content::Places
                                                                        : Content::Indices);
      const auto argument = argumentOf(access.place.object);
      if (!argument) continue;
      Buffer& buffer = buffers_[*argument];
      buffer.reachesKernel = true;
      buffer.written |= access.writes;
      buffer.read |= !access.writes;
      if (isOfChosenType(launch.objectOf(access), *argument)) byBuffer[*argument].push_back(&access);
    }
    for (const cuda::Loop& loop : launch.trace->loops) noteSources(loop.summary.condition, Content::Counts);

    const auto round = byBuffer.empty() || unread_ ? std::nullopt : roundRow(launcher_, launch);
    for (const auto& [argument, accesses] : byBuffer) {
      if (unbounded_.contains(argument)) continue;
      const auto extent = round ? fit(launch, accesses, *round) : std::nullopt;
      std::optional<Extent>& known = buffers_[argument].extent;
      if (!extent || (known && known != extent)) unbounded_.insert(argument);
      known = extent;
    }
  }

  std::optional<std::size_t> argumentOf(std::uint32_t object) {
    return launcher_.argumentBehind(launcher_.host.memory.object(object).pointer);
  }

  /// A dispatch on a tensor's type has a launch for each.
  [[nodiscard]] bool isOfChosenType(const symbolic::Object& object, std::size_t argument) const {
    return object.itemType.empty() || object.itemType.substr(1).starts_with(launcher_.itemTypeOf(argument));
  }

  /// Marks the buffers whose items the term is computed from.
  void noteSources(TermId term, Content content) {
    term = term != kNoTerm ? terms_.resolved(term) : kNoTerm;
    if (term == kNoTerm || !terms_.has(term, trait::kData)) return;
    steeredByData_ = true;
    for (const TermId atom : std::vector(launcher_.host.memory.prover.atomsOf(term))) {
      if (!terms_.has(atom, trait::kData) || terms_[atom].kind != Kind::Select) continue;
      TermId array = terms_[terms_[atom].a].b;
      while (terms_[array].kind == Kind::Select) array = terms_[array].a;
      if (terms_[array].kind != Kind::Apply) continue;
      if (const auto argument = launcher_.argumentBehind(terms_[array].b))
        buffers_[*argument].content = std::max(buffers_[*argument].content, content);
    }
  }

  /// The bytes up to the end of the last item that any thread touches.
  std::optional<std::int64_t> reach(LaunchView& general, const Accesses& accesses, const Row& row) {
    if (!reaches(launcher_, general, row)) return std::nullopt;
    const auto launch = general.withValues(launcher_.unknownsAt(row));
    std::int64_t end = 0;
    for (const Access* access : accesses) {
      const std::int64_t item = access->place.steps.size() > 1 ? terms_[access->place.steps[0]].value : access->bytes;
      launcher_.host.memory.prover.renewBudget();
      const auto passes = [&](std::int64_t bytes) {
        return Conditions{access->guard, terms_.less(terms_.constant(bytes - item), access->offset)};
      };
      const auto beyond = [&](std::int64_t bytes) { return launch->findThread(passes(bytes), cuda::Threads::Any); };
      const symbolic::Answer further = beyond(end);
      if (further.refuted()) continue;
      if (further.witness() == nullptr) return std::nullopt;
      Assignment witness = *further.witness();
      const auto last = launch->largest(access->offset, passes(end), witness, cuda::Threads::Any);
      if (!last || *last > kLargestExtent || !beyond(*last + item).refuted()) return std::nullopt;
      end = *last + item;
    }
    return end != 0 ? std::optional(end) : std::nullopt;
  }

  /// With whole blocks no thread is spare and no item is left over, so what the threads touch is what the data is.
  /// Doubling one size at a time shows which it is the product of.
  std::optional<Extent> fit(LaunchView& launch, const Accesses& accesses, const Row& round) {
    std::set<std::size_t> relevant;
    for (std::size_t slot = 0; slot < round.size(); ++slot)
      if (launcher_.slots[slot].sizesLaunch) relevant.insert(slot);
    for (const Access* access : accesses) {
      if (access->offset == kNoTerm || access->presumed || accesses.size() > kMostAccesses ||
          terms_.has(terms_.resolved(access->offset), trait::kData | trait::kGap))
        return std::nullopt;
      for (const TermId part : {access->offset, access->guard})
        std::ranges::copy(launcher_.slotsOf(launch.bind(part)), std::inserter(relevant, relevant.end()));
    }
    const auto base = reach(launch, accesses, round);
    if (!base) return std::nullopt;
    Extent extent{*base, {}};
    Row tripled = round;
    for (const std::size_t slot : relevant) {
      Row doubled = round;
      doubled[slot] = std::max<std::int64_t>(1, 2 * round[slot]);
      if (launcher_.slots[slot].most == 1) doubled[slot] = 1 - round[slot];
      if (!reaches(launcher_, launch, doubled)) continue;
      const auto more = reach(launch, accesses, doubled);
      const int power = more == base ? 0 : more == 2 * *base ? 1 : more == 4 * *base ? 2 : -1;
      if (power < 0 || (power > 0 && round[slot] == 0)) return std::nullopt;
      for (int i = 0; i < power; ++i) {
        if (extent.bytes % round[slot] != 0) return std::nullopt;
        extent.bytes /= round[slot];
        extent.factors.push_back(slot);
      }
      if (launcher_.slots[slot].most != 1) tripled[slot] *= 3;
    }
    const bool holds = !reaches(launcher_, launch, tripled) || reach(launch, accesses, tripled) == extent.at(tripled);
    return holds ? std::optional(extent) : std::nullopt;
  }

  Launcher& launcher_;
  symbolic::Terms& terms_;
  std::map<std::size_t, Buffer> buffers_;
  std::set<std::size_t> unbounded_;
  bool unread_ = false;
  bool steeredByData_ = false; ///< Then an index may also have come by a way that was not followed.
};

} // namespace

std::int64_t Extent::at(const Row& row) const {
  std::int64_t product = bytes;
  for (const std::size_t slot : factors)
    product = row[slot] != 0 && product > kLargestExtent / row[slot] ? kLargestExtent : product * row[slot];
  return product;
}

std::map<std::size_t, Buffer> describeBuffers(Launcher& launcher) { return Describer(launcher).run(); }

} // namespace warplint::harness
