#include "checks/rule_context.h"

namespace warplint::checks {
namespace {

std::optional<Fix> nameTheType(Editor& editor, const Launch& /*site*/, const Claim& claim) {
  const Location& comma = claim.place;
  const ScannedFile* file = editor.file(comma.file);
  if (file == nullptr) return std::nullopt;
  const std::size_t open = file->tokenAt(comma.begin) - 1;
  if (file->text(open) != "(" || file->isName(open - 1)) return std::nullopt;
  // Only where the result is a dim3 anyway: between the chevrons, or in a dim3's declaration.
  const std::string_view before = file->text(open - 1);
  if (before != "<" && before != "," && file->text(open - 3) != "dim3") return std::nullopt;
  return Fix{"construct a dim3", Applicability::Unsafe, {{file->at(file->tokens[open].begin), "dim3"}}};
}

void check(LaunchContext& context) {
  const LaunchView& launch = context.launch;
  for (const auto* dimensions : {&launch.block, &launch.grid}) {
    if (launch.terms.integerOf((*dimensions)[1].value) != 1) continue;
    const auto comma = launch.explainer().commaIn((*dimensions)[0].traced);
    if (!comma) continue;
    context
        .report("the launch uses a dim3 made from a comma expression, which keeps only its last value",
                {{*comma, "this is the comma operator, not a list of dimensions"}})
        .place = *comma;
    return;
  }
}

} // namespace

extern const Rule kDim3Comma{
    .name = "dim3-comma",
    .severity = Severity::Error,
    .summary = "A comma expression stands where a dim3 was meant",
    .explanation = R"~(`(16, 16)` is the comma operator: it yields 16, and the `dim3` gets one dimension. The launch
succeeds with a fraction of its threads.)~",
    .fix = R"~(Unsafe. Writes `dim3(a, b)`.)~",
    .faulty = R"~(__global__ void clear(float* image, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) image[y * width + x] = 0;
}

cudaError_t run(float* image, int width, int height) {
  dim3 block = (16, 16);
  clear<<<dim3((width + 15) / 16, (height + 15) / 16), block>>>(image, width, height);
  return cudaGetLastError();
}
)~",
    .correct = R"~(__global__ void clear(float* image, int width, int height) {
  int x = blockIdx.x * blockDim.x + threadIdx.x;
  int y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height) image[y * width + x] = 0;
}

cudaError_t run(float* image, int width, int height) {
  dim3 block = dim3(16, 16);
  clear<<<dim3((width + 15) / 16, (height + 15) / 16), block>>>(image, width, height);
  return cudaGetLastError();
}
)~",
    .rootCause = true,
    .checkLaunch = check,
    .mend = nameTheType,
};

} // namespace warplint::checks
