#include "checks/rule_context.h"

namespace warplint::checks {

std::vector<TermId> LaunchContext::namedValues(TermId first) const {
  std::vector<TermId> values{first};
  values.insert(values.end(), launch.execution.traced.begin(), launch.execution.traced.end());
  values.insert(values.end(), launch.execution.tracedArguments.begin(), launch.execution.tracedArguments.end());
  for (const auto& [name, value] : launch.locals()) values.push_back(value);
  return values;
}

Claim& LaunchContext::report(const Assignment& inputs, const std::string& message, std::vector<Note> notes,
                             TermId traced) {
  Conditions pins;
  for (const auto& [atom, value] : std::map(inputs.begin(), inputs.end()))
    pins.push_back(launch.terms.equal(atom, launch.terms.constant(value)));
  if (const Answer possible = pins.empty() ? Answer::yes({}) : launch.find(pins); !possible.found()) {
    site_.sizesLost |= !possible.refuted();
    return withdrawn_ = {&rule_};
  }
  const std::vector<TermId> values = namedValues(traced);
  Explainer explainer = launch.explainer();
  std::vector<Input> witness;
  for (const auto& [atom, ignored] : std::map(inputs.begin(), inputs.end())) {
    if (launch.terms[atom].a == launch.host.deviceProperties()) continue;
    const TermId named = explainer.namedInput(atom, values);
    const auto value = named != kNoTerm ? launch.evaluate(launch.terms.exact(named), inputs) : std::nullopt;
    if (std::string name = value ? explainer.spelling(named) : "";
        value && name != "argc" && std::ranges::count(witness, name, &Input::name) == 0)
      witness.push_back({std::move(name), *value});
  }
  std::string lead;
  for (std::size_t i = 0; i < witness.size(); ++i)
    lead += fmt::format("{}{} = {}",
                        i == 0                    ? "with "
                        : i + 1 == witness.size() ? " and "
                                                  : ", ",
                        witness[i].name, witness[i].value);
  Claim& claim = report(lead.empty() ? message : lead + ", " + message, std::move(notes));
  claim.witness = std::move(witness);
  claim.values = inputs;
  claim.restsOnInputs = !inputs.empty();
  return claim;
}

void PrintfContext::report(const PrintfCall& call, std::string message, std::optional<Fix> fix) {
  findings_.push_back({.rule = std::string(rule_.name),
                       .severity = rule_.severity,
                       .location = call.location,
                       .message = std::move(message),
                       .fix = call.damaged ? std::nullopt : std::move(fix),
                       .function = call.function,
                       .kernel = call.inKernel ? call.function : ""});
}

Note refusalNote() {
  return {{},
          "the launch returns cudaErrorInvalidValue (cudaErrorInvalidConfiguration before CUDA 13), and the kernel "
          "never runs"};
}

std::vector<Note> notes(std::vector<Note> trace, std::initializer_list<Note> more) {
  trace.insert(trace.end(), more);
  return trace;
}

} // namespace warplint::checks
