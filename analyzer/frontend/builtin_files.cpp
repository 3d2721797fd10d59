#include "frontend/builtin_files.h"

#include "frontend/embedded.h"

#include <fmt/format.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Support/Path.h>

#include <set>
#include <vector>

namespace warplint::frontend {
namespace {

constexpr llvm::StringLiteral root = "/warplint-builtin/";

/// Stands for every header below a folder.
struct Wildcard {
  std::string folder;
  bool withExtension = true;
  std::string text;
};

/// Programs define macros such as N and T, which are also the names of template parameters in the built-in headers.
std::string shieldedInclude(llvm::StringRef file) {
  std::string before;
  std::string after;
  for (const char name : std::string_view("ABCDFIKMNPRTUVX")) {
    before += fmt::format("#pragma push_macro(\"{0}\")\n#undef {0}\n", name);
    after += fmt::format("#pragma pop_macro(\"{}\")\n", name);
  }
  return fmt::format("{}#include \"{}\"\n{}", before, builtinPath(file), after);
}

/// Defines hipName for each cudaName of the runtime, whose headers paste many names together.
std::string hipNames() {
  std::set<std::string> names;
  const auto isWordPart = [](char letter) { return llvm::isAlnum(letter) || letter == '_'; };
  for (const EmbeddedFile& file : embeddedFiles())
    for (llvm::StringRef rest = file.name.starts_with("cuda/") ? file.text : ""; !rest.empty();) {
      llvm::StringRef word = rest.take_while(isWordPart);
      rest = rest.drop_front(std::max<std::size_t>(word.size(), 1));
      const bool listed = file.name == "cuda/runtime.h";
      if (!(word.consume_front("cuda") || listed) || word.empty() || !llvm::isUpper(word.front())) continue;
      names.insert(word.str());
      if (listed && word.starts_with("Mem")) names.insert(word.str() + "Async");
    }
  std::string text;
  for (const std::string& name : names) text += fmt::format("#ifndef hip{0}\n#define hip{0} cuda{0}\n#endif\n", name);
  return text;
}

class Catalog {
public:
  Catalog() {
    for (const EmbeddedFile& file : embeddedFiles()) files_[file.name] = file.text;
    llvm::StringRef section;
    std::string text;
    for (const llvm::StringRef line : llvm::split(files_.lookup("names.txt"), '\n')) {
      if (line.starts_with("#")) continue;
      llvm::SmallVector<llvm::StringRef> words;
      llvm::SplitString(line, words);
      for (const llvm::StringRef word : words) {
        if (word.starts_with("["))
          section = word.drop_front().drop_back();
        else if (word.ends_with(":"))
          text = shieldedInclude(word.drop_back());
        else
          addName(("include/" + section + "/" + word).str(), text);
      }
    }
  }

  [[nodiscard]] std::optional<std::string_view> find(llvm::StringRef name) const {
    if (const auto file = files_.find(name); file != files_.end()) return file->second;
    if (name == "libraries/hip_names.h") {
      static const std::string generated = hipNames();
      return generated;
    }
    if (const auto alias = aliases_.find(name); alias != aliases_.end()) return alias->second;
    if (llvm::any_of(wildcards_,
                     [&](const Wildcard& wildcard) { return llvm::StringRef(wildcard.folder).drop_back() == name; }))
      return std::nullopt;
    for (const Wildcard& wildcard : wildcards_)
      if (name.starts_with(wildcard.folder) && wildcard.withExtension == llvm::sys::path::has_extension(name))
        return wildcard.text;
    return std::nullopt;
  }

private:
  void addName(llvm::StringRef name, const std::string& text) {
    if (name.consume_back("*.*"))
      wildcards_.push_back({name.str(), true, text});
    else if (name.consume_back("*"))
      wildcards_.push_back({name.str(), false, text});
    else
      aliases_[name] = text;
  }

  llvm::StringMap<std::string_view> files_;
  llvm::StringMap<std::string> aliases_;
  std::vector<Wildcard> wildcards_;
};

} // namespace

std::string builtinPath(std::string_view name) { return (root + name).str(); }

bool isBuiltinPath(std::string_view path) {
  return path.starts_with(std::string_view(root)) || llvm::StringRef(path) == root.drop_back();
}

std::string standInFolder(std::string_view section) { return builtinPath("include/").append(section); }

std::optional<std::string_view> builtinText(std::string_view path) {
  static const Catalog catalog;
  llvm::SmallString<128> normal(path);
  llvm::sys::path::remove_dots(normal, /*remove_dot_dot=*/true);
  llvm::StringRef name = normal;
  return name.consume_front(root) ? catalog.find(name) : std::nullopt;
}

} // namespace warplint::frontend
