// Whether 32-bit index arithmetic holds for a launch whose sizes are numbers.
#pragma once

#include "checks/questions/guards.h"

namespace warplint::checks {

struct Overflow {
  std::string message;
  Location arithmetic;
  bool throughVariable = false;
  std::int64_t reaches = 0;
};

std::optional<Overflow> findOverflow(LaunchView& launch, const cuda::Index& index);
/// Adds the note, and what widenProduct() needs.
void describeOverflow(const Overflow& overflow, Claim& claim);
std::optional<Fix> widenProduct(Editor& editor, const Launch& site, const Claim& claim);

} // namespace warplint::checks
