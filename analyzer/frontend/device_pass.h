// Decides whether a file has to be parsed a second time, with __CUDA_ARCH__ defined.
#pragma once

#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

namespace warplint::frontend {

/// A project file of the host pass.
struct PreprocessedFile {
  std::string_view text;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> inactive; ///< From the '#' of a branch that was left out.
};

/// Whether __CUDA_ARCH__ decides, directly or through macros, which printf calls there are.
bool printfDependsOnArchitecture(const std::vector<PreprocessedFile>& files);

} // namespace warplint::frontend
