#include "checks/edits/stream_argument.h"

namespace warplint::checks {

std::optional<Fix> launchOn(const Launch& launch, const std::string& stream) {
  const auto& [grid, block, shared, written] = launch.arguments;
  if (stream.empty() || !block.valid()) return std::nullopt;
  const Location& last = shared.valid() ? shared : block;
  const Edit edit = written.valid() ? Edit{written, stream}
                                    : Edit{{last.file, last.end, last.end}, (shared.valid() ? ", " : ", 0, ") + stream};
  return Fix{"launch on '" + stream + "'", Applicability::Unsafe, {edit}};
}

} // namespace warplint::checks
