// Writes a `main` that calls a launcher, from the view of its launches.
#pragma once

#include "cuda/launch_view.h"
#include "model/harness.h"

namespace warplint::harness {

/// What the rules found, and so what the inputs should show.
struct Aims {
  std::vector<std::pair<std::string, symbolic::Assignment>> witnesses; ///< By rule, in the terms of the run.
  std::vector<std::pair<cuda::SiteRef, Configuration>> configurations; ///< Those that its callers give.
};

/// `host` is a run from the launcher.
Harness generate(cuda::HostView& host, const Aims& aims);

} // namespace warplint::harness
