#include "plan/plan.h"

#include "base/json.h"
#include "base/text.h"
#include "plan/fingerprint.h"

#include <algorithm>

namespace warplint::verify {
namespace {

std::size_t markLength(std::string_view bytes) { return bytes.starts_with("\xef\xbb\xbf") ? 3 : 0; }

std::string projectPath(const Json& json) {
  const fs::path path = fs::path(json.get<std::string>()).lexically_normal();
  if (path.empty() || path.is_absolute() || *path.begin() == "..")
    throw Error(text("the path {} leaves the project", quotation(json.get<std::string>())));
  return path.string();
}

std::vector<Edit> readEdits(const Json& list) {
  const auto place = [](const Json& json) {
    return Edit::Place{json.at("line").get<unsigned>(), json.at("byte").get<unsigned>()};
  };
  std::vector<Edit> edits;
  for (const Json& edit : list)
    edits.push_back(
        {projectPath(edit.at("file")), place(edit.at("begin")), place(edit.at("end")),
         edit.contains("hex") ? fromHex(edit.at("hex").get<std::string>()) : edit.at("text").get<std::string>()});
  return edits;
}

void readFinding(const Json& finding, Plan& plan) {
  const bool hasFix = finding.contains("fix") && !finding.at("fix").is_null();
  const bool fixed = finding.at("fixed").get<bool>();
  if (!fixed && finding.at("severity").get<std::string>() == "note")
    return; // Advice that was not taken claims nothing.
  const auto number = [&](const char* key) { return finding.at(key).get<unsigned>(); };
  Subject subject{finding.at("rule").get<std::string>(),
                  projectPath(finding.at("file")),
                  number("line"),
                  number("column"),
                  number("first_line"),
                  number("last_line"),
                  finding.at("kernel").get<std::string>()};
  if (hasFix) subject.fix = finding.at("fix").at("title").get<std::string>();
  if (fixed && hasFix) {
    subject.alone = text("fix-{}", plan.subjects.size() + 1);
    plan.versions[subject.alone] = readEdits(finding.at("fix").at("edits"));
  } else if (!fixed) {
    const bool unsafe = hasFix && finding.at("fix").at("applicability").get<std::string>() == "unsafe";
    subject.notFixed = !hasFix  ? "warplint has no fix for it"
                       : unsafe ? "its fix is unsafe and was not applied; see --unsafe-fixes"
                                : "its fix could not be applied";
  }
  plan.subjects.push_back(std::move(subject));
}

std::vector<Unit> readUnits(const Json& list) {
  std::vector<Unit> units;
  for (const Json& unit : list) units.push_back({projectPath(unit.at("file")), unit.at("flags")});
  return units;
}

Harness readHarness(const Json& json, const std::string& support) {
  Harness harness{json.at("launcher"),
                  json.at("obstacle"),
                  {},
                  readUnits(json.at("units")),
                  {},
                  (json.at("tensors").get<bool>() ? "#define WARPLINT_HARNESS_TENSORS\n" : "") + support,
                  json.at("code")};
  for (const Json& place : json.at("places"))
    harness.places.push_back({projectPath(place.at("file")), place.at("first_line"), place.at("last_line")});
  for (const Json& input : json.at("inputs")) harness.inputs.push_back({input.at("label"), input.at("rule")});
  if (harness.places.empty() || harness.units.empty()) throw Error("a harness names no file");
  return harness;
}

Plan readJson(const Json& json, const fs::path& folder) {
  if (!json.contains("format") || json.at("format").get<std::string>() != "warplint-plan")
    throw Error("this is no plan; write one with `warplint --plan FILE`");
  if (json.at("version").get<unsigned>() != planVersion)
    throw Error(text("the plan has version {}, and this warplint-verify reads version {}",
                     json.at("version").get<unsigned>(), planVersion));
  Plan plan;
  plan.root = fs::weakly_canonical(folder / json.at("root").get<std::string>());
  for (const Json& file : json.at("files"))
    plan.fingerprints[projectPath(file.at("path"))] = file.at("fingerprint").get<std::string>();
  plan.units = readUnits(json.at("units"));
  plan.versions["after"] = readEdits(json.at("edits"));
  for (const Json& finding : json.at("findings")) readFinding(finding, plan);
  for (const Json& line : json.at("left_out")) plan.leftOut.push_back(line.get<std::string>());
  for (const Json& harness : json.value("harnesses", Json::array()))
    plan.harnesses.push_back(readHarness(harness, json.at("harness_support")));
  return plan;
}

/// Throws if the line or the byte is not there.
std::size_t offsetOf(const Edit::Place& place, const std::vector<std::size_t>& starts, std::size_t size) {
  if (place.line == 0 || place.line > starts.size() || place.byte > size - starts[place.line - 1])
    throw Error(text("it has no byte {} in line {}", place.byte, place.line));
  return starts[place.line - 1] + place.byte;
}

std::string edited(const std::string& original, const std::vector<Edit>& edits) {
  std::vector<std::size_t> starts = {markLength(original)};
  for (std::size_t i = 0; i < original.size(); ++i)
    if (original[i] == '\n' || (original[i] == '\r' && original[i + 1] != '\n')) starts.push_back(i + 1);
  std::string result;
  std::size_t done = 0;
  for (const Edit& edit : edits) {
    const std::size_t begin = offsetOf(edit.begin, starts, original.size());
    const std::size_t end = offsetOf(edit.end, starts, original.size());
    if (begin < done || end < begin) throw Error(text("its edits overlap in line {}", edit.begin.line));
    result.append(original, done, begin - done).append(edit.text);
    done = end;
  }
  return result.append(original, done);
}

} // namespace

Plan readPlan(const fs::path& file) {
  const std::string bytes = readFile(file);
  try {
    if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff"))
      throw Error("it has been saved as UTF-16; use it as `warplint --plan FILE` writes it");
    return readJson(Json::parse(bytes), fs::absolute(file).parent_path());
  } catch (const Error& error) {
    throw Error(text("{}: {}", file.string(), error.what()));
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();
    throw Error(text("{}: {}", file.string(), message.substr(message.find("] ") + 2)));
  }
}

fs::path locateRoot(const Plan& plan, const fs::path& workingFolder, const fs::path& chosen) {
  std::vector<fs::path> candidates = {fs::weakly_canonical(chosen.empty() ? workingFolder : workingFolder / chosen)};
  if (chosen.empty()) {
    while (candidates.back().has_relative_path()) candidates.push_back(candidates.back().parent_path());
    candidates.push_back(plan.root);
  }
  std::string missing;
  for (const fs::path& root : candidates) {
    const auto absent =
        std::ranges::find_if(plan.fingerprints, [&](const auto& file) { return !fs::exists(root / file.first); });
    if (absent != plan.fingerprints.end()) {
      if (missing.empty()) missing = absent->first;
      continue;
    }
    // The nearest checkout is the one meant, even if a farther one would still fit.
    for (const auto& [file, expected] : plan.fingerprints) {
      const std::string bytes = readFile(root / file);
      if (fingerprint(std::string_view(bytes).substr(markLength(bytes))) != expected)
        throw Error(text("{} has changed since the plan was made; write the plan again", (root / file).string()));
    }
    return root;
  }
  throw Error(
      text("cannot find {}, which the plan names; run in a checkout of the project, or name one with --root", missing));
}

Texts applyEdits(const std::vector<Edit>& edits, const fs::path& root) {
  std::map<std::string, std::vector<Edit>> byFile;
  for (const Edit& edit : edits) byFile[edit.file].push_back(edit);
  Texts texts;
  for (auto& [file, list] : byFile) {
    std::ranges::stable_sort(list, {}, [](const Edit& edit) { return std::pair(edit.begin, edit.end); });
    const std::string original = readFile(root / file);
    try {
      texts[file] = edited(original, list);
    } catch (const Error& error) {
      throw Error(text("the plan does not fit {}: {}", file, error.what()));
    }
  }
  return texts;
}

} // namespace warplint::verify
