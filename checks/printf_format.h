// Reads a format as the device's printf does, which knows less than the host's.
#pragma once

#include "checks/edits/editor.h"

namespace warplint::checks {

struct Directive {
  std::size_t begin = 0;
  std::string text;
  std::string prefix; ///< The percent sign, flags, width and precision.
  std::string size;
  char conversion = 0;
  std::size_t argument = 0; ///< The one that it prints.
  bool starWidth = false;
  std::string unsupported; ///< What the device lacks; empty if nothing.

  [[nodiscard]] bool isInteger() const { return std::string_view("diouxX").find(conversion) != std::string_view::npos; }
  [[nodiscard]] bool isSigned() const { return conversion == 'd' || conversion == 'i'; }
  [[nodiscard]] bool isFloating() const {
    return std::string_view("fFeEgGaA").find(conversion) != std::string_view::npos;
  }
};

std::vector<Directive> parseFormat(const std::string& format);

/// Respells a directive, and casts its argument unless `cast` is empty. False if either cannot be edited.
bool respell(Editor& editor, const PrintfCall& call, const Directive& directive, const std::string& ending,
             const std::string& cast, Fix& fix);

} // namespace warplint::checks
