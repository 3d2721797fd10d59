// Finds the CUDA toolkit and PyTorch by looking at folders. No program is run.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warplint::project {

/// The folder at or below `folder` that holds include/cuda_runtime.h; empty if there is none.
std::string toolkitAt(const std::string& folder);
/// Empty if the machine has none.
std::string findToolkit(const std::string& root);
/// The include folders of PyTorch and its Python; none if the active environment lacks it.
std::vector<std::string> findTorch(const std::string& root);

/// Whether `name`, as written in an #include, belongs to C, C++, POSIX or CUDA.
bool isPlatformHeader(std::string_view name);

} // namespace warplint::project
