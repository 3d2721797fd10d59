#include "harness/inputs.h"

#include "checks/questions/inputs.h"
#include "model/gpu_limits.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <random>

namespace warplint::harness {
namespace {

constexpr std::size_t kMostWitnesses = 6;
constexpr std::size_t kMostInputs = 24;
constexpr std::int64_t kPlainSize = 8;
constexpr std::array<std::int64_t, 14> kOtherSizes{4, 32, 16, 2, 1, 3, 64, 128, 256, 0, 512, 768, 1024, 4096};

/// What a parameter of this name usually is, where nothing in the code says so.
std::optional<std::int64_t> usualValue(std::string name, bool besidePadding) {
  std::ranges::transform(name, name.begin(), [](unsigned char each) { return static_cast<char>(std::tolower(each)); });
  const auto has = [&](std::initializer_list<std::string_view> parts) {
    return std::ranges::any_of(parts, [&](std::string_view part) { return name.find(part) != std::string::npos; });
  };
  if (has({"pad", "offset", "start", "begin", "first", "device", "mode"})) return 0;
  if (has({"dilat", "group", "inc"}) || (besidePadding && has({"stride", "kernel", "ksize"}))) return 1;
  return std::nullopt;
}

Row wishedRow(const Launcher& launcher, std::int64_t blocks) {
  const bool padded =
      std::ranges::any_of(launcher.slots, [](const Slot& each) { return each.name.find("pad") != std::string::npos; });
  Row row;
  for (const Slot& slot : launcher.slots) {
    const bool threads = slot.sizesLaunch && checks::meaningOf(slot.name) == checks::Meaning::Threads;
    const auto usual = slot.axis < 0 ? usualValue(slot.name, padded) : std::nullopt;
    row.push_back(slot.most == 1               ? 0
                  : usual && *usual == 0       ? 0
                  : slot.unit != 0 && !threads ? std::max<std::int64_t>(slot.unit, 2) * blocks
                  : threads                    ? 32
                                               : usual.value_or(kPlainSize));
  }
  return row;
}

/// Tensors that nothing ties together mostly agree in their axes, and a pitch is no less than a width.
void align(const Launcher& launcher, Row& row) {
  const std::vector<Slot>& slots = launcher.slots;
  for (std::size_t slot = 0; slot < slots.size(); ++slot) {
    const std::string& name = slots[slot].name;
    const bool pitch = name.find("pitch") != std::string::npos || name.starts_with("ld");
    const auto model = std::ranges::find_if(slots, [&](const Slot& other) {
      return other.unit != 0 && (pitch || (other.axis >= 0 && other.axis == slots[slot].axis));
    });
    if (!slots[slot].sizesLaunch && model != slots.end()) row[slot] = row[model - slots.begin()];
  }
}

Conditions conditionsOf(Launcher& launcher, LaunchView& launch) {
  Conditions parts;
  for (const TermId each : launch.reached) launcher.terms.conjuncts(launcher.inSlots(each), parts);
  std::erase_if(parts, [&](TermId part) { return launcher.slotsOf(part).empty() && !launcher.terms.isFalse(part); });
  return parts;
}

Conditions accepted(Launcher& launcher, LaunchView& launch) {
  symbolic::Terms& terms = launcher.terms;
  Conditions parts;
  const auto limit = [&](TermId value, std::int64_t most) {
    if (launcher.slotsOf(value).empty()) return;
    const TermId exact = terms.exact(launcher.inSlots(value));
    parts.insert(parts.end(), {terms.less(terms.constant(0), exact), terms.less(exact, terms.constant(most + 1))});
  };
  TermId threads = terms.constant(1);
  for (std::size_t axis = 0; axis < 3; ++axis) {
    limit(launch.grid[axis].value, gpu::kMaxGrid[axis]);
    threads = terms.plain(terms.arithmetic(Kind::Mul, threads, launch.block[axis].value, Type::I64));
  }
  limit(threads, gpu::kMaxThreads);
  return parts;
}

/// Numbers that meet the conditions, each as wished where the earlier ones allow it.
std::optional<Row> nearest(Launcher& launcher, Conditions conditions, const Row& wished) {
  symbolic::Terms& terms = launcher.terms;
  symbolic::Prover& prover = launcher.host.memory.prover;
  const auto pin = [&](std::size_t slot, std::int64_t value) {
    return terms.equal(launcher.slots[slot].symbol, terms.constant(value));
  };
  std::vector<std::size_t> order;
  for (const TermId each : conditions) std::ranges::copy(launcher.slotsOf(each), std::back_inserter(order));
  std::ranges::sort(order, {}, [&](std::size_t slot) { return std::pair(launcher.slots[slot].unit == 0, slot); });
  order.erase(std::ranges::unique(order).begin(), order.end());
  for (const std::size_t slot : order) {
    const Slot& each = launcher.slots[slot];
    conditions.insert(conditions.end(), {terms.less(terms.constant(each.axis >= 0 ? 0 : -1), each.symbol),
                                         terms.less(each.symbol, terms.constant(each.most + 1))});
  }
  Row row = wished;
  for (std::size_t slot = 0; slot < row.size(); ++slot) row[slot] = std::min(row[slot], launcher.slots[slot].most);
  Conditions all = conditions;
  for (const std::size_t slot : order) all.push_back(pin(slot, row[slot]));
  prover.renewBudget();
  if (prover.find({}, all).found()) return row;
  for (const std::size_t slot : order) {
    prover.renewBudget();
    const auto allows = [&](std::int64_t value) { return prover.find({pin(slot, value)}, conditions).found(); };
    if (!allows(row[slot])) {
      const auto* other = std::ranges::find_if(kOtherSizes, allows);
      const symbolic::Answer any = prover.find({}, conditions);
      if (other == kOtherSizes.end() && any.witness() == nullptr) return std::nullopt;
      if (other != kOtherSizes.end()) {
        row[slot] = *other;
      } else {
        Assignment small = *any.witness();
        prover.shrink({launcher.slots[slot].symbol}, conditions, small);
        row[slot] = small[launcher.slots[slot].symbol];
      }
    }
    conditions.push_back(pin(slot, row[slot]));
  }
  return order.empty() ? std::nullopt : std::optional(row);
}

Conditions joined(Conditions first, const Conditions& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

class Chooser {
public:
  explicit Chooser(Launcher& launcher) : launcher_(launcher), terms_(launcher.terms) {}

  void addWitness(const std::string& rule, const Assignment& values) {
    Conditions pins;
    for (const auto& [unknown, value] : std::map(values.begin(), values.end()))
      if (!launcher_.slotsOf(unknown).empty()) pins.push_back(equal(unknown, value));
    if (pins.empty() || samples_.size() >= kMostWitnesses) return;
    Row wished = wishedRow(launcher_, 1);
    // What the witness leaves open stays small, as its own sizes may be large.
    for (std::int64_t& value : wished) value = std::min(value, kPlainSize);
    for (const auto& launch : launcher_.launches) {
      const Conditions path = conditionsOf(launcher_, *launch);
      if (!launcher_.host.memory.prover.find(pins, path).found()) continue;
      // It should break no limit but its own.
      for (const TermId limit : accepted(launcher_, *launch))
        if (launcher_.host.memory.prover.find({limit}, joined(path, pins)).found()) pins.push_back(limit);
      auto row = nearest(launcher_, joined(path, pins), wished);
      if (!row) return;
      alignIfAllowed(*launch, pins, *row);
      add(row, rule);
      return addLargestThatWorks(*launch, *row);
    }
  }

  void addConfiguration(cuda::SiteRef site, const Configuration& given) {
    for (const auto& launch : launcher_.launches) {
      if (launch->execution.site != site || samples_.size() >= kMostWitnesses) continue;
      Conditions pins;
      for (std::size_t axis = 0; axis < 3; ++axis)
        for (const auto& [dimension, size] : {std::pair(launch->grid[axis], given.grid.axes[axis]),
                                              std::pair(launch->block[axis], given.block.axes[axis])})
          if (size && !launcher_.slotsOf(dimension.value).empty()) pins.push_back(equal(dimension.value, *size));
      if (!pins.empty())
        add(nearest(launcher_, joined(conditionsOf(launcher_, *launch), pins), wishedRow(launcher_, 4)));
    }
  }

  void addSizes(LaunchView& launch, bool thoroughly) {
    const auto round = roundRow(launcher_, launch);
    if (!round) return;
    add(round);
    std::vector<std::size_t> counted;
    for (std::size_t slot = 0; slot < launcher_.slots.size(); ++slot)
      if (launcher_.slots[slot].unit != 0) counted.push_back(slot);
    const auto vary = [&](const std::vector<std::size_t>& some, const std::function<std::int64_t(std::int64_t)>& size) {
      Row wished = *round;
      for (const std::size_t slot : some) wished[slot] = std::max<std::int64_t>(1, size(launcher_.slots[slot].unit));
      align(launcher_, wished);
      add(nearest(launcher_, conditionsOf(launcher_, launch), wished));
    };
    const auto seeded = [&](std::int64_t unit) {
      return (2 * unit) + static_cast<std::int64_t>(random_() % static_cast<std::uint64_t>((7 * unit) + 30));
    };
    vary(counted, seeded);
    if (!thoroughly) return;
    for (const std::int64_t beyond : {0, 1, -1}) vary(counted, [&](std::int64_t unit) { return unit + beyond; });
    vary(counted, [](std::int64_t) { return 1; });
    for (const std::size_t slot : counted) vary({slot}, seeded);
    // More blocks than any cap that people put on a grid.
    for (const std::size_t slot : counted)
      vary({slot}, [&](std::int64_t unit) { return ((counted.size() == 1 ? gpu::kMaxGrid[1] : 1024) + 2) * unit + 1; });
  }

  bool covers(LaunchView& launch) {
    return std::ranges::any_of(launcher_.launches, [&](const auto& other) {
      return other->execution.site == launch.execution.site && std::ranges::any_of(samples_, [&](const Sample& each) {
               return each.rule.empty() && reaches(launcher_, *other, each.row);
             });
    });
  }

  std::vector<Sample> take() { return std::move(samples_); }

private:
  TermId equal(TermId term, std::int64_t value) {
    return terms_.equal(launcher_.inSlots(term), terms_.constant(value));
  }

  void add(const std::optional<Row>& row, const std::string& rule = "") {
    if (row && samples_.size() < kMostInputs && std::ranges::count(samples_, *row, &Sample::row) == 0)
      samples_.push_back({*row, rule});
  }

  void alignIfAllowed(LaunchView& launch, const Conditions& pins, Row& row) {
    Row wished = row;
    align(launcher_, wished);
    row = nearest(launcher_, joined(conditionsOf(launcher_, launch), pins), wished).value_or(row);
  }

  /// Next to a witness that is refused lies the best reference for its fix.
  void addLargestThatWorks(LaunchView& launch, const Row& witness) {
    const Conditions limits = accepted(launcher_, launch);
    const auto works = [&](const Row& row) {
      const Assignment values = launcher_.symbolsAt(row);
      return std::ranges::all_of(limits,
                                 [&](TermId each) { return launcher_.host.memory.prover.evaluate(each, values) > 0; });
    };
    if (works(witness)) return;
    const auto largest = static_cast<std::size_t>(std::ranges::max_element(witness) - witness.begin());
    Row row = witness;
    for (std::int64_t step = 1; step < witness[largest]; step *= 2) {
      row[largest] = witness[largest] - step;
      if (works(row) && reaches(launcher_, launch, row)) return add(row);
    }
  }

  Launcher& launcher_;
  symbolic::Terms& terms_;
  std::vector<Sample> samples_;
  std::mt19937 random_{1}; // NOLINT(bugprone-random-generator-seed): a plan must be the same each time.
};

} // namespace

bool reaches(Launcher& launcher, LaunchView& launch, const Row& row) {
  const Assignment values = launcher.symbolsAt(row);
  return std::ranges::none_of(conditionsOf(launcher, launch),
                              [&](TermId each) { return launcher.host.memory.prover.evaluate(each, values) == 0; });
}

std::optional<Row> roundRow(Launcher& launcher, LaunchView& launch) {
  Row wished = wishedRow(launcher, 4);
  align(launcher, wished);
  const Conditions path = conditionsOf(launcher, launch);
  const auto row = nearest(launcher, joined(path, accepted(launcher, launch)), wished);
  return row ? row : nearest(launcher, path, wished);
}

std::vector<Sample> chooseInputs(Launcher& launcher, const Aims& aims) {
  Chooser chooser(launcher);
  for (const auto& [rule, values] : aims.witnesses) chooser.addWitness(rule, values);
  for (const auto& [site, configuration] : aims.configurations) chooser.addConfiguration(site, configuration);
  for (const auto& launch : launcher.launches)
    if (const bool first = launch == launcher.launches.front(); first || !chooser.covers(*launch))
      chooser.addSizes(*launch, first);
  std::vector<Sample> samples = chooser.take();
  if (samples.empty()) samples.push_back({wishedRow(launcher, 4), ""});
  return samples;
}

} // namespace warplint::harness
