#include "gpu/sites.h"

#include "base/text.h"
#include "gpu/build.h"

#include <algorithm>

namespace warplint::verify {

void SiteResolver::lookUp(const std::string& module, const std::vector<std::uint64_t>& offsets) {
  Command command{{addr2line_, "--addresses", "--functions", "--inlines", "-e", module}, {}, {}};
  for (const std::uint64_t offset : offsets) command.words.push_back(text("{:#x}", offset));
  const std::string answer = execute(command).out;
  const std::vector<std::string_view> lines = split(answer, '\n');
  std::uint64_t offset = 0;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (lines[i].starts_with("0x")) {
      offset = toNumber(lines[i].substr(2), 16);
    } else if (i + 1 < lines.size()) {
      const std::string function(lines[i]);
      ++i;
      const std::string_view place = lines[i].substr(0, lines[i].find(" (discriminator"));
      const std::size_t colon = place.rfind(':');
      places_[{module, offset}].push_back(
          {function, place.substr(0, colon), static_cast<unsigned>(toNumber(place.substr(colon + 1)))});
    }
  }
}

std::string SiteResolver::resolve(std::string_view trace, const fs::path& tree) {
  std::string resolved;
  std::map<std::string_view, std::vector<Address>> stacks;
  std::map<std::string, std::vector<std::uint64_t>> unknown;
  for (const std::string_view line : split(trace, '\n')) {
    if (!line.starts_with("frame ")) {
      resolved.append(line).append("\n");
      if (line.starts_with("origin ")) stacks[split(line, ' ')[1]].clear(); // Each process describes it again.
      continue;
    }
    const std::vector<std::string_view> fields = split(line, ' ');
    if (fields.size() < 4) continue;
    const Address address{line.substr(fields[3].data() - line.data()), toNumber(fields[2])};
    if (!isWithin(address.first, tree)) continue;
    stacks[fields[1]].push_back(address);
    if (places_.try_emplace(address).second) unknown[address.first].push_back(address.second);
  }
  for (const auto& [module, offsets] : unknown) lookUp(module, offsets);

  for (const auto& [origin, stack] : stacks) {
    std::vector<Place> calls;
    for (const Address& address : stack) calls.insert(calls.end(), places_[address].begin(), places_[address].end());
    // <<<>>> calls a host function that stands at the kernel's own lines, and that one calls a stub.
    const auto stub = std::find_if(calls.rbegin(), calls.rend(), [](const Place& place) {
      return contains(place.function, "__device_stub") || place.file.string().ends_with(".stub.c");
    });
    if (stub != calls.rend()) calls.erase(calls.begin(), stub.base() + (stub == calls.rbegin() ? 0 : 1));
    for (const Place& call : calls) {
      std::error_code ignored;
      const fs::path file = fs::weakly_canonical(call.file, ignored);
      if (call.line == 0 || !isWithin(file, tree) || file.filename() == harnessName) continue;
      resolved += text("site {} {} {}\n", origin, call.line, file.lexically_relative(tree).string());
      break;
    }
  }
  return resolved;
}

} // namespace warplint::verify
