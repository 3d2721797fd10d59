#pragma once

#include "gpu/gpu_lab.h"

namespace warplint::verify {

struct Options {
  std::vector<std::string> files;
  std::vector<std::string> lintOptions; ///< Passed on to warplint.
  std::string plan;
  std::string root;
  std::string before;
  std::string after;
  std::string record;
  std::string keepHarness;
  Recipe recipe;
  bool json = false;
  bool help = false;
  bool version = false;
};

/// Throws an Error that names the argument at fault.
Options parseOptions(const std::vector<std::string>& arguments);

std::string_view usage();

} // namespace warplint::verify
