#include "checks/rule_context.h"

namespace warplint::checks {
namespace {

std::optional<Fix> roundUp(Editor& editor, const Location& division) {
  const ScannedFile* file = editor.file(division.file);
  if (file == nullptr) return std::nullopt;
  std::size_t slash = file->tokenAt(division.end) - 1;
  for (; slash > file->tokenAt(division.begin) && file->text(slash) != "/"; --slash)
    if (file->text(slash) == ")") slash = file->partnerOfParenthesis(slash).value_or(slash);
  if (file->text(slash) != "/") return std::nullopt;
  const Location extent{division.file, division.begin, file->tokens[slash - 1].end};
  const std::string divisor = editor.text({division.file, file->tokens[slash + 1].begin, division.end});
  return Fix{"round the grid up",
             Applicability::Unsafe,
             {{extent, fmt::format("({} + {} - 1)", editor.text(extent), divisor)}}};
}

void check(RuleContext& context) {
  context.forFirst(
      [](const Configuration& each) { return each.body.leftover.has_value(); },
      [&](const Launch& launch, const Configuration& found) {
        const Leftover left = found.body.leftover.value_or(Leftover{});
        Finding& finding = context.report(
            launch,
            left.count
                ? fmt::format("the grid rounds {} / {} down, so the last {} elements get no thread", left.extent,
                              left.divisor, *left.count)
                : fmt::format("the grid rounds down, so the last elements get no thread unless {} is a multiple of {}",
                              left.extent, left.divisor));
        if (left.division.valid()) finding.notes.push_back({left.division, "this division drops the remainder"});
        if (left.guarded) finding.fix = roundUp(context.editor, left.division);
      });
}

} // namespace

extern const Rule kGridTruncation{
    .name = "grid-truncation",
    .severity = Severity::Warning,
    .summary = "The grid rounds down, so the last elements are never reached",
    .explanation = R"~(`n / 256` leaves up to 255 elements without a thread, and `ceil(n / 256)` on integers rounds
nothing. The rule is silent if the kernel strides, if the size is known or asserted to divide
evenly, or if the host computes the remainder to deal with it. For a size that is unknown, the
kernel must guard by it, which shows that any size is expected.)~",
    .fix = R"~(Unsafe. Rounds the division up, if the kernel guards its index.)~",
    .faulty = R"~(__global__ void clear(float* data, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) data[i] = 0;
}

cudaError_t run(float* data, int n) {
  clear<<<n / 256, 256>>>(data, n);
  return cudaGetLastError();
}
)~",
    .correct = R"~(__global__ void clear(float* data, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) data[i] = 0;
}

cudaError_t run(float* data, int n) {
  clear<<<(n + 256 - 1) / 256, 256>>>(data, n);
  return cudaGetLastError();
}
)~",
    .check = check,
};

} // namespace warplint::checks
