#pragma once

#include <cstdint>
#include <set>
#include <string>
#include <tuple>
#include <vector>

namespace warplint {

enum class CheckPolicy : std::uint8_t { Eventually, Immediately };
enum class SyncPolicy : std::uint8_t { BeforeExit, EveryLaunch };

/// Which launchers get a harness.
enum class Harnesses : std::uint8_t { None, WithFindings, All };

/// In a set of rules, stands beside the name of a strict rule that is to judge every input.
inline std::string everyInputOf(std::string_view rule) { return std::string(rule) + " for every input"; }

/// The settings that change what the analysis finds.
struct AnalysisSettings {
  std::set<std::string> rules; ///< The rules to run.
  CheckPolicy check = CheckPolicy::Eventually;
  SyncPolicy sync = SyncPolicy::BeforeExit;
  std::uint32_t minIdlePercent = 0;    ///< A smaller share of idle lanes is not reported.
  std::set<std::string> checkWrappers; ///< Functions and macros with unseen bodies that check the last launch.
  std::set<std::string> syncWrappers;  ///< Likewise, those that wait for the device.
  bool resources = false;              ///< Kernels are compiled, to count their registers.
  Harnesses harnesses = Harnesses::None;

  auto fields() {
    return std::tie(rules, check, sync, minIdlePercent, checkWrappers, syncWrappers, resources, harnesses);
  }
};

} // namespace warplint
