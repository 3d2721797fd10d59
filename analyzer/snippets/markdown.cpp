// Fenced code blocks, also within lists and quotations.
#include "snippets/snippet.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <optional>

namespace warplint::snippets {
namespace {

struct Block {
  std::string fence;
  std::string language;
  std::size_t quotes = 0; ///< How many > its lines start with.
  Snippet code;
};

std::string languageOf(std::string_view info) {
  info.remove_prefix(std::min(info.find_first_not_of(" \t{."), info.size()));
  std::string word(info.substr(0, info.find_first_of(" \t\r\n{},:=")));
  std::ranges::transform(word, word.begin(), [](unsigned char letter) { return std::tolower(letter); });
  return word;
}

/// The marks that open or close a block, if the line starts with such.
std::string_view fenceOf(std::string_view line) {
  if (!line.starts_with("```") && !line.starts_with("~~~")) return {};
  const std::string_view fence = line.substr(0, line.find_first_not_of(line.front()));
  return line.front() == '`' && line.find('`', fence.size()) != line.npos ? std::string_view() : fence;
}

void take(Block block, Snippets& found) {
  constexpr std::array kCuda{"",    "c",    "c++",    "cc",       "cpp",      "cxx", "cu",
                             "cuh", "cuda", "cuda-c", "cuda-cpp", "cuda-c++", "hip"};
  if (block.language == "python" || block.language == "py")
    std::ranges::move(inPython(block.code), std::back_inserter(found));
  else if (std::ranges::count(kCuda, block.language) != 0 && looksLikeCuda(block.code.text))
    found.push_back(std::move(block.code));
}

} // namespace

Snippets inMarkdown(const Snippet& document) {
  const std::string_view text = document.text;
  Snippets found;
  std::optional<Block> open;
  for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end) {
    end = std::min(text.find_first_of("\r\n", begin), text.size() - 1) + 1;
    if (text.substr(end - 1).starts_with("\r\n")) ++end;
    std::string_view line = text.substr(begin, end - begin);
    const auto skip = [&](const char* marks) {
      line.remove_prefix(std::min(line.find_first_not_of(marks), line.size()));
    };
    if (!open) {
      skip(" \t>-*+.)0123456789");
      const std::string_view lead = text.substr(begin, end - begin - line.size());
      if (const std::string_view fence = fenceOf(line); !fence.empty())
        open = Block{std::string(fence), languageOf(line.substr(fence.size())),
                     static_cast<std::size_t>(std::ranges::count(lead, '>'))};
      continue;
    }
    for (std::size_t quote = 0; skip(" \t"), quote < open->quotes && line.starts_with('>'); ++quote)
      line.remove_prefix(1);
    const std::string_view fence = fenceOf(line);
    if (fence.starts_with(open->fence) && line.find_first_not_of(" \t\r\n", fence.size()) == line.npos) {
      take(std::move(*open), found);
      open.reset();
    } else {
      open->code.append(document, end - line.size(), end);
    }
  }
  if (open) take(std::move(*open), found);
  return found;
}

} // namespace warplint::snippets
