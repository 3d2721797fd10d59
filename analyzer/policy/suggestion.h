#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warplint::policy {

/// The name that `word` is a likely slip for; empty if none is near.
std::string closestName(std::string_view word, const std::vector<std::string>& names);

/// "; did you mean 'x'?", or else `otherwise`.
std::string didYouMean(std::string_view word, const std::vector<std::string>& names, std::string_view otherwise);

} // namespace warplint::policy
