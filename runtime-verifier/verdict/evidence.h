// Whether one defect showed before its fix and is gone after it. What else the fix did is for side_effects.h.
#pragma once

#include "verdict/trial.h"

namespace warplint::verify {

enum class Outcome : std::uint8_t { Inconclusive, Confirmed, Refuted };

/// One line of the before-and-after table.
struct Row {
  std::string what;
  std::string before;
  std::string after;
};

/// What a right fix of the defect may change. Each includes those before it.
enum class Effect : std::uint8_t {
  Nothing,
  Races, ///< What the program gives when nothing waits on its behalf.
  Output,
  Anything,
};

struct Evidence {
  Outcome outcome = Outcome::Inconclusive;
  std::string reason;
  std::vector<Row> rows;
  Effect effect = Effect::Nothing;
  std::string output;       ///< Of a failed build or run.
  bool absent = false;      ///< The launch was not reached, or the defect did not show.
  bool byReference = false; ///< The outcome rests on a comparison that another fix can upset.
  bool masked = false;      ///< Another fix did upset it.

  Evidence& conclude(Outcome found, std::string why) {
    outcome = found;
    reason = std::move(why);
    absent = false;
    return *this;
  }
  Evidence& notSeen(std::string why) {
    conclude(Outcome::Inconclusive, std::move(why)).absent = true;
    return *this;
  }
  Evidence& notShown(const std::string& why) { return notSeen("the defect did not show: " + why); }
  Evidence& notComparable(const std::string& why) {
    return conclude(Outcome::Inconclusive, "the results cannot be compared: " + why);
  }
  Evidence& remains(const std::string& how) { return conclude(Outcome::Refuted, "the defect remains: " + how); }
};

/// Chooses the experiments by the subject's rule.
Evidence examine(Trial& trial, const Subject& subject);
bool isPrintfRule(const std::string& rule);

/// A subject whose launch the original reaches.
struct Question {
  Trial& trial;
  const Subject& subject;
  Focus focus;
};

// reference.cpp
/// A run that gives what the original was meant to.
struct Reference {
  Experiment experiment;
  std::string name;
  bool exact = false; ///< Other results are then wrong, and not merely different.
};
/// For a confirmed fix whose results had to change: it stays confirmed only if something says that they are right.
void checkNewResults(const Question& question, const std::optional<Reference>& reference, Evidence& evidence);
/// Whether the fixed program passes a test of its own that fails when the launch is cut short.
bool passesOwnTest(const Question& question);

// evidence_shape.cpp
Evidence launchGone(const Question& question);
Evidence idleBlocks(const Question& question);
Evidence refusedLaunch(const Question& question);
Evidence partialWarp(const Question& question);
Evidence shuffleInPartialWarp(const Question& question);
Evidence unevenReduction(const Question& question);
Evidence swappedLaunch(const Question& question);
Evidence missingAxis(const Question& question);
Evidence truncatedGrid(const Question& question);

// evidence_order.cpp
Evidence uncheckedLaunch(const Question& question);
Evidence uncheckedWait(const Question& question);
Evidence missingWait(const Question& question);
Evidence earlyRead(const Question& question);
Evidence wrongStream(const Question& question);
Evidence earlyClock(const Question& question);
Evidence defaultStream(const Question& question);

// evidence.cpp
Evidence badAccess(const Question& question);
Evidence sharedRace(const Question& question);
Evidence divergentBarrier(const Question& question);
Evidence wrongText(Trial& trial, const Subject& subject);

} // namespace warplint::verify
