// Runs a kernel's trace on numbers, for some threads of one block, to see in what order they meet barriers and touch
// shared memory. What it shows does happen; it proves nothing about the threads and trips that it leaves out.
#pragma once

#include "cuda/launch_view.h"

namespace warplint::cuda {

struct BlockReplay {
  struct Thread {
    std::array<std::int64_t, 3> position{};
    std::int64_t warp = 0;

    /// "37" or "(5, 1)".
    [[nodiscard]] std::string text(const Extent& block) const;
  };
  /// The parts of a guard that the numbers do not decide, which are taken to hold.
  struct Presumption {
    Conditions parts;
    bool byThread = false; ///< Some depend on data that each thread has for itself.
  };
  struct Touch {
    std::uint32_t access = 0;
    std::uint32_t thread = 0;
    std::uint32_t phase = 0;     ///< Rises with each barrier that may be one of the block.
    std::uint32_t warpPhase = 0; ///< Rises with any barrier.
    std::int64_t offset = 0;
    std::uint64_t stored = 0; ///< A digest; equal values have equal ones.
  };
  /// One execution of a barrier of the block.
  struct Meeting {
    std::uint32_t barrier = 0;
    std::vector<std::uint32_t> arrive;
    std::vector<std::uint32_t> pass; ///< Those that surely do not.
  };

  std::vector<Thread> threads;
  std::vector<Touch> touches; ///< In the order of the kernel's steps.
  std::vector<Meeting> meetings;
  std::map<TermId, Presumption> presumptions; ///< By guard.
  std::set<std::uint32_t> blurred;            ///< The objects that have writes which could not be replayed.
  bool leavesArray = false;                   ///< The kernel is not meant for this example, or has another fault.
  bool cutShort = false;
};

enum class Block : std::uint8_t { First, Last };

/// The inputs that decide which thread takes which of these steps, and where.
std::vector<TermId> inputsOfBlockSteps(LaunchView& launch, bool withAccesses);
/// False once the launch has had its share of the run with other kernels or arguments.
bool mayReplayAccesses(LaunchView& launch);
/// Empty unless the block's size is known.
BlockReplay replayBlock(LaunchView& launch, Block block, bool withAccesses);

} // namespace warplint::cuda
