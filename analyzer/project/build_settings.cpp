#include "project/build_settings.h"

#include "model/archive.h"
#include "model/error.h"
#include "model/source_text.h"
#include "project/toolchain.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>

namespace warplint::project {
namespace {

/// The highest year that a build file asks for; 0 if it names none.
unsigned standardIn(std::string_view text) {
  unsigned highest = 0;
  for (const std::string_view key :
       {"CUDA_STANDARD", "CXX_STANDARD", "std=c++", "std c++", "std=gnu++", "cuda_std_", "cxx_std_"})
    for (std::size_t at = text.find(key); at != std::string_view::npos; at = text.find(key, at + 1)) {
      const std::size_t value = std::min(text.find_first_not_of(" \t\"", at + key.size()), text.size());
      unsigned year = 0;
      std::from_chars(text.data() + value, text.data() + text.size(), year);
      if (year == 11 || year == 14 || year == 17 || year == 20 || year == 23) highest = std::max(highest, year);
    }
  return highest;
}

constexpr std::array kBuildFiles{"CMakeLists.txt", "Makefile", "meson.build", "setup.py"};

} // namespace

BuildSettings::BuildSettings(const Root& root, const Tree& tree, BuildOptions options, DatabaseShelf& shelf)
    : root_(root.folder), options_(std::move(options)), shelf_(shelf) {
  if (!options_.cudaPath.empty() && options_.cudaPath != "none") {
    const std::string folder = joinPath(options_.workingFolder, options_.cudaPath);
    if (toolkitAt(folder).empty())
      throw Error(fmt::format("{}: not a CUDA toolkit, since it has no include/cuda_runtime.h; `--cuda-path none` "
                              "needs no toolkit",
                              options_.cudaPath));
    options_.cudaPath = toolkitAt(folder);
  }
  if (!options_.database.empty()) {
    std::string file = joinPath(options_.workingFolder, options_.database);
    if (isFolder(file)) file = joinPath(file, "compile_commands.json");
    if (!isFile(file)) throw Error(fmt::format("{}: there is no such compilation database", file));
    load(databases_.emplace_back(FoundDatabase{file, "/"}));
    return;
  }
  databases_ = tree.databases;
  std::ranges::stable_sort(databases_, std::greater(), [](const FoundDatabase& found) { return found.serves.size(); });
  // The project may be one part of a larger build. Such a database counts only where it lists the project's files.
  for (std::string folder = root_; folder != "/" && databases_.empty();) {
    folder = std::string(folderOf(folder));
    for (const char* place : {"compile_commands.json", "build/compile_commands.json"}) {
      const FoundDatabase found{joinPath(folder, place), folder};
      try {
        if (isFile(found.file) && load(found).nearest(joinPath(root_, "any.cu"), root_) != nullptr)
          databases_.push_back(found);
      } catch (const Error&) { // NOLINT(bugprone-empty-catch): a stranger's broken file is no fault of this project.
      }
    }
  }
}

const Database& BuildSettings::load(const FoundDatabase& found) {
  auto& database = loaded_[found.file];
  if (database) return *database;
  auto& [shelvedStamp, shelved] = shelf_[found.file];
  if (const Stamp stamp = stampOf(found.file); !shelvedStamp.vouchesFor(stamp)) {
    const std::int64_t now = fileClock();
    const std::string movedRoot = !options_.database.empty()      ? root_
                                  : isWithin(found.serves, root_) ? found.serves
                                                                  : "";
    shelved = std::make_shared<Database>(found.file, movedRoot);
    shelvedStamp = stamp.settledBy(now);
  }
  database = shelved;
  return *database;
}

std::string BuildSettings::idleDatabase() {
  if (options_.database.empty()) return "";
  const FoundDatabase& named = databases_.front();
  return load(named).nearest(joinPath(root_, "any.cu"), root_) == nullptr ? named.file : "";
}

const Command* BuildSettings::ownCommand(const std::string& file) {
  for (const FoundDatabase& found : databases_)
    if (isWithin(file, found.serves))
      if (const Command* command = load(found).find(file)) return command;
  return nullptr;
}

const BuildSettings::FileFlags& BuildSettings::flagsFor(const std::string& file) {
  if (const auto known = flags_.find(file); known != flags_.end()) return known->second;
  const Command* own = ownCommand(file);
  const Command* command = own;
  for (const FoundDatabase& found : databases_)
    if (command == nullptr && isWithin(file, found.serves)) command = load(found).nearest(file, root_);

  FileFlags result;
  BuildFlags& flags = result.flags;
  if (command != nullptr) flags = command->flags();
  result.exact = own != nullptr && flags.missingResponseFiles.empty();
  if (own == nullptr) {
    flags.language.reset();
    flags.output.clear();
  }
  missingResponseFiles_.insert(flags.missingResponseFiles.begin(), flags.missingResponseFiles.end());
  flags.missingResponseFiles.clear();
  readFlags(options_.settingsFlags, {options_.settingsFolder}, flags);
  readFlags(options_.flags, {options_.workingFolder}, flags);
  if (!flags.missingResponseFiles.empty())
    throw Error(fmt::format("{}: cannot read this file of compiler flags", flags.missingResponseFiles.front()));
  for (const auto* folders : {&flags.quoteFolders, &flags.includeFolders, &flags.systemFolders})
    result.folders.insert(result.folders.end(), folders->begin(), folders->end());
  return flags_[file] = std::move(result);
}

std::string BuildSettings::toolkit(const BuildFlags& flags) {
  if (!options_.cudaPath.empty()) return options_.cudaPath == "none" ? "" : options_.cudaPath;
  const auto [entry, added] = toolkits_.try_emplace(flags.toolkit);
  if (added && !flags.toolkit.empty()) entry->second = toolkitAt(flags.toolkit);
  if (added && entry->second.empty()) entry->second = findToolkit(root_);
  return entry->second;
}

const std::vector<std::string>& BuildSettings::torchFolders() {
  if (!torch_) torch_ = findTorch(root_);
  return *torch_;
}

std::string BuildSettings::statedStandard(std::string_view folder) {
  if (!isWithin(folder, root_)) return "";
  if (const auto known = standards_.find(folder); known != standards_.end()) return known->second;
  unsigned year = 0;
  for (const char* name : kBuildFiles)
    year = std::max(year, standardIn(readBytes(joinPath(folder, name)).value_or("")));
  // Older code parses as C++17, which the headers of CUDA 13 demand.
  std::string standard = year > 17 ? fmt::format("c++{}", year) : "";
  if (year == 0 && folder != root_) standard = statedStandard(folderOf(folder));
  return standards_[std::string(folder)] = standard;
}

std::vector<std::string> BuildSettings::statedRegisterFlags(std::string_view folder) {
  if (!isWithin(folder, root_)) return {};
  if (const auto known = registerFlags_.find(folder); known != registerFlags_.end()) return known->second;
  std::vector<std::string> flags = folder != root_ ? statedRegisterFlags(folderOf(folder)) : std::vector<std::string>{};
  for (const char* name : kBuildFiles) {
    const std::string text = readBytes(joinPath(folder, name)).value_or("");
    constexpr std::string_view kOption = "-maxrregcount";
    const std::size_t at = text.find(kOption);
    const std::size_t digits = at != std::string::npos ? text.find_first_not_of("= \"',", at + kOption.size()) : at;
    unsigned count = 0;
    if (digits != std::string::npos) std::from_chars(text.data() + digits, text.data() + text.size(), count);
    if (count != 0) flags = {fmt::format("{}={}", kOption, count)};
  }
  return registerFlags_[std::string(folder)] = flags;
}

const std::vector<std::string>& BuildSettings::statedLibraryFlags() {
  if (libraryFlags_) return *libraryFlags_;
  libraryFlags_.emplace();
  for (const char* name : kBuildFiles) {
    const std::string text = readBytes(joinPath(root_, name)).value_or("");
    for (const std::string key :
         {"THRUST_CUB_WRAPPED_NAMESPACE=", "THRUST_WRAPPED_NAMESPACE=", "CUB_WRAPPED_NAMESPACE="}) {
      const std::size_t at = text.find(key);
      if (at == std::string::npos || (at != 0 && text[at - 1] == '_')) continue;
      const auto begin = text.begin() + static_cast<std::ptrdiff_t>(at + key.size());
      const auto end =
          std::find_if(begin, text.end(), [](unsigned char c) { return std::isalnum(c) == 0 && c != '_'; });
      if (begin != end) libraryFlags_->push_back("-D" + key + std::string(begin, end));
    }
  }
  return *libraryFlags_;
}

std::string BuildSettings::fingerprint() const {
  std::string text = archive::write(options_);
  for (const FoundDatabase& found : databases_)
    text += fmt::format("{} {}\n", found.file, hashOf(readBytes(found.file).value_or("")));
  return text;
}

} // namespace warplint::project
