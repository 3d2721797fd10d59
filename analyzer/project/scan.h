// What one file's text tells without a parse. Every #if branch counts, so the answers err towards "may".
#pragma once

#include "lex/lexer.h"

#include <algorithm>
#include <span>
#include <string>
#include <tuple>
#include <vector>

namespace warplint::project {

using lex::hashName;
using lex::Name;

struct Include {
  std::string name;
  bool angled = false;

  bool operator==(const Include&) const = default;
  auto fields() { return std::tie(name, angled); }
};

struct LaunchSite {
  std::uint32_t begin = 0;
  std::uint32_t mark = 0; ///< The first chevron, or the name of the launch function.
  std::uint32_t end = 0;
  std::string kernel; ///< Empty when it is not a plain name.

  auto fields() { return std::tie(begin, mark, end, kernel); }
};

struct Definition {
  enum Trait : std::uint32_t { Function = 1, Macro = 2, Launches = 4, OnDevice = 8, Instantiates = 16 };

  Name name = 0;
  std::uint32_t traits = 0;
  std::uint32_t tokens = 0; ///< The length of the body.
  std::uint32_t firstUse = 0;
  std::uint32_t useCount = 0;

  [[nodiscard]] bool is(Trait trait) const { return (traits & trait) != 0; }
};

inline bool holds(std::span<const Name> sorted, Name name) { return std::ranges::binary_search(sorted, name); }

struct FileScan {
  std::vector<Include> includes;
  std::vector<LaunchSite> launches; ///< Those outside #define.
  std::vector<Definition> definitions;
  std::vector<Name> uses;            ///< The words of each definition, in sorted runs.
  std::vector<Name> mentioned;       ///< Every word of the code and of macros, except where it is declared. Sorted.
  std::vector<Name> called;          ///< Those written as the call of a free function. Sorted.
  std::vector<Name> declared;        ///< Functions, classes and macros' uses outside any function. Sorted.
  std::vector<Name> inCode;          ///< Mentioned or declared outside #define. Sorted.
  std::vector<Name> externs;         ///< The words of its extern declarations of variables. Sorted.
  std::vector<std::string> switches; ///< Tested macros whose names say that they turn CUDA code on.
  std::vector<std::string>
      guards;           ///< "NAME" or "NAME=value": what it takes for its launches to be compiled, if `guarded`.
  bool guarded = false; ///< All of its functions stand in one #if.
  /// Where the #include lines end, if only explicit instantiations and uses of macros follow them; else 0.
  std::uint32_t plainAfter = 0;
  bool definesMain = false;
  bool usesCuda = false;
  bool hasChevrons = false;   ///< Outside #define.
  bool definesKernel = false; ///< Likewise.
  bool testsCompiler = false; ///< It asks whether a CUDA compiler reads it.

  [[nodiscard]] std::span<const Name> usesOf(const Definition& definition) const {
    return std::span(uses).subspan(definition.firstUse, definition.useCount);
  }
  auto fields() {
    return std::tie(includes, launches, definitions, uses, mentioned, called, declared, inCode, externs, switches,
                    guards, guarded, plainAfter, definesMain, usesCuda, hasChevrons, definesKernel, testsCompiler);
  }
};

FileScan scan(std::string_view text);

/// USE_CUDA, MMCV_WITH_CUDA, GPU and their kind.
bool switchesCudaOn(std::string_view macro);

} // namespace warplint::project
