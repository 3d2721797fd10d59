#include "policy/config_tree.h"

#include "model/error.h"
#include "model/source_text.h"
#include "report/formats.h"

#include <filesystem>

namespace warplint::policy {

namespace fs = std::filesystem;

std::vector<std::string> configCandidates(const std::string& folder) {
  return {fs::path(folder) / ".warplint.yaml", fs::path(folder) / ".warplint.yml"};
}

const Config& ConfigTree::forFolder(const std::string& folder) {
  if (!choice_.file.empty()) return load(fs::path(workingFolder_) / choice_.file);
  if (choice_.isolated) return defaults_;
  const Config*& config = byFolder_[folder];
  if (config != nullptr) return *config;
  std::error_code error;
  for (const std::string& file : configCandidates(folder)) {
    if (!fs::exists(fs::symlink_status(file, error))) continue;
    if (config == nullptr)
      config = &load(file);
    else
      notices_.push_back(report::below(workingFolder_, file) + " is not read, since .warplint.yaml stands beside it");
  }
  if (config == nullptr) {
    const std::string parent = fs::path(folder).parent_path();
    config = parent == folder ? &defaults_ : &forFolder(parent);
  }
  return *config;
}

const Config& ConfigTree::forFile(const std::string& file) { return forFolder(fs::path(file).parent_path()); }

const Config* ConfigTree::around(const Config& inner) {
  if (inner.folder.empty()) return nullptr;
  const Config& outer = forFile(inner.folder);
  return &outer == &inner || &outer == &defaults_ ? nullptr : &outer;
}

const Config& ConfigTree::load(const std::string& file) {
  if (const auto known = byFile_.find(file); known != byFile_.end()) return known->second;
  const std::string shownName = report::below(workingFolder_, file);
  std::optional<std::string> bytes = readBytes(file);
  if (!bytes) throw Error("cannot read the settings file " + shownName);
  return byFile_[file] = parseConfig(std::move(*bytes), fs::canonical(fs::path(file).parent_path()), shownName);
}

} // namespace warplint::policy
