// Shared by the writer and the reader of plans.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace warplint::verify {

inline constexpr int planVersion = 1;

/// Stands for the project's top folder inside a plan's compiler flags.
inline constexpr std::string_view rootVariable = "${root}";

/// FNV-1a of a text without its carriage returns, so that a checkout with other line ends still fits the plan.
inline std::string fingerprint(std::string_view text) {
  std::uint64_t hash = 0xcbf29ce484222325U;
  for (const char byte : text)
    if (byte != '\r') hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3U;
  std::string digits(16, '0');
  for (auto digit = digits.rbegin(); digit != digits.rend(); ++digit, hash >>= 4U)
    *digit = std::string_view("0123456789abcdef")[hash & 15U];
  return digits;
}

} // namespace warplint::verify
