#pragma once

#include "model/finding.h"
#include "model/project_facts.h"

#include <string_view>

namespace warplint {

namespace checks {
struct Claim;
struct Launch;
class Editor;
class LaunchContext;
class HostContext;
class PrintfContext;
} // namespace checks

/// Which launches of a file have one fault between them, if their messages are the same.
enum class Sharing : std::uint8_t {
  None,
  Dispatch, ///< Those by which a function chooses among the instantiations of a kernel.
  Place,    ///< Those whose claims have the same place.
};

struct Rule {
  std::string_view name;
  Severity severity = Severity::Warning;
  bool strict = false;          ///< Selecting it, by name or with `all`, adds the inputs that are not ordinary.
  std::string_view summary;     ///< One line.
  std::string_view explanation; ///< Markdown paragraphs: why it matters and when the rule stays silent.
  std::string_view fix;         ///< What the fix does, or the advice where there is none.
  std::string_view faulty;      ///< A whole file that the rule reports.
  std::string_view correct;     ///< The same file, mended.
  bool rootCause = false;       ///< What it finds explains whatever else is wrong with the same configuration.
  Sharing sharedBy = Sharing::None;

  // A rule sets the one that hands it what it needs.
  void (*checkLaunch)(checks::LaunchContext&) = nullptr; ///< Each way in which a launch can be configured.
  void (*checkKernel)(checks::LaunchContext&) = nullptr; ///< Those in which the kernel runs.
  void (*checkHost)(checks::HostContext&) = nullptr;     ///< Each run of the host's code.
  void (*checkPrintf)(checks::PrintfContext&) = nullptr; ///< The calls of the device's printf.

  // These see the launch as all runs left it. A claim is plain data, so that runs can be cached.
  bool (*stands)(const checks::Launch&) = nullptr; ///< Asked for a claim that is conditional.
  std::optional<Fix> (*mend)(checks::Editor&, const checks::Launch&, const checks::Claim&) = nullptr;
  std::optional<Note> (*lastNote)(checks::Editor&, const checks::Launch&) = nullptr;
  /// Set if its claims wait for the compiler's word on their `unit`. Gives the message, or nothing if there is no
  /// fault.
  std::optional<std::string> (*byResources)(const checks::Claim&, const std::vector<KernelResources>&) = nullptr;
};

} // namespace warplint
