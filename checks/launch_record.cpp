#include "checks/launch_record.h"

#include <algorithm>

namespace warplint::checks {

void Judgement::absorb(Judgement other) {
  std::ranges::move(other.configurations, std::back_inserter(configurations));
  std::ranges::move(other.claims, std::back_inserter(claims));
  gaps.merge(other.gaps);
  everyConfiguration &= other.everyConfiguration;
  for (const auto flag : {&Judgement::reached, &Judgement::captured, &Judgement::inLoop, &Judgement::someKernelRead,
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

} // namespace warplint::checks
