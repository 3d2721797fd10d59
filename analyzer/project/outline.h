// Finds the declarations in unpreprocessed tokens, from their brackets alone.
#pragma once

#include "lex/lexer.h"

#include <span>

namespace warplint::project {

using lex::Directive;
using lex::hashName;
using lex::LexedText;
using lex::Name;
using lex::Token;

struct Declaration {
  enum class Kind : std::uint8_t {
    Function,      ///< With a body.
    Variable,      ///< With an initializer in braces, such as a lambda or a table of functions.
    Prototype,     ///< Or the use of a macro, which looks the same.
    Instantiation, ///< template void f<int>();
    Class,         ///< Or a namespace. Its head alone; the members follow as declarations of their own.
    Other,
  };
  static constexpr std::size_t unnamed = ~std::size_t{0};

  Kind kind = Kind::Other;
  std::span<const Token> tokens;
  std::size_t nameAt = unnamed;
  std::size_t bodyAt = 0;
  Name name = 0; ///< That of the class for an operator, which is called without being named.
};

/// Together the declarations hold every word of the code. Braces that an #if and its #else both open are blanked.
std::vector<Declaration> outline(LexedText& lexed, std::string_view text);

} // namespace warplint::project
