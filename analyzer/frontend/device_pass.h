// Finds what __CUDA_ARCH__ decides: printf calls, which take a second parse, and launch bounds, which then go unjudged.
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

/// For each piece of the files' text, whether __CUDA_ARCH__ decides that it is there, or the value of a name in it.
std::vector<bool> dependsOnArchitecture(const std::vector<PreprocessedFile>& files,
                                        const std::vector<std::string_view>& pieces);

} // namespace warplint::frontend
