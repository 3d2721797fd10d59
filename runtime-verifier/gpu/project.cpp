#include "gpu/project.h"

#include "base/text.h"
#include "gpu/harnesses.h"

#include <algorithm>
#include <cctype>

namespace warplint::verify {
namespace {

bool definesMain(std::string_view source) {
  constexpr std::string_view blanks = " \t\r\n";
  for (std::size_t at = source.find("main"); at != std::string_view::npos; at = source.find("main", at + 1)) {
    const std::size_t next = source.find_first_not_of(blanks, at + 4);
    const std::string_view before = source.substr(0, source.substr(0, at).find_last_not_of(blanks) + 1);
    const bool commented = contains(source.substr(0, at).substr(source.rfind('\n', at) + 1), "//");
    if (next != std::string_view::npos && source[next] == '(' && before.size() < at && !commented &&
        (before.ends_with("int") || before.ends_with("void") || before.ends_with("auto")))
      return true;
  }
  return false;
}

bool includes(std::string_view source, const std::string& file) {
  const std::string name = fs::path(file).filename();
  return contains(source, name) && std::ranges::any_of(split(source, '\n'), [&](std::string_view line) {
           return contains(line, "include") && contains(line, "#") &&
                  (contains(line, "\"" + name + "\"") || contains(line, "/" + name + "\""));
         });
}

} // namespace

Changes changesIn(const Project& project, const std::string& name) {
  const Version& version = project.versions.at(name);
  std::set<std::string> files;
  for (const auto& [file, contents] : version.texts) files.insert(file);
  if (version.tree.root != project.root())
    for (const TreeEntry& entry : version.tree.entries)
      if (entry.kind == TreeEntry::Kind::File && isSource(entry.path)) files.insert(entry.path);
  Changes changes;
  for (const std::string& file : files) {
    const std::string before = project.read("before", file).value_or("");
    const std::string after = project.read(name, file).value_or("");
    if (before != after) changes[file] = compareTexts(before, after);
  }
  return changes;
}

std::optional<std::string> Project::read(const std::string& version, const std::string& file) const {
  const Version& chosen = versions.at(version);
  const auto found = chosen.texts.find(file);
  return found != chosen.texts.end() ? found->second : tryRead(chosen.tree.root / file);
}

Project projectFromPlan(const Plan& plan, const fs::path& root, bool whole) {
  Version original{listTree(root, whole), {}};
  // Named here, they are copied even from the depths of a huge tree.
  if (original.tree.leftOut > 0)
    for (const auto& [file, fingerprint] : plan.fingerprints) original.texts[file] = readFile(root / file);
  Project project{{{"before", original}}, plan.units, plan.subjects, false, plan.harnesses};
  for (const auto& [name, edits] : plan.versions) {
    Version& version = project.versions[name] = {original.tree, applyEdits(edits, root)};
    version.texts.insert(original.texts.begin(), original.texts.end());
  }
  return project;
}

Project projectFromPair(const fs::path& before, const fs::path& after, bool whole) {
  for (const fs::path& path : {before, after})
    if (!fs::exists(path)) throw Error(text("{} does not exist", path.string()));
  if (fs::is_directory(before) != fs::is_directory(after))
    throw Error(text("--before and --after must be two files or two folders; {} is a folder, and {} is not",
                     (fs::is_directory(before) ? before : after).string(),
                     (fs::is_directory(before) ? after : before).string()));
  Project project;
  project.derive = true;
  if (fs::is_directory(before)) {
    project.versions = {{"before", {listTree(before, whole), {}}}, {"after", {listTree(after, whole), {}}}};
    for (const TreeEntry& entry : project.versions["before"].tree.entries)
      if (entry.kind == TreeEntry::Kind::File && isTranslationUnit(entry.path) && fs::exists(after / entry.path))
        project.units.push_back({entry.path, {"-I.", "-Iinclude"}});
    return project;
  }
  // The new file takes the old one's name, so that build commands and messages fit both.
  const std::string name = before.filename();
  const auto version = [&](const fs::path& file) {
    return Version{listTree(fs::absolute(file).parent_path(), whole), {{name, readFile(file)}}};
  };
  project.versions = {{"before", version(before)}, {"after", version(after)}};
  project.units = {{name, {}}};
  return project;
}

std::vector<Program> findPrograms(const Project& project) {
  std::vector<std::string> sources;
  sources.reserve(project.units.size());
  for (const Unit& unit : project.units) sources.push_back(project.read("before", unit.file).value_or(""));
  std::vector<Program> programs;
  std::vector<Unit> others;
  for (std::size_t i = 0; i < sources.size(); ++i) {
    const Unit& unit = project.units[i];
    if (!isTranslationUnit(unit.file)) continue;
    if (definesMain(sources[i]))
      programs.push_back({unit.file, {unit}});
    else if (std::ranges::none_of(sources, [&](const std::string& source) { return includes(source, unit.file); }))
      others.push_back(unit);
  }
  for (Program& program : programs)
    for (const Unit& unit : others)
      if (programs.size() == 1 || isWithin("/" + unit.file, fs::path("/" + program.name).parent_path()))
        program.units.push_back(unit);
  return programs;
}

Case caseOf(const Project& project, const Program& program) {
  const auto lists = [](const std::vector<Unit>& units, const std::string& file) {
    return std::ranges::find(units, file, &Unit::file) != units.end();
  };
  const auto belongs = [&](const std::string& file) {
    if (program.units.empty() || lists(program.units, file) || !isTranslationUnit(file)) return true;
    if (!project.derive && !lists(project.units, file)) return true; // warplint saw it through an #include.
    return std::ranges::any_of(program.units, [&](const Unit& unit) {
      return includes(project.read("before", unit.file).value_or(""), file);
    });
  };
  Case judged{program.name, {}, project.derive, {}};
  std::ranges::copy_if(project.subjects, std::back_inserter(judged.subjects), [&](const Subject& subject) {
    return program.harness != nullptr ? holds(*program.harness, subject) : belongs(subject.file);
  });
  if (program.harness != nullptr) {
    judged.launcher = program.harness->launcher;
    judged.inputs = program.harness->inputs;
  }
  std::set<std::string> versions = {"after"};
  for (const Subject& subject : judged.subjects)
    if (!subject.alone.empty()) versions.insert(subject.alone);
  for (const std::string& version : versions) {
    Changes& changes = judged.changes[version] = changesIn(project, version);
    std::erase_if(changes, [&](const auto& file) { return !belongs(file.first); });
  }
  return judged;
}

} // namespace warplint::verify
