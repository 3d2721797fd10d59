// What it takes to call a function from generated code.
#pragma once

#include <cstdint>
#include <string>
#include <tuple>
#include <vector>

namespace warplint::ir {

/// One value that the caller supplies: a parameter, or a field within one.
struct Argument {
  enum class Kind : std::uint8_t {
    Integer, ///< Or an enumerator.
    Flag,
    Real,
    Buffer,
    Stream,
    Tensor,
    Record, ///< A pointer to one on the host. The arguments that follow are its fields.
  };

  Kind kind = Kind::Integer;
  std::uint32_t parameter = 0;
  std::string members;    ///< What follows the parameter's name: "->cells.size".
  std::uint32_t bits = 0; ///< Of an integer, without its sign.

  auto fields() { return std::tie(kind, parameter, members, bits); }
};

struct CallForm {
  std::string callee;             ///< Qualified, with template arguments. Empty if the function launches nothing.
  std::string obstacle;           ///< Why generated code cannot call it.
  std::vector<std::string> types; ///< Of the parameters, without references.
  std::vector<Argument> arguments;

  auto fields() { return std::tie(callee, obstacle, types, arguments); }
};

} // namespace warplint::ir
