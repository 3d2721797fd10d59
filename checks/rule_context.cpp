#include "checks/rule_context.h"

namespace warplint::checks {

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
