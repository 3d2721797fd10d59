#include "checks/questions/inputs.h"

#include <cctype>

namespace warplint::checks {
namespace {

constexpr std::uint8_t kChosenByNoCaller = trait::kLoop | trait::kNoInput | trait::kGap;

} // namespace

std::optional<Assignment> inputsThatGive(LaunchView& launch, TermId value, const Conditions& goal, std::int64_t least,
                                         std::int64_t largest) {
  Terms& terms = launch.terms;
  if (terms.integerOf(value) || terms.has(value, kChosenByNoCaller)) return std::nullopt;
  // A test against a device's own limit bounds it, though that limit is unknown here.
  const std::vector<TermId> inputs = launch.inputsOf(value);
  Conditions guards;
  for (const TermId condition : launch.reached) terms.conjuncts(condition, guards);
  for (const TermId condition : guards) {
    const Term test = terms[terms[condition].kind == Kind::Not ? terms[condition].a : condition];
    if (test.kind == Kind::Less && terms.has(condition, trait::kNoInput) &&
        std::ranges::find_first_of(inputs, launch.inputsOf(condition)) != inputs.end())
      return std::nullopt;
  }
  Conditions wanted = goal;
  for (const TermId each : goal) wanted.push_back(terms.exact(each));
  for (const TermId atom : inputs) {
    wanted.push_back(terms.negate(terms.less(atom, terms.constant(least))));
    wanted.push_back(terms.less(atom, terms.constant(largest + 1)));
  }
  const Answer answer = launch.find(wanted);
  if (answer.witness() == nullptr) return std::nullopt;
  Assignment witness = *answer.witness();
  launch.shrink(inputs, wanted, witness);
  std::erase_if(witness, [&](const auto& each) { return !std::ranges::binary_search(inputs, each.first); });
  return witness;
}

bool followsFrom(LaunchView& launch, TermId term, std::span<const TermId> inputs) {
  return !launch.hasInputs(term) || std::ranges::includes(inputs, launch.inputsOf(term));
}

bool isConfiguredByCaller(const LaunchView& launch) {
  const auto isField = [&](const Dimension& each) { return launch.terms[each.value].kind == Kind::Select; };
  return std::ranges::all_of(launch.grid, isField) || std::ranges::all_of(launch.block, isField);
}

Meaning meaningOf(std::string_view name) {
  std::string lower(name);
  std::ranges::transform(lower, lower.begin(),
                         [](unsigned char letter) { return static_cast<char>(std::tolower(letter)); });
  std::erase(lower, '_');
  const auto has = [&](std::initializer_list<std::string_view> parts) {
    return std::ranges::any_of(parts, [&](std::string_view part) { return lower.find(part) != std::string::npos; });
  };
  if (has({"thread", "blocksize", "blockdim", "dimblock", "tpb"}) || lower == "block") return Meaning::Threads;
  return has({"grid", "blocks", "blockcount", "nblock", "numblock", "blocknum"}) ? Meaning::Blocks : Meaning::Unclear;
}

std::string lowerNameOf(LaunchView& launch, TermId input) {
  Explainer explainer = launch.explainer();
  const TermId named = explainer.namedInput(input, launch.execution.traced);
  std::string name = named != kNoTerm ? explainer.spelling(named) : "";
  std::ranges::transform(name, name.begin(),
                         [](unsigned char letter) { return static_cast<char>(std::tolower(letter)); });
  return name;
}

bool isChosenByProgram(LaunchView& launch, TermId input) {
  if (launch.terms.has(input, trait::kState)) return true;
  Explainer explainer = launch.explainer();
  const auto isIn = [&](TermId term) {
    return std::ranges::count(launch.host.memory.prover.atomsOf(term), input) != 0;
  };
  for (const Dimension& each : launch.grid)
    if (const auto count = explainer.quotient(each.traced);
        count && isIn(count->divisor) && !isIn(count->extent) &&
        std::ranges::any_of(launch.block, [&](const Dimension& axis) { return isIn(axis.value); }))
      return true;
  // What has no name is a member or the result of unseen code, which most likely counts the blocks.
  const std::string name = lowerNameOf(launch, input);
  const bool ofBlock =
      std::ranges::any_of(launch.block, [&](const Dimension& axis) { return launch.terms.same(axis.value, input); });
  if ((name.empty() && (ofBlock || launch.terms[input].kind == Kind::Apply)) || meaningOf(name) != Meaning::Unclear)
    return true;
  return std::ranges::any_of(std::array{"warp", "tile", "cta_", "wgs", "wg_", "group_size", "numblock", "num_block"},
                             [&](const char* part) { return name.find(part) != std::string::npos; });
}

} // namespace warplint::checks
