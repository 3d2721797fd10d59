// Builds a program with nvcc alone.
#pragma once

#include "gpu/machine.h"
#include "gpu/project.h"

namespace warplint::verify {

struct BuildRequest {
  fs::path tree;     ///< The copy, in which relative paths start.
  fs::path original; ///< Searched last, for headers that lie outside the project.
  fs::path output;
  int architecture = 0;
  std::map<std::string, std::string> environment;
  std::vector<std::string> compileFlags; ///< For what the program needs beside the toolkit.
  std::vector<std::string> linkFlags;
};

/// Stands at the top of the copy, in the place of a harness's first unit.
inline constexpr std::string_view harnessName = "warplint-harness.cu";

/// Adds the flags for the PyTorch that `python3` has. Says whether there is one.
bool addTorch(BuildRequest& request);

/// Of the step that failed, or else of the last.
Ending buildWithNvcc(const Toolkit& toolkit, const Program& program, const BuildRequest& request);

} // namespace warplint::verify
