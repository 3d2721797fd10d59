// Reads what tracer/printf_probe.cuh prints, and gives the same values to the host's printf.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace warplint::verify {

struct PrintfCall {
  std::string file; ///< As the compiler spelled it.
  unsigned line = 0;
  std::string device;
  /// None if the values do not fit the format, so that no printf gives a meaningful text.
  std::optional<std::string> host;

  [[nodiscard]] bool agrees() const { return host == device; }
};

struct ProbedOutput {
  std::vector<PrintfCall> calls;
  std::string ideal; ///< The whole output, had the device printed as the host does.
};

ProbedOutput readProbedOutput(std::string_view output);

} // namespace warplint::verify
