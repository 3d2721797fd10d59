// The stored report of a whole run, which serves again while nothing that it rests on has changed.
#pragma once

#include "engine/unit_loader.h"

namespace warplint::engine {

std::optional<Report> recallRun(const Cache& cache, std::string_view key, project::Project& project,
                                Freshness& freshness);

void recordRun(const Cache& cache, std::string_view key, project::Project& project, const UnitLoader& loader,
               const std::set<std::string>& soughtInVain, const Report& report);

} // namespace warplint::engine
