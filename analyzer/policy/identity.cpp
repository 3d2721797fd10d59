#include "policy/identity.h"

#include "report/formats.h"
#include "report/printable.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>

namespace warplint::policy {
namespace {

constexpr std::size_t kSurroundings = 32;
constexpr std::size_t kStemLength = 4;
constexpr std::size_t kSortedLength = 128;

/// FNV-1a, which is fixed for good.
std::string hashOf(std::string_view text) {
  std::uint64_t hash = 0xcbf29ce484222325;
  for (const char c : text) hash = (hash ^ static_cast<unsigned char>(c)) * 0x100000001b3;
  return fmt::format("{:016x}", hash);
}

std::string shortHashOf(std::string_view text) { return hashOf(text).substr(8); }

std::string keyOf(const Identity& identity) {
  return fmt::format("{}\n{}\n{}\n{}", identity.file, identity.rule, identity.function, identity.code);
}

class FileCode {
public:
  explicit FileCode(const SourceText* source) : code_(source != nullptr ? std::string_view(source->text()) : "") {}

  void describe(const Finding& finding, Identity& identity) {
    const std::string_view all = code_.text();
    const std::size_t begin = code_.index(finding.location.begin);
    const std::size_t end = std::max(begin, code_.index(finding.location.end));
    const std::string_view own = all.substr(begin, end - begin);
    const std::size_t lead = std::min(begin, kSurroundings);
    // A finding in a comment has no code of its own.
    identity.code = hashOf(fmt::format("{}\n{}", own.empty() ? finding.message : own, finding.blockThreads));
    identity.before = shortHashOf(all.substr(begin - lead, lead));
    identity.after = shortHashOf(all.substr(end, kSurroundings));
    const std::vector<std::size_t>& copies = copiesOf(own);
    identity.occurrence = std::upper_bound(copies.begin(), copies.end(), begin) - copies.begin();
    identity.copies = copies.size();
  }

private:
  const std::vector<std::size_t>& copiesOf(std::string_view own) {
    const auto [entry, fresh] = copies_.try_emplace(own);
    if (!fresh || own.empty()) return entry->second;
    const std::string_view all = code_.text();
    const std::string_view head = own.substr(0, kSortedLength);
    const auto headAt = [&](std::size_t at) { return all.substr(at, head.size()); };
    for (const std::size_t at : std::ranges::equal_range(placesOf(own.substr(0, kStemLength)), head, {}, headAt))
      if (all.substr(at).starts_with(own)) entry->second.push_back(at);
    std::ranges::sort(entry->second);
    return entry->second;
  }

  /// In the order of what stands there, so that thousands of findings do not each search the whole file.
  const std::vector<std::size_t>& placesOf(std::string_view stem) {
    const auto [entry, fresh] = places_.try_emplace(stem);
    if (!fresh) return entry->second;
    const std::string_view all = code_.text();
    for (std::size_t at = all.find(stem); at != std::string_view::npos; at = all.find(stem, at + 1))
      entry->second.push_back(at);
    std::ranges::sort(entry->second, {}, [&](std::size_t at) { return all.substr(at, kSortedLength); });
    return entry->second;
  }

  BareCode code_;
  std::map<std::string_view, std::vector<std::size_t>> copies_;
  std::map<std::string_view, std::vector<std::size_t>> places_;
};

using Likeness = bool (*)(const Identity&, const Identity&);

/// Best first. In other surroundings and at another of the same copies, it is a different launch that went wrong.
constexpr std::array<Likeness, 3> kLikenesses = {
    [](const Identity& a, const Identity& b) { return a.before == b.before && a.after == b.after; },
    [](const Identity& a, const Identity& b) { return a.before == b.before || a.after == b.after; },
    [](const Identity& a, const Identity& b) { return a.copies != b.copies || a.occurrence == b.occurrence; },
};

} // namespace

std::vector<Identity> identify(const Report& report, const Sources& sources) {
  std::map<std::string, FileCode> files;
  std::vector<Identity> identities;
  for (const Finding& finding : report.findings) {
    const std::string& file = finding.location.file;
    // JSON holds only Unicode, and a baseline must read back as it was written.
    identities.push_back(
        {report::validUtf8(report::below(report.root, file)), finding.rule, report::validUtf8(finding.function)});
    files.try_emplace(file, sources.find(file)).first->second.describe(finding, identities.back());
  }
  return identities;
}

void setFingerprints(Report& report, const std::vector<Identity>& identities) {
  std::map<std::string, unsigned> counts;
  for (std::size_t i = 0; i < identities.size(); ++i) {
    const std::string key = keyOf(identities[i]);
    report.findings[i].fingerprint = hashOf(fmt::format("{}\n{}", key, counts[key]++));
  }
}

std::vector<bool> recognize(const std::vector<Identity>& present, const std::vector<Identity>& known) {
  std::map<std::string, std::vector<const Identity*>> unclaimed;
  for (const Identity& identity : known) unclaimed[keyOf(identity)].push_back(&identity);
  std::vector<bool> recognized(present.size());
  for (const Likeness alike : kLikenesses)
    for (std::size_t i = 0; i < present.size(); ++i) {
      if (recognized[i]) continue;
      std::vector<const Identity*>& candidates = unclaimed[keyOf(present[i])];
      const auto match = std::find_if(candidates.begin(), candidates.end(),
                                      [&](const Identity* other) { return alike(present[i], *other); });
      if (match == candidates.end()) continue;
      recognized[i] = true;
      candidates.erase(match);
    }
  return recognized;
}

void Surroundings::add(const Location& range) {
  const std::string_view all = code_.text();
  for (std::size_t at = code_.index(range.begin); at <= code_.index(range.end); ++at) {
    const std::size_t lead = std::min(at, kSurroundings);
    before_.insert(shortHashOf(all.substr(at - lead, lead)));
    after_.insert(shortHashOf(all.substr(at, kSurroundings)));
  }
}

} // namespace warplint::policy
