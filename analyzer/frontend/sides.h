// What __CUDA_ARCH__ decides. A file is parsed with it defined, and once more without only if the host's code differs.
#pragma once

#include "model/ir.h"

#include <map>
#include <string_view>

namespace warplint::frontend {

struct PreprocessedFile {
  std::string_view text;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> inactive; ///< From the '#' of a branch that was left out.
};

/// The project's files of one pass, by path.
using PreprocessedFiles = std::map<std::string_view, PreprocessedFile>;

/// Marks the device code that differs between GPUs, and drops launch bounds that do. Returns whether __CUDA_ARCH__ may
/// decide anything that the host runs.
bool settleSides(ir::Unit& unit, const PreprocessedFiles& files);

/// The kernels and printf calls of `host` become those of `device`.
void joinSides(ir::Unit& host, ir::Unit device, const ParseRequest& request);

} // namespace warplint::frontend
