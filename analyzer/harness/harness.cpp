#include "harness/harness.h"

#include "harness/buffers.h"
#include "harness/inputs.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace warplint::harness {
namespace {

using Argument = ir::Argument;

constexpr double kLeastGenerousItems = 1 << 18;
constexpr double kMostGenerousItems = 1 << 25;
/// For all buffers of an input that is no witness.
constexpr double kMostBytes = 1 << 28;

class Writer {
public:
  explicit Writer(Launcher& launcher) : launcher_(launcher), buffers_(describeBuffers(launcher)) {}

  /// Whether the input is worth its memory, and stays within the buffers that have no known extent.
  [[nodiscard]] bool affords(const Sample& sample) const {
    double bytes = 0;
    for (const auto& [argument, buffer] : buffers_)
      bytes += buffer.extent ? static_cast<double>(buffer.extent->at(sample.row)) : 4 * product(sample.row, true);
    return !sample.rule.empty() || bytes <= kMostBytes;
  }

  [[nodiscard]] std::string label(const Row& row) const {
    std::vector<std::string> parts;
    for (std::size_t slot = 0; slot < row.size(); ++slot)
      if (launcher_.slots[slot].sizesLaunch)
        parts.push_back(fmt::format("{} = {}", launcher_.slots[slot].name, row[slot]));
    return parts.empty() ? "its one size" : fmt::format("{}", fmt::join(parts, ", "));
  }

  [[nodiscard]] std::string code(const std::vector<Sample>& samples) const {
    std::string text = "int main(int argc, char** argv) {\n  namespace wh = warplint_harness;\n";
    std::vector<std::string> columns;
    columns.reserve(launcher_.slots.size() + 1);
    for (const Slot& slot : launcher_.slots) columns.push_back(slot.name);
    columns.emplace_back("the items of a generous buffer");
    text += fmt::format("  // Each input gives {}.\n  return wh::run(argc, argv, {{\n", fmt::join(columns, ", "));
    for (const Sample& sample : samples) {
      Row numbers = sample.row;
      numbers.push_back(generousItems(sample.row));
      text += fmt::format("    {{\"{}\", {{{}}}}},\n", label(sample.row), fmt::join(numbers, ", "));
    }
    text += "  }, [](wh::Bench& whBench) {\n";
    std::vector<std::string> parameters;
    for (const std::string& type : launcher_.form.types) {
      parameters.push_back(variable(parameters.size()));
      text += fmt::format("    auto& {} = wh::blank<{}>();\n", parameters.back(), type);
    }
    for (const std::size_t argument : launcher_.supplied) text += fmt::format("    {};\n", supply(argument));
    return text + fmt::format("    whBench.exercise([&] {{ return {}({}); }});\n  }});\n}}\n", launcher_.form.callee,
                              fmt::join(parameters, ", "));
  }

private:
  [[nodiscard]] double product(const Row& row, bool onlyOfLaunch) const {
    std::map<std::size_t, double> byTensor;
    double scalars = 1;
    for (std::size_t slot = 0; slot < row.size(); ++slot) {
      const Slot& each = launcher_.slots[slot];
      if (onlyOfLaunch && !each.sizesLaunch) continue;
      (each.axis < 0 ? scalars : byTensor.try_emplace(each.argument, 1).first->second) *=
          static_cast<double>(std::max<std::int64_t>(row[slot], 1));
    }
    double largest = 1;
    for (const auto& [argument, items] : byTensor) largest = std::max(largest, items);
    return scalars * largest;
  }

  [[nodiscard]] std::int64_t generousItems(const Row& row) const {
    const double needed = product(row, true);
    const double wished = std::min(64 * product(row, false), 1024 * needed);
    return static_cast<std::int64_t>(
        std::clamp(wished, kLeastGenerousItems, std::clamp(2 * needed, kMostGenerousItems, 16 * kMostGenerousItems)));
  }

  [[nodiscard]] std::string variable(std::size_t parameter) const {
    return fmt::format("wh{}_{}", parameter + 1, launcher_.host.entry->locals[parameter].name);
  }

  [[nodiscard]] std::vector<std::string> numbersOf(std::size_t argument) const {
    std::vector<std::string> numbers;
    for (std::size_t slot = 0; slot < launcher_.slots.size(); ++slot)
      if (launcher_.slots[slot].argument == argument) numbers.push_back(fmt::format("whBench[{}]", slot));
    return numbers;
  }

  [[nodiscard]] std::string layout(std::size_t argument) const {
    static constexpr std::array kContents{"Numbers", "Indices", "Places", "Counts"};
    const Buffer& buffer = buffers_.at(argument);
    std::string size = fmt::format("wh::generous(whBench[{}])", launcher_.slots.size());
    if (buffer.extent) {
      size = fmt::format("wh::exactly({}", buffer.extent->bytes);
      for (const std::size_t slot : buffer.extent->factors) size += fmt::format(" * whBench[{}]", slot);
      size += ")";
    }
    const char* use = !buffer.reachesKernel ? "Unknown"
                      : !buffer.written     ? "Read"
                      : buffer.read         ? "Updated"
                                            : "Written";
    return fmt::format("{{\"{}\", {}, wh::Content::{}, wh::Use::{}}}", launcher_.nameOf(argument), size,
                       kContents[static_cast<std::size_t>(buffer.content)], use);
  }

  [[nodiscard]] std::string supply(std::size_t argument) const {
    const Argument& given = launcher_.form.arguments[argument];
    const std::string place = variable(given.parameter) + given.members;
    switch (given.kind) {
    case Argument::Kind::Integer:
    case Argument::Kind::Flag: return fmt::format("wh::set({}, {})", place, numbersOf(argument).at(0));
    case Argument::Kind::Real: return fmt::format("wh::set({}, 0.5f)", place);
    case Argument::Kind::Stream: return fmt::format("wh::set({}, whBench.ownStream())", place);
    case Argument::Kind::Record: return fmt::format("wh::pointToBlank({})", place);
    case Argument::Kind::Buffer: return fmt::format("whBench.buffer({}, {})", place, layout(argument));
    case Argument::Kind::Tensor: break;
    }
    return fmt::format("whBench.tensor<{}>({}, {{{}}}, {})", launcher_.itemTypeOf(argument), place,
                       fmt::join(numbersOf(argument), ", "), layout(argument));
  }

  Launcher& launcher_;
  const std::map<std::size_t, Buffer> buffers_;
};

template <typename T> void addOnce(std::vector<T>& all, const T& item) {
  if (std::ranges::count(all, item) == 0) all.push_back(item);
}

} // namespace

Harness generate(cuda::HostView& host, const Aims& aims) {
  const symbolic::FunctionRef entry = host.entry;
  Harness harness{.launcher = entry->call.callee.empty() ? entry->qualified : entry->call.callee,
                  .obstacle = entry->call.obstacle,
                  .places = {entry.unit->locate(entry->span)},
                  .units = {entry.unit->request.file}};
  if (entry->deviceOnly) harness.obstacle = "it runs on the device";
  if (harness.obstacle.empty() && (entry->call.callee.empty() || entry->locals.size() < entry->call.types.size()))
    harness.obstacle = "its declaration could not be parsed";
  if (!harness.obstacle.empty()) return harness;

  Launcher launcher(host);
  std::set<std::string> others;
  for (const symbolic::FunctionRef each : host.entered) others.insert(each.unit->request.file);
  for (const auto& launch : launcher.launches) {
    if (launch->kernel == nullptr || launch->kernel->span.file == 0) continue;
    addOnce(harness.places, launch->kernelUnit->locate(launch->kernel->span));
    others.insert(launch->kernelUnit->request.file);
  }
  for (const std::string& unit : others) addOnce(harness.units, unit);

  const Writer writer(launcher);
  std::vector<Sample> samples = chooseInputs(launcher, aims);
  if (std::ranges::any_of(samples, [&](const Sample& each) { return writer.affords(each); }))
    std::erase_if(samples, [&](const Sample& each) { return !writer.affords(each); });
  for (const Sample& sample : samples) harness.inputs.push_back({writer.label(sample.row), sample.rule});
  harness.code = writer.code(samples);
  harness.takesTensors = std::ranges::count(launcher.form.arguments, Argument::Kind::Tensor, &Argument::kind) != 0;
  return harness;
}

} // namespace warplint::harness
