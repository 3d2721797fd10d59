#pragma once

#include <nlohmann/json.hpp>

#include <string>

namespace warplint::verify {

using Json = nlohmann::ordered_json;

/// Bytes that are not UTF-8 become U+FFFD.
inline std::string dump(const Json& json) { return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n"; }

} // namespace warplint::verify
