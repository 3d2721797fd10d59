// Adds checks and checked waits. A check is safe only if it cannot turn a harmless refusal into a failure.
#include "checks/edits/editor.h"
#include "checks/edits/empty_guard.h"

#include <algorithm>

namespace warplint::checks {
namespace {

constexpr std::size_t kMostGuardedBefore = 64;

void append(Edits& edits, const Edits& more) {
  for (const Edit& edit : more)
    if (std::ranges::count(edits, edit) == 0) edits.push_back(edit);
}

/// Insertions at one place become one, so that nothing depends on the order in which a consumer applies them.
Edits joined(Edits edits) {
  std::ranges::stable_sort(edits, {}, &Edit::range);
  Edits all;
  for (Edit& edit : edits)
    if (!all.empty() && all.back().range == edit.range)
      all.back().text += edit.text;
    else
      all.push_back(std::move(edit));
  return all;
}

Fix fixOf(std::string title, bool safe, Edits edits, const Edits& more) {
  append(edits, more);
  return {std::move(title), safe ? Applicability::Safe : Applicability::Unsafe, std::move(edits)};
}

CheckWish wishAt(const Launch& launch, const Location& place) {
  const Location& function = launch.functionLocation;
  const bool inFunction = function.file == place.file && function.begin <= place.begin && place.begin < function.end;
  return {.mayReturnStatus = inFunction && !launch.resultDiscarded,
          .function = inFunction ? std::string_view(launch.function) : ""};
}

StatusKind kindOfCall(std::string_view call) {
  return call.starts_with("cu") && !call.starts_with("cuda") ? StatusKind::Driver : StatusKind::Runtime;
}

} // namespace

const VisibleText& Editor::visibleIn(const std::string& path, const Launch& launch) {
  return visible_.try_emplace(path, outlines_, path, launch.surroundings->inactiveCode).first->second;
}

FileChecks* Editor::checksOf(const std::string& path, const Launch& launch) {
  const ScannedFile* scanned = launch.onDevice ? nullptr : file(path);
  return scanned != nullptr ? &checks_.try_emplace(path, visibleIn(path, launch), *scanned).first->second : nullptr;
}

std::optional<std::pair<Edits, std::string>> Editor::checkedCall(const Launch& launch, const Location& place,
                                                                 const RuntimeCall& call) {
  FileChecks* checks = checksOf(place.file, launch);
  if (checks == nullptr) return std::nullopt;
  const auto check = checks->choose(place.begin, wishAt(launch, place));
  const auto name = checks->names.spell(call.meaning, place.begin);
  if (!check || !name) return std::nullopt;
  return std::pair(check->setUp, check->statement(*name + "(" + call.arguments + ")"));
}

std::optional<Fix> Editor::waitAfter(const Launch& launch, const Location& place, std::string title) {
  const auto wait = checkedCall(launch, place, {});
  // Braces around a macro of several statements would change which of them the condition governs.
  const auto edits = wait ? insertAfter(statementAround(place), wait->second, !launch.spelled.valid()) : std::nullopt;
  if (!wait || !edits) return std::nullopt;
  return fixOf(std::move(title), !launch.waitMayHang && !launch.besideCapture, wait->first, *edits);
}

std::optional<Fix> Editor::callBefore(const Launch& launch, const std::vector<Location>& places,
                                      const RuntimeCall& call, std::string title) {
  Edits all;
  for (const Location& place : places) {
    const auto checked = checkedCall(launch, place, call);
    const auto edits = checked ? insertBefore(place, checked->second) : std::nullopt;
    if (!checked || !edits) return std::nullopt;
    append(all, checked->first);
    append(all, *edits);
  }
  return fixOf(std::move(title), call.arguments.empty() && !launch.waitMayHang, all, {});
}

std::optional<Edits> Editor::wrap(const Location& call, const Check& check) {
  // An `if` in front of it must not take the `else` of another.
  if (check.source == Check::Source::Return || !check.needsSemicolon ? !standsInBlock(call) : !insertAfter(call, ""))
    return std::nullopt;
  return Edits{{{call.file, call.begin, call.begin}, check.before}, {{call.file, call.end, call.end}, check.after}};
}

std::optional<Fix> Editor::checkResult(const Launch& launch, const Location& call) {
  FileChecks* checks = checksOf(call.file, launch);
  if (checks == nullptr) return std::nullopt;
  const std::string_view name = textAt(checks->text.own().between(call.begin, call.end), 0);
  CheckWish wish = wishAt(launch, call);
  wish.kind = kindOfCall(name);
  const bool isApi = name.starts_with("cu") || !checks->names.meaningOf(name).empty();
  const auto check = isApi ? checks->choose(call.begin, wish) : std::nullopt;
  const auto edits = check ? wrap(call, *check) : std::nullopt;
  return check && edits ? std::optional(fixOf("check the result", false, check->setUp, *edits)) : std::nullopt;
}

std::optional<Fix> Editor::applyCheck(const Launch& launch, const Check& check, const std::string& test, bool clears) {
  const FileChecks& checks = *checksOf(launch.location.file, launch);
  const Location& place = launch.location;
  std::optional<Edits> edits;
  if (launch.chevrons) {
    const bool peeks = check.goesOn ? launch.errors.isRead : checks.peeks();
    const auto reader = checks.names.spell(peeks ? "PeekAtLastError" : "GetLastError", place.begin);
    if (check.wraps && !reader) return std::nullopt;
    const std::string statement = check.statement(reader.value_or("") + "()");
    const auto getter = checks.names.spell("GetLastError", place.begin);
    const Location whole = statementAround(place);
    // Braces around a macro of several statements would change which of them the condition governs.
    if ((clears && !getter) || (launch.spelled.valid() && !standsInBlock(whole))) return std::nullopt;
    const std::string clearing = clears ? "(void)" + getter.value_or("") + "(); /* Drop any earlier error. */" : "";
    edits =
        test.empty() && !clears ? insertAfter(withGuard(whole), statement) : enclose(whole, test, clearing, statement);
  } else if (const auto wrapped = launch.spelled.valid() ? std::nullopt : wrap(place, check)) {
    edits = test.empty() ? Edits{} : enclose(place, test, "", "");
    if (edits) edits->insert(edits->begin(), wrapped->back());
    if (edits) edits->push_back(wrapped->front());
  }
  return edits ? std::optional(fixOf("check the launch", true, check.setUp, joined(*edits))) : std::nullopt;
}

const Editor::CheckPlan& Editor::planFor(const Launch& launch) {
  const auto [entry, added] = plans_.try_emplace(&launch);
  CheckPlan& plan = entry->second;
  FileChecks* checks = added && !launch.damaged ? checksOf(launch.location.file, launch) : nullptr;
  if (checks == nullptr) return plan;
  const Location& place = launch.location;
  CheckWish wish = wishAt(launch, place);
  wish.ofLastError = launch.chevrons;
  wish.keepsError = launch.errors.isRead;
  if (!launch.chevrons) wish.kind = kindOfCall(text(place));
  plan.check = checks->choose(place.begin, wish);
  if (!plan.check) return plan;
  // Where a later check is there already, an empty launch fails the program anyway.
  const auto test = launch.check.missed ? testAgainstEmpty(launch, checks->text.own()) : "";
  const bool guardable = test && (test->empty() || enclose(place, *test, "", ""));
  plan.test = guardable ? *test : "";
  plan.fix = applyCheck(launch, *plan.check, plan.test);
  plan.meetsOwnRefusal = !guardable;
  // A check that only reports, as the project's others do, handles nothing.
  const bool reportsAlike = plan.check->goesOn && plan.check->source == Check::Source::Project;
  plan.meetsEarlier = launch.chevrons && launch.errors.followsHandledCall && !reportsAlike;
  plan.takesHandled = launch.errors.outlived && !reportsAlike;
  return plan;
}

std::optional<Edits> Editor::guardsBefore(const Launch& launch) {
  std::vector<const Launch*> chain{&launch};
  Edits edits;
  if (launch.chevrons && launch.check.missed && launch.errors.followsHandledLaunch) return std::nullopt;
  for (std::size_t next = 0; next < chain.size() && launch.check.missed; ++next)
    for (const Location& place : chain[next]->chevrons ? chain[next]->errors.followsVariable : std::set<Location>{}) {
      // Another file's launches are not at hand when this one is linted alone.
      if (place.file != launch.location.file) return std::nullopt;
      for (const Launch& earlier : std::ranges::equal_range(launches_, place, {}, &Launch::location)) {
        if (!earlier.emptiness || (!earlier.check.missed && !earlier.check.gap) ||
            std::ranges::count(chain, &earlier) != 0)
          continue;
        const CheckPlan& plan = planFor(earlier);
        if (!plan.fix || !earlier.check.missed || plan.meetsOwnRefusal || plan.meetsEarlier || plan.takesHandled ||
            earlier.errors.followsHandledLaunch || chain.size() > kMostGuardedBefore)
          return std::nullopt;
        chain.push_back(&earlier);
        append(edits, plan.fix->edits);
      }
    }
  return edits;
}

std::optional<Fix> Editor::checkLaunch(const Launch& launch) {
  const CheckPlan& plan = planFor(launch);
  if (!plan.check || !plan.fix) return std::nullopt;
  const std::optional<Edits> guards = guardsBefore(launch);
  const auto finish = [&](const Fix& fix, bool safe) {
    return fixOf(fix.title, safe && !plan.takesHandled, {}, fix.edits);
  };
  if (!plan.meetsOwnRefusal && !plan.meetsEarlier && guards)
    return finish(fixOf(plan.fix->title, true, *guards, plan.fix->edits), true);
  // If nothing reads the last error after the launch, nothing misses what is dropped before it.
  const bool clears = (plan.meetsEarlier || !guards) && !launch.errors.isRead;
  if (const auto fix =
          clears && !plan.meetsOwnRefusal ? applyCheck(launch, *plan.check, plan.test, true) : std::nullopt)
    return finish(*fix, true);
  // A message on standard error changes nothing that the program does. A project with a check of its own gets none.
  const bool mayWarn = plan.check->source != Check::Source::Project && launch.chevrons;
  const auto warning =
      mayWarn ? checksOf(launch.location.file, launch)->added(launch.location.begin, false) : std::nullopt;
  const auto fix = warning ? applyCheck(launch, *warning, plan.test, clears) : std::nullopt;
  return fix ? finish(*fix, clears || !plan.meetsEarlier) : finish(*plan.fix, false);
}

} // namespace warplint::checks
