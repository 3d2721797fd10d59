#pragma once

#include "report/printable.h"

#include <nlohmann/json.hpp>

#include <string>

namespace warplint::report {

using Json = nlohmann::ordered_json;

/// ASCII only, so that no byte of a source file reaches a terminal; bytes that are not UTF-8 become U+FFFD.
inline std::string jsonText(const Json& value, int indent = 2) {
  return value.dump(indent, ' ', true, Json::error_handler_t::replace) + '\n';
}

} // namespace warplint::report
