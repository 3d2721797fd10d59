#include "frontend/device_pass.h"

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

#include <functional>

namespace warplint::frontend {
namespace {

using llvm::StringRef;
using Names = llvm::DenseSet<StringRef>;

constexpr llvm::StringLiteral architectureMacro = "__CUDA_ARCH__";

bool isWordCharacter(char c) { return llvm::isAlnum(c) || c == '_'; }

StringRef takeWord(StringRef& text) {
  text = text.ltrim(" \t");
  const StringRef word = text.take_while(isWordCharacter);
  text = text.drop_front(word.size());
  return word;
}

bool mentions(StringRef text, const Names& names) {
  while (!(text = text.drop_until(isWordCharacter)).empty())
    if (names.contains(takeWord(text))) return true;
  return false;
}

/// An #if with all its branches.
struct Conditional {
  int parent = -1;
  std::vector<StringRef> conditions;
  std::vector<StringRef> code; ///< The lines outside directives, those of inner conditionals apart.
  bool reached = true;         ///< Whether the host pass came to its #if.
  bool varies = false;
};

struct Macro {
  StringRef name;
  StringRef body;
  int parent = -1;
};

/// The directives of all files. Comments are not told from code, which can only cost a needless pass.
class Directives {
public:
  explicit Directives(const std::vector<PreprocessedFile>& files) {
    for (const PreprocessedFile& file : files) read(file);
  }

  void read(const PreprocessedFile& file) {
    const StringRef text = file.text;
    const std::size_t first = conditionals_.size();
    conditionals_.emplace_back(); // The file itself.
    int current = static_cast<int>(first);
    std::size_t codeBegin = 0;
    for (std::size_t hash = text.find('#'); hash != StringRef::npos;
         hash = text.find('#', std::max(hash + 1, codeBegin))) {
      const StringRef before = text.take_front(hash).rtrim(" \t");
      if (!before.empty() && before.back() != '\n') continue;
      std::size_t end = text.find('\n', hash);
      while (end != StringRef::npos && text.take_front(end).rtrim('\r').ends_with("\\")) end = text.find('\n', end + 1);
      conditionals_[current].code.push_back(text.slice(codeBegin, hash));
      codeBegin = std::min(end, text.size());
      StringRef line = text.slice(hash + 1, end);
      const StringRef keyword = takeWord(line);
      if (keyword.starts_with("if")) {
        const bool skipped =
            llvm::any_of(file.inactive, [&](auto range) { return range.first < hash && hash < range.second; });
        conditionals_.push_back({.parent = current, .conditions = {line}, .reached = !skipped});
        current = static_cast<int>(conditionals_.size()) - 1;
      } else if (keyword.starts_with("elif")) {
        conditionals_[current].conditions.push_back(line);
      } else if (keyword == "endif" && conditionals_[current].parent >= 0) {
        current = conditionals_[current].parent;
      } else if (keyword == "define" || keyword == "undef") {
        const StringRef name = takeWord(line);
        macros_.push_back({name, line, current});
      }
    }
    conditionals_[current].code.push_back(text.substr(codeBegin));
  }

  bool printfVaries() {
    const Names varying = findVarying();
    Names printing = {"printf"};
    grow(printing, [&](const Macro& macro) { return mentions(macro.body, printing); });
    // A printf can also keep its place while its format, or the macro that it hides in, varies.
    Names varyingPrinters;
    for (const StringRef name : printing)
      if (varying.contains(name)) varyingPrinters.insert(name);
    return llvm::any_of(conditionals_, [&](const Conditional& conditional) {
      const Names& names = conditional.varies ? printing : varyingPrinters;
      return !names.empty() && llvm::any_of(conditional.code, [&](StringRef code) { return mentions(code, names); });
    });
  }

  std::vector<bool> vary(const std::vector<std::string_view>& pieces) {
    Names varying = findVarying();
    addVaryingDeclarations(varying);
    grow(varying, [&](const Macro& macro) { return mentions(macro.body, varying); });
    const auto isInside = [&](StringRef piece) {
      return llvm::any_of(conditionals_, [&](const Conditional& conditional) {
        return conditional.varies && llvm::any_of(conditional.code, [&](StringRef code) {
                 return std::less_equal()(code.begin(), piece.begin()) && std::less()(piece.begin(), code.end());
               });
      });
    };
    std::vector<bool> result;
    result.reserve(pieces.size());
    for (const StringRef piece : pieces) result.push_back(mentions(piece, varying) || isInside(piece));
    return result;
  }

private:
  /// The constant or type that a statement declares; empty for any other.
  static StringRef declaredBy(StringRef statement) {
    if (!statement.contains("typedef")) {
      if (!statement.contains('=') || (!statement.contains("const") && !statement.contains("using"))) return "";
      statement = statement.split('=').first;
    }
    statement = statement.rtrim();
    std::size_t begin = statement.size();
    while (begin > 0 && isWordCharacter(statement[begin - 1])) --begin;
    return statement.drop_front(begin);
  }

  void addVaryingDeclarations(Names& varying) const {
    const Names macros = varying;
    for (const Conditional& conditional : conditionals_)
      for (StringRef code : conditional.code)
        for (; !code.empty(); code = code.split(';').second) {
          const StringRef statement = code.split(';').first;
          const StringRef name = declaredBy(statement);
          if (!name.empty() && (conditional.varies || mentions(statement, macros))) varying.insert(name);
        }
  }

  /// Adds the macros that `belongs` accepts, until there are no more. Returns whether there were any.
  bool grow(Names& names, llvm::function_ref<bool(const Macro&)> belongs) const {
    const std::size_t initial = names.size();
    for (std::size_t size = 0; size != names.size();) {
      size = names.size();
      for (const Macro& macro : macros_)
        if (!names.contains(macro.name) && belongs(macro)) names.insert(macro.name);
    }
    return names.size() != initial;
  }

  /// The macros that depend on the architecture. Marks the conditionals that do.
  Names findVarying() {
    Names varying = {architectureMacro};
    const auto isVarying = [&](StringRef text) { return mentions(text, varying); };
    do {
      for (Conditional& conditional : conditionals_)
        conditional.varies = (conditional.parent >= 0 && conditionals_[conditional.parent].varies) ||
                             (conditional.reached && llvm::any_of(conditional.conditions, isVarying));
    } while (
        grow(varying, [&](const Macro& macro) { return conditionals_[macro.parent].varies || isVarying(macro.body); }));
    return varying;
  }

  std::vector<Conditional> conditionals_; ///< Each after its parent.
  std::vector<Macro> macros_;
};

bool anyContains(const std::vector<PreprocessedFile>& files, StringRef word) {
  return llvm::any_of(files, [&](const PreprocessedFile& file) { return StringRef(file.text).contains(word); });
}

} // namespace

bool printfDependsOnArchitecture(const std::vector<PreprocessedFile>& files) {
  return anyContains(files, architectureMacro) && anyContains(files, "printf") && Directives(files).printfVaries();
}

std::vector<bool> dependsOnArchitecture(const std::vector<PreprocessedFile>& files,
                                        const std::vector<std::string_view>& pieces) {
  if (pieces.empty() || !anyContains(files, architectureMacro)) return std::vector<bool>(pieces.size());
  return Directives(files).vary(pieces);
}

} // namespace warplint::frontend
