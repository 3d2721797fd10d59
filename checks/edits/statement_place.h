// How control may leave a statement, by the function, lambda and OpenMP region around it.
#pragma once

#include "checks/edits/visible_text.h"

namespace warplint::checks {

struct StatementPlace {
  StatementPlace(const VisibleText& text, std::uint32_t offset);

  std::uint32_t offset = 0;
  std::size_t body = 0; ///< The bracket that opens the innermost function, lambda or macro argument, among the words.
  Words function;       ///< The body of the function that is no lambda.
  bool mayReturn = true;
  bool mayThrow = true;
  bool returnsStatus = false;
  bool inDestructor = false;
  bool exportsToC = false;
  bool onDevice = false; ///< The function is compiled for the device too.

private:
  void enterFunction(Words head);
};

} // namespace warplint::checks
