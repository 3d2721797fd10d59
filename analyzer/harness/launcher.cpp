#include "harness/launcher.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

namespace warplint::harness {
namespace {

using Argument = ir::Argument;

constexpr std::size_t kMostLaunches = 48;
constexpr std::size_t kArgumentsSuppliedUnasked = 100;
constexpr std::int64_t kMostAxes = 8;
constexpr std::int64_t kLargestUnit = 1 << 16;

std::int64_t numberAt(std::string_view text, std::size_t at) {
  std::int64_t number = 0;
  std::from_chars(text.data() + std::min(at, text.size()), text.data() + text.size(), number);
  return number;
}

} // namespace

Launcher::Launcher(cuda::HostView& host) : host(host) {
  cuda::forEachLaunch(
      host, [](cuda::SiteRef) { return true; },
      [&](LaunchView& launch) {
        if (launches.size() < kMostLaunches) launches.push_back(std::make_shared<LaunchView>(launch));
      });
  for (std::uint32_t index = 0; index < host.memory.objectCount(); ++index)
    if (const symbolic::Object& object = host.memory.object(index); !object.itemType.empty())
      if (const auto argument = argumentBehind(object.pointer)) itemTypes_[*argument].emplace(object.itemType);

  std::multimap<std::string, TermId> unknowns;
  for (TermId id = 1; id < terms.size(); ++id)
    if (symbolic::isAtom(terms[id].kind) && terms.plain(id) == id)
      if (std::string path = pathOf(id); !path.empty()) unknowns.emplace(std::move(path), id);
  for (std::size_t argument = 0; argument < form.arguments.size(); ++argument) {
    // Of a record with hundreds of fields, a launcher uses a few.
    const auto read = unknowns.lower_bound(pathOf(argument));
    if (form.arguments.size() > kArgumentsSuppliedUnasked && form.arguments[argument].kind != Argument::Kind::Record &&
        (read == unknowns.end() || !read->first.starts_with(pathOf(argument))))
      continue;
    supplied.push_back(argument);
    addSlots(argument, unknowns);
  }
  rewritten_.insert(meanings_.begin(), meanings_.end());
  for (const auto& launch : launches) findUnits(*launch);
}

std::string Launcher::nameOf(std::size_t argument) const {
  const Argument& given = form.arguments[argument];
  const std::string& name = host.entry->locals[given.parameter].name;
  return (name.empty() ? fmt::format("argument{}", given.parameter + 1) : name) + given.members;
}

std::string Launcher::pathOf(std::size_t argument) const {
  std::string members = form.arguments[argument].members;
  if (form.arguments[argument].kind == Argument::Kind::Tensor && members == "[0]") members.clear();
  for (std::size_t at = members.find("->"); at != std::string::npos; at = members.find("->"))
    members.replace(at, 2, ".");
  return std::to_string(form.arguments[argument].parameter) + members;
}

std::string Launcher::pathOf(TermId term) const {
  if (const auto found = std::ranges::find(host.parameters, term); found != host.parameters.end())
    return std::to_string(found - host.parameters.begin());
  const auto extended = [&](TermId inner, const std::string& step) {
    const std::string path = pathOf(inner);
    return path.empty() ? path : path + step;
  };
  const symbolic::Term shape = terms[term];
  const symbolic::Term inner = terms[shape.a];
  switch (shape.kind) {
  case Kind::Select:
    if (terms[shape.b].kind == Kind::Key) return extended(shape.a, fmt::format(".{}", terms.keyName(shape.b)));
    if (!terms.integerOf(shape.b)) return "";
    if (inner.kind == Kind::Apply && terms.keyName(inner.a) == "*")
      return terms.integerOf(shape.b) == 0 && terms[term].type == Type::Other ? pathOf(inner.b) : "";
    return extended(shape.a, fmt::format("[{}]", *terms.integerOf(shape.b)));
  case Kind::With: // A contiguous copy of a tensor stands for it.
    return pathOf(terms.keyName(shape.b) == "#copyOf" ? shape.c : shape.a);
  case Kind::Apply: {
    if (terms.keyName(shape.a) == "#accessor") return extended(shape.b, ".#items");
    const std::string_view function = inner.kind == Kind::Apply ? terms.keyName(inner.a) : "";
    if (function == "#data") return extended(inner.b, ".#items");
    return function.ends_with("::dim") || function.ends_with("::ndimension") ? extended(inner.b, ".#rank") : "";
  }
  default: return "";
  }
}

std::optional<std::size_t> Launcher::argumentBehind(TermId pointer) const {
  const std::string path = pathOf(pointer);
  for (std::size_t argument = 0; argument < form.arguments.size() && !path.empty(); ++argument) {
    const Argument::Kind kind = form.arguments[argument].kind;
    if ((kind == Argument::Kind::Buffer && path == pathOf(argument)) ||
        (kind == Argument::Kind::Tensor && path == pathOf(argument) + ".#items"))
      return argument;
  }
  return std::nullopt;
}

std::string Launcher::itemTypeOf(std::size_t argument) const {
  const auto found = itemTypes_.find(argument);
  if (found == itemTypes_.end()) return "float";
  std::set<std::string> types;
  for (const std::string& each : found->second) types.insert(each.substr(1, each.find_first_of(",>") - 1));
  for (const char* usual : {"float", "int", "long"})
    if (types.contains(usual)) return usual;
  return *types.begin();
}

void Launcher::addSlots(std::size_t argument, const std::multimap<std::string, TermId>& unknowns) {
  const Argument& given = form.arguments[argument];
  if (given.kind == Argument::Kind::Tensor) addAxes(argument, unknowns);
  if (given.kind != Argument::Kind::Integer && given.kind != Argument::Kind::Flag) return;
  const TermId symbol = terms.symbol(Type::I64);
  slots.push_back({argument, -1, nameOf(argument), symbol, (std::int64_t{1} << std::min(given.bits, 40U)) - 1});
  for (auto [each, end] = unknowns.equal_range(pathOf(argument)); each != end; ++each)
    meanings_[each->second] =
        ir::isInteger(terms[each->second].type) ? terms.plain(terms.cast(symbol, terms[each->second].type)) : symbol;
}

std::int64_t Launcher::rankOf(std::size_t argument, const std::multimap<std::string, TermId>& unknowns) {
  const std::string path = pathOf(argument);
  for (auto [each, end] = unknowns.equal_range(path + ".#rank"); each != end; ++each)
    for (const auto& launch : launches) {
      Conditions checks;
      std::ranges::copy_if(launch->reached, std::back_inserter(checks), [&, rank = each->second](TermId check) {
        return std::ranges::count(host.memory.prover.atomsOf(check), rank) != 0;
      });
      const auto allows = [&](std::int64_t rank) {
        return !host.memory.prover.findQuickly({terms.equal(each->second, terms.constant(rank))}, checks).refuted();
      };
      if (!allows(1) || !allows(kMostAxes))
        for (std::int64_t rank = 1; rank <= kMostAxes; ++rank)
          if (allows(rank) && !allows(rank + 1)) return rank;
    }
  std::int64_t rank = 0;
  if (const auto types = itemTypes_.find(argument); types != itemTypes_.end())
    for (const std::string& each : types->second) // An accessor names it.
      if (const std::size_t comma = each.find(", "); comma != std::string::npos)
        rank = std::max(rank, numberAt(each, comma + 2));
  const std::string prefix = path + ".#shape[";
  for (auto each = unknowns.lower_bound(prefix); each != unknowns.end() && each->first.starts_with(prefix); ++each) {
    const std::int64_t axis = numberAt(each->first, prefix.size());
    rank = std::max(rank, axis < 0 ? -axis : axis + 1);
  }
  return std::min(rank, kMostAxes);
}

void Launcher::addAxes(std::size_t argument, const std::multimap<std::string, TermId>& unknowns) {
  const std::string path = pathOf(argument);
  const auto define = [&](const std::string& member, TermId value) {
    for (auto [each, end] = unknowns.equal_range(path + member); each != end; ++each) meanings_[each->second] = value;
  };
  const auto sizesLaunch = [&](const auto& count) {
    return std::ranges::any_of(launches, [&](const auto& launch) {
      const auto holds = [&](TermId each) {
        return std::ranges::count(host.memory.prover.atomsOf(each), count.second);
      };
      return std::ranges::any_of(launch->execution.traced, holds) ||
             std::ranges::any_of(launch->execution.arguments, holds);
    });
  };
  const auto [firstCount, endCount] = unknowns.equal_range(path + ".#numel");
  // One whose sizes nothing asks for gets a single axis, as long as its buffer.
  const std::int64_t rank =
      std::max<std::int64_t>(rankOf(argument, unknowns), std::any_of(firstCount, endCount, sizesLaunch) ? 1 : 0);
  TermId count = terms.constant(1);
  for (std::int64_t axis = 0; axis < rank; ++axis) {
    const TermId symbol = terms.symbol(Type::I64);
    slots.push_back(
        {argument, axis, fmt::format("{}.size({})", nameOf(argument), axis), symbol, std::int64_t{1} << 40});
    define(fmt::format(".#shape[{}]", axis), symbol);
    define(fmt::format(".#shape[{}]", axis - rank), symbol);
    count = terms.plain(terms.arithmetic(Kind::Mul, count, symbol, Type::I64));
  }
  if (rank != 0) define(".#numel", count);
  define(".#rank", terms.constant(std::max<std::int64_t>(rank, 1)));
}

std::vector<std::size_t> Launcher::slotsOf(TermId term) {
  const std::vector<TermId> atoms = host.memory.prover.atomsOf(inSlots(term));
  std::vector<std::size_t> found;
  for (std::size_t slot = 0; slot < slots.size(); ++slot)
    if (std::ranges::count(atoms, slots[slot].symbol) != 0) found.push_back(slot);
  return found;
}

void Launcher::findUnits(LaunchView& launch) {
  for (const cuda::Dimension& each : launch.block)
    for (const std::size_t slot : slotsOf(each.value)) slots[slot].sizesLaunch = true;
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const auto count = launch.explainer().quotient(launch.grid[axis].traced);
    const std::vector<std::size_t> inGrid = slotsOf(launch.grid[axis].value);
    for (const std::size_t slot : inGrid) slots[slot].sizesLaunch = true;
    const std::vector<std::size_t> counted = count ? slotsOf(launch.bind(count->extent)) : inGrid;
    if (counted.empty() || std::ranges::any_of(counted, [&](std::size_t slot) { return slots[slot].unit != 0; }))
      continue;
    // Of a product, one factor stands for all. Without a quotient, a rise in the grid shows the unit.
    Slot& slot = slots[count ? counted.back() : counted.front()];
    const auto divisor = count ? launch.numberOf(terms.cast(count->divisor, Type::I64)) : std::nullopt;
    const auto blocksAt = [&](std::int64_t size) {
      Assignment values = symbolsAt(Row(slots.size(), 1));
      values[slot.symbol] = size;
      return host.memory.prover.evaluate(inSlots(launch.grid[axis].value), values);
    };
    const bool oneBlockEach = !count && blocksAt(3) > blocksAt(2) && blocksAt(2) > blocksAt(1);
    slot.unit = std::clamp<std::int64_t>(
        oneBlockEach ? 1 : divisor.value_or(launch.configuration.block.axes[axis].value_or(axis == 0 ? 256 : 16)), 1,
        kLargestUnit);
  }
}

Assignment Launcher::symbolsAt(const Row& row) const {
  Assignment values;
  for (std::size_t slot = 0; slot < slots.size(); ++slot) values[slots[slot].symbol] = row[slot];
  return values;
}

Assignment Launcher::unknownsAt(const Row& row) {
  const Assignment symbols = symbolsAt(row);
  Assignment values;
  for (const auto& [unknown, meaning] : meanings_)
    if (const auto value = host.memory.prover.evaluate(meaning, symbols)) values[unknown] = *value;
  return values;
}

} // namespace warplint::harness
