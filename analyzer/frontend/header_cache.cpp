#include "frontend/header_cache.h"

#include "frontend/compiler.h"
#include "frontend/embedded.h"

#include <fmt/format.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Endian.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/raw_ostream.h>
#include <llvm/Support/xxhash.h>

#include <chrono>
#include <deque>
#include <thread>

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

namespace warplint::frontend {
namespace {

// A file holds Clang's bytes, the notes, a line "stamp hash path" for each input, the first two sizes, and a checksum.
constexpr std::size_t numberSize = sizeof(std::uint64_t);

void appendNumber(std::string& bytes, std::uint64_t number) {
  bytes.resize(bytes.size() + numberSize);
  llvm::support::endian::write64le(&bytes[bytes.size() - numberSize], number);
}

std::uint64_t takeNumber(llvm::StringRef& bytes) {
  bytes = bytes.drop_back(numberSize);
  return llvm::support::endian::read64le(bytes.end());
}

std::string encode(CompiledHeader compiled) {
  std::string bytes = std::move(compiled.bytes);
  const std::size_t size = bytes.size();
  bytes += compiled.notes;
  for (const HeaderInput& input : compiled.inputs)
    bytes += fmt::format("{} {} {}", input.stamp, input.hash, input.file) + '\0';
  appendNumber(bytes, size);
  appendNumber(bytes, compiled.notes.size());
  appendNumber(bytes, llvm::xxh3_64bits(bytes));
  return bytes;
}

std::shared_ptr<const PrecompiledHeader> decode(std::unique_ptr<llvm::MemoryBuffer> storage) {
  llvm::StringRef bytes = storage->getBuffer();
  if (bytes.size() < 3 * numberSize) return nullptr;
  const std::uint64_t checksum = takeNumber(bytes);
  if (checksum != llvm::xxh3_64bits(bytes)) return nullptr;
  const std::uint64_t notesSize = takeNumber(bytes);
  const std::uint64_t size = takeNumber(bytes);
  auto header = std::make_shared<PrecompiledHeader>();
  header->storage = std::move(storage);
  header->bytes = bytes.take_front(size);
  header->notes = bytes.substr(size, notesSize);
  header->checksum = checksum;
  for (llvm::StringRef line : llvm::split(bytes.substr(size + notesSize), '\0')) {
    HeaderInput input;
    if (line.consumeInteger(10, input.stamp) || !line.consume_front(" ") || line.consumeInteger(10, input.hash)) break;
    input.file = line.substr(1);
    header->inputs.push_back(std::move(input));
  }
  return header;
}

bool isCurrent(const PrecompiledHeader& header) {
  return llvm::all_of(header.inputs, [](const HeaderInput& input) { return stampOf(input.file) == input.stamp; });
}

/// Others see the whole file or none of it.
void store(const std::string& file, llvm::StringRef bytes) {
  int descriptor = -1;
  llvm::SmallString<128> temporary;
  if (llvm::sys::fs::createUniqueFile(file + ".%%%%%%%%.tmp", descriptor, temporary)) return;
  llvm::raw_fd_ostream stream(descriptor, /*shouldClose=*/true);
  stream << bytes;
  stream.close();
  if (stream.has_error() || llvm::sys::fs::rename(temporary, file)) unlink(temporary.c_str());
  stream.clear_error();
}

/// Lets one process make a header while the others wait for it. Without the lock they would only repeat its work.
class BuildLock {
public:
  explicit BuildLock(const std::string& file) : descriptor_(open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)) {
    using namespace std::chrono_literals;
    const auto patience = std::chrono::steady_clock::now() + 20s; // The holder may have been suspended.
    while (descriptor_ >= 0 && flock(descriptor_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK &&
           std::chrono::steady_clock::now() < patience)
      std::this_thread::sleep_for(5ms);
  }
  ~BuildLock() {
    if (descriptor_ >= 0) close(descriptor_);
  }
  BuildLock(const BuildLock&) = delete;
  BuildLock& operator=(const BuildLock&) = delete;

private:
  int descriptor_;
};

std::shared_ptr<const PrecompiledHeader> make(const Prelude& prelude, const std::string& file) {
  std::optional<CompiledHeader> compiled = compilePrelude(prelude);
  if (!compiled) return nullptr;
  const std::string bytes = encode(std::move(*compiled));
  if (!file.empty()) store(file, bytes);
  return decode(llvm::MemoryBuffer::getMemBufferCopy(bytes));
}

std::shared_ptr<const PrecompiledHeader> loadOrMake(const Prelude& prelude, const std::string& folder,
                                                    const std::string& file) {
  if (auto header = loadHeader(file)) return header;
  if (folder.empty() || llvm::sys::fs::create_directories(folder)) return make(prelude, "");
  const BuildLock lock(file + ".lock");
  auto header = loadHeader(file);
  if (!header) header = make(prelude, file);
  unlink((file + ".lock").c_str());
  return header;
}

} // namespace

std::shared_ptr<const PrecompiledHeader> loadHeader(const std::string& file) {
  if (!llvm::sys::fs::is_regular_file(file)) return nullptr;
  auto storage = llvm::MemoryBuffer::getFile(file, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  if (!storage) return nullptr;
  auto header = decode(std::move(*storage));
  if (!header || !isCurrent(*header)) return nullptr;
  utimensat(AT_FDCWD, file.c_str(), nullptr, 0); // The cache prunes what was used longest ago.
  return header;
}

void storeHeader(const std::string& file, CompiledHeader header) { store(file, encode(std::move(header))); }

std::string headerFile(const std::string& folder, const std::string& key) {
  // Builds of warplint share the folder, and may differ in more than their headers.
  const std::string whole = fmt::format("{}\n{}\n{}", stampOf("/proc/self/exe"), embeddedDigest(), key);
  const llvm::XXH128_hash_t hash = llvm::xxh3_128bits(llvm::arrayRefFromStringRef(whole));
  return fmt::format("{}/{:016x}{:016x}.pch", folder, hash.high64, hash.low64);
}

std::uint64_t stampOf(const std::string& file) {
  struct stat status{};
  if (stat(file.c_str(), &status) != 0) return 0;
  const std::array<std::int64_t, 3> parts = {status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
  return llvm::xxh3_64bits(llvm::StringRef(reinterpret_cast<const char*>(parts.data()), sizeof parts)) | 1U;
}

std::shared_ptr<const PrecompiledHeader> precompiledHeader(const Prelude& prelude, const std::string& folder) {
  // Later passes over a file need not load, or make, the header again. Most recent first.
  constexpr std::size_t keptInMemory = 3;
  thread_local std::deque<std::pair<std::string, std::shared_ptr<const PrecompiledHeader>>> recent;

  const std::string file = headerFile(
      folder, fmt::format("{}\n{}\n{}", compilerIdentity(prelude), llvm::join(prelude.folders, "\n"), prelude.text));
  std::shared_ptr<const PrecompiledHeader> header;
  if (const auto found = llvm::find_if(recent, [&](const auto& entry) { return entry.first == file; });
      found != recent.end()) {
    if (isCurrent(*found->second)) header = found->second;
    recent.erase(found);
  }
  if (!header) header = loadOrMake(prelude, folder, folder.empty() ? "" : file);
  if (header) recent.emplace_front(file, header);
  if (recent.size() > keptInMemory) recent.pop_back();
  return header;
}

} // namespace warplint::frontend
