#pragma once

#include <stdexcept>

namespace warplint {

/// warplint cannot do its job. The message names the cause and the place, and ends the run with exit status 2.
class Error : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

} // namespace warplint
