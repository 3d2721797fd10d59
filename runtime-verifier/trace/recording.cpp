#include "trace/recording.h"

#include "base/text.h"

namespace warplint::verify {
namespace {

constexpr int recordingVersion = 1;
constexpr std::size_t maxRecordedBytes = 65536;

unsigned small(const Json& json) { return static_cast<unsigned>(json.number()); }

Json subjectJson(const Subject& subject) {
  return Json::object({{"rule", subject.rule},
                       {"file", subject.file},
                       {"line", subject.line},
                       {"column", subject.column},
                       {"first_line", subject.firstLine},
                       {"last_line", subject.lastLine},
                       {"kernel", subject.kernel},
                       {"fix", subject.fix},
                       {"not_fixed", subject.notFixed},
                       {"alone", subject.alone}});
}

Subject readSubject(const Json& json) {
  return {json["rule"].string(),      json["file"].string(),    small(json["line"]),     small(json["column"]),
          small(json["first_line"]),  small(json["last_line"]), json["kernel"].string(), json["fix"].string(),
          json["not_fixed"].string(), json["alone"].string()};
}

} // namespace

Observation RecordingLab::observe(const Experiment& experiment) {
  Observation seen = lab_.observe(experiment);
  runs_.push(Json::object({{"experiment", experiment.key()},
                           {"impossible", seen.impossible},
                           {"status", seen.ending.status},
                           {"timed_out", seen.ending.timedOut},
                           {"out", seen.ending.out},
                           {"err", seen.ending.err},
                           {"trace", seen.trace}}));
  return seen;
}

std::optional<std::string> RecordingLab::memory(std::uint64_t hash) {
  std::optional<std::string> bytes = lab_.memory(hash);
  if (bytes && bytes->size() <= maxRecordedBytes) memory_[hash] = *bytes;
  return bytes;
}

Json RecordingLab::recording(const Case& judged, const std::string& gpu) const {
  Json subjects = Json::array();
  for (const Subject& subject : judged.subjects) subjects.push(subjectJson(subject));
  Json hunks = Json::array();
  for (const auto& [version, changes] : judged.changes)
    for (const auto& [file, list] : changes)
      for (const Hunk& hunk : list)
        hunks.push(Json::object({{"version", version},
                                 {"file", file},
                                 {"before_begin", hunk.before.begin},
                                 {"before_end", hunk.before.end},
                                 {"after_begin", hunk.after.begin},
                                 {"after_end", hunk.after.end},
                                 {"touches_format", hunk.touchesFormat},
                                 {"launch_line", hunk.launchLine}}));
  Json memory = Json::array();
  for (const auto& [hash, bytes] : memory_) memory.push(Json::object({{"hash", hash}, {"hex", toHex(bytes)}}));
  return Json::object({{"format", "warplint-recording"},
                       {"version", recordingVersion},
                       {"gpu", gpu},
                       {"program", judged.program},
                       {"derive", judged.derive},
                       {"subjects", subjects},
                       {"hunks", hunks},
                       {"runs", runs_},
                       {"memory", memory}});
}

RecordedLab::RecordedLab(const Json& recording) {
  if (recording["version"].number() != recordingVersion) throw Error("the recording has another version");
  judged.program = recording["program"].string();
  judged.derive = recording["derive"].boolean();
  for (const Json& subject : recording["subjects"].items()) judged.subjects.push_back(readSubject(subject));
  for (const Json& hunk : recording["hunks"].items())
    judged.changes[hunk["version"].string()][hunk["file"].string()].push_back(
        {{small(hunk["before_begin"]), small(hunk["before_end"])},
         {small(hunk["after_begin"]), small(hunk["after_end"])},
         hunk["touches_format"].boolean(),
         small(hunk["launch_line"])});
  for (const Json& run : recording["runs"].items())
    runs[run["experiment"].string()] = {run["impossible"].string(),
                                        {static_cast<int>(run["status"].number()), run["timed_out"].boolean(),
                                         run["out"].string(), run["err"].string()},
                                        run["trace"].string()};
  for (const Json& region : recording["memory"].items())
    memory_[region["hash"].number()] = fromHex(region["hex"].string());
}

Observation RecordedLab::observe(const Experiment& experiment) {
  const auto found = runs.find(experiment.key());
  if (found == runs.end()) throw Error(text("the recording lacks the experiment \"{}\"", experiment.key()));
  return found->second;
}

std::optional<std::string> RecordedLab::memory(std::uint64_t hash) {
  const auto found = memory_.find(hash);
  return found == memory_.end() ? std::nullopt : std::optional(found->second);
}

} // namespace warplint::verify
