#include "checks/printf_format.h"
#include "checks/rule_context.h"

namespace warplint::checks {
namespace {

bool mend(Editor& editor, const PrintfCall& call, const Directive& directive, Fix& fix) {
  const std::string& size = directive.size;
  const std::string conversion(1, directive.conversion);
  if (directive.prefix.find('$') != std::string::npos || directive.prefix.find(".*") != std::string::npos ||
      directive.conversion == 'n')
    return false;
  if (size.empty() || size == "h" || size == "l" || size == "ll")
    return respell(editor, call, directive, size + conversion, "", fix);
  if (directive.isFloating()) return respell(editor, call, directive, conversion, "double", fix);
  if (!directive.isInteger()) return false;
  if (size == "hh")
    return respell(editor, call, directive, conversion, directive.isSigned() ? "signed char" : "unsigned char", fix);
  return respell(editor, call, directive, "ll" + conversion, directive.isSigned() ? "long long" : "unsigned long long",
                 fix);
}

void check(PrintfContext& context) {
  for (const PrintfCall& call : context.calls) {
    std::vector<Directive> directives = parseFormat(call.format);
    const std::size_t arguments = std::max(call.arguments.size(), directives.size());
    std::erase_if(directives, [](const Directive& each) { return each.unsupported.empty(); });
    if (arguments > gpu::kMaxPrintfArguments) {
      context.report(
          call, fmt::format("device printf takes at most {} arguments, and prints garbage for the rest of these {}",
                            gpu::kMaxPrintfArguments, arguments));
    } else if (!directives.empty()) {
      Fix fix{"use a format that the device supports", Applicability::Safe, {}};
      const bool mended =
          std::ranges::all_of(directives, [&](const Directive& each) { return mend(context.editor, call, each, fix); });
      context.report(call,
                     fmt::format("device printf does not support {} in '{}'; the output is wrong from there on",
                                 directives.front().unsupported, directives.front().text),
                     mended ? std::optional(std::move(fix)) : std::nullopt);
    }
  }
}

} // namespace

extern const Rule kPrintfUnsupportedFormat{
    .name = "printf-unsupported-format",
    .severity = Severity::Error,
    .summary = "Device printf does not support this format",
    .explanation =
        R"~(The device's `printf` lacks the sizes `z`, `j`, `t`, `hh` and `L`, a precision of `*`, the `'` flag,
numbered arguments and `%n`, and takes at most 32 arguments. On an H200, `%zu` printed 5,000,000,000
as 705032704 and garbled the next argument; small values hide the fault.

Kernels, `__device__` and `__host__ __device__` functions, device lambdas and code under
`__CUDA_ARCH__` are covered. The host's `printf` is left alone.)~",
    .fix = R"~(Safe. Writes a size that the device knows, keeps flags and width, and casts the argument to match.)~",
    .faulty = R"~(#include <cstdio>

__global__ void report(size_t bytes) { printf("%zu bytes\n", bytes); }
)~",
    .correct = R"~(#include <cstdio>

__global__ void report(size_t bytes) { printf("%llu bytes\n", (unsigned long long)bytes); }
)~",
    .checkPrintf = check,
};

} // namespace warplint::checks
