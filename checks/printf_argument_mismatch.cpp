#include "checks/printf_format.h"
#include "checks/rule_context.h"

namespace warplint::checks {
namespace {

using Class = PrintfArgument::Class;

bool isInteger(const PrintfArgument& argument) {
  return argument.kind == Class::Signed || argument.kind == Class::Unsigned;
}

/// Empty if the argument fits.
std::string expectation(const Directive& directive, const PrintfArgument& argument) {
  if (argument.kind == Class::Unknown) return "";
  if (directive.isFloating()) return argument.kind == Class::Floating ? "" : "a floating-point value";
  // An address prints alike as a pointer and as an integer of its size.
  const bool address = argument.kind == Class::Pointer || (isInteger(argument) && argument.bytes == 8);
  if (directive.conversion == 'p') return address ? "" : "a pointer";
  if (directive.conversion == 's') return argument.kind == Class::Pointer ? "" : "a string";
  if (directive.size.starts_with('l') && directive.conversion != 'c') return address ? "" : "an 8-byte integer";
  return isInteger(argument) && argument.bytes == 4 ? "" : "a 4-byte integer";
}

bool mend(Editor& editor, const PrintfCall& call, const Directive& directive, Fix& fix) {
  const PrintfArgument& argument = call.arguments[directive.argument];
  if ((!directive.isInteger() && !directive.isFloating()) || (!isInteger(argument) && argument.kind != Class::Floating))
    return false;
  if (directive.isInteger() != isInteger(argument)) fix.applicability = Applicability::Unsafe;
  if (argument.kind == Class::Floating) return respell(editor, call, directive, "f", "", fix);
  if (directive.isFloating())
    return respell(editor, call, directive, std::string(1, directive.conversion), "double", fix);
  // The cast keeps the edit right in every instantiation, and where long has 4 bytes.
  const std::string wide = directive.isSigned() ? "long long" : "unsigned long long";
  return respell(editor, call, directive, std::string("ll") + directive.conversion,
                 argument.typeName == wide ? "" : wide, fix);
}

/// A format that suits one instantiation of a template may break another.
bool instancesAgree(const std::vector<PrintfCall>& calls, const PrintfCall& call) {
  const auto alike = [](const PrintfArgument& left, const PrintfArgument& right) {
    return left.kind == Class::Unknown || right.kind == Class::Unknown || left.kind == right.kind;
  };
  return std::ranges::all_of(calls, [&](const PrintfCall& other) {
    return other.location != call.location || std::ranges::equal(other.arguments, call.arguments, alike);
  });
}

void checkCall(PrintfContext& context, const PrintfCall& call) {
  const std::vector<Directive> directives = parseFormat(call.format);
  if (std::ranges::any_of(directives, [](const Directive& each) { return each.prefix.find('$') != std::string::npos; }))
    return;
  std::string message;
  Fix fix{"match the format to the argument", Applicability::Safe, {}};
  bool mendable = true;
  for (const Directive& each : directives) {
    std::string fault;
    if (each.argument >= call.arguments.size()) {
      fault = fmt::format("'{}' has no argument", each.text);
      mendable = false;
    } else if (each.starWidth && each.unsupported.empty() &&
               !expectation({.conversion = 'd'}, call.arguments[each.argument - 1]).empty()) {
      fault = fmt::format("the width of '{}' must be an int, but its argument is '{}'", each.text,
                          call.arguments[each.argument - 1].typeName);
      mendable = false;
    } else if (const std::string wanted = expectation(each, call.arguments[each.argument]);
               !wanted.empty() && each.unsupported.empty()) {
      fault = fmt::format("'{}' expects {}, but argument {} is '{}'", each.text, wanted, each.argument + 1,
                          call.arguments[each.argument].typeName);
      mendable = mendable && mend(context.editor, call, each, fix);
    }
    if (message.empty()) message = fault;
  }
  if (!message.empty())
    context.report(call, message,
                   mendable && instancesAgree(context.calls, call) ? std::optional(std::move(fix)) : std::nullopt);
}

void check(PrintfContext& context) {
  for (const PrintfCall& call : context.calls)
    if (call.argumentsKnown) checkCall(context, call);
}

} // namespace

extern const Rule kPrintfArgumentMismatch{
    .name = "printf-argument-mismatch",
    .severity = Severity::Error,
    .summary = "An argument of device printf is missing, or of the wrong size or class",
    .explanation = R"~(The device packs the arguments by their own types and the host unpacks them by the format, so one
wrong size garbles all that follows. `%d` with an `unsigned`, as in `threadIdx.x`, is fine, and so
is anything that the usual promotions make right.)~",
    .fix = R"~(Safe where an integer has the wrong size: the format takes the size of the argument. Unsafe where
the class is wrong, as the argument may be the mistake.)~",
    .faulty = R"~(#include <cstdio>

__global__ void report(long long index) { printf("index %d\n", index); }
)~",
    .correct = R"~(#include <cstdio>

__global__ void report(long long index) { printf("index %lld\n", index); }
)~",
    .checkPrintf = check,
};

} // namespace warplint::checks
