#include "checks/launch_record.h"

#include <algorithm>

namespace warplint::checks {

void Emptiness::absorb(const Emptiness& other) {
  for (std::size_t which = 0; which < arguments.size(); ++which) {
    Argument& own = arguments[which];
    const Argument& added = other.arguments[which];
    if (own.shape != added.shape) own.shape = Shape::Unknown;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (!added.mayBeZero[axis]) continue;
      own.extents[axis] = !own.mayBeZero[axis] || own.extents[axis] == added.extents[axis] ? added.extents[axis] : "";
      own.mayBeZero[axis] = true;
    }
  }
}

void Judgement::absorb(Judgement other) {
  if (emptiness && other.emptiness) emptiness->absorb(*other.emptiness);
  if (!emptiness) emptiness = std::move(other.emptiness);
  errors.absorb(std::move(other.errors));
  std::ranges::move(other.configurations, std::back_inserter(configurations));
  std::ranges::move(other.claims, std::back_inserter(claims));
  gaps.merge(other.gaps);
  everyConfiguration &= other.everyConfiguration;
  for (const auto flag : {&Judgement::reached, &Judgement::captured, &Judgement::besideCapture, &Judgement::waitMayHang,
                          &Judgement::inLoop, &Judgement::sizesLost, &Judgement::someKernelRead,
                          &Judgement::someKernelUnread, &Judgement::kernelUnknown})
    this->*flag |= other.*flag;
  for (const auto& [own, added] : {std::pair(&check, &other.check), std::pair(&wait, &other.wait)}) {
    own->missed |= added->missed;
    own->leftToCaller |= added->leftToCaller;
    if (!own->gap) own->gap = std::move(added->gap);
  }
  if (!obstacle) obstacle = std::move(other.obstacle);
  if (!cutOff) cutOff = std::move(other.cutOff);
}

bool Launch::hasClaim(std::string_view rule) const {
  return std::ranges::any_of(claims, [&](const Claim& each) { return each.rule->name == rule; });
}

} // namespace warplint::checks
