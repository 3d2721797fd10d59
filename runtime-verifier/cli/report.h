#pragma once

#include "verdict/judge.h"

namespace warplint::verify {

struct Report {
  std::string gpu;
  std::vector<Judgement> judgements;
  std::vector<std::string> errors; ///< What kept a program, or all of them, from being judged.
  fs::path root;
};

std::string formatText(const Report& report);
std::string formatJson(const Report& report);

} // namespace warplint::verify
