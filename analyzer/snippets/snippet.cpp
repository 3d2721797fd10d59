#include "snippets/snippet.h"

#include <llvm/ADT/StringRef.h>

#include <algorithm>
#include <charconv>
#include <numeric>

namespace warplint::snippets {

Snippet Snippet::of(std::string_view document) {
  Snippet whole{.text = std::string(document), .origins = std::vector<std::uint32_t>(document.size())};
  std::iota(whole.origins.begin(), whole.origins.end(), 0U);
  return whole;
}

void Snippet::append(const Snippet& other, std::size_t begin, std::size_t end) {
  for (std::size_t at = begin; at < std::min(end, other.text.size()); ++at) {
    text += other.text[at];
    origins.push_back(other.origins[at]);
  }
}

void Snippet::insert(std::string_view made, std::uint32_t origin) {
  text += made;
  origins.resize(text.size(), origin);
}

std::pair<std::uint32_t, std::uint32_t> Snippet::originOf(std::size_t begin, std::size_t end) const {
  if (origins.empty()) return {};
  const auto at = [&](std::size_t offset) { return origins[std::min(offset, origins.size() - 1)]; };
  return {at(begin), end > begin ? std::max(at(begin), at(end - 1) + 1) : at(begin)};
}

bool Snippet::isWrapped(std::size_t offset) const {
  return std::ranges::any_of(wrapped, [&](const auto& each) { return each.first <= offset && offset < each.second; });
}

Snippets snippetsOf(std::string_view file, std::string_view text) {
  const Snippet document = Snippet::of(text);
  const llvm::StringRef name(file);
  if (name.ends_with_insensitive(".ipynb")) return inNotebook(document);
  return name.ends_with_insensitive(".py") ? inPython(document) : inMarkdown(document);
}

bool looksLikeCuda(std::string_view text) {
  const auto has = [&](const char* part) { return text.find(part) != std::string_view::npos; };
  // A shell has <<< too, and a merge conflict has more of them.
  const bool chevrons = (has("<<<") || has("<< <")) && (has(">>>") || has(">> >")) && !has("<<<<");
  return chevrons || has("__global__") || has("LaunchKernel") || has("LaunchCooperativeKernel");
}

std::size_t unescape(const Snippet& source, std::size_t at, Snippet& target) {
  constexpr std::string_view kLetters = "\\\"'/ntrfb";
  constexpr std::string_view kMeanings = "\\\"'/\n\t\r\f\b";
  constexpr unsigned kAscii = 128;
  const std::string_view rest = std::string_view(source.text).substr(at + 1);
  const std::uint32_t origin = source.origins[at];
  if (rest.starts_with('\n') || rest.starts_with('\r')) return at + (rest.starts_with("\r\n") ? 3 : 2);
  if (const std::size_t known = rest.empty() ? kLetters.npos : kLetters.find(rest.front()); known != kLetters.npos) {
    target.insert(kMeanings.substr(known, 1), origin);
    return at + 2;
  }
  const std::size_t digits = rest.starts_with('u') ? 4 : 2;
  if (unsigned code = 0; (rest.starts_with('u') || rest.starts_with('x')) && rest.size() > digits &&
                         std::from_chars(&rest[1], &rest[1] + digits, code, 16).ptr == &rest[1] + digits) {
    // Other characters stand in comments and strings, where any will do.
    target.insert(std::string(1, code < kAscii ? static_cast<char>(code) : '_'), origin);
    return at + 2 + digits;
  }
  target.insert("\\", origin);
  return at + 1;
}

} // namespace warplint::snippets
