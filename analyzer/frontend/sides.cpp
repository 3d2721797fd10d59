#include "frontend/sides.h"

#include "lex/lexer.h"

#include <algorithm>
#include <deque>
#include <set>
#include <span>
#include <unordered_set>

namespace warplint::frontend {
namespace {

using lex::hashName;
using lex::Name;
using lex::Token;
using Tokens = std::span<const Token>;
using Names = std::unordered_set<Name>;

constexpr std::string_view kArchitecture = "__CUDA_ARCH__";

bool mentions(Tokens tokens, const Names& names) {
  return std::ranges::any_of(
      tokens, [&](const Token& token) { return token.kind == Token::word && names.contains(token.name); });
}

/// An #if with all its branches, or a file.
struct Conditional {
  const Conditional* parent = nullptr;
  std::vector<Tokens> tests;
  bool varies = false;
};

/// Code between two directives, or one directive.
struct Piece {
  const Conditional* within = nullptr;
  Tokens tokens;
  bool active = true;
  bool isDirective = false;
};

/// A macro, a constant or a type, with what it is defined by.
struct Definition {
  Name name = 0;
  Piece piece;
};

class Variance {
public:
  explicit Variance(const PreprocessedFiles& files) {
    for (const auto& [path, file] : files) read(file, files_[path]);
    for (std::size_t size = 0; size != varying_.size();) {
      size = varying_.size();
      for (Conditional& each : conditionals_)
        each.varies = (each.parent != nullptr && each.parent->varies) ||
                      std::ranges::any_of(each.tests, [&](Tokens test) { return mentions(test, varying_); });
      for (const Definition& each : definitions_)
        if (!varying_.contains(each.name) && (each.piece.within->varies || mentions(each.piece.tokens, varying_)))
          varying_.insert(each.name);
    }
  }

  /// Whether the architecture decides that some of this text is there, or what a name in it means.
  [[nodiscard]] bool varies(const Location& range) const {
    const auto file = files_.find(range.file);
    if (file == files_.end()) return false;
    const std::vector<Piece>& pieces = file->second.pieces;
    auto piece =
        std::ranges::upper_bound(pieces, range.begin, {}, [](const Piece& each) { return each.tokens.back().end; });
    for (; piece != pieces.end() && piece->tokens.front().begin < range.end; ++piece) {
      const auto from = [&](std::uint32_t offset) {
        return std::ranges::lower_bound(piece->tokens, offset, {}, &Token::begin);
      };
      if (piece->within->varies || (piece->active && mentions({from(range.begin), from(range.end)}, varying_)))
        return true;
    }
    return false;
  }

  /// Whether a branch that the architecture left out has a launch, an #include or one of `names`.
  [[nodiscard]] bool hides(const Names& names) const {
    const auto isChevron = [](const Token& token, char mark) { return token.kind == mark; };
    return std::ranges::any_of(files_, [&](const auto& file) {
      return std::ranges::any_of(file.second.pieces, [&](const Piece& each) {
        if (each.active || !each.within->varies) return false;
        if (each.isDirective && each.tokens.front().name == hashName("include") && each.tokens.size() > 1) return true;
        return mentions(each.tokens, names) || !std::ranges::search_n(each.tokens, 3, '<', isChevron).empty();
      });
    });
  }

private:
  struct File {
    lex::LexedText lexed;
    std::vector<Piece> pieces;
  };

  void addDefinitions(const Piece& code) {
    std::size_t start = 0;
    bool declares = false;
    for (std::size_t i = 1; i < code.tokens.size(); ++i) {
      const Name before = code.tokens[i - 1].name;
      const char kind = code.tokens[i].kind;
      declares |= before == hashName("const") || before == hashName("constexpr") || before == hashName("using") ||
                  before == hashName("enum");
      const bool names = kind == '=' ? declares : kind == ';' && code.tokens[start].name == hashName("typedef");
      if (names && before != 0 && depth_ == 0) {
        const Tokens rest = code.tokens.subspan(kind == '=' ? i : start);
        definitions_.push_back({before, {code.within, {rest.begin(), std::ranges::find(rest, ';', &Token::kind)}}});
      }
      // The constants of a function count with that function.
      if (kind == '{' && (depth_ > 0 || code.tokens[i - 1].kind == ')' || before == hashName("const"))) ++depth_;
      if (kind == '}' && depth_ > 0) --depth_;
      if (kind == ';' || kind == '}' || kind == ')') {
        start = std::min(i + 1, code.tokens.size() - 1);
        declares = false;
      }
    }
  }

  void read(const PreprocessedFile& source, File& file) {
    file.lexed = lex::split(source.text);
    depth_ = 0;
    const auto isActive = [&](Tokens tokens) {
      return std::ranges::none_of(source.inactive, [&](auto range) {
        return range.first < tokens.front().begin && tokens.back().end < range.second;
      });
    };
    std::vector<Conditional*> open{&conditionals_.emplace_back()};
    std::size_t position = 0;
    const auto addCode = [&](std::size_t end) {
      const Tokens code = Tokens(file.lexed.code).subspan(position, end - position);
      position = end;
      if (code.empty()) return;
      file.pieces.push_back({open.back(), code, isActive(code)});
      if (file.pieces.back().active) addDefinitions(file.pieces.back());
    };
    for (const lex::Directive& directive : file.lexed.directives) {
      addCode(directive.position);
      const Tokens tokens = directive.tokens;
      const std::string_view word = tokens.empty() ? "" : lex::spelling(tokens[0], source.text);
      // The test of an #if that is skipped whole was never made.
      const auto skips = [&](auto range) {
        return source.text.find_first_not_of("# \t", range.first) < tokens[0].begin && tokens[0].begin < range.second;
      };
      if (word.starts_with("if")) open.push_back(&conditionals_.emplace_back(Conditional{open.back()}));
      if (word.starts_with("if") ? std::ranges::none_of(source.inactive, skips)
                                 : word.starts_with("elif") && !open.back()->tests.empty())
        open.back()->tests.push_back(tokens);
      if (word == "endif" && open.size() > 1) open.pop_back();
      if ((word != "define" && word != "undef" && word != "include") || tokens.size() < 2) continue;
      file.pieces.push_back({open.back(), tokens, isActive(tokens), true});
      if (word != "include" && (file.pieces.back().active || !open.back()->tests.empty()))
        definitions_.push_back({tokens[1].name, file.pieces.back()});
    }
    addCode(file.lexed.code.size());
  }

  std::map<std::string_view, File> files_;
  std::deque<Conditional> conditionals_; ///< Each after its parent.
  std::vector<Definition> definitions_;
  Names varying_{hashName(kArchitecture)};
  unsigned depth_ = 0; ///< Of the braces of a function's body.
};

std::set<std::uint32_t> functionsOfHost(const ir::Unit& unit) {
  std::set<std::uint32_t> found;
  std::vector<std::uint32_t> work;
  const auto reach = [&](std::uint32_t index) {
    if (!unit.functions[index].deviceOnly && found.insert(index).second) work.push_back(index);
  };
  for (std::uint32_t index = 0; index < unit.functions.size(); ++index)
    if (const auto& outline = unit.outline.functions[index];
        !outline.sites.empty() || (outline.callers.empty() && outline.mentioners.empty()))
      reach(index);
  while (!work.empty()) {
    const ir::Outline::Function& outline = unit.outline.functions[work.back()];
    work.pop_back();
    for (const auto* list : {&outline.calls, &outline.mentions}) std::ranges::for_each(*list, reach);
  }
  return found;
}

} // namespace

bool settleSides(ir::Unit& unit, const PreprocessedFiles& files) {
  if (std::ranges::none_of(
          files, [](const auto& file) { return file.second.text.find(kArchitecture) != std::string_view::npos; }))
    return false;
  const Variance variance(files);
  std::map<Location, bool> known;
  const auto varies = [&](ir::Span span) {
    const auto [entry, added] = known.try_emplace(unit.locate(span));
    if (added) entry->second = variance.varies(entry->first);
    return entry->second;
  };
  Names wanted{hashName("main"), hashName("cudaLaunchKernel"), hashName("cudaLaunchKernelEx"),
               hashName("cudaLaunchCooperativeKernel")};
  for (ir::Function& function : unit.functions) {
    function.conditional |= function.byArchitecture = varies(function.span);
    if (function.maxThreads != 0 && varies(function.boundsSpan)) function.maxThreads = 0;
    if (function.provenance == ir::Provenance::Undeclared && !function.method) wanted.insert(hashName(function.name));
  }
  return variance.hides(wanted) || std::ranges::any_of(functionsOfHost(unit), [&](std::uint32_t index) {
           return varies(unit.functions[index].span);
         });
}

void joinSides(ir::Unit& host, ir::Unit device, const ParseRequest& request) {
  std::multimap<std::uint64_t, std::uint32_t> twins;
  for (std::uint32_t index = 0; index < device.functions.size(); ++index)
    if (device.functions[index].identity != 0) twins.emplace(device.functions[index].identity, index);
  // Instantiations that print alike come in the same order on both sides.
  for (ir::Function& function : host.functions)
    if (const auto twin = twins.lower_bound(function.identity);
        twin != twins.end() && twin->first == function.identity) {
      function.twin = twin->second;
      twins.erase(twin);
    }
  host.printfs = std::move(device.printfs);
  device.request = request;
  host.deviceSide.push_back(std::move(device));
}

} // namespace warplint::frontend
