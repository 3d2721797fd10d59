#include "link/linker.h"

#include <algorithm>
#include <utility>

namespace warplint::link {
namespace {

/// A function in a file without CUDA is worth a parse only if it is short enough to be a helper for sizes.
constexpr std::uint32_t kHelperTokens = 80;
constexpr std::size_t kMostDefiners = 8;
/// The launchers of so many other units are read along with their caller, whether or not a run needs them.
constexpr std::size_t kUnitsReadUnasked = 3;

std::string_view folderOf(std::string_view path) { return path.substr(0, path.rfind('/') + 1); }

/// How many folders lie between two files.
std::size_t distance(std::string_view left, std::string_view right) {
  left = folderOf(left);
  right = folderOf(right);
  const auto shared = static_cast<std::size_t>(std::ranges::mismatch(left, right).in1 - left.begin());
  const std::size_t common = folderOf(left.substr(0, shared)).size();
  return static_cast<std::size_t>(std::ranges::count(left.substr(common), '/') +
                                  std::ranges::count(right.substr(common), '/'));
}

bool isForeign(const ir::Function& function) {
  return function.body == ir::kNoNode && function.provenance == ir::Provenance::Project && !function.signature.empty();
}

} // namespace

void Linker::load(const std::vector<std::string>& files) {
  std::set<std::string> missing;
  for (const std::string& file : files)
    if (!units_.contains(file)) missing.insert(file);
  if (missing.empty()) return;
  const std::vector<std::string> wanted(missing.begin(), missing.end());
  const auto loaded = codebase_.load(wanted);
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    std::set<std::string> shared;
    for (const ir::Global& global : loaded[i]->globals)
      if (global.external && !global.constant && codebase_.isDeclaredExtern(global.name, wanted[i]))
        shared.insert(global.name);
    program_.add(units_[wanted[i]] = loaded[i], std::move(shared));
  }
}

const std::vector<Definition>& Linker::definitionsOf(const std::string& name) {
  const auto [entry, added] = definitions_.try_emplace(name);
  if (added) entry->second = codebase_.unitsDefining(name);
  return entry->second;
}

std::optional<Linker::Rank> Linker::rank(const std::string& caller, FunctionRef declaration,
                                         const std::string& definer) {
  const UnitTraits from = codebase_.traits(caller);
  const UnitTraits to = codebase_.traits(definer);
  if (caller == definer || (from.definesMain && to.definesMain)) return std::nullopt;
  const std::size_t apart = distance(caller, definer);
  if (!from.target.empty() && from.target == to.target) return Rank{0, apart};
  // Two targets meet only where one is a library.
  if (!from.target.empty() && !to.target.empty() && to.definesMain) return std::nullopt;
  for (const std::uint32_t file : declaration->declaredIn) {
    const std::string& header = declaration.unit->files[file];
    if (header != caller && header != definer && codebase_.includes(caller, header) &&
        codebase_.includes(definer, header))
      return Rank{1, apart};
  }
  if (apart == 0 && !declaration->method) return Rank{1, apart};
  const bool separatePrograms = from.besideMain && to.besideMain;
  if (!separatePrograms && !to.definesMain && !declaration->method && definitionsOf(declaration->name).size() == 1)
    return Rank{2, apart};
  return std::nullopt;
}

std::vector<std::string> Linker::definers(FunctionRef declaration, bool evenWithoutCuda) {
  const std::string& caller = declaration.unit->request.file;
  std::map<Rank, std::vector<std::string>> ranked;
  for (const Definition& each : definitionsOf(declaration->name)) {
    const bool helper = each.tokens <= kHelperTokens && !declaration.unit->sites.empty() && !declaration->method;
    if (!evenWithoutCuda && !helper && !codebase_.traits(each.unit).usesCuda) continue;
    if (const auto closeness = rank(caller, declaration, each.unit)) ranked[*closeness].push_back(each.unit);
  }
  // Methods of many classes share a name, and only parsing tells them apart.
  std::vector<std::string> files;
  for (const auto& [closeness, group] : ranked)
    if (files.empty() || declaration->method) files.insert(files.end(), group.begin(), group.end());
  files.resize(std::min(files.size(), kMostDefiners));
  return files;
}

std::optional<FunctionRef> Linker::definitionIn(const std::vector<std::string>& files, FunctionRef declaration) {
  std::vector<FunctionRef> exact;
  std::vector<FunctionRef> similar;
  for (const std::string& file : files) {
    const ir::Unit& owner = unit(file);
    for (std::uint32_t index = 0; index < owner.functions.size(); ++index) {
      const ir::Function& each = owner.functions[index];
      if (each.body == ir::kNoNode || each.name != declaration->name || each.signature.empty()) continue;
      // A missing header makes up the types of parameters.
      const bool guessed = owner.outcome.errors != 0 || declaration.unit->outcome.errors != 0;
      if (each.signature == declaration->signature)
        exact.push_back({&owner, index});
      else if (guessed && each.qualified == declaration->qualified && each.parameters == declaration->parameters)
        similar.push_back({&owner, index});
    }
  }
  const std::vector<FunctionRef>& found = exact.empty() ? similar : exact;
  return found.size() == 1 ? std::optional(found.front()) : std::nullopt;
}

std::vector<std::string> Linker::launcherFiles(FunctionRef declaration) {
  if (!isForeign(*declaration) || declaration->kernel) return {};
  std::vector<std::string> files = definers(declaration, false);
  if (!std::ranges::all_of(files, [&](const std::string& file) { return codebase_.launches(file, declaration->name); }))
    files.clear();
  return files;
}

bool Linker::isHub(const ir::Unit& unit) {
  const auto [entry, added] = hubs_.try_emplace(&unit);
  std::set<std::string> called;
  for (std::uint32_t index = 0; added && index < unit.functions.size() && !entry->second; ++index) {
    for (std::string& file : launcherFiles({&unit, index})) called.insert(std::move(file));
    entry->second = called.size() > kUnitsReadUnasked;
  }
  return entry->second;
}

bool Linker::isRemote(FunctionRef function) {
  std::vector<std::string> files = launcherFiles(function);
  if (files.empty() || !isHub(*function.unit)) return false;
  program_.markRemote(function);
  remote_.emplace(function, std::move(files));
  return true;
}

void Linker::readRemote(const std::set<std::string>& units, std::set<FunctionRef>& read) {
  const auto isWanted = [&](const std::string& file) { return units.contains(file); };
  for (std::vector<FunctionRef> definitions;; complete(std::exchange(definitions, {}), true)) {
    for (const auto& [declaration, files] : remote_) {
      const FunctionRef linked = program_.resolve(declaration);
      const bool wanted =
          std::ranges::any_of(files, isWanted) || (linked.hasBody() && isWanted(linked.unit->request.file));
      if (!wanted || !read.insert(declaration).second) continue;
      if (!linked.hasBody()) {
        load(files);
        if (const auto definition = definitionIn(files, declaration)) program_.link(declaration, *definition);
      }
      if (program_.resolve(declaration).hasBody()) definitions.push_back(program_.resolve(declaration));
    }
    if (definitions.empty()) return;
  }
}

void Linker::complete(std::vector<FunctionRef> functions, bool sparingly) {
  std::set<FunctionRef>& done = sparingly ? completedSparingly_ : completed_;
  while (!functions.empty()) {
    std::vector<std::pair<FunctionRef, std::vector<std::string>>> foreign;
    std::vector<std::string> wanted;
    while (!functions.empty()) {
      const FunctionRef function = functions.back();
      functions.pop_back();
      if (!done.insert(function).second || (sparingly && isRemote(function))) continue;
      if (const FunctionRef linked = program_.resolve(function); linked != function) {
        functions.push_back(linked);
      } else if (isForeign(*function) || (function->kernel && !function.hasBody() && !function->signature.empty())) {
        const auto& files = foreign.emplace_back(function, definers(function, false)).second;
        wanted.insert(wanted.end(), files.begin(), files.end());
      }
      if (function->twin != ir::kNoTwin) functions.push_back({function.unit->deviceSide.data(), function->twin});
      const auto& outline = function.outline();
      for (const auto* list : {&outline.calls, &outline.mentions})
        for (const std::uint32_t callee : *list) functions.push_back({function.unit, callee});
    }
    load(wanted);
    for (const auto& [declaration, files] : foreign) {
      const auto definition = definitionIn(files, declaration);
      if (!definition) continue;
      program_.link(declaration, *definition);
      functions.push_back(*definition);
    }
  }
}

std::vector<std::string> Linker::possibleCallers(FunctionRef function, bool nearMainOnly) {
  const std::string& definer = function.unit->request.file;
  if (function->signature.empty() || function->deviceOnly) return {};
  std::vector<std::string> files = codebase_.unitsCalling(function->name);
  std::erase_if(files, [&](const std::string& file) {
    const UnitTraits traits = codebase_.traits(file);
    if (nearMainOnly && !(traits.besideMain && distance(file, definer) == 0) &&
        !(traits.definesMain && !function->method))
      return true;
    // A name such as `add` is everywhere, and a call from a file that knows no CUDA is most likely of another class.
    if (function->method && !traits.usesCuda && distance(file, definer) != 0 && !traits.definesMain) return true;
    return !rank(file, function, definer);
  });
  return files;
}

Callers Linker::callersIn(const std::vector<std::string>& files, FunctionRef function) {
  Callers callers;
  // An override may be called through its base by any file that uses the name, which matters if that file checks.
  if (function->overrides)
    callers.untied = std::ranges::any_of(codebase_.unitsCalling(function->name), [&](const std::string& file) {
      return file != function.unit->request.file && codebase_.mayReadLastError(file);
    });
  load(files);
  for (const std::string& file : files) {
    const ir::Unit& owner = unit(file);
    callers.untied |= !owner.outcome.failure.empty();
    for (std::uint32_t index = 0; index < owner.functions.size(); ++index) {
      const FunctionRef declaration{&owner, index};
      if (declaration->name != function->name) continue;
      callers.untied |=
          declaration->provenance == ir::Provenance::Undeclared && declaration->method == function->method;

      if (!isForeign(*declaration) || declaration->qualified != function->qualified) continue;
      // A class comes with its header, which is proof enough.
      const auto candidates = function->method ? std::vector<std::string>{} : definers(declaration, true);
      if (std::ranges::count(candidates, function.unit->request.file) == 0 && !candidates.empty()) continue;
      load(candidates);
      if (definitionIn(candidates.empty() ? std::vector{function.unit->request.file} : candidates, declaration) !=
          function)
        continue;
      program_.link(declaration, function);
      for (const std::uint32_t caller : declaration.outline().callers) callers.functions.push_back({&owner, caller});
      for (const std::uint32_t user : declaration.outline().mentioners) callers.mentioners.push_back({&owner, user});
    }
  }
  return callers;
}

} // namespace warplint::link
