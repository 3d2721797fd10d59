// The #if around a whole file, and the macros that make it hold.
#pragma once

#include "lex/lexer.h"

#include <string>

namespace warplint::project {

/// The #if, #elif and #else lines of one conditional, each without its #.
using Enclosure = std::vector<std::vector<lex::Token>>;

/// The conditionals outside which the file has no function. Include guards are not among them.
std::vector<Enclosure> enclosuresOfAllCode(const lex::LexedText& lexed);

/// "NAME" or "NAME=value", for the branch that has `offset`. Empty if it is another compiler's or platform's.
std::vector<std::string> macrosThatSelect(const Enclosure& enclosure, std::uint32_t offset, std::string_view text);

} // namespace warplint::project
