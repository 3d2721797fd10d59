// Memory has no types, so differing bytes are read as what they most plausibly are.
#include "base/text.h"
#include "verdict/compare.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace warplint::verify {
namespace {

using Result = Comparison::Result;

template <typename Word> std::vector<Word> wordsOf(const std::string& bytes) {
  std::vector<Word> words(bytes.size() / sizeof(Word));
  if (!words.empty()) std::memcpy(words.data(), bytes.data(), words.size() * sizeof(Word));
  return words;
}

/// Small integers read as floating point are far below this range.
bool isPlausible(double value) { return value == 0 || (std::abs(value) > 1e-25 && std::abs(value) < 1e25); }

/// None if the words that differ do not look like numbers of that type.
template <typename Real>
std::optional<Result> compareReals(const std::vector<std::string>& references, const std::string& bytes) {
  if (bytes.size() % sizeof(Real) != 0) return std::nullopt;
  double spread = 0;
  double distance = 0;
  double scale = 0;
  for (std::size_t at = 0; at < bytes.size(); at += sizeof(Real)) {
    const auto read = [&](const std::string& from) {
      Real value = 0;
      std::memcpy(&value, from.data() + at, sizeof value);
      return static_cast<double>(value);
    };
    const auto equal = [&](const std::string& other) {
      return other.compare(at, sizeof(Real), bytes, at, sizeof(Real)) == 0;
    };
    if (std::ranges::all_of(references, equal)) continue;
    const double value = read(bytes);
    double low = read(references[0]);
    double high = low;
    for (const std::string& reference : references) {
      if (!isPlausible(read(reference)) || !isPlausible(value)) return std::nullopt;
      low = std::min(low, read(reference));
      high = std::max(high, read(reference));
    }
    spread = std::max(spread, high - low);
    distance = std::max({distance, low - value, value - high});
    scale = std::max({scale, std::abs(low), std::abs(high)});
  }
  return judgeDeviation(distance, spread, scale);
}

bool isAddress(std::uint64_t word) { return word >> 40U != 0 && word >> 48U == 0; }

/// Whether every difference is in a word that holds an address, and one that the references do not agree on either.
bool onlyAddressesDiffer(const std::vector<std::string>& references, const std::string& bytes) {
  const auto words = wordsOf<std::uint64_t>(bytes);
  const auto first = wordsOf<std::uint64_t>(references.front());
  const auto last = wordsOf<std::uint64_t>(references.back());
  for (std::size_t i = 0; i < words.size(); ++i) {
    const bool varies = first[i] != last[i];
    if ((varies || words[i] != first[i]) && !(varies && isAddress(first[i]) && isAddress(words[i]))) return false;
  }
  const std::size_t tail = words.size() * sizeof(std::uint64_t);
  return first != last && bytes.substr(tail) == references.front().substr(tail);
}

bool isPermutation(const std::string& a, const std::string& b) {
  auto first = wordsOf<std::uint32_t>(a);
  auto second = wordsOf<std::uint32_t>(b);
  if (first == second) return false;
  std::ranges::sort(first);
  std::ranges::sort(second);
  return first == second;
}

std::string describe(const Region& region) {
  if (region.moment == "read") return text("a __device__ variable of {} bytes", region.size);
  std::string name = text("allocation {} ({} bytes{})", region.number, region.size,
                          region.offset == 0 ? "" : text(", counting from byte {}", region.offset));
  if (region.moment == "end") return name;
  return text("{} after {}", name, kernelName(region.moment.substr(0, region.moment.rfind('#'))));
}

Comparison compareRegion(const std::set<std::uint64_t>& hashes, std::uint64_t hash, Lab& lab) {
  if (hash == 0 || hashes.contains(0)) return {Result::Unclear, "it could not be read"};
  if (hashes == std::set{hash}) return {};
  std::vector<std::string> references;
  const std::optional<std::string> bytes = lab.memory(hash);
  for (const std::uint64_t other : hashes)
    if (std::optional<std::string> kept = lab.memory(other); kept && bytes && kept->size() == bytes->size())
      references.push_back(std::move(*kept));
  if (references.size() == hashes.size()) return compareBytes(references, *bytes);
  return hashes.size() == 1 ? Comparison{Result::Different, "its contents differ"}
                            : Comparison{Result::Varies, "it varies from run to run"};
}

/// Whether both programs give the allocation the same bytes for each block, and too few to be one for each thread.
bool followsGrid(const Region& region, const Run& reference, const Echoes& echoes) {
  const auto old = std::ranges::find_if(reference.memory, [&](const auto& entry) {
    return entry.first.process == region.process && entry.first.number == region.number && entry.first.moment == "end";
  });
  return old != reference.memory.end() && std::ranges::any_of(echoes.regrouped, [&](const Echoes::Grid& grid) {
           const std::uint64_t share = region.size / grid.newBlocks;
           return region.size % grid.newBlocks == 0 && old->first.size == share * grid.oldBlocks &&
                  (old->first.size != region.size || share < grid.threads);
         });
}

} // namespace

Comparison compareBytes(const std::vector<std::string>& references, const std::string& bytes) {
  const bool varies = std::ranges::any_of(references, [&](const std::string& other) { return other != references[0]; });
  if (!varies && references[0] == bytes) return {};
  if (onlyAddressesDiffer(references, bytes)) return {Result::Same, "but for addresses"};

  // Two floats can pass for one double, and hide a change in the lower one. So floats come first.
  std::optional<Result> asReals = compareReals<float>(references, bytes);
  if (!asReals) asReals = compareReals<double>(references, bytes);
  if (asReals == Result::Same) return {Result::Same, "within the original's own spread"};
  if (varies && asReals != Result::Different) return {Result::Varies, "it varies from run to run"};
  if (asReals == Result::Unclear) return {Result::Unclear, "it differs by what may be rounding"};
  if (isPermutation(references[0], bytes)) return {Result::Unclear, "it holds the same values in another order"};

  std::size_t count = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i) count += bytes[i] != references[0][i] ? 1 : 0;
  const auto first = std::ranges::mismatch(bytes, references[0]).in1 - bytes.begin();
  return {Result::Different, text("{}, from offset {}", counted(count, "byte differs", "bytes differ"), first)};
}

Comparison compareMemory(const std::vector<const Run*>& references, const Run& run, const Echoes& echoes, Lab& lab) {
  const auto atEnd = [](const Run& of) {
    return std::ranges::count_if(
        of.memory, [](const auto& entry) { return entry.first.moment == "end" && entry.first.offset == 0; });
  };
  Comparison comparison;
  const Comparison otherAllocations{Result::Unclear, "the two programs do not make the same allocations"};
  if (!run.reachedExit || !references[0]->reachedExit)
    comparison.add({Result::Unclear, "the program ends before its memory can be read"});
  if (atEnd(run) != atEnd(*references[0])) comparison.add(otherAllocations);
  for (const auto& [region, hash] : run.memory) {
    if (contains(region.moment, "#") && !echoes.sameLaunches) continue;
    if (region.moment != "read" && !echoes.regrouped.empty() && followsGrid(region, *references[0], echoes)) continue;
    std::set<std::uint64_t> hashes;
    for (const Run* reference : references)
      if (const auto found = reference->memory.find(region); found != reference->memory.end())
        hashes.insert(found->second);
    if (hashes.empty()) {
      if (region.moment == "end") comparison.add(otherAllocations);
      continue;
    }
    Comparison part = compareRegion(hashes, hash, lab);
    if (!part.same()) part.detail = text("{}: {}", describe(region), part.detail);
    comparison.add(part);
    if (comparison.different()) break;
  }
  return comparison;
}

} // namespace warplint::verify
