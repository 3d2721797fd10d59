// Questions about the values that a launch gets at run time.
#pragma once

#include "checks/rule_context.h"

namespace warplint::checks {

// Sizes for LaunchView::withExample().
/// Several blocks' worth, which no block divides. Round ones follow, for code that takes no others.
inline const std::vector<std::int64_t> kOddSizes{4099, 1021, 251, 61, 4096, 1024, 256, 64, 13, 16, 4, 3, 2, 1};
inline const std::vector<std::int64_t> kRoundSizes{2048, 256, 128, 64, 32, 16, 8};

/// Small values of the inputs of `value`, none below `least` or above `largest`, that meet `goal`.
std::optional<Assignment> inputsThatGive(LaunchView& launch, TermId value, const Conditions& goal, std::int64_t least,
                                         std::int64_t largest);

/// Whether each input of the term is one of `inputs`, which are sorted.
bool followsFrom(LaunchView& launch, TermId term, std::span<const TermId> inputs);

/// A dim3 that is unknown as a whole was chosen by the caller, who is the one to bound it.
bool isConfiguredByCaller(const LaunchView& launch);

enum class Meaning : std::uint8_t { Unclear, Threads, Blocks };
/// What a variable counts, by its name.
Meaning meaningOf(std::string_view name);

/// The input's name in lower case; empty if it has none.
std::string lowerNameOf(LaunchView& launch, TermId input);

/// Whether the program chooses the value, and so can keep it within the limits: a number of threads or blocks, or a
/// variable that it sets out of sight.
bool isChosenByProgram(LaunchView& launch, TermId input);

} // namespace warplint::checks
