// The project's own files that a program is compiled from, and texts made from them.
#pragma once

#include "gpu/project.h"

namespace warplint::verify {

/// The units and all that they include from the project, by relative path. Every source if there are no units.
Texts sourcesOf(const Project& project, const std::string& version, const std::vector<Unit>& units);

/// The harness, as a file at the top of the project.
std::string harnessFile(const Harness& harness);
/// The same with the original's sources and macros inside it, so that nvcc needs nothing else.
std::string standaloneHarness(const Project& project, const Harness& harness);
bool isGenerated(std::string_view contents);

/// Why a thread of these sources cannot be given another position; empty if it can.
std::string hiddenPositions(const Texts& sources);
bool usesWarps(const Texts& sources);
/// Each use of threadIdx.x and its kind goes through tracer/pieces.cuh.
std::string withWrappedPositions(const std::string& source);

} // namespace warplint::verify
