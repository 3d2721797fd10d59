// How a file spells the runtime: as CUDA, as HIP, or through aliases that serve both.
#pragma once

#include "checks/edits/visible_text.h"

#include <optional>

namespace warplint::checks {

class RuntimeNames {
public:
  explicit RuntimeNames(const VisibleText& text);

  /// "GetLastError" for cudaGetLastError, hipGetLastError and their aliases; empty for any other name.
  [[nodiscard]] std::string_view meaningOf(std::string_view name) const;
  /// The file's name for a meaning. Nothing if there is none that each of its builds has.
  [[nodiscard]] std::optional<std::string> spell(std::string_view meaning, std::uint32_t offset) const;

private:
  const VisibleText& text_;
  std::map<std::string_view, std::string_view> aliases_; ///< With their meanings.
  bool portable_ = false;                                ///< The same text also builds against another runtime.
  unsigned cudaUses_ = 0;
  unsigned hipUses_ = 0;
  unsigned aliasUses_ = 0;
};

} // namespace warplint::checks
