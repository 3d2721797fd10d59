#pragma once

#include "base/json.h"
#include "base/text.h"
#include "gpu/scratch.h"

#include <gtest/gtest.h>

#define EXPECT_HOLDS(whole, part) EXPECT_PRED2(warplint::verify::contains, whole, part)

namespace warplint::verify {

/// A folder with the given files, for the length of one test.
class Folder : public Scratch {
public:
  Folder(std::initializer_list<std::pair<std::string, std::string>> files = {}) {
    for (const auto& [name, bytes] : files) placeFile(path(), name, bytes);
  }
};

/// The message of the Error that `action` throws; empty if it throws none.
template <typename Action> std::string errorOf(Action action) {
  try {
    action();
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

inline Ending runVerifier(std::vector<std::string> arguments, const fs::path& folder,
                          std::map<std::string, std::string> environment = {}) {
  arguments.insert(arguments.begin(), VERIFIER_PROGRAM);
  return execute({std::move(arguments), folder, std::move(environment)});
}

} // namespace warplint::verify
