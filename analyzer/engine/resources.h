// Asks the toolkit's compiler how many registers the kernels of a unit need.
#pragma once

#include "engine/cache.h"
#include "engine/unit_loader.h"
#include "model/project_facts.h"

namespace warplint::engine {

struct UnitResources {
  std::vector<KernelResources> kernels;
  std::string failure;
};

/// Empty if the toolkit has no compiler.
std::string compilerIn(const std::string& toolkit);
/// Include folders, macros and the standard, as nvcc and Clang both accept them.
std::vector<std::string> commonFlags(const ParseRequest& request);
UnitResources measureResources(const StoredUnit& stored, const Cache& cache);

} // namespace warplint::engine
