#include "trace/recording.h"

#include "base/text.h"

namespace warplint::verify {
namespace {

constexpr int recordingVersion = 2;
constexpr std::size_t maxRecordedBytes = 65536;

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
  return {json.at("rule"),      json.at("file"),   json.at("line"), json.at("column"),    json.at("first_line"),
          json.at("last_line"), json.at("kernel"), json.at("fix"),  json.at("not_fixed"), json.at("alone")};
}

} // namespace

Observation RecordingLab::observe(const Experiment& experiment) {
  Observation seen = lab_.observe(experiment);
  runs_.push_back(Json::object({{"experiment", experiment.key()},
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
  for (const Subject& subject : judged.subjects) subjects.push_back(subjectJson(subject));
  Json hunks = Json::array();
  for (const auto& [version, changes] : judged.changes)
    for (const auto& [file, list] : changes)
      for (const Hunk& hunk : list)
        hunks.push_back(Json::object({{"version", version},
                                      {"file", file},
                                      {"before_begin", hunk.before.begin},
                                      {"before_end", hunk.before.end},
                                      {"after_begin", hunk.after.begin},
                                      {"after_end", hunk.after.end},
                                      {"touches_format", hunk.touchesFormat},
                                      {"launch_line", hunk.launchLine}}));
  Json inputs = Json::array();
  for (const Harness::Input& input : judged.inputs) inputs.push_back({{"label", input.label}, {"rule", input.rule}});
  Json memory = Json::array();
  for (const auto& [hash, bytes] : memory_) memory.push_back(Json::object({{"hash", hash}, {"hex", toHex(bytes)}}));
  return Json::object({{"format", "warplint-recording"},
                       {"version", recordingVersion},
                       {"gpu", gpu},
                       {"program", judged.program},
                       {"derive", judged.derive},
                       {"launcher", judged.launcher},
                       {"inputs", inputs},
                       {"subjects", subjects},
                       {"hunks", hunks},
                       {"runs", runs_},
                       {"memory", memory}});
}

RecordedLab::RecordedLab(const Json& recording) {
  if (recording.at("version") != recordingVersion) throw Error("the recording has another version");
  judged.program = recording.at("program");
  judged.derive = recording.at("derive");
  judged.launcher = recording.at("launcher");
  for (const Json& input : recording.at("inputs")) judged.inputs.push_back({input.at("label"), input.at("rule")});
  for (const Json& subject : recording.at("subjects")) judged.subjects.push_back(readSubject(subject));
  for (const Json& hunk : recording.at("hunks"))
    judged.changes[hunk.at("version")][hunk.at("file")].push_back({{hunk.at("before_begin"), hunk.at("before_end")},
                                                                   {hunk.at("after_begin"), hunk.at("after_end")},
                                                                   hunk.at("touches_format"),
                                                                   hunk.at("launch_line")});
  for (const Json& run : recording.at("runs"))
    runs[run.at("experiment")] = {
        run.at("impossible"), {run.at("status"), run.at("timed_out"), run.at("out"), run.at("err")}, run.at("trace")};
  for (const Json& region : recording.at("memory"))
    memory_[region.at("hash")] = fromHex(region.at("hex").get<std::string>());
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
