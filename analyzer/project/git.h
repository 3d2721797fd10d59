// Runs git in a checkout.
#pragma once

#include <string>
#include <vector>

namespace warplint::project {

struct GitResult {
  bool succeeded = false;
  std::string out;
  std::string err;

  [[nodiscard]] std::string line() const;
  /// For commands that end each name with a NUL.
  [[nodiscard]] std::vector<std::string> fields() const;
};

/// It has not succeeded if there is no git, and `err` then says so.
GitResult runGit(const std::string& folder, const std::vector<std::string>& arguments);

} // namespace warplint::project
