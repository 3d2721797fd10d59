// Ties each launch to its source line, from the return addresses that the tracer wrote down.
#pragma once

#include "base/system.h"

#include <cstdint>

namespace warplint::verify {

class SiteResolver {
public:
  explicit SiteResolver(fs::path addr2line) : addr2line_(std::move(addr2line)) {}

  /// Replaces the trace's `frame` lines by a `site` line for each origin that has a frame in a source below `tree`.
  std::string resolve(std::string_view trace, const fs::path& tree);

private:
  struct Place {
    std::string function;
    fs::path file;
    unsigned line = 0;
  };
  using Address = std::pair<std::string, std::uint64_t>; ///< A module, and an offset in it.

  void lookUp(const std::string& module, const std::vector<std::uint64_t>& offsets);

  fs::path addr2line_;
  std::map<Address, std::vector<Place>> places_; ///< Several where calls were inlined, innermost first.
};

} // namespace warplint::verify
