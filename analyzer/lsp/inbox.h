// The messages that have arrived and await their turn.
#pragma once

#include "lsp/presentation.h"
#include "lsp/transport.h"

#include <deque>

namespace warplint::lsp {

struct Message {
  using Clock = std::chrono::steady_clock;

  Json whole; ///< Discarded if the body is no JSON.
  Json id;
  std::string method; ///< Empty if it has none.
  std::string uri;    ///< Of the document that it is about, if any.
  bool isRequest = false;
  std::optional<Clock::time_point> interrupted; ///< When it arrived, if that was during a lint.
};

class Inbox {
public:
  explicit Inbox(Transport& transport) : transport_(transport) {}

  /// Takes in all that has arrived, and waits up to `patience` for the first. Gives the ids of the requests that the
  /// client has withdrawn.
  std::vector<Json> collect(std::chrono::milliseconds patience, bool duringLint);

  std::deque<Message> waiting;

private:
  Transport& transport_;
};

/// Null where the path leads nowhere.
Json lookUp(const Json& object, const char* path);

} // namespace warplint::lsp
