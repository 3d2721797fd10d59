#include "checks/edits/runtime_names.h"

#include <cctype>

namespace warplint::checks {
namespace {

std::string_view after(std::string_view prefix, std::string_view name) {
  const bool fits = name.size() > prefix.size() && name.starts_with(prefix) &&
                    std::isupper(static_cast<unsigned char>(name[prefix.size()])) != 0;
  return fits ? name.substr(prefix.size()) : "";
}

std::string_view plainMeaning(std::string_view name) {
  return name.starts_with("hip") ? after("hip", name) : after("cuda", name);
}

/// The one name that a macro, a typedef or a using stands for.
std::string_view targetOf(const TextDefinition& definition) {
  const Words words = definition.whole;
  if (definition.kind == TextDefinition::Kind::Macro)
    return words.size() == 1 && !definition.takesArguments ? words[0].text : "";
  if (words.size() == 4 && words[0] == "typedef") return words[1].text;
  return words.size() == 5 && words[0] == "using" ? words[3].text : "";
}

bool isHipHeader(std::string_view name) { return name.starts_with("hip/"); }

} // namespace

RuntimeNames::RuntimeNames(const VisibleText& text) : text_(text) {
  for (const VisibleText::Reach& reach : text.reaches) {
    for (const auto& [name, definition] : reach.outline->definitions) {
      const std::string_view target = targetOf(definition);
      if (!plainMeaning(target).empty() && plainMeaning(name).empty()) aliases_.emplace(name, plainMeaning(target));
      portable_ |=
          definition.kind == TextDefinition::Kind::Macro &&
          (!after("hip", target).empty() || (mentions(definition.body, "hip") && mentions(definition.body, "##")));
    }
    portable_ |= std::ranges::any_of(reach.outline->inclusions, isHipHeader, &Inclusion::name);
  }
  for (const Word& word : text.own().code) {
    if (!word.isName) continue;
    const bool everywhere = text.own().branches[word.branch].empty();
    aliasUses_ += aliases_.contains(word.text) ? 1 : 0;
    cudaUses_ += everywhere && !after("cuda", word.text).empty() ? 1 : 0;
    hipUses_ += everywhere && !after("hip", word.text).empty() ? 1 : 0;
  }
}

std::string_view RuntimeNames::meaningOf(std::string_view name) const {
  const auto alias = aliases_.find(name);
  return alias != aliases_.end() ? alias->second : plainMeaning(name);
}

std::optional<std::string> RuntimeNames::spell(std::string_view meaning, std::uint32_t offset) const {
  std::string cuda = "cuda" + std::string(meaning);
  if (aliasUses_ > cudaUses_ + hipUses_ || (portable_ && cudaUses_ + hipUses_ == 0))
    for (const auto& [alias, meant] : aliases_)
      if (meant == meaning && text_.isDefinedAt(alias, offset)) return std::string(alias);
  const bool mapped = !text_.find(cuda).empty();
  if (hipUses_ > cudaUses_ || (cudaUses_ == 0 && !mapped && text_.includesAt(isHipHeader, offset)))
    return "hip" + std::string(meaning);
  if (!portable_ || mapped) return cuda;
  // A header that maps some of CUDA's names to HIP's must have this one. With none, a tool translates the text.
  const bool byHeader = !text_.find("cudaSuccess").empty() || !text_.find("cudaError_t").empty();
  return cudaUses_ != 0 && !byHeader ? std::optional(cuda) : std::nullopt;
}

} // namespace warplint::checks
