// What rules know of a project beyond the code that leads to a launch. It depends on the project alone.
#pragma once

#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

namespace warplint {

/// From the text of every file.
struct Habits {
  std::uint32_t launchers = 0; ///< Functions with a launch, in files without main.
  std::uint32_t launchersThatSetDevice = 0;
  std::uint32_t withDeviceGuard = 0; ///< Files that name one of PyTorch's.
  bool usesTensors = false;
  bool enablesPeerAccess = false;

  auto fields() { return std::tie(launchers, launchersThatSetDevice, withDeviceGuard, usesTensors, enablesPeerAccess); }
};

/// As the toolkit's compiler reports it.
struct KernelResources {
  std::string name; ///< Demangled, with its parameters.
  std::string architecture;
  std::int64_t registers = 0;

  auto fields() { return std::tie(name, architecture, registers); }
};

} // namespace warplint
