#include "policy/baseline.h"

#include "fix/write.h"
#include "model/error.h"
#include "project/files.h"
#include "report/formats.h"
#include "report/json_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <map>

namespace warplint::policy {
namespace {

using report::Json;

constexpr int kBaselineVersion = 1;
constexpr const char* kFindingsKey = "baseline";

Identity parseEntry(const Json& entry) {
  return {entry.at("file"),   entry.at("rule"),  entry.at("function"),   entry.at("code"),
          entry.at("before"), entry.at("after"), entry.at("occurrence"), entry.at("copies")};
}

/// One line an entry, so that version control merges them well.
std::string entryLine(const Identity& identity) {
  const Json entry = {{"file", identity.file},
                      {"rule", identity.rule},
                      {"function", identity.function},
                      {"code", identity.code},
                      {"before", identity.before},
                      {"after", identity.after},
                      {"occurrence", identity.occurrence},
                      {"copies", identity.copies}};
  return entry.dump();
}

/// "[json.exception.parse_error.101] parse error at line 3..." without the library's tag.
std::string_view untagged(std::string_view message) { return message.substr(message.find("] ") + 2); }

/// Its paths start at the top folder of the run that wrote it, which need not be that of this run.
std::string baseOf(const std::vector<Identity>& entries, const std::string& file, const std::string& root) {
  const std::string home(project::folderOf(project::realPath(std::filesystem::absolute(file))));
  std::vector<std::string> candidates{root};
  // Outside a checkout, the top folder depends on where the run starts.
  if (project::isWithin(root, home) && (!entries.empty() || !project::exists(root + "/.git")))
    candidates.insert(candidates.begin(), home);
  for (std::string_view folder : {std::string_view(root), std::string_view(home)})
    while (folder.size() > 1) candidates.emplace_back(folder = project::folderOf(folder));
  std::set<std::string_view> names;
  for (const Identity& entry : entries) names.insert(entry.file);
  const auto found = [&](const std::string& folder) {
    return std::ranges::count_if(
        names, [&](std::string_view name) { return project::exists(project::joinPath(folder, name)); });
  };
  const std::string& best = *std::ranges::max_element(candidates, {}, found);
  return found(best) != 0 || names.empty() ? best : root;
}

void rebase(std::vector<Identity>& entries, const std::string& from, const std::string& to) {
  for (Identity& entry : entries) entry.file = report::below(to, project::joinPath(from, entry.file));
}

std::vector<Identity> earlierEntries(const std::string& file) {
  std::error_code error;
  if (!std::filesystem::is_regular_file(file, error) || std::filesystem::file_size(file, error) == 0) return {};
  try {
    return readBaseline(file);
  } catch (const Error& problem) {
    throw Error(fmt::format("{}; delete the file to write a new baseline there", problem.what()));
  }
}

/// Tells which earlier entries a run has shown to be mended.
class Evidence {
public:
  Evidence(const Report& report, const Sources& sources, const Scrutiny& scrutiny, const std::string& base)
      : sources_(sources), scrutiny_(scrutiny), base_(base), covered_(report.files.begin(), report.files.end()) {
    for (const FileFailure& failure : report.failures) covered_.erase(failure.file);
    for (const Location& range : report.inactiveCode) unjudged_[range.file].push_back(range);
    for (const LaunchSummary& launch : report.launches)
      if (!launch.notAnalyzed.empty() || std::ranges::count(launch.gaps, GapKind::Unparsed, &Gap::kind) != 0)
        unjudged_[launch.location.file].push_back(launch.location);
  }

  bool showsGone(const Identity& entry) {
    const std::string file = project::joinPath(base_, entry.file);
    // It may have moved to a folder that this run did not look at.
    if (!project::exists(file))
      return std::ranges::any_of(scrutiny_.folders,
                                 [&](const std::string& each) { return project::isWithin(base_, each); });
    const SourceText* source = covered_.contains(file) ? sources_.find(file) : nullptr;
    const auto inputs = source != nullptr ? scrutiny_.inputsJudged(file, entry.rule) : Scrutiny::Inputs::None;
    if (inputs == Scrutiny::Inputs::None) return false;
    const auto [doubts, added] = doubts_.try_emplace({file, inputs}, *source);
    const Location whole{file, 0, static_cast<std::uint32_t>(source->text().size())};
    if (added)
      for (const Location& range : inputs == Scrutiny::Inputs::All ? unjudged_[file] : std::vector{whole})
        doubts->second.add(range);
    return !doubts->second.fit(entry);
  }

private:
  const Sources& sources_;
  const Scrutiny& scrutiny_;
  const std::string& base_;
  std::set<std::string> covered_;
  std::map<std::string, std::vector<Location>> unjudged_;
  std::map<std::pair<std::string, Scrutiny::Inputs>, Surroundings> doubts_;
};

/// Marks those of `some` that are among `others`, by the likeness that survives a file's renaming.
void markRenamed(std::vector<Identity> some, std::vector<Identity> others, std::vector<bool>& marks) {
  for (std::size_t i = 0; i < some.size(); ++i) some[i].file = marks[i] ? "known" : "";
  for (Identity& other : others) other.file.clear();
  const std::vector<bool> renamed = recognize(some, others);
  for (std::size_t i = 0; i < marks.size(); ++i) marks[i] = marks[i] || renamed[i];
}

} // namespace

std::vector<Identity> readBaseline(const std::string& file) {
  std::optional<std::string> bytes = readBytes(file);
  if (!bytes) throw Error(fmt::format("cannot read the baseline {}; --write-baseline makes one", file));
  std::vector<Identity> entries;
  try {
    const Json document = Json::parse(SourceText::decode(std::move(*bytes)).text());
    if (document.at("version") != kBaselineVersion)
      throw Error(fmt::format("{}: this warplint reads baselines of version {}, not {}", file, kBaselineVersion,
                              document.at("version").dump()));
    for (const Json& entry : document.at(kFindingsKey)) entries.push_back(parseEntry(entry));
  } catch (const Json::exception& problem) {
    throw Error(fmt::format("{} is no warplint baseline: {}", file, untagged(problem.what())));
  }
  return entries;
}

std::vector<bool> listedIn(const std::set<std::string>& files, const std::string& root,
                           const std::vector<Identity>& findings) {
  std::vector<Identity> known;
  for (const std::string& file : files) {
    std::vector<Identity> entries = readBaseline(file);
    rebase(entries, baseOf(entries, file, root), root);
    std::ranges::move(entries, std::back_inserter(known));
  }
  std::vector<bool> marks = recognize(findings, known);
  if (std::ranges::count(marks, false) == 0) return marks;
  std::erase_if(known, [&](const Identity& entry) { return project::exists(project::joinPath(root, entry.file)); });
  markRenamed(findings, std::move(known), marks);
  return marks;
}

std::size_t writeBaseline(const std::string& file, const Report& report, const Sources& sources,
                          const Scrutiny& scrutiny) {
  std::vector<Identity> earlier = earlierEntries(file);
  const std::string earlierBase = baseOf(earlier, file, report.root);
  const std::string base(project::commonFolder(earlierBase, report.root));
  std::vector<Identity> entries = identify(report, sources);
  rebase(entries, report.root, base);
  rebase(earlier, earlierBase, base);
  const std::vector<bool> repeated = recognize(earlier, entries);
  Evidence evidence(report, sources, scrutiny, base);
  for (std::size_t i = 0; i < earlier.size(); ++i)
    if (!repeated[i] && !evidence.showsGone(earlier[i])) entries.push_back(earlier[i]);
  std::vector<std::string> lines(entries.size());
  std::transform(entries.begin(), entries.end(), lines.begin(), entryLine);
  std::sort(lines.begin(), lines.end());

  std::string text = fmt::format("{{\n  \"version\": {},\n  \"{}\": [", kBaselineVersion, kFindingsKey);
  for (const std::string& line : lines) text += (&line == &lines.front() ? "\n    " : ",\n    ") + line;
  fix::writeFile(file, text + (lines.empty() ? "]\n}\n" : "\n  ]\n}\n"));
  return entries.size();
}

} // namespace warplint::policy
