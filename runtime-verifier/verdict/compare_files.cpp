// Files are matched by the order in which they were opened, since a name may hold a date or a process's number.
#include "base/text.h"
#include "verdict/compare.h"

#include <algorithm>

namespace warplint::verify {
namespace {

using Result = Comparison::Result;

std::vector<std::string_view> sortedLines(std::string_view contents) {
  std::vector<std::string_view> lines = split(contents, '\n');
  std::ranges::sort(lines);
  return lines;
}

Comparison compareFile(const std::set<std::uint64_t>& hashes, std::uint64_t hash, const Echoes& echoes, Lab& lab) {
  if (hashes == std::set{hash}) return {};
  const std::optional<std::string> contents = lab.memory(hash);
  std::vector<std::string> references;
  for (const std::uint64_t other : hashes)
    if (std::optional<std::string> kept = lab.memory(other)) references.push_back(std::move(*kept));
  if (contents && references.size() == hashes.size()) {
    if (hashes.size() == 1 && sortedLines(references[0]) == sortedLines(*contents))
      return {Result::Unclear, "it holds the same lines in another order"};
    if (contents->find('\0') == std::string::npos) return compareOutput(references, *contents, echoes);
    if (std::ranges::all_of(references, [&](const std::string& each) { return each.size() == contents->size(); }))
      return compareBytes(references, *contents);
  }
  return hashes.size() == 1 ? Comparison{Result::Different, "its contents differ"}
                            : Comparison{Result::Varies, "it varies from run to run"};
}

} // namespace

Comparison compareFiles(const std::vector<const Run*>& references, const Run& run, const Echoes& echoes, Lab& lab) {
  const std::size_t count = references[0]->files.size();
  if (std::ranges::any_of(references, [&](const Run* each) { return each->files.size() != count; }))
    return {Result::Unclear, "the original writes other files from run to run"};
  if (run.files.size() != count)
    return {Result::Different, text("{} became {}", counted(count, "file", "files"), run.files.size())};
  Comparison comparison;
  for (std::size_t i = 0; i < count; ++i) {
    std::set<std::uint64_t> hashes;
    for (const Run* reference : references) hashes.insert(reference->files[i].second);
    Comparison part = compareFile(hashes, run.files[i].second, echoes, lab);
    if (!part.same()) part.detail = text("{}: {}", run.files[i].first, part.detail);
    comparison.add(part);
  }
  return comparison;
}

} // namespace warplint::verify
