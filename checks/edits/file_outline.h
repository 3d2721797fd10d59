// What a file defines and includes, and under which #if. A fix must hold for every flag, and a parse sees only one set.
#pragma once

#include "checks/edits/words.h"

#include <deque>
#include <map>
#include <string>

namespace warplint::checks {

/// The tests of #if lines, each with the result that it must have.
using Tests = std::map<std::string, bool>;

struct TextDefinition {
  enum class Kind : std::uint8_t { Macro, Undefined, Function, Other };

  Kind kind = Kind::Other;
  std::uint32_t offset = 0;
  std::uint32_t branch = 0;
  Words whole;
  Words body; ///< Of a macro or a function.
  std::vector<Words> parameters;
  std::string space; ///< The namespaces around a function, each with its ::.
  bool takesArguments = false;
  bool hasBody = true;
  bool isMember = false;
  bool overridable = false; ///< It is a macro's default, under an #ifndef of its own name.
};

struct Inclusion {
  std::string_view name;
  std::uint32_t offset = 0;
  std::uint32_t branch = 0;
  bool nested = false; ///< It stands inside braces.
};

class FileOutline {
public:
  /// `text` must outlive the outline.
  explicit FileOutline(std::string_view text);
  FileOutline(const FileOutline&) = delete;
  FileOutline& operator=(const FileOutline&) = delete;
  ~FileOutline() = default;

  std::vector<Word> code;
  std::vector<Tests> branches{Tests{}}; ///< Without an include guard.
  std::multimap<std::string_view, TextDefinition> definitions;
  std::vector<Inclusion> inclusions;
  std::vector<std::size_t> parallelStatements; ///< Those that follow a `#pragma omp`, as indices into the code.

  /// The first word that ends after `offset`.
  [[nodiscard]] std::size_t wordAt(std::uint32_t offset) const;
  [[nodiscard]] Words between(std::uint32_t begin, std::uint32_t end) const;
  [[nodiscard]] const Tests& testsAt(std::uint32_t offset) const;

private:
  class Reader;

  void findDefinitions(Words scope, const std::string& space);
  /// Returns the index after it, or 0 if no function starts here.
  std::size_t addFunction(Words rest, const std::string& space);

  std::deque<std::vector<Word>> directives_;
};

} // namespace warplint::checks
