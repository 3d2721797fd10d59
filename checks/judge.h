// Puts the rules' questions to one run, and keeps account of what could not be answered.
#pragma once

#include "checks/launch_record.h"
#include "cuda/host_view.h"

namespace warplint::checks {

/// For each launch of `focus` that the run reached, or may have reached in code that it skipped.
std::map<cuda::SiteRef, Judgement> judge(cuda::HostView& host, const ir::Unit* focus, const Habits& habits);

} // namespace warplint::checks
