// Lints CUDA that is no file of its own, by making files of it and moving what is found back to where it is written.
#pragma once

#include "model/report.h"
#include "model/source_text.h"

#include <functional>

namespace warplint::engine {

/// Lints these texts as files, among the project's.
using LintTexts = std::function<Report(const Overlay&)>;

Report lintDocument(const std::string& file, const Sources& sources, const LintTexts& lint);

/// Judges again those files of the report whose launches stand outside any function, or that have dots for code.
void lintFragments(Report& report, const Sources& sources, const LintTexts& lint);

} // namespace warplint::engine
