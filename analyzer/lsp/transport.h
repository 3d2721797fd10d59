// JSON-RPC's framing: headers, a blank line, and a body of Content-Length bytes.
#pragma once

#include <chrono>
#include <optional>
#include <string>
#include <string_view>

namespace warplint::lsp {

class Transport {
public:
  Transport(int input, int output) : input_(input), output_(output) {}

  /// The next body; empty if none is whole within `patience`. Bytes that are no message are skipped.
  std::optional<std::string> receive(std::chrono::milliseconds patience);
  void send(std::string_view body);
  /// Whether the client has gone.
  [[nodiscard]] bool closed() const { return closed_; }

private:
  std::optional<std::string> takeBody();
  bool readMore(std::chrono::milliseconds patience);

  int input_;
  int output_;
  std::string pending_;
  bool closed_ = false;
};

} // namespace warplint::lsp
