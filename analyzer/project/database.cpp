#include "project/database.h"

#include "model/error.h"
#include "model/source_text.h"
#include "project/files.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <regex>

namespace warplint::project {
namespace {

using Json = nlohmann::json;

// JSON must be UTF-8, but CMake copies a Latin-1 path as it is. Such a byte passes the parser behind a noncharacter.
constexpr std::string_view escapeMark = "\xEF\xB7\x90";

std::string escapeStrayBytes(std::string_view text) {
  std::string escaped;
  escaped.reserve(text.size());
  for (std::size_t at = 0; at < text.size();) {
    const auto byte = static_cast<unsigned char>(text[at]);
    const std::size_t length = byte < 0x80 ? 1 : characterLength(text.substr(at));
    if (byte >= 0x80 && length == 1)
      escaped += fmt::format("{}{:02x}", escapeMark, byte);
    else
      escaped.append(text, at, length);
    at += length;
  }
  return escaped;
}

std::string restoreStrayBytes(std::string text) {
  for (std::size_t at = text.find(escapeMark); at != std::string::npos; at = text.find(escapeMark, at + 1))
    text.replace(at, escapeMark.size() + 2, 1,
                 static_cast<char>(std::strtoul(text.substr(at + escapeMark.size(), 2).c_str(), nullptr, 16)));
  return text;
}

Json parse(const std::string& file) {
  auto bytes = readBytes(file);
  if (!bytes) throw Error(fmt::format("{}: cannot read the compilation database", file));
  const SourceText text = SourceText::decode(escapeStrayBytes(SourceText::decode(std::move(*bytes)).text()));
  try {
    return Json::parse(text.text());
  } catch (const Json::parse_error& error) {
    const Position place = text.position(static_cast<std::uint32_t>(std::max<std::size_t>(error.byte, 1) - 1));
    std::string_view cause = error.what();
    if (const std::size_t dash = cause.find(" - "); dash != std::string_view::npos) cause.remove_prefix(dash + 3);
    throw Error(fmt::format("{}:{}:{}: the compilation database is not valid JSON: {}", file, place.line, place.column,
                            cause.substr(0, cause.find("; last read"))));
  } catch (const Json::exception& error) {
    throw Error(fmt::format("{}: the compilation database is not valid JSON: {}", file, error.what()));
  }
}

struct Entry {
  std::string folder;
  std::string file;
  Command command;
};

bool startsWithDrive(std::string_view path) {
  return path.size() > 2 && std::isalpha(static_cast<unsigned char>(path[0])) != 0 && path[1] == ':' &&
         (path[2] == '\\' || path[2] == '/');
}

/// A drive becomes a top folder, from which the tree is then found to have moved.
std::string withUnixPaths(std::string text) {
  for (std::size_t at = text.find('\\'); at != std::string::npos; at = text.find('\\', at + 1))
    if (text[at + 1] != '"') text[at] = '/';
  static const std::regex kDrive(R"((^|[ "=,@]|[-/]I)([A-Za-z]):/)");
  return std::regex_replace(text, kDrive, "$1/:$2/");
}

/// Microsoft's compiler takes /DNAME for -DNAME.
void respellOptions(std::vector<std::string>& words) {
  for (std::string& word : words)
    if (word.starts_with("/D") || word.starts_with("/U") || word.starts_with("/I")) word[0] = '-';
}

std::vector<Entry> readEntries(const std::string& file) {
  const Json list = parse(file);
  if (!list.is_array()) throw Error(fmt::format("{}:1:1: a compilation database must be a JSON array", file));
  std::vector<Entry> entries;
  for (const Json& object : list) {
    const auto fault = [&](std::string_view what) {
      return Error(fmt::format("{}: entry {} of the compilation database {}", file, entries.size() + 1, what));
    };
    bool fromWindows = false;
    const auto restored = [&](const Json& word) {
      std::string text = restoreStrayBytes(word.get<std::string>());
      return fromWindows ? withUnixPaths(std::move(text)) : text;
    };
    const auto text = [&](const char* key) {
      if (!object.contains(key) || !object[key].is_string()) throw fault(fmt::format("has no string \"{}\"", key));
      return restored(object[key]);
    };
    if (!object.is_object()) throw fault("is not an object");
    fromWindows = startsWithDrive(text("directory"));
    Entry entry{joinPath(folderOf(file), text("directory")), text("file")};
    if (object.contains("output") && object["output"].is_string()) entry.command.output = text("output");
    if (object.contains("arguments")) {
      const Json& arguments = object["arguments"];
      if (!arguments.is_array() || !std::all_of(arguments.begin(), arguments.end(), std::mem_fn(&Json::is_string)))
        throw fault("has \"arguments\" that are not an array of strings");
      for (const Json& word : arguments) entry.command.arguments.push_back(restored(word));
    } else if (object.contains("command")) {
      entry.command.arguments = splitCommand(text("command"));
    } else {
      throw fault(R"(has neither "command" nor "arguments")");
    }
    if (fromWindows) respellOptions(entry.command.arguments);
    entries.push_back(std::move(entry));
  }
  return entries;
}

/// The folder that `root` used to be: the one that makes most entries name a file again.
std::string formerRoot(const std::vector<Entry>& entries, const std::string& root) {
  std::map<std::string, unsigned> votes;
  for (const Entry& entry : entries)
    if (const std::string file = realPath(joinPath(entry.folder, entry.file)); isWithin(file, root) && isFile(file))
      return "";
  for (const Entry& entry : entries) {
    const std::string file = joinPath(entry.folder, entry.file);
    for (std::string_view folder = folderOf(file); folder != "/"; folder = folderOf(folder))
      if (isFile(joinPath(root, relativeTo(file, folder)))) ++votes[std::string(folder)];
  }
  const auto best = std::ranges::max_element(votes, {}, [](const auto& vote) { return vote.second; });
  return best == votes.end() ? "" : best->first;
}

} // namespace

BuildFlags Command::flags() const {
  BuildFlags result;
  if (!output.empty()) result.output = base.resolve(output);
  readFlags(arguments, base, result);
  return result;
}

Database::Database(const std::string& file, const std::string& movedRoot) {
  std::vector<Entry> entries = readEntries(file);
  const PathBase move{"/", movedRoot.empty() ? "" : formerRoot(entries, movedRoot), movedRoot};
  for (Entry& entry : entries) {
    entry.command.base = {move.resolve(entry.folder), move.movedFrom, move.movedTo};
    const std::string source = realPath(entry.command.base.resolve(entry.file));
    if (!isFile(source)) continue;
    // Of several entries the first counts, unless it comes from a build folder that is gone.
    const auto earlier = commands_.find(source);
    if (earlier == commands_.end() || (!isFolder(earlier->second.base.folder) && isFolder(entry.command.base.folder)))
      commands_[source] = std::move(entry.command);
  }
}

const Command* Database::find(const std::string& file) const {
  const auto found = commands_.find(file);
  return found == commands_.end() ? nullptr : &found->second;
}

const Command* Database::nearest(const std::string& file, const std::string& root) const {
  const FileKind kind =
      kindOf(file) == FileKind::CxxSource || kindOf(file) == FileKind::CSource ? kindOf(file) : FileKind::CudaSource;
  for (const FileKind wanted : {kind, FileKind::Other})
    for (std::string_view folder = folderOf(file); isWithin(folder, root); folder = folderOf(folder)) {
      if (const Command* command = firstWithin(folder, wanted)) return command;
      if (folder == "/") break;
    }
  return nullptr;
}

const Command* Database::firstWithin(std::string_view folder, FileKind kind) const {
  const auto [known, added] = firstWithin_.try_emplace({std::string(folder), kind});
  std::size_t shortest = std::string::npos;
  for (auto entry = commands_.lower_bound(std::string(folder) + "/");
       added && entry != commands_.end() && isWithin(entry->first, folder); ++entry)
    if ((kind == FileKind::Other || kindOf(entry->first) == kind) && folderOf(entry->first).size() < shortest) {
      shortest = folderOf(entry->first).size();
      known->second = &entry->second;
    }
  return known->second;
}

std::string targetOf(const std::string& output) {
  for (const std::string_view ending : {".dir/", ".p/"})
    if (const std::size_t found = output.find(ending); found != std::string::npos) return output.substr(0, found);
  return "";
}

} // namespace warplint::project
