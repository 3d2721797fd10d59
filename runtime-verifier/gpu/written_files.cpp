#include "gpu/written_files.h"

#include "base/text.h"

namespace warplint::verify {

std::string takeWrittenFiles(std::string_view trace, const Version& version, const fs::path& tree,
                             const fs::path& store) {
  std::string resolved;
  std::set<fs::path> seen;
  for (const std::string_view line : split(trace, '\n')) {
    if (!line.starts_with("wrote ")) {
      resolved.append(line).append("\n");
      continue;
    }
    const bool existed = line.starts_with("wrote 1");
    const fs::path file = line.substr(std::string_view("wrote 1 ").size());
    const std::optional<std::string> bytes = seen.insert(file).second ? tryRead(file) : std::nullopt;
    if (!bytes) continue;
    // Where the copy lies is no difference between the versions.
    const std::string contents = replaceAll(*bytes, tree.string(), ".");
    const std::uint64_t hash = std::hash<std::string>()(contents) | 1U;
    writeFile(store / std::to_string(hash), contents);
    const fs::path name = isWithin(file, tree) ? file.lexically_relative(tree) : file;
    resolved += text("file {} {}\n", hash, name.string());
    if (name.is_absolute()) continue;
    if (!existed)
      fs::remove(file);
    else if (const std::optional<std::string> original = tryRead(version.tree.root / name))
      writeFile(file, *original);
  }
  return resolved;
}

} // namespace warplint::verify
