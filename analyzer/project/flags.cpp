#include "project/flags.h"

#include "model/source_text.h"
#include "project/files.h"

#include <algorithm>
#include <cctype>
#include <charconv>
#include <map>
#include <utility>

namespace warplint::project {
namespace {

enum class Option : std::uint8_t {
  Include,
  Quote,
  System,
  Forced,
  Define,
  Undefine,
  Standard,
  Language,
  Architecture,
  Code,
  Stream,
  ResponseFile,
  HostFlags,
  Toolkit,
  Output,
  Registers,
  AssemblerFlags,
  Ignored, ///< Listed so that its value is not taken for an option.
};

const std::map<std::string_view, Option>& optionsWithValues() {
  static const auto options = [] {
    std::map<std::string_view, Option> table;
    const auto add = [&](Option option, std::initializer_list<std::string_view> names) {
      for (const std::string_view name : names) table.emplace(name, option);
    };
    add(Option::Include, {"-I", "--include-path", "--include-directory"});
    add(Option::Quote, {"-iquote"});
    add(Option::System, {"-isystem", "--system-include", "-idirafter"});
    add(Option::Forced, {"-include", "--include", "--pre-include", "-imacros"});
    add(Option::Define, {"-D", "--define-macro"});
    add(Option::Undefine, {"-U", "--undefine-macro"});
    add(Option::Standard, {"-std", "--std"});
    add(Option::Language, {"-x", "--x", "--language"});
    add(Option::Architecture, {"-arch", "--gpu-architecture", "--cuda-gpu-arch", "--offload-arch"});
    add(Option::Code, {"-code", "--gpu-code", "-gencode", "--generate-code"});
    add(Option::Stream, {"-default-stream", "--default-stream", "-fgpu-default-stream"});
    add(Option::ResponseFile, {"--options-file", "-optf"});
    add(Option::HostFlags, {"-Xcompiler", "--compiler-options"});
    add(Option::Toolkit, {"--cuda-path"});
    add(Option::Output, {"-o", "--output-file"});
    add(Option::Registers, {"-maxrregcount", "--maxrregcount"});
    add(Option::AssemblerFlags, {"-Xptxas", "--ptxas-options"});
    add(Option::Ignored, {"-Xcudafe",
                          "-Xcicc",
                          "-Xfatbin",
                          "-Xlinker",
                          "--linker-options",
                          "-Xnvlink",
                          "--nvlink-options",
                          "-Xarchive",
                          "-Xassembler",
                          "-Xcuda-ptxas",
                          "-mllvm",
                          "-Xcuda-fatbinary",
                          "-ccbin",
                          "--compiler-bindir",
                          "-MF",
                          "-MT",
                          "-MQ",
                          "-include-pch",
                          "-isystem-after",
                          "-load",
                          "-plugin"});
    return table;
  }();
  return options;
}

/// Null for a flag that defines none.
const char* macroImpliedBy(std::string_view flag) {
  static const std::map<std::string_view, const char*> macros{
      {"-G", "-D__CUDACC_DEBUG__"},     {"--device-debug", "-D__CUDACC_DEBUG__"},
      {"-dc", "-D__CUDACC_RDC__"},      {"--device-c", "-D__CUDACC_RDC__"},
      {"-ewp", "-D__CUDACC_EWP__"},     {"--extensible-whole-program", "-D__CUDACC_EWP__"},
      {"-fopenmp", "-D_OPENMP=201511"},
  };
  const auto found = macros.find(flag);
  return found != macros.end() ? found->second : nullptr;
}

/// nvcc separates values with commas, unless a backslash, quotes or brackets protect them.
std::vector<std::string> splitList(std::string_view list) {
  std::vector<std::string> items(1);
  bool quoted = false;
  long depth = 0;
  for (std::size_t index = 0; index < list.size(); ++index) {
    if (list.substr(index).starts_with("\\,")) {
      items.back() += list[++index];
      continue;
    }
    const char letter = list[index];
    quoted ^= letter == '"';
    depth += letter == '(' || letter == '<' ? 1 : letter == ')' || letter == '>' ? -1 : 0;
    if (letter == ',' && !quoted && depth <= 0)
      items.emplace_back();
    else
      items.back() += letter;
  }
  std::erase(items, "");
  return items;
}

std::string_view unquoted(std::string_view value) {
  return value.size() > 1 && value.front() == '"' && value.back() == '"' ? value.substr(1, value.size() - 2) : value;
}

class FlagReader {
public:
  FlagReader(const PathBase& base, BuildFlags& flags) : base_(base), flags_(flags) {}

  void readCommand(const std::vector<std::string>& arguments) {
    for (const std::string& word : arguments) {
      if (word.starts_with('-')) break;
      const std::string_view program = nameOf(word);
      if (program.starts_with("nvcc") && kindOf(word) == FileKind::Other) {
        splitsLists_ = true;
        if (word.starts_with('/')) flags_.toolkit = folderOf(folderOf(word));
      } else if (program.find("++") != std::string_view::npos || program.find("clang") != std::string_view::npos ||
                 program.find("gcc") != std::string_view::npos || program == "cc") {
        splitsLists_ = false;
      }
    }
    read(arguments);
  }

private:
  void read(std::vector<std::string> arguments) {
    // These pass the next word on, and it is judged like any other.
    std::erase_if(arguments, [](const std::string& word) { return word == "-Xclang" || word == "-Xpreprocessor"; });
    const auto& options = optionsWithValues();
    for (std::size_t index = 0; index < arguments.size(); ++index) {
      const std::string_view word = arguments[index];
      const std::string_view name = word.substr(0, word.find('='));
      if (word.starts_with('@')) {
        readResponseFile(word.substr(1));
      } else if (word == "-use_fast_math" || word == "--use_fast_math") {
        flags_.registerFlags.emplace_back(word);
      } else if (const char* macro = macroImpliedBy(word)) {
        imply(macro);
      } else if ((name == "-rdc" || name == "--relocatable-device-code") &&
                 (word.ends_with("=true") || (index + 1 < arguments.size() && arguments[index + 1] == "true"))) {
        imply("-D__CUDACC_RDC__");
      } else if (const auto found = options.find(name); found == options.end()) {
        for (const std::string_view joined : {"-I", "-D", "-U", "-isystem", "-iquote", "-idirafter", "-x"})
          if (word.starts_with(joined)) apply(options.at(joined), word.substr(joined.size()));
      } else if (name != word) {
        apply(found->second, word.substr(name.size() + 1));
      } else if (++index < arguments.size()) {
        apply(found->second, arguments[index]);
      }
    }
  }

  void imply(const char* macro) {
    if (std::ranges::count(flags_.macroFlags, macro) == 0) flags_.macroFlags.emplace_back(macro);
  }

  void readResponseFile(std::string_view name) {
    const std::string file = base_.resolve(name);
    if (std::ranges::count(responseFiles_, file) != 0) return;
    responseFiles_.push_back(file);
    if (auto bytes = readBytes(file))
      read(splitCommand(SourceText::decode(std::move(*bytes)).text()));
    else
      flags_.missingResponseFiles.push_back(file);
  }

  void addPaths(std::vector<std::string>& paths, std::string_view value) const {
    // A folder's own name may hold a comma.
    const bool whole = !splitsLists_ || value.find(',') == std::string_view::npos || exists(base_.resolve(value));
    for (const std::string& path : whole ? std::vector{std::string(value)} : splitList(value))
      paths.push_back(base_.resolve(unquoted(path)));
  }

  void addMacros(const char* flag, std::string_view value) {
    const std::size_t first = flags_.macroFlags.size();
    for (const std::string& item : splitsLists_ ? splitList(value) : std::vector{std::string(value)}) {
      if (item.empty()) continue;
      // No macro is named 2, so -DSHAPE=1,2 has one value.
      if (flags_.macroFlags.size() > first && std::isalpha(static_cast<unsigned char>(item[0])) == 0 && item[0] != '_')
        flags_.macroFlags.back().append(",").append(item);
      else
        flags_.macroFlags.push_back(flag + item);
    }
  }

  void addArchitectures(std::string_view value) {
    for (const std::string_view prefix : {"sm_", "compute_", "lto_"})
      for (std::size_t at = value.find(prefix); at != std::string_view::npos; at = value.find(prefix, at + 1)) {
        std::uint32_t number = 0;
        std::from_chars(value.data() + at + prefix.size(), value.data() + value.size(), number);
        const auto place = std::ranges::lower_bound(flags_.architectures, number);
        if (number != 0 && (place == flags_.architectures.end() || *place != number))
          flags_.architectures.insert(place, number);
      }
  }

  void addForcedInclude(std::string_view value) {
    // A name that is not in the working folder is searched like an #include.
    for (const std::string& name : splitsLists_ ? splitList(value) : std::vector{std::string(value)}) {
      const std::string path = base_.resolve(name);
      flags_.forcedIncludes.push_back(name.starts_with('/') || exists(path) ? path : name);
    }
  }

  void apply(Option option, std::string_view value) {
    switch (option) {
    case Option::Include: return addPaths(flags_.includeFolders, value);
    case Option::Quote: return addPaths(flags_.quoteFolders, value);
    case Option::System: return addPaths(flags_.systemFolders, value);
    case Option::Forced: return addForcedInclude(value);
    case Option::Define: return addMacros("-D", value);
    case Option::Undefine: return addMacros("-U", value);
    case Option::Architecture:
      // It is short for the machine code and its PTX, which for an architecture such as sm_90a runs nowhere else.
      flags_.embedsPtx |= value.starts_with("sm_") && !value.ends_with('a');
      flags_.namesCode |= value.ends_with('a');
      return addArchitectures(value);
    case Option::Code:
      flags_.namesCode = true;
      flags_.embedsPtx |=
          value.find("compute_", value.starts_with("arch=") ? value.find("code=") : 0) != std::string_view::npos &&
          !value.ends_with('a');
      return addArchitectures(value);
    case Option::Standard: flags_.standard = value; return;
    case Option::Stream: flags_.perThreadStream = value == "per-thread"; return;
    case Option::Toolkit: flags_.toolkit = base_.resolve(value); return;
    case Option::Output: flags_.output = base_.resolve(value); return;
    case Option::Language:
      if (value == "cu" || value == "cuda") flags_.language = Language::Cuda;
      if (value == "c++") flags_.language = Language::Cxx;
      if (value == "c") flags_.language = Language::C;
      return;
    case Option::ResponseFile:
      for (const std::string& file : splitList(value)) readResponseFile(file);
      return;
    case Option::HostFlags: {
      std::vector<std::string> words;
      for (const std::string& item : splitList(unquoted(value)))
        for (std::string& word : splitCommand(item))
          if (!word.starts_with("-Xcompiler") && !word.starts_with("--compiler-options"))
            words.push_back(std::move(word));
      return read(std::move(words));
    }
    case Option::Registers: flags_.registerFlags.push_back("-maxrregcount=" + std::string(value)); return;
    case Option::AssemblerFlags:
      for (const std::string& item : splitList(unquoted(value)))
        if (item.find("-maxrregcount=") <= 1) apply(Option::Registers, item.substr(item.find('=') + 1));
      return;
    case Option::Ignored: return;
    }
  }

  const PathBase& base_;
  BuildFlags& flags_;
  bool splitsLists_ = true;
  std::vector<std::string> responseFiles_; ///< Each is read once, so they cannot loop.
};

} // namespace

std::string PathBase::resolve(std::string_view path) const {
  std::string result = joinPath(folder, path);
  // Folding ".." is wrong after a link to a folder.
  if (path.find("..") != std::string_view::npos && !exists(result))
    result = realPath(path.starts_with('/') ? std::string(path) : folder + "/" + std::string(path));
  if (path.starts_with('/') && !movedFrom.empty() && isWithin(result, movedFrom))
    return joinPath(movedTo, relativeTo(result, movedFrom));
  return result;
}

std::vector<std::string> splitCommand(std::string_view command) {
  std::vector<std::string> words;
  bool inWord = false;
  char quote = 0;
  for (std::size_t index = 0; index < command.size(); ++index) {
    const char letter = command[index];
    if (quote == 0 && static_cast<unsigned char>(letter) <= ' ') {
      inWord = false;
      continue;
    }
    if (!std::exchange(inWord, true)) words.emplace_back();
    const bool escapes = letter == '\\' && quote != '\'' && index + 1 < command.size() &&
                         (quote == 0 || std::string_view("\"\\$`").find(command[index + 1]) != std::string_view::npos);
    if (escapes)
      words.back() += command[++index];
    else if (quote == 0 ? letter == '"' || letter == '\'' : letter == quote)
      quote = quote == 0 ? letter : '\0';
    else
      words.back() += letter;
  }
  return words;
}

void readFlags(const std::vector<std::string>& arguments, const PathBase& base, BuildFlags& flags) {
  FlagReader(base, flags).readCommand(arguments);
}

} // namespace warplint::project
