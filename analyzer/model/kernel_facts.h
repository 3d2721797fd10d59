// What a kernel's body does under one launch configuration.
#pragma once

#include "model/finding.h"

#include <cstdint>
#include <optional>
#include <string>

namespace warplint {

/// The kernel expects positions along an axis that the launch leaves at 1.
struct IdleAxis {
  std::size_t axis = 0;
  std::optional<std::int64_t> extent;
  std::string builtGrid; ///< A dim3 at the launch that has this axis and the same x, and is never used.
};

/// The launch has several blocks or threads along an axis that the kernel never reads.
struct UnreadAxis {
  std::size_t axis = 0;
  bool ofGrid = false;
  std::int64_t count = 0; ///< 0 if it is not known.
  Location write;
};

/// Elements that a rounded-down grid never reaches.
struct Leftover {
  std::string extent;
  std::optional<std::int64_t> count;
  std::string divisor;
  Location division;    ///< Valid if it can be edited.
  bool guarded = false; ///< The kernel tests its index against the extent.
};

/// Threads past the data that touch memory.
struct SpareThreads {
  std::string extent;
  std::optional<std::int64_t> count;
  Location access;
  bool offByOne = false; ///< The kernel tests `index <= extent`.
};

struct Overflow {
  std::int64_t reaches = 0;
  bool isSigned = false;
  Location place;
  Location product; ///< Valid if widening this product's first factor is enough.
};

struct SharedOverrun {
  std::string array;
  std::int64_t length = 0;
  std::int64_t index = 0;
  Location access;
};

struct HostPointer {
  std::string what; ///< "the stack variable 'data'".
  Location origin;
  Location access;
};

struct KernelFacts {
  bool prints = false;
  std::int64_t staticSharedBytes = 0;
  Location dynamicSharedAccess;                   ///< Valid if some thread uses extern __shared__ memory.
  std::int64_t dynamicSharedNeeded = 0;           ///< A lower bound.
  std::optional<std::int64_t> dynamicSharedGiven; ///< For the same input, where that is not constant.
  bool dynamicSharedNeedIsExact = false;          ///< Every access was bounded.
  Location partialShuffle;
  Location halvingLoop;
  std::optional<IdleAxis> idleAxis;
  std::optional<UnreadAxis> unreadAxis;
  std::optional<Leftover> leftover;
  std::optional<SpareThreads> spareThreads;
  std::optional<Overflow> overflow;
  std::optional<SharedOverrun> sharedOverrun;
  std::optional<HostPointer> hostPointer;
};

} // namespace warplint
