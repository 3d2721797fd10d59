#pragma once

#include "model/parse_request.h"

namespace warplint::ir {

struct PrintfCall {
  Location location;
  auto fields() { return std::tie(location); }
};

struct Unit {
  ParseRequest request;
  ParseOutcome outcome;
  std::vector<PrintfCall> printfs; ///< Self-contained, so those of a device pass can replace them.
  std::uint32_t damage = 0;        ///< How many functions that the rules depend on did not parse cleanly.

  auto fields() { return std::tie(request, outcome, printfs, damage); }
};

} // namespace warplint::ir
