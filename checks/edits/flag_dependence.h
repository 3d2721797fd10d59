// A proof holds for the flags in force. This tells whether other flags could change the text that it rests on.
#pragma once

#include "checks/edits/visible_text.h"

namespace warplint::checks {

struct FlagQuestion {
  std::vector<Location> code;     ///< Whose names are followed to their definitions, and so on.
  std::vector<std::string> flags; ///< The build's -D and -U.
  Location edited;                ///< A default that the fix changes, and that a flag may go on overriding.
};

/// Also true where the code has assembly, or is too much to follow.
bool dependsOnFlags(const VisibleText& unit, const FlagQuestion& question);

} // namespace warplint::checks
