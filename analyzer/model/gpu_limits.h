// The limits that every supported GPU shares, and those that depend on the architecture.
#pragma once

#include <array>
#include <cstdint>

namespace warplint::gpu {

constexpr std::int64_t kWarpSize = 32;
constexpr std::int64_t kMaxThreads = 1024;
constexpr std::array<std::int64_t, 3> kMaxBlock{1024, 1024, 64};
constexpr std::array<std::int64_t, 3> kMaxGrid{2147483647, 65535, 65535};
constexpr std::int64_t kKilobyte = 1024;
constexpr std::int64_t kDefaultSharedBytes = 48 * kKilobyte;
constexpr std::int64_t kLargestSharedBytes = 227 * kKilobyte;
constexpr std::int64_t kRegistersOfBlock = 64 * kKilobyte;
constexpr std::int64_t kRegistersOfThread = 255;
constexpr std::size_t kMaxPrintfArguments = 32;
constexpr std::array<char, 3> kAxisNames{'x', 'y', 'z'};

/// The shared memory that a block can opt in to; 86 stands for sm_86.
constexpr std::int64_t optInSharedBytes(std::uint32_t architecture) {
  if (architecture < 70) return kDefaultSharedBytes;
  if (architecture < 75) return 96 * kKilobyte;
  if (architecture == 75) return 64 * kKilobyte;
  if (architecture == 80 || architecture == 87) return 163 * kKilobyte;
  if (architecture < 90 || architecture / 10 == 12) return 99 * kKilobyte;
  return kLargestSharedBytes;
}

} // namespace warplint::gpu
