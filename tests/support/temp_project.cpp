#include "support/temp_project.h"

#include "model/source_text.h"

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <stdexcept>

namespace warplint::test {

namespace fs = std::filesystem;

TempProject::TempProject() : root_((fs::canonical(fs::temp_directory_path()) / "warplint-test-XXXXXX").string()) {
  if (::mkdtemp(root_.data()) == nullptr) throw std::runtime_error("cannot create " + root_);
}

TempProject::TempProject(std::initializer_list<std::pair<std::string, std::string>> files) : TempProject() {
  for (const auto& [relative, bytes] : files) write(relative, bytes);
}

TempProject::~TempProject() {
  std::error_code ignored;
  fs::remove_all(root_, ignored);
}

std::string TempProject::path(std::string_view relative) const { return (fs::path(root_) / relative).string(); }

std::string TempProject::write(std::string_view relative, std::string_view bytes) const {
  std::string file = path(relative);
  fs::create_directories(fs::path(file).parent_path());
  std::ofstream stream(file, std::ios::binary);
  if (!(stream << bytes).flush()) throw std::runtime_error("cannot write " + file);
  return file;
}

std::string TempProject::read(std::string_view relative) const {
  auto bytes = readBytes(path(relative));
  if (!bytes) throw std::runtime_error("cannot read " + path(relative));
  return std::move(*bytes);
}

std::string sharedCache() {
  const fs::path folder = WARPLINT_BINARY_DIR "/test-cache";
  fs::create_directories(folder);
  return folder.string();
}

} // namespace warplint::test
