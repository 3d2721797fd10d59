// What several rules need to know about the guards of a kernel.
#pragma once

#include "checks/rule_context.h"

namespace warplint::checks {

/// A test `index < limit`, where the index depends on the thread's position and the limit does not.
struct Bound {
  TermId index = kNoTerm;
  TermId limit = kNoTerm;
};
std::vector<Bound> boundsIn(Terms& terms, TermId guard);

/// Whether a witness of the guard is one that callers can be expected to produce. It is not if the guard has a switch
/// that the host leaves open, or bounds `index` by an input: callers may well keep to what the kernel needs of those.
/// The inputs in `fixed` are sorted, and count as known.
bool needsNoSpecialInput(LaunchView& launch, TermId guard, TermId index = kNoTerm, std::span<const TermId> fixed = {});

/// Whether the kernel steps along the axis by itself, so that any grid covers its data.
bool stridesAlong(const LaunchView& launch, std::size_t axis);

/// The bits of the thread's position that the address and the stored value depend on.
std::uint32_t positionOf(Terms& terms, const Access& access);

/// Of the __shared__ arrays that the kernel reads; the compiler drops the others.
std::int64_t staticSharedBytes(const LaunchView& launch);

} // namespace warplint::checks
