#include "checks/rule_context.h"

namespace warplint::checks {
namespace {

bool readsLastError(std::string_view code) {
  return code.find("cudaGetLastError") != std::string_view::npos ||
         code.find("cudaPeekAtLastError") != std::string_view::npos;
}

/// A check that other flags would compile.
std::optional<Note> debugOnlyCheck(RuleContext& context, const Launch& launch) {
  constexpr std::uint32_t kReach = 2000;
  const Location rest{
      launch.location.file, launch.location.end,
      std::min(launch.location.end + kReach, std::max(launch.functionLocation.end, launch.location.end))};
  const std::string after = context.editor.text(rest);
  for (const Location& skipped : launch.surroundings->inactiveCode) {
    const bool follows = skipped.file == rest.file && rest.begin <= skipped.begin && skipped.begin < rest.end;
    const std::string code = context.editor.text(skipped);
    const std::size_t name = code.find("#define ");
    const std::string macro =
        name == std::string::npos ? "" : code.substr(name + 8, code.find_first_of("( \r\n", name + 8) - name - 8);
    if (readsLastError(code) && (follows || (!macro.empty() && after.find(macro) != std::string::npos)))
      return Note{{skipped.file, skipped.begin, skipped.begin}, "a check is here, but the flags in force leave it out"};
  }
  const std::size_t assertion = after.find("assert(");
  if (assertion == std::string::npos ||
      !readsLastError(after.substr(assertion, after.find(';', assertion) - assertion)))
    return std::nullopt;
  const auto offset = static_cast<std::uint32_t>(rest.begin + assertion);
  return Note{{rest.file, offset, offset}, "this assert checks only in builds without NDEBUG"};
}

void check(RuleContext& context) {
  for (const Launch& launch : context.facts.launches) {
    const auto& lapse = launch.unchecked ? launch.unchecked : launch.checkedLate;
    if (!lapse) continue;
    Finding& finding = context.report(
        launch,
        launch.unchecked ? "the launch is not checked; if it is refused, the program goes on as if the kernel had run"
                         : "the launch is not checked before the next CUDA call",
        lapse->notes);
    if (const auto note = debugOnlyCheck(context, launch)) finding.notes.push_back(*note);
    finding.fix = context.editor.checkLaunch(launch);
  }
}

} // namespace

extern const Rule kUncheckedLaunch{
    .name = "unchecked-launch",
    .severity = Severity::Warning,
    .summary = "Nothing reads the launch's status, so a refusal would pass unseen",
    .explanation =
        R"~(Only a used result of `cudaGetLastError` or `cudaPeekAtLastError` checks a `<<<>>>` launch; an API
launch may also use its own status. A checked synchronize or copy is not enough, as both return
`cudaSuccess` after a refused launch. A discarded `cudaGetLastError()` erases the error.

One check covers all the launches before it. Checks in macros, wrappers, lambdas, destructors and
callers count, in other files too. Paths that abort, exit with failure, throw or handle another CUDA
failure need none. Name wrappers whose bodies are out of sight under `check-wrappers`. With `check:
immediately`, the check must come before the next CUDA call.)~",
    .fix = R"~(Safe. Adds the check that the file already uses, or else a small macro, once.)~",
    .faulty = R"~(__global__ void clear(float* data, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) data[i] = 0;
}

cudaError_t run(float* data, int n) {
  clear<<<(n + 255) / 256, 256>>>(data, n);
  return cudaDeviceSynchronize();
}
)~",
    .correct = R"~(__global__ void clear(float* data, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) data[i] = 0;
}

cudaError_t run(float* data, int n) {
  clear<<<(n + 255) / 256, 256>>>(data, n);
  if (cudaError_t status = cudaGetLastError()) return status;
  return cudaDeviceSynchronize();
}
)~",
    .check = check,
};

} // namespace warplint::checks
