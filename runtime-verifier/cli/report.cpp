#include "cli/report.h"

#include "base/json.h"
#include "base/text.h"

#include <algorithm>

namespace warplint::verify {
namespace {

const char* outcomeName(Outcome outcome) {
  if (outcome == Outcome::Confirmed) return "confirmed";
  return outcome == Outcome::Refuted ? "refuted" : "inconclusive";
}

std::string shown(const Report& report, const std::string& file) {
  return file.empty() ? "" : (report.root / file).lexically_normal().lexically_proximate(fs::current_path()).string();
}

std::size_t count(const Report& report, Outcome outcome) {
  std::size_t total = 0;
  for (const Judgement& judgement : report.judgements)
    total += std::ranges::count(judgement.verdicts, outcome,
                                [](const Verdict& verdict) { return verdict.evidence.outcome; });
  return total;
}

template <typename Number> std::size_t sum(const Report& report, Number number) {
  std::size_t total = 0;
  for (const Judgement& judgement : report.judgements) total += number(judgement);
  return total;
}

std::size_t failureCount(const Report& report) {
  return sum(report, [](const Judgement& one) { return one.failures.size(); });
}
std::size_t reproducedCount(const Report& report) {
  return sum(report, [](const Judgement& one) { return std::ranges::count(one.verdicts, true, &Verdict::reproduced); });
}
std::size_t launchCount(const Report& report) {
  return sum(report, [](const Judgement& one) { return one.launches; });
}

std::string quotedBlock(const std::string& output) {
  return output.empty() ? "" : "  | " + replaceAll(excerpt(output), "\n", "\n  | ") + "\n";
}

std::string table(std::vector<Row> rows) {
  if (rows.empty()) return "";
  rows.insert(rows.begin(), {"", "before", "after"});
  std::size_t first = 0;
  std::size_t second = 0;
  for (Row& row : rows) {
    row.before = printable(row.before);
    first = std::max(first, row.what.size());
    second = std::max(second, row.before.size());
  }
  std::string lines;
  for (const Row& row : rows) {
    const std::string line = text("    {:<{}}   {:<{}}   {}", row.what, first, row.before, second, row.after);
    lines += line.substr(0, line.find_last_not_of(' ') + 1) + "\n";
  }
  return lines;
}

std::string place(const Report& report, const Judgement& judgement, const Site& site) {
  return site.file.empty() ? shown(report, judgement.program) : text("{}:{}", shown(report, site.file), site.line);
}

std::string verdictText(const Report& report, const Judgement& judgement, const Verdict& verdict) {
  const auto& [subject, evidence, reproduced] = verdict;
  std::string lines =
      text("{}{}: {}: {} [{}]\n", place(report, judgement, {subject.file, subject.line, ""}),
           subject.column == 0 ? "" : text(":{}", subject.column),
           reproduced == true ? "reproduced" : outcomeName(evidence.outcome), evidence.reason, subject.rule);
  if (!subject.fix.empty()) lines += text("  fix: {}\n", subject.fix);
  return lines + table(evidence.rows) + quotedBlock(evidence.output) + "\n";
}

/// Empty if the program succeeded, or a verdict already shows how it did not.
std::string endingText(const Report& report, const Judgement& judgement) {
  const bool shownAlready =
      std::ranges::any_of(judgement.verdicts, [](const Verdict& verdict) { return !verdict.evidence.output.empty(); });
  if (judgement.ending.succeeded() || shownAlready) return "";
  return text("{}: the program's end: {}\n{}\n", shown(report, judgement.program), judgement.ending.describe(),
              quotedBlock(judgement.ending.out + judgement.ending.err));
}

Json verdictJson(const Report& report, const Judgement& judgement, const Verdict& verdict) {
  const auto& [subject, evidence, reproduced] = verdict;
  Json rows = Json::array();
  for (const Row& row : evidence.rows)
    rows.push_back(Json::object({{"what", row.what}, {"before", row.before}, {"after", row.after}}));
  Json json = Json::object({{"verdict", outcomeName(evidence.outcome)},
                            {"rule", subject.rule},
                            {"file", shown(report, subject.file)},
                            {"line", subject.line},
                            {"column", subject.column},
                            {"kernel", subject.kernel},
                            {"program", shown(report, judgement.program)},
                            {"fix", subject.fix},
                            {"reason", evidence.reason},
                            {"evidence", rows},
                            {"output", excerpt(evidence.output)}});
  if (reproduced) json["reproduced"] = *reproduced;
  if (!judgement.launcher.empty()) json["launcher"] = judgement.launcher;
  return json;
}

Json failureJson(const Report& report, const Failure& failure) {
  return Json::object({{"file", shown(report, failure.site.file)},
                       {"line", failure.site.line},
                       {"kernel", failure.site.kernel},
                       {"configuration", failure.configuration},
                       {"status", failure.status},
                       {"cause", failure.cause},
                       {"registers", failure.registers},
                       {"largest_block", failure.largestBlock},
                       {"count", failure.count}});
}

} // namespace

std::string formatText(const Report& report) {
  if (report.judgements.empty()) return "";
  std::string lines;
  for (const Judgement& judgement : report.judgements) {
    for (const Verdict& verdict : judgement.verdicts) lines += verdictText(report, judgement, verdict);
    for (const Failure& failure : judgement.failures)
      lines += text("{}: failed launch: {}{} gives {}{}\n  {}\n\n", place(report, judgement, failure.site),
                    failure.site.kernel, failure.configuration, failure.status,
                    failure.count > 1 ? text(", {} times", failure.count) : "", failure.cause);
    lines += endingText(report, judgement);
  }
  lines += text("{} confirmed, {} refuted, {} inconclusive; {} traced on {}", count(report, Outcome::Confirmed),
                count(report, Outcome::Refuted), count(report, Outcome::Inconclusive),
                counted(launchCount(report), "launch", "launches"), report.gpu);
  if (reproducedCount(report) > 0) lines += text("; {} reproduced", reproducedCount(report));
  if (failureCount(report) > 0)
    lines += "; " + counted(failureCount(report), "launch site still fails", "launch sites still fail");
  return printable(lines + "\n");
}

std::string formatJson(const Report& report) {
  Json verdicts = Json::array();
  Json failures = Json::array();
  Json programs = Json::array();
  Json errors = Json::array();
  for (const Judgement& judgement : report.judgements) {
    for (const Verdict& verdict : judgement.verdicts) verdicts.push_back(verdictJson(report, judgement, verdict));
    for (const Failure& failure : judgement.failures) failures.push_back(failureJson(report, failure));
    const Ending& ending = judgement.ending;
    programs.push_back(Json::object({{"program", shown(report, judgement.program)},
                                     {"launches", judgement.launches},
                                     {"exit_status", ending.status},
                                     {"timed_out", ending.timedOut},
                                     {"output", ending.succeeded() ? "" : excerpt(ending.out + ending.err)}}));
  }
  for (const std::string& error : report.errors) errors.push_back(error);
  return dump(Json::object({{"version", 1},
                            {"gpu", report.gpu.empty() ? Json() : Json(report.gpu)},
                            {"findings", verdicts},
                            {"failed_launches", failures},
                            {"programs", programs},
                            {"errors", errors},
                            {"summary", Json::object({{"confirmed", count(report, Outcome::Confirmed)},
                                                      {"refuted", count(report, Outcome::Refuted)},
                                                      {"inconclusive", count(report, Outcome::Inconclusive)},
                                                      {"failed_launches", failureCount(report)},
                                                      {"reproduced", reproducedCount(report)}})}}));
}

} // namespace warplint::verify
