#include "gpu/scratch.h"

#include "base/text.h"

#include <algorithm>
#include <cstring>
#include <deque>
#include <set>

namespace warplint::verify {
namespace {

constexpr std::string_view scratchPrefix = "warplint-verify-";
constexpr std::size_t maxEntries = 20'000;
constexpr std::uintmax_t maxDataBytes = std::uintmax_t{256} << 20U;

bool hasExtension(const fs::path& file, std::string_view list) {
  return file.has_extension() && contains(list, file.extension().string() + " ");
}

bool isSkipped(const fs::path& folder) {
  const std::string name = folder.filename();
  std::error_code ignored;
  return name == ".git" || name == ".hg" || name == ".svn" || name.starts_with(scratchPrefix) ||
         (fs::exists(folder / "CMakeCache.txt", ignored) && !fs::exists(folder / "CMakeLists.txt", ignored));
}

std::vector<fs::path> sortedNames(const fs::path& folder) {
  std::vector<fs::path> names;
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(folder, ignored)) names.push_back(entry.path().filename());
  std::ranges::sort(names);
  return names;
}

void dropLargestData(Tree& tree) {
  const auto isData = [](const TreeEntry& entry) {
    return entry.kind == TreeEntry::Kind::File && !isSource(entry.path);
  };
  std::vector<std::uintmax_t> sizes;
  for (const TreeEntry& entry : tree.entries)
    if (isData(entry)) sizes.push_back(entry.size);
  std::ranges::sort(sizes);
  std::uintmax_t total = 0;
  const auto tooLarge =
      std::ranges::find_if(sizes, [&](std::uintmax_t size) { return (total += size) > maxDataBytes; });
  if (tooLarge != sizes.end())
    tree.leftOut +=
        std::erase_if(tree.entries, [&](const TreeEntry& entry) { return isData(entry) && entry.size >= *tooLarge; });
}

void copyFile(const fs::path& from, const fs::path& to, fs::file_time_type started) {
  std::error_code error;
  fs::copy_file(from, to, error);
  if (error == std::errc::permission_denied || error == std::errc::no_such_file_or_directory)
    return; // No build could read it.
  if (error) throw Error(text("cannot copy {} to {}: {}", from.string(), to.string(), error.message()));
  fs::permissions(to, fs::perms::owner_write, fs::perm_options::add);
  if (!isSource(from)) fs::last_write_time(to, std::min(fs::last_write_time(from, error), started), error);
}

} // namespace

Scratch::Scratch() {
  const std::string folder = environmentVariable("TMPDIR");
  std::string pattern = fs::path(folder.empty() ? "/tmp" : folder) / (std::string(scratchPrefix) + "XXXXXX");
  if (mkdtemp(pattern.data()) == nullptr)
    throw Error(
        text("cannot make a scratch folder in {}: {}", fs::path(pattern).parent_path().string(), std::strerror(errno)));
  path_ = fs::canonical(pattern);
}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

bool isTranslationUnit(const fs::path& file) { return hasExtension(file, ".cu .cpp .cc .cxx .c "); }
bool isSource(const fs::path& file) {
  return isTranslationUnit(file) || hasExtension(file, ".cuh .h .hpp .hh .hxx .inl .inc .ipp .tpp ");
}

Tree listTree(const fs::path& root, bool whole) {
  Tree tree{fs::canonical(root), {}, 0};
  std::set<fs::path> visited = {tree.root};
  for (std::deque<fs::path> queue = {{}}; !queue.empty(); queue.pop_front()) {
    if (!whole && tree.entries.size() > maxEntries) {
      tree.leftOut += queue.size();
      break;
    }
    for (const fs::path& name : sortedNames(tree.root / queue.front())) {
      const fs::path relative = queue.front() / name;
      const fs::path path = tree.root / relative;
      std::error_code error;
      const fs::path real = fs::canonical(path, error);
      if (error || name == "CMakeCache.txt") continue;
      if (fs::is_symlink(path, error) && isWithin(real, tree.root)) {
        tree.entries.push_back({relative, TreeEntry::Kind::Link, 0, real.lexically_relative(tree.root)});
      } else if (fs::is_regular_file(real, error)) {
        tree.entries.push_back({relative, TreeEntry::Kind::File, fs::file_size(real, error), {}});
      } else if (fs::is_directory(real, error) && !isSkipped(path) && !isWithin(tree.root, real) &&
                 visited.insert(real).second) {
        tree.entries.push_back({relative, TreeEntry::Kind::Folder, 0, {}});
        queue.push_back(relative);
      }
    }
  }
  if (!whole) dropLargestData(tree);
  return tree;
}

void copyTree(const Tree& tree, const fs::path& destination) {
  const fs::file_time_type started = fs::file_time_type::clock::now() - std::chrono::seconds(2);
  fs::create_directories(destination);
  for (const TreeEntry& entry : tree.entries) {
    const fs::path copy = destination / entry.path;
    if (entry.kind == TreeEntry::Kind::Folder)
      fs::create_directory(copy);
    else if (entry.kind == TreeEntry::Kind::Link)
      fs::create_symlink((destination / entry.target).lexically_relative(copy.parent_path()), copy);
    else
      copyFile(tree.root / entry.path, copy, started);
  }
}

void placeFile(const fs::path& copy, const fs::path& relative, std::string_view bytes) {
  const fs::path file = fs::weakly_canonical(copy / relative);
  if (!isWithin(file, copy)) throw Error(text("{} lies outside the project", relative.string()));
  fs::create_directories(file.parent_path());
  writeFile(file, bytes);
}

} // namespace warplint::verify
