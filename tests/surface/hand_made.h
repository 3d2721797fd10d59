// Reports made without the analyzer, for the layers that only consume them.
#pragma once

#include "model/error.h"
#include "model/report.h"
#include "model/source_text.h"

#include <stdexcept>
#include <string>
#include <string_view>

namespace warplint::test {

inline const std::string kRoot = "/project";
inline const std::string kFile = "/project/a.cu";

/// The place of the first `piece` at or after `from`.
inline Location placeOf(std::string_view text, std::string_view piece, std::size_t from = 0,
                        const std::string& file = kFile) {
  const std::size_t at = text.find(piece, from);
  if (at == std::string_view::npos) throw std::logic_error("the text lacks " + std::string(piece));
  return {file, static_cast<std::uint32_t>(at), static_cast<std::uint32_t>(at + piece.size())};
}

/// A finding of `rule` at each `k<<<...)` of the text that no `ok` follows.
inline Report launchesIn(std::string_view text, const std::string& rule = "unchecked-launch") {
  Report report{.root = kRoot, .files = {kFile}};
  for (std::size_t at = text.find("k<<"); at != std::string_view::npos; at = text.find("k<<", at + 1)) {
    const std::size_t end = text.find(')', at) + 1;
    if (!text.substr(end).starts_with("; ok"))
      report.findings.push_back({rule, Severity::Warning, placeOf(text, text.substr(at, end - at), at), "message"});
  }
  return report;
}

/// The message of the Error that `action` throws.
template <typename Action> std::string errorOf(const Action& action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "no error";
}

} // namespace warplint::test
