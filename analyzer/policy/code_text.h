// Tells comments from code without a compiler, so that it works on any text.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace warplint::policy {

/// Views into `text`.
std::vector<std::string_view> findComments(std::string_view file, std::string_view text);

/// A text without what a formatter may change: comments, white space, and the cuts in a long string literal.
class BareCode {
public:
  explicit BareCode(std::string_view text);

  [[nodiscard]] std::string_view text() const { return bare_; }
  /// The index in text() of the first character at or after `offset` of the original.
  [[nodiscard]] std::size_t index(std::uint32_t offset) const;

private:
  std::string bare_;
  std::vector<std::uint32_t> offsets_;
};

} // namespace warplint::policy
