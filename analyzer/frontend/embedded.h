// The files that cmake/Embed.cmake puts in the program: builtin/, and Clang's own headers under clang/.
#pragma once

#include <span>
#include <string_view>

namespace warplint::frontend {

struct EmbeddedFile {
  std::string_view name;
  std::string_view text;
};

std::span<const EmbeddedFile> embeddedFiles();
/// Changes whenever one of the files does.
std::string_view embeddedDigest();

} // namespace warplint::frontend
