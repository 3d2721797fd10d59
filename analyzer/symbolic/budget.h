// Every limit of the symbolic run. None counts time, so that all machines give the same answers. Past a limit, a
// value becomes unknown or a gap is left; neither can turn an unknown answer into a proof.
#pragma once

#include <cstddef>
#include <cstdint>

namespace warplint::symbolic::budget {

// One run from an entry point.
constexpr std::size_t kHostSteps = 600'000;
constexpr std::size_t kTermsOfShortRun = 6'000;    ///< Up to here, nothing is left out to save time.
constexpr std::size_t kTermsOfCostlyRun = 50'000;  ///< Callers further up are then asked only for a check.
constexpr std::size_t kTermsOfLongRun = 900'000;   ///< No further call is entered.
constexpr std::size_t kTermsOfOnwardRun = 100'000; ///< Likewise, where the launches leave nothing to their callers.
constexpr std::size_t kTermsToReadKernel = 2'000'000;
constexpr std::size_t kMostTerms = 2'500'000;   ///< The run ends.
constexpr std::size_t kTermsOfDuties = 200'000; ///< For the questions about checks and waits.

// Kernels.
constexpr std::size_t kKernelSteps = 200'000;
constexpr std::size_t kStepsToRereadKernel = 20'000;   ///< For one launch of one kernel, with other arguments.
constexpr std::size_t kTermsToRereadKernels = 100'000; ///< For all that a caller in another file launches.
constexpr std::size_t kKernelRecords = 6'000;

// One replay of a block.
constexpr std::size_t kReplayWork = 600'000;
constexpr std::size_t kReplayWorkOfLaunch = 500'000; ///< In one run; past it, no other instance or arguments get one.
constexpr std::int64_t kTripsReplayed = 12;          ///< Of a loop with a barrier; of a longer one, two.
constexpr std::int64_t kLastTripReplayed = 1024;     ///< Of any other, whose trips are sampled.

// Calls.
constexpr std::size_t kDeepestCall = 40;
constexpr unsigned kDeepestHelper = 6;
constexpr long kDeepestRecursion = 8; ///< With constant arguments; else once.
constexpr std::uint32_t kLargestHelper = 600;
constexpr unsigned kDeepestCalleeChoice = 48;
constexpr std::size_t kMostEscaped = 32;
constexpr std::size_t kCheapCall = 150;
constexpr unsigned kMostVisits = 40;
constexpr unsigned kInstancesAbroad = 4;

// Loops.
constexpr std::int64_t kMostTrips = 130;
constexpr std::int64_t kMostCountedTrips = 40; ///< Of a loop that counts by one.
constexpr std::size_t kStepsForQuietLoop = 2'500;
constexpr std::size_t kStepsForBusyLoop = 30'000;
constexpr unsigned kDeepestUnrolled = 4;
constexpr unsigned kWideningRounds = 6;

// Values.
constexpr std::uint32_t kDeepestTrace = 80;
constexpr std::uint32_t kDeepestValue = 1'500;
constexpr unsigned kEntriesOfAggregate = 96;
constexpr std::uint32_t kPointerChoices = 4;
constexpr unsigned kRecordChoices = 8;

// The configurations of one execution of a launch.
constexpr unsigned kConfigurations = 256;
constexpr unsigned kDeadEnds = 1'024;
constexpr std::size_t kChoicesPerRun = 2'000;
constexpr long kViewsOfOneShape = 6; ///< Of one kernel with one block, in one run, that kernel rules ask about.

// The prover.
constexpr std::size_t kSearchWork = 3'000;
constexpr std::size_t kRepairWork = 100'000;
constexpr unsigned kRepairSteps = 200;
constexpr unsigned kSolverWork = 40'000;           ///< Z3's rlimit for one question.
constexpr std::size_t kSolverInputPerRun = 20'000; ///< In terms; a question that reaches Z3's limit counts extra.
constexpr std::size_t kLargestSolverInput = 4'000; ///< In terms.
constexpr std::uint32_t kDeepestAssumption = 64;

} // namespace warplint::symbolic::budget
