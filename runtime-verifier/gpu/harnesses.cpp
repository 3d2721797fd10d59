#include "gpu/harnesses.h"

#include "base/text.h"
#include "gpu/sources.h"
#include "plan/fingerprint.h"

#include <algorithm>
#include <cctype>

namespace warplint::verify {
namespace {

bool overlaps(const Harness::Place& place, const std::string& file, LineRange lines) {
  return place.file == file && lines.begin <= place.lastLine && lines.end > place.firstLine;
}

bool touches(const Harness& harness, const std::string& file, const Hunk& hunk) {
  return std::ranges::any_of(harness.places,
                             [&](const Harness::Place& place) { return overlaps(place, file, hunk.before); });
}

/// A change outside every launcher and kernel, to a constant or a helper, may touch any that includes it.
bool mayBeChanged(const Project& project, const Harness& harness, const Changes& changes) {
  const Texts sources = sourcesOf(project, "before", harness.units);
  return std::ranges::any_of(changes, [&](const auto& change) {
    return std::ranges::any_of(change.second, [&](const Hunk& hunk) {
      const auto isTouched = [&](const Harness& any) { return touches(any, change.first, hunk); };
      return isTouched(harness) ||
             (sources.contains(change.first) && std::ranges::none_of(project.harnesses, isTouched));
    });
  });
}

} // namespace

void adoptHarnesses(const Plan& plan, Project& project) {
  const auto moved = [&](const std::string& file) {
    return (plan.root / file).lexically_relative(project.root()).string();
  };
  for (Harness harness : plan.harnesses) {
    for (Harness::Place& place : harness.places) place.file = moved(place.file);
    for (Unit& unit : harness.units) {
      unit.file = moved(unit.file);
      if (unit.file.starts_with("../")) unit.file = (project.root() / unit.file).lexically_normal();
      for (std::string& flag : unit.flags) {
        flag = replaceAll(flag, rootVariable, plan.root.string());
        if (const std::size_t at = flag.find('/'); at != std::string::npos && isWithin(flag.substr(at), project.root()))
          flag = flag.substr(0, at) + fs::path(flag.substr(at)).lexically_relative(project.root()).string();
      }
    }
    project.harnesses.push_back(std::move(harness));
  }
}

bool holds(const Harness& harness, const Subject& subject) {
  const auto here = [&](const Harness::Place& place) {
    return overlaps(place, subject.file, {subject.line, subject.line + 1});
  };
  return subject.rule.starts_with("printf-") ? std::ranges::any_of(harness.places, here) : here(harness.places[0]);
}

std::vector<Program> harnessPrograms(const Project& project, const std::vector<Program>& programs) {
  const auto isInProgram = [&](const Harness& harness) {
    return std::ranges::any_of(programs, [&](const Program& program) {
      return sourcesOf(project, "before", program.units).contains(harness.units[0].file);
    });
  };
  const Changes changes = project.derive ? changesIn(project, "after") : Changes();
  std::vector<Program> found;
  for (const Harness& harness : project.harnesses) {
    const bool wanted = project.derive ? mayBeChanged(project, harness, changes)
                                       : std::ranges::any_of(project.subjects,
                                                             [&](const Subject& each) { return holds(harness, each); });
    if (wanted && !isInProgram(harness)) found.push_back({harness.units[0].file, harness.units, &harness});
  }
  return found;
}

std::vector<fs::path> keepHarnesses(const Project& project, const std::vector<Program>& programs,
                                    const fs::path& folder) {
  std::vector<fs::path> written;
  for (const Program& program : programs) {
    if (program.harness == nullptr || !program.harness->obstacle.empty()) continue;
    std::string name = program.harness->launcher.substr(0, program.harness->launcher.find('<'));
    std::ranges::replace_if(name, [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
    fs::path file = folder / (name + ".harness.cu");
    for (unsigned number = 2; std::ranges::count(written, file) != 0; ++number)
      file = folder / text("{}-{}.harness.cu", name, number);
    if (fs::is_symlink(file) || (fs::exists(file) && !isGenerated(readFile(file))))
      throw Error(text("{} is not a harness, and is left as it is; name another folder", file.string()));
    fs::create_directories(folder);
    writeFile(file, standaloneHarness(project, *program.harness));
    written.push_back(file);
  }
  return written;
}

} // namespace warplint::verify
