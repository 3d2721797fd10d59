#include "project/index.h"

#include "model/archive.h"

#include <array>
#include <atomic>
#include <thread>
#include <unordered_set>

namespace warplint::project {
namespace {

/// Tokens take several times the memory of their text, and a file of this size is a table of numbers.
bool isMereData(std::string_view text) {
  constexpr std::size_t largerThanCode = 16U << 20U;
  const auto mentions = [&](const char* word) { return text.find(word) != std::string_view::npos; };
  return text.size() > largerThanCode &&
         std::ranges::none_of(std::array{"<", "Launch", "printf", "#include"}, mentions);
}

void rescan(IndexedFile& file, const Overlay& overlay) {
  const auto replaced = overlay.find(file.path);
  auto bytes = replaced != overlay.end() ? replaced->second : readBytes(file.path);
  if (!bytes) {
    file = {file.path};
    return;
  }
  const SourceText source = SourceText::decode(std::move(*bytes));
  const std::uint64_t hash = hashOf(source.text());
  if (file.readable && hash == file.hash) return;
  file = {file.path, file.stamp,
          hash,      source.text().size(),
          true,      scan(isMereData(source.text()) ? "" : std::string_view(source.text()))};
}

} // namespace

void Index::restore(std::string_view saved) {
  for (IndexedFile& file : archive::read<std::vector<IndexedFile>>(saved).value_or(std::vector<IndexedFile>())) {
    std::string path = file.path;
    onDisk_.emplace_hint(onDisk_.end(), std::move(path), std::move(file));
  }
}

std::string Index::save() {
  archive::Writer writer;
  writer.put(static_cast<std::uint32_t>(onDisk_.size()));
  for (const auto& [path, file] : onDisk_) writer.put(file);
  unsaved_ = false;
  return writer.take();
}

IndexedFiles Index::update(std::vector<std::string> paths, const Overlay& overlay, unsigned jobs) {
  std::ranges::sort(paths);
  paths.erase(std::unique(paths.begin(), paths.end()), paths.end());
  const std::int64_t now = fileClock();
  IndexedFiles files;
  std::vector<IndexedFile*> stale;
  for (const std::string& path : paths) {
    const bool overlaid = overlay.contains(path);
    IndexedFile& file = (overlaid ? overlaid_ : onDisk_)[path];
    files.push_back(&file);
    const Stamp stamp = overlaid ? Stamp{} : stampOf(path);
    if (file.stamp.vouchesFor(stamp)) continue;
    file.path = path;
    file.stamp = stamp.settledBy(now);
    stale.push_back(&file);
    unsaved_ |= !overlaid;
  }

  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t index = next++; index < stale.size(); index = next++) rescan(*stale[index], overlay);
  };
  constexpr std::size_t filesWorthAThread = 16;
  std::vector<std::thread> helpers;
  while (helpers.size() + 1 < std::min<std::size_t>(jobs, stale.size() / filesWorthAThread)) helpers.emplace_back(work);
  work();
  for (std::thread& helper : helpers) helper.join();
  return files;
}

void Index::forgetUnused(const IndexedFiles& used) {
  std::unordered_set<std::string_view> paths;
  for (const IndexedFile* file : used) paths.insert(file->path);
  for (auto* files : {&onDisk_, &overlaid_})
    std::erase_if(*files, [&](const auto& entry) { return !paths.contains(entry.first); });
}

} // namespace warplint::project
