// The macro for a file that has no check of its own, and where it goes.
#include "checks/edits/file_checks.h"

#include <fmt/core.h>

namespace warplint::checks {

std::uint32_t FileChecks::placeForDirectives(std::uint32_t offset) const {
  const FileOutline& own = text.own();
  const std::uint32_t firstCode = own.code.front().offset;
  const auto serves = [&](std::uint32_t branch) { return isCovered({own.branches[branch]}, own.testsAt(offset)); };
  // After the last #include ahead of all code, and under as few #if lines as can be.
  const Inclusion* last = nullptr;
  for (const Inclusion& each : own.inclusions) {
    const std::string_view line = file_.text({file_.path, each.offset, file_.lineStop(each.offset)});
    if (each.offset < firstCode && serves(each.branch) && line.find("/*") == std::string_view::npos &&
        !line.ends_with('\\') &&
        (last == nullptr || own.branches[each.branch].size() <= own.branches[last->branch].size()))
      last = &each;
  }
  if (last != nullptr)
    return file_.lineStop(last->offset) + static_cast<std::uint32_t>(file_.newline(last->offset).size());
  if (!serves(own.code.front().branch) || !file_.startsLine(firstCode)) return 0;
  // Keep the comment of the first declaration with it.
  const std::uint32_t declaration = file_.lineStart(firstCode);
  std::uint32_t start = declaration;
  while (start > 0 && file_.text({file_.path, file_.lineStart(start - 1), start}).starts_with("//"))
    start = file_.lineStart(start - 1);
  return start != 0 ? start : declaration; // A comment at the very top is the file's.
}

/// A header of the system must not come to stand inside a namespace, a class or a function.
bool FileChecks::mayInclude() const {
  const ProjectIndex& index = text.outlines.index;
  const std::vector<std::string> includers = index.includers(file_.path);
  return std::ranges::none_of(includers, [&](const std::string& includer) {
    return std::ranges::any_of(text.outlines.of(includer).inclusions, [&](const Inclusion& each) {
      return each.nested && std::ranges::count(includers, index.included(includer, each.name)) != 0;
    });
  });
}

std::optional<Check> FileChecks::added(std::uint32_t offset, bool exits) const {
  const auto success = names.spell("Success", offset);
  const auto describe = names.spell("GetErrorString", offset);
  if (!success || !describe) return std::nullopt;
  const char* runtime = success->starts_with("cuda") ? "CUDA" : success->starts_with("hip") ? "HIP" : "GPU";
  const std::string name = fmt::format("{}_CHECK_OR_{}", runtime, exits ? "EXIT" : "WARN");
  Check check{.source = Check::Source::Added, .before = name + "(", .after = ")", .goesOn = !exits};
  if (text.isDefinedAt(name, offset)) return check;

  const std::uint32_t place = placeForDirectives(offset);
  std::vector<std::string> lines;
  for (const std::string header : {"stdio", "stdlib"})
    if ((exits || header == "stdio") &&
        !text.includesAt([&](std::string_view each) { return isStandardHeader(each, header); }, place + 1))
      lines.push_back("#include <" + header + ".h>");
  if (!lines.empty() && !mayInclude()) return std::nullopt;
  if (place != 0 || !lines.empty()) lines.emplace_back();
  // Two files that each got one may meet in a unit.
  const bool guarded = text.outlines.index.includers(file_.path).size() > 1 ||
                       (!file_.path.ends_with(".cu") && !file_.path.ends_with(".cpp"));
  if (guarded) lines.push_back("#ifndef " + name);
  lines.push_back("#define " + name + "(call) \\");
  const auto addLine = [&, step = file_.indentStep()](int depth, const std::string& code) {
    lines.emplace_back();
    for (int i = 0; i < depth; ++i) lines.back() += step;
    lines.back() += code;
  };
  addLine(1, "do { \\");
  addLine(2, names.spell("Error_t", offset).value_or("auto") + " gpu_status_ = (call); \\");
  addLine(2, fmt::format("if (gpu_status_ != {}) {{ \\", *success));
  addLine(3, fmt::format(R"(fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, {}(gpu_status_)); \)", *describe));
  if (exits) addLine(3, "exit(EXIT_FAILURE); \\");
  addLine(2, "} \\");
  addLine(1, "} while (0)");
  if (guarded) lines.emplace_back("#endif");
  if (file_.lineStop(place) != place) lines.emplace_back();
  std::string definition;
  for (const std::string& line : lines) definition += line + file_.newline(place);
  check.setUp = {{file_.at(place), definition}};
  return check;
}

} // namespace warplint::checks
