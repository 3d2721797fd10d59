// What linking needs to know about a project. Every answer depends on the project alone, never on which files were
// named or already loaded, so that a file gets the same findings alone as with its tree.
#pragma once

#include "model/ir.h"
#include "model/project_facts.h"

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace warplint::link {

/// What a scan of the text tells about a translation unit, without parsing it.
struct UnitTraits {
  bool definesMain = false;
  bool besideMain = false; ///< It, or a file in its folder, defines main.
  bool usesCuda = false;   ///< It is a .cu file, or its own text names a CUDA function or type.
  std::string target;      ///< Its build target; empty when the database does not say.
};

struct Definition {
  std::string unit;
  std::uint32_t tokens = 0; ///< The length of the body.
};

class Codebase {
public:
  virtual ~Codebase() = default;

  /// The translation units in which `file` is analyzed: itself, or for a file that is meant to be included, those
  /// that use its launches (at least one includer; itself if it has none). Empty if it has no launch, no use of a
  /// macro that launches, and no printf that could run on a device. Sorted.
  virtual std::vector<std::string> contextsOf(const std::string& file) = 0;
  /// The translation units whose own text may call the unqualified `name`: directly, or through a macro or a function
  /// that is defined in a header which they include. Sorted.
  virtual std::vector<std::string> unitsCalling(const std::string& name) = 0;
  /// Whether the text of `unit` may read the last error: itself, or through a macro or a wrapper.
  virtual bool mayReadLastError(const std::string& unit) = 0;
  /// The translation units whose own text gives a function with the unqualified `name` a body. Sorted.
  virtual std::vector<Definition> unitsDefining(const std::string& name) = 0;
  /// Whether the text of the function `name` in `unit` launches: itself, or through what the unit and its headers
  /// define.
  virtual bool launches(const std::string& unit, const std::string& name) = 0;
  /// Whether a file other than `unit` declares a variable of this unqualified name `extern`.
  virtual bool isDeclaredExtern(const std::string& name, const std::string& unit) = 0;
  /// Whether `unit` includes `header`, directly or not.
  virtual bool includes(const std::string& unit, const std::string& header) = 0;
  /// The file that an #include of `name` in `file` leads to, under any flags; empty if the project has none.
  virtual std::string included(const std::string& file, std::string_view name) = 0;
  /// The file and all that include it, directly or not.
  virtual std::vector<std::string> includers(const std::string& file) = 0;
  virtual Habits habits() = 0;
  /// Compiles the unit with the toolkit. Empty if that fails.
  virtual const std::vector<KernelResources>& resourcesOf(const std::string& unit) = 0;
  virtual UnitTraits traits(const std::string& unit) = 0;
  /// One result for each unit, never null: parsed in parallel, or taken from the cache.
  virtual std::vector<std::shared_ptr<const ir::Unit>> load(const std::vector<std::string>& units) = 0;

  /// What keepRuns() was last given for the unit, if anything. It has no value if nothing is kept.
  virtual std::optional<std::string> keptRuns(const std::string& unit) = 0;
  virtual void keepRuns(const std::string& unit, std::string_view bytes) = 0;
};

} // namespace warplint::link
