#pragma once

#include "trace/run.h"

namespace warplint::verify {

/// Replays the calls on streams, events and graphs, and marks each launch as issued, waited for, timed early or
/// unordered. This rests on what CUDA guarantees, not on which side happened to win a race.
void followOrder(Run& run);

} // namespace warplint::verify
