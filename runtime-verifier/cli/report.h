#pragma once

#include "verdict/judge.h"

namespace warplint::verify {

struct Report {
  std::string gpu;
  std::vector<Judgement> judgements;
  std::vector<std::string> errors; ///< What kept a program, or all of them, from being judged.
  fs::path root;                   ///< The project, as the user would name it from where they stand.
};

std::string formatText(const Report& report);
std::string formatJson(const Report& report);

} // namespace warplint::verify
