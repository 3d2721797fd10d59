// The facts about the device that are part of the host's state, and so differ from path to path.
#pragma once

#include "cuda/names.h"

namespace warplint::cuda {

/// The first four map a piece of work to the condition under which that is so.
enum class Ledger : std::uint8_t {
  ErrorStored, ///< The runtime still holds its launch error.
  Unchecked,
  Running,
  Unconfirmed, ///< It was waited for, and no status has been read since.
  Order,       ///< What each stream and event has seen of each other; see Queues.
  Context,     ///< The current device, and what handles are bound to.
};

inline Maps::Map& ledgerOf(State& state, Ledger ledger) { return state.ledgers[static_cast<std::size_t>(ledger)]; }
inline Maps::Map ledgerOf(const State& state, Ledger ledger) { return state.ledgers[static_cast<std::size_t>(ledger)]; }

} // namespace warplint::cuda
