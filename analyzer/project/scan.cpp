#include "project/scan.h"

#include "project/file_guards.h"
#include "project/outline.h"

#include <set>

namespace warplint::project {
namespace {

using Tokens = std::span<const Token>;

char kindAt(Tokens tokens, std::size_t index) { return index < tokens.size() ? tokens[index].kind : '\0'; }
Name nameAt(Tokens tokens, std::size_t index) { return index < tokens.size() ? tokens[index].name : 0; }

bool isLaunchFunction(Name name) {
  switch (name) {
  case hashName("cudaLaunchKernel"):
  case hashName("cudaLaunchKernelEx"):
  case hashName("cudaLaunchKernelExC"):
  case hashName("cudaLaunchCooperativeKernel"):
  case hashName("cudaGraphAddKernelNode"):
  case hashName("cuGraphAddKernelNode"):
  case hashName("hipLaunchKernel"):
  case hashName("hipLaunchCooperativeKernel"):
  case hashName("hipLaunchKernelGGL"):
  case hashName("TORCH_DSA_KERNEL_LAUNCH"):
  case hashName("cuLaunchKernel"):
  case hashName("cuLaunchKernelEx"):
  case hashName("cuLaunchCooperativeKernel"): return true;
  default: return false;
  }
}

bool marksDeviceCode(Name name) {
  return name == hashName("__global__") || name == hashName("__device__") || name == hashName("threadIdx") ||
         name == hashName("blockIdx");
}

/// C10_HOST_DEVICE, EIGEN_DEVICE_FUNC: the header that defines them may be out of sight.
bool soundsLikeDeviceMacro(std::string_view word) {
  return word.find("DEVICE") != std::string_view::npos || word.starts_with("KOKKOS_");
}

bool isCudaWord(std::string_view word) {
  if (word.size() < 4 || (word[0] != 'c' && word[0] != 'C' && word[0] != 'd' && word[0] != 'h')) return false;
  const auto isUpper = [&](std::size_t index) {
    return index < word.size() && word[index] >= 'A' && word[index] <= 'Z';
  };
  return (word.starts_with("cuda") && isUpper(4)) || (word.starts_with("cu") && isUpper(2)) ||
         (word.starts_with("hip") && isUpper(3)) || word == "dim3" || word == "CUresult" || word == "CUstream" ||
         word == "CUfunction" || word == "CUdeviceptr";
}

bool startsChevrons(Tokens tokens, std::size_t index) {
  if (tokens[index].kind != '<' || kindAt(tokens, index + 1) != '<' || kindAt(tokens, index + 2) != '<') return false;
  // Neither a merge conflict's marker nor operator<< <T> is a launch.
  return kindAt(tokens, index + 3) != '<' && kindAt(tokens, index - 1) != '<' &&
         nameAt(tokens, index - 1) != hashName("operator");
}

bool callsLaunchFunction(Tokens tokens, std::size_t index) {
  if (kindAt(tokens, index + 1) != '(' && kindAt(tokens, index + 1) != '<') return false;
  const char before = kindAt(tokens, index - 1);
  const Name word = nameAt(tokens, index - 1);
  if (before == Token::word) return word == hashName("return") || word == hashName("else") || word == hashName("do");
  return before != '*';
}

/// The token that closes the first parentheses of the statement from `index` on, or the statement's last.
std::size_t endOfArguments(Tokens tokens, std::size_t index) {
  for (long depth = 0; index + 1 < tokens.size() && tokens[index + 1].kind != ';'; ++index) {
    depth += tokens[index].kind == '(' ? 1 : tokens[index].kind == ')' ? -1 : 0;
    if (depth == 0 && tokens[index].kind == ')') break;
  }
  return index;
}

void sortUnique(std::vector<Name>& names, std::size_t from = 0) {
  const auto begin = names.begin() + static_cast<std::ptrdiff_t>(from);
  std::sort(begin, names.end());
  names.erase(std::unique(begin, names.end()), names.end());
}

bool isPlain(const LexedText& lexed, const std::vector<Declaration>& declarations) {
  const auto isLeadingInclude = [](const Directive& directive) {
    return directive.position == 0 && nameAt(directive.tokens, 0) == hashName("include");
  };
  const auto definesNothing = [](const Declaration& declaration) {
    const Token& first = declaration.tokens.front();
    return declaration.kind == Declaration::Kind::Instantiation ||
           (declaration.kind == Declaration::Kind::Prototype && declaration.nameAt == 0) ||
           (declaration.kind == Declaration::Kind::Class && first.name == hashName("namespace")) || first.kind == '}';
  };
  return !lexed.directives.empty() && !declarations.empty() &&
         std::ranges::all_of(lexed.directives, isLeadingInclude) && std::ranges::all_of(declarations, definesNothing);
}

class Scanner {
public:
  explicit Scanner(std::string_view text) : text_(text) {}

  FileScan run() {
    LexedText lexed = lex::split(text_);
    findExterns(lexed.code);
    const std::vector<Enclosure> enclosures = enclosuresOfAllCode(lexed);
    const std::vector<Declaration> declarations = outline(lexed, text_);
    for (const Declaration& declaration : declarations) readDeclaration(declaration);
    for (const Enclosure& each : scan_.launches.empty() ? std::vector<Enclosure>{} : enclosures) {
      scan_.guarded = true;
      std::ranges::move(macrosThatSelect(each, scan_.launches.front().mark, text_), std::back_inserter(scan_.guards));
    }
    if (isPlain(lexed, declarations)) scan_.plainAfter = lexed.directives.back().tokens.back().end;
    sortUnique(scan_.mentioned);
    sortUnique(scan_.declared);
    std::ranges::set_union(scan_.mentioned, scan_.declared, std::back_inserter(scan_.inCode));
    for (const Directive& directive : lexed.directives)
      if (directive.tokens.size() > 1) readDirective(directive.tokens);
    sortUnique(scan_.mentioned);
    sortUnique(scan_.called);
    scan_.mentioned.shrink_to_fit();
    scan_.called.shrink_to_fit();
    scan_.switches.assign(switches_.begin(), switches_.end());
    return std::move(scan_);
  }

private:
  void findExterns(Tokens tokens) {
    bool open = false;
    for (std::size_t index = 0; index < tokens.size(); ++index) {
      const char kind = tokens[index].kind;
      const char next = kindAt(tokens, index + 1);
      open = tokens[index].name == hashName("extern") || (open && kind != ';' && kind != '(' && kind != '{');
      if (open && kind == Token::word && (next == ';' || next == ',' || next == '['))
        scan_.externs.push_back(tokens[index].name);
    }
    sortUnique(scan_.externs);
  }

  void readDirective(Tokens tokens) {
    const std::string_view word = spelling(tokens[0], text_);
    const std::string_view operand = spelling(tokens[1], text_);
    if (word == "include" && operand.size() > 2 && tokens[1].kind == Token::literal) {
      scan_.includes.push_back({std::string(operand.substr(1, operand.size() - 2)), operand.front() == '<'});
    } else if (word == "define") {
      Definition macro = readWords(tokens.subspan(2), Declaration::unnamed, {tokens[1].name, Definition::Macro});
      if (holds(scan_.usesOf(macro), hashName("template")) && std::ranges::count(tokens, '{', &Token::kind) == 0)
        macro.traits |= Definition::Instantiates;
      keep(macro);
    } else if (word.starts_with("if") || word.starts_with("elif")) {
      for (const Token& token : tokens.subspan(1)) {
        const std::string_view macro = spelling(token, text_);
        scan_.testsCompiler |= macro == "__CUDACC__" || macro == "__NVCC__" || macro == "__CUDA__";
        if (token.kind == Token::word && switchesCudaOn(macro)) switches_.emplace(macro);
      }
    }
  }

  void readDeclaration(const Declaration& declaration) {
    using enum Declaration::Kind;
    const auto kind = declaration.kind;
    const Tokens tokens = declaration.tokens;
    if (kind == Instantiation) scan_.called.push_back(declaration.name);
    if (declaration.name != 0) (kind == Instantiation ? scan_.mentioned : scan_.declared).push_back(declaration.name);

    Definition definition = readWords(tokens, declaration.nameAt, {declaration.name});
    definition.tokens = static_cast<std::uint32_t>(tokens.size() - declaration.bodyAt);
    if (kind == Function) {
      definition.traits |= Definition::Function;
      scan_.definesMain |= declaration.name == hashName("main");
      for (const Token& token : tokens.first(declaration.nameAt)) {
        scan_.definesKernel |= token.name == hashName("__global__");
        if (soundsLikeDeviceMacro(spelling(token, text_))) definition.traits |= Definition::OnDevice;
      }
    }
    // Whatever has braces may hold code, even where the outline did not understand it.
    if (kind == Function || kind == Variable || std::ranges::count(tokens, '{', &Token::kind) > (kind == Class ? 1 : 0))
      keep(definition);
    else
      scan_.uses.resize(definition.firstUse);
  }

  Definition readWords(Tokens tokens, std::size_t declaredAt, Definition definition) {
    const bool inMacro = definition.is(Definition::Macro);
    definition.firstUse = static_cast<std::uint32_t>(scan_.uses.size());
    for (std::size_t index = 0; index < tokens.size(); ++index) {
      const Token& token = tokens[index];
      const bool chevrons = startsChevrons(tokens, index);
      if (chevrons ||
          (isLaunchFunction(token.name) && index != declaredAt && (inMacro || callsLaunchFunction(tokens, index)))) {
        definition.traits |= Definition::Launches;
        if (!inMacro) addLaunch(tokens, index, chevrons);
        scan_.hasChevrons |= chevrons && !inMacro;
      }
      if (token.kind != Token::word || index == declaredAt) continue;
      scan_.uses.push_back(token.name);
      if (marksDeviceCode(token.name)) definition.traits |= Definition::OnDevice;
      scan_.usesCuda = scan_.usesCuda || isCudaWord(spelling(token, text_));
      const char before = kindAt(tokens, index - 1);
      if (kindAt(tokens, index + 1) == '(' && before != '.' && before != Token::arrow)
        scan_.called.push_back(token.name);
    }
    sortUnique(scan_.uses, definition.firstUse);
    definition.useCount = static_cast<std::uint32_t>(scan_.uses.size() - definition.firstUse);
    const auto uses = scan_.usesOf(definition);
    scan_.mentioned.insert(scan_.mentioned.end(), uses.begin(), uses.end());
    return definition;
  }

  void addLaunch(Tokens tokens, std::size_t mark, bool chevrons) {
    // Looking no further keeps a text of unclosed launches from taking quadratic time.
    constexpr std::size_t reach = 2000;
    const std::size_t first = mark - std::min(mark, reach);
    const Tokens near = tokens.subspan(first, std::min(tokens.size() - first, 2 * reach));
    scan_.launches.push_back(chevrons ? chevronSite(near, mark - first) : functionSite(near, mark - first));
  }

  void keep(const Definition& definition) { scan_.definitions.push_back(definition); }

  [[nodiscard]] LaunchSite chevronSite(Tokens tokens, std::size_t mark) const {
    std::size_t kernel = mark - 1;
    for (long depth = 0; kernel < mark && kindAt(tokens, kernel) != ';' && (depth > 0 || kindAt(tokens, kernel) == '>');
         --kernel)
      depth += tokens[kernel].kind == '>' ? 1 : tokens[kernel].kind == '<' ? -1 : 0;
    const bool named = kindAt(tokens, kernel) == Token::word;
    std::size_t close = mark;
    while (close + 1 < tokens.size() && tokens[close + 1].kind != ';' &&
           (tokens[close].kind != '>' || tokens[close - 1].kind != '>' || tokens[close + 1].kind != '('))
      ++close;
    return {tokens[named ? kernel : mark].begin, tokens[mark].begin, tokens[endOfArguments(tokens, close)].end,
            std::string(named ? spelling(tokens[kernel], text_) : "")};
  }

  static LaunchSite functionSite(Tokens tokens, std::size_t mark) {
    return {tokens[mark].begin, tokens[mark].begin, tokens[endOfArguments(tokens, mark)].end, ""};
  }

  std::string_view text_;
  FileScan scan_;
  std::set<std::string> switches_;
};

} // namespace

FileScan scan(std::string_view text) { return Scanner(text).run(); }

bool switchesCudaOn(std::string_view macro) {
  if (macro == "GPU" || macro == "CUDA" || macro == "GOOGLE_CUDA") return true;
  if (macro.find("CUDA") == std::string_view::npos && macro.find("GPU") == std::string_view::npos) return false;
  const std::string padded = std::string("_").append(macro);
  for (const char* word : {"_NO_", "_NOT_", "_DISABLE_", "_WITHOUT_", "_HIP_", "_ROCM_", "_MULTI_"})
    if (padded.find(word) != std::string::npos) return false;
  const std::string_view trimmed = std::string_view(padded).substr(0, padded.find_last_not_of('_') + 1);
  for (const std::string subject : {"_CUDA", "_GPU"}) {
    for (const char* verb : {"_USE", "_WITH", "_HAVE", "_HAS", "_ENABLE", "_BUILD"})
      if (trimmed.ends_with(verb + subject)) return true;
    for (const char* state : {"_ENABLED", "_ENABLE", "_FOUND", "_AVAILABLE", "_SUPPORT"})
      if (trimmed.ends_with(subject + state)) return true;
  }
  return false;
}

} // namespace warplint::project
