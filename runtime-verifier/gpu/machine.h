// The GPU and the CUDA toolkit. Both are looked for only when the verifier runs.
#pragma once

#include "base/system.h"

#include <span>
#include <string_view>

namespace warplint::verify {

struct Gpu {
  std::string unusable; ///< The reason; empty if there is a GPU.
  std::string name;
  int architecture = 0; ///< 90 for sm_90.
  int cudaRelease = 0;  ///< The newest major release of CUDA that the driver runs.
};

Gpu findGpu();

struct Toolkit {
  fs::path nvcc;
  std::string about;   ///< What it says of its version.
  int cudaRelease = 0; ///< 0 if nvcc does not say.
  fs::path addr2line;
  fs::path cuptiHeaders;
  fs::path cuptiLibrary;
  fs::path sanitizer; ///< Empty if it is not installed.
};

/// Throws an Error that says what to install.
Toolkit findToolkit();

struct EmbeddedFile {
  std::string_view name;
  std::string_view text;
};

/// The files of tracer/, which the build copies into the program.
std::span<const EmbeddedFile> tracerSources();

/// Writes the sources into `folder`, and compiles them unless the cache has that done. Returns the library.
fs::path buildTracer(const Toolkit& toolkit, const fs::path& folder);

} // namespace warplint::verify
