#include "checks/printf_format.h"

#include <algorithm>
#include <utility>

namespace warplint::checks {

std::vector<Directive> parseFormat(const std::string& format) {
  std::vector<Directive> directives;
  std::size_t argument = 0;
  for (std::size_t at = format.find('%'); at < format.size(); at = format.find('%', at)) {
    Directive directive{.begin = at++};
    const auto take = [&](const char* letters) {
      const std::size_t from = std::exchange(at, std::min(format.find_first_not_of(letters, at), format.size()));
      return format.substr(from, at - from);
    };
    const std::string flags = take("-+ #0123456789'$*");
    const std::string precision = format[at] == '.' ? take(".0123456789*$") : "";
    directive.prefix = format.substr(directive.begin, at - directive.begin);
    directive.size = take("hlLjztq");
    directive.conversion = format[at];
    if (at < format.size()) ++at;
    if (std::string_view("diouxXfFeEgGaAcspn").find(directive.conversion) == std::string_view::npos) continue;
    directive.text = format.substr(directive.begin, at - directive.begin);
    directive.starWidth = flags.find('*') != std::string::npos;
    argument += static_cast<std::size_t>(std::ranges::count(directive.prefix, '*'));
    directive.argument = argument++;
    if (directive.prefix.find('$') != std::string::npos)
      directive.unsupported = "numbered arguments";
    else if (flags.find('\'') != std::string::npos)
      directive.unsupported = "the ' flag";
    else if (precision.find('*') != std::string::npos)
      directive.unsupported = "a precision of *";
    else if (directive.conversion == 'n')
      directive.unsupported = "the n conversion";
    else if (!directive.size.empty() && directive.size != "h" && directive.size != "l" && directive.size != "ll")
      directive.unsupported = "the size '" + directive.size + "'";
    directives.push_back(std::move(directive));
  }
  return directives;
}

bool respell(Editor& editor, const PrintfCall& call, const Directive& directive, const std::string& ending,
             const std::string& cast, Fix& fix) {
  const auto sign = std::ranges::find(call.percentSigns, directive.begin, &PercentSign::index);
  if (sign == call.percentSigns.end() || !call.argumentsKnown || directive.argument >= call.arguments.size())
    return false;
  Location place = sign->location;
  place.end = place.begin + static_cast<std::uint32_t>(directive.text.size());
  // The directive may be put together from pieces, as with PRIu64.
  if (editor.text(place) != directive.text) return false;
  std::string prefix = directive.prefix;
  std::erase(prefix, '\'');
  if (prefix + ending != directive.text) fix.edits.push_back({place, prefix + ending});
  if (cast.empty()) return true;
  const PrintfArgument& argument = call.arguments[directive.argument];
  if (!argument.location.valid()) return false;
  const std::string written = editor.text(argument.location);
  fix.edits.push_back({argument.location, "(" + cast + ")" + (argument.compound ? "(" + written + ")" : written)});
  return true;
}

} // namespace warplint::checks
