#include "project/usage.h"

#include "project/toolchain.h"

namespace warplint::project {
namespace {

constexpr Name printfName = hashName("printf");

std::vector<FileId> intersection(const std::vector<FileId>& first, const std::vector<FileId>& second) {
  const bool firstIsShorter = first.size() < second.size();
  std::vector<FileId> both;
  for (const FileId id : firstIsShorter ? first : second)
    if (std::ranges::binary_search(firstIsShorter ? second : first, id)) both.push_back(id);
  return both;
}

} // namespace

Usage::Usage(Project& project) : project_(project), graph_(project.graph()), bundles_(project) {
  launching_ = macrosReaching([](const FileScan&, const Definition& macro) { return macro.is(Definition::Launches); });
  onDevice_ = macrosReaching([](const FileScan&, const Definition& macro) { return macro.is(Definition::OnDevice); });
  printing_ = macrosReaching(
      [](const FileScan& scan, const Definition& macro) { return holds(scan.usesOf(macro), printfName); });
}

Usage::Macros Usage::macrosReaching(const std::function<bool(const FileScan&, const Definition&)>& isSeed) {
  Macros found;
  std::vector<std::pair<FileId, const Definition*>> others;
  for (FileId id = 0; id < graph_.size(); ++id) {
    const FileScan& scan = graph_.file(id).scan;
    for (const Definition& definition : scan.definitions) {
      if (!definition.is(Definition::Macro) || (definition.useCount == 0 && definition.traits == Definition::Macro))
        continue;
      if (isSeed(scan, definition))
        found[definition.name].push_back(id);
      else
        others.emplace_back(id, &definition);
    }
  }
  const auto joins = [&](const std::pair<FileId, const Definition*>& macro) {
    const bool uses = usesMacro(macro.first, graph_.file(macro.first).scan.usesOf(*macro.second), found);
    if (uses) found[macro.second->name].push_back(macro.first);
    return uses;
  };
  while (!found.empty() && std::erase_if(others, joins) != 0) {
  }
  return found;
}

bool Usage::usesMacro(FileId id, std::span<const Name> names, const Macros& macros) {
  // A header may rely on a macro that its includer brought in earlier.
  const auto isVisible = [&](FileId home) {
    return !intersection(graph_.includers(id), graph_.includers(home)).empty();
  };
  if (macros.size() < names.size())
    return std::ranges::any_of(macros, [&](const auto& macro) {
      return holds(names, macro.first) && std::ranges::any_of(macro.second, isVisible);
    });
  return std::ranges::any_of(names, [&](Name name) {
    const auto macro = macros.find(name);
    return macro != macros.end() && std::ranges::any_of(macro->second, isVisible);
  });
}

bool Usage::launches(FileId id, const Definition& definition) {
  return definition.is(Definition::Launches) || usesMacro(id, graph_.file(id).scan.usesOf(definition), launching_);
}

bool Usage::printsOnDevice(FileId id, const Definition& definition) {
  const auto uses = graph_.file(id).scan.usesOf(definition);
  return (definition.is(Definition::OnDevice) || usesMacro(id, uses, onDevice_)) &&
         (holds(uses, printfName) || usesMacro(id, uses, printing_));
}

bool Usage::launches(FileId id) {
  const FileScan& scan = graph_.file(id).scan;
  return !scan.launches.empty() || usesMacro(id, scan.inCode, launching_);
}

bool Usage::printsOnDevice(FileId id) {
  const FileScan& scan = graph_.file(id).scan;
  if (!holds(scan.inCode, printfName) && !usesMacro(id, scan.inCode, printing_)) return false;
  // One macro can write a whole kernel.
  for (const auto& [name, homes] : onDevice_)
    if (printing_.contains(name) && holds(scan.inCode, name)) return true;
  return std::ranges::any_of(scan.definitions, [&](const Definition& definition) {
    return !definition.is(Definition::Macro) && printsOnDevice(id, definition);
  });
}

bool Usage::mayUseUnscannedMacro(FileId id) {
  const IndexedFile& file = graph_.file(id);
  if (kindOf(file.path) != FileKind::CudaSource || file.scan.definitions.empty()) return false;
  const BuildFlags& flags = project_.build().flagsFor(file.path).flags;
  std::vector<std::string> folders{std::string(folderOf(file.path))};
  for (const auto* more : {&flags.quoteFolders, &flags.includeFolders})
    std::ranges::copy_if(*more, std::back_inserter(folders), [](const std::string& folder) {
      return !isFile(folder + "/cuda_runtime.h") && folder.find("/torch/include") == std::string::npos;
    });
  return std::ranges::any_of(file.scan.includes, [&](const Include& include) {
    const bool scanned = std::ranges::any_of(graph_.edges(id), [&](const IncludeGraph::Edge& edge) {
      return edge.include == &include && edge.target != IncludeGraph::unscanned;
    });
    return !scanned && std::ranges::any_of(folders, [&](const std::string& folder) {
      const std::string path = joinPath(folder, include.name);
      if (!exists(path) && !isPlatformHeader(include.name)) soughtInVain_.insert(path);
      return isFile(path);
    });
  });
}

bool Usage::matters(FileId id) {
  if (launches(id) || mayUseUnscannedMacro(id)) return true;
  if (!printsOnDevice(id)) return false;
  // Plain C++ has no device, whatever its macros are called.
  const auto isCuda = [&](FileId unit) { return project_.languageOf(unit) == Language::Cuda; };
  const std::vector<FileId>& units = unitsIncluding(id);
  return units.empty() || kindOf(graph_.file(id).path) == FileKind::CudaHeader || std::ranges::any_of(units, isCuda) ||
         holds(graph_.file(id).scan.inCode, hashName("__device__"));
}

const std::vector<FileId>& Usage::unitsIncluding(FileId id) {
  const auto [entry, added] = unitsIncluding_.try_emplace(id);
  if (added)
    std::ranges::copy_if(graph_.includers(id), std::back_inserter(entry->second),
                         [&](FileId other) { return project_.isUnit(other); });
  return entry->second;
}

const std::vector<FileId>& Usage::filesNaming(Name name) {
  // Searching each file is cheaper than listing every name, until many names have been asked for.
  constexpr std::size_t namesWorthAList = 2000;
  if (!allNamesListed_ && filesNaming_.size() > namesWorthAList) {
    allNamesListed_ = true;
    std::unordered_map<Name, std::vector<FileId>> all;
    for (FileId id = 0; id < graph_.size(); ++id)
      for (const auto* names : {&graph_.file(id).scan.mentioned, &graph_.file(id).scan.declared})
        for (const Name each : *names)
          if (std::vector<FileId>& files = all[each]; files.empty() || files.back() != id) files.push_back(id);
    filesNaming_.merge(all);
  }
  const auto [entry, added] = filesNaming_.try_emplace(name);
  if (added && !allNamesListed_)
    for (FileId id = 0; id < graph_.size(); ++id)
      if (holds(graph_.file(id).scan.mentioned, name) || holds(graph_.file(id).scan.declared, name))
        entry->second.push_back(id);
  return entry->second;
}

/// A lead without units holds for all of them.
std::vector<FileId> Usage::follow(std::vector<Lead> leads) {
  std::set<FileId> users;
  std::map<std::pair<Name, bool>, std::set<FileId>> followed;
  while (!leads.empty()) {
    const Lead lead = std::move(leads.back());
    leads.pop_back();
    const std::vector<FileId>& naming = filesNaming(lead.name);
    for (const FileId id : naming) {
      const FileScan& scan = graph_.file(id).scan;
      // Outside a function, the use of a macro looks like a declaration.
      const bool usedOutside = lead.isMacro && holds(scan.declared, lead.name);
      if (!usedOutside && !holds(scan.mentioned, lead.name)) continue;
      std::vector<FileId> units =
          lead.units.empty() ? unitsIncluding(id) : intersection(unitsIncluding(id), lead.units);
      // A method or a bare name is this function only where a declaration of it is in sight.
      const bool needsDeclaration = lead.units.empty() && !holds(scan.called, lead.name);
      std::erase_if(units, [&](FileId unit) {
        const auto declares = [&](FileId other) {
          return holds(graph_.file(other).scan.declared, lead.name) && graph_.includes(unit, other);
        };
        return users.contains(unit) || (needsDeclaration && std::ranges::none_of(naming, declares));
      });
      if (units.empty()) continue;
      if (usedOutside || isSource(kindOf(graph_.file(id).path))) {
        users.insert(units.begin(), units.end());
        continue;
      }
      for (const Definition& definition : scan.definitions) {
        if (!holds(scan.usesOf(definition), lead.name)) continue;
        if (definition.name == hashName("main")) users.insert(units.begin(), units.end());
        Lead next{definition.name, definition.is(Definition::Macro)};
        std::set<FileId>& seen = followed[{next.name, next.isMacro}];
        std::ranges::copy_if(units, std::back_inserter(next.units),
                             [&](FileId unit) { return seen.insert(unit).second; });
        if (!next.units.empty()) leads.push_back(std::move(next));
      }
    }
  }
  return {users.begin(), users.end()};
}

std::vector<FileId> Usage::usersOf(FileId id, const std::vector<FileId>& includers, bool ofLaunches) {
  std::vector<Lead> leads;
  for (const Definition& definition : graph_.file(id).scan.definitions)
    if (!definition.is(Definition::Macro) && (ofLaunches ? launches(id, definition) : printsOnDevice(id, definition)))
      leads.push_back({definition.name, false, includers});
  return follow(std::move(leads));
}

std::vector<FileId> Usage::leadersOf(std::vector<FileId> units) {
  for (FileId& unit : units) unit = bundles_.leaderOf(unit);
  std::ranges::sort(units);
  units.erase(std::unique(units.begin(), units.end()), units.end());
  return units;
}

std::vector<FileId> Usage::contextsOf(FileId id) { return leadersOf(unbundledContextsOf(id)); }

std::vector<FileId> Usage::unbundledContextsOf(FileId id) {
  if (!matters(id)) return {};
  const IndexedFile& file = graph_.file(id);
  const bool needsCuda = file.scan.hasChevrons || file.scan.launches.empty();
  std::vector<FileId> includers = unitsIncluding(id);
  const auto isPlain = [&](FileId unit) { return unit != id && project_.languageOf(unit) != Language::Cuda; };
  if (needsCuda) std::erase_if(includers, isPlain);
  if (includers.empty()) return {id};
  // A source file is all in use where it is included.
  if (includers.size() == 1 || isSource(kindOf(file.path))) return includers;

  std::vector<FileId> contexts = usersOf(id, includers, true);
  if (!contexts.empty()) return contexts;
  // A printf reads much the same in every unit, so a few serve: first those that are parsed anyway.
  constexpr std::size_t printfContexts = 3;
  contexts = usersOf(id, includers, false);
  const std::size_t wanted = contexts.empty() ? 1 : std::min(contexts.size(), printfContexts);
  if (contexts.empty()) contexts = includers;
  std::ranges::stable_partition(contexts, [&](FileId unit) { return launches(unit); });
  contexts.resize(wanted);
  return contexts;
}

const std::set<Name>& Usage::launchersIn(FileId unit) {
  const auto [entry, added] = launchers_.try_emplace(unit);
  std::set<Name>& found = entry->second;
  std::vector<Name> pending;
  for (const FileId file : added ? graph_.closure(unit) : std::vector<FileId>{})
    for (const Definition& each : graph_.file(file).scan.definitions)
      if (each.is(Definition::Launches)) pending.push_back(each.name);
  while (!pending.empty()) {
    const Name name = pending.back();
    pending.pop_back();
    if (!found.insert(name).second) continue;
    for (const FileId file : graph_.closure(unit)) {
      const FileScan& scan = graph_.file(file).scan;
      if (!holds(scan.mentioned, name)) continue;
      for (const Definition& each : scan.definitions)
        if (holds(scan.usesOf(each), name)) pending.push_back(each.name);
    }
  }
  return found;
}

std::vector<FileId> Usage::unitsCalling(Name name) { return leadersOf(follow({{name}})); }

std::vector<FileId> Usage::unitsReadingLastError() {
  constexpr std::array readers{hashName("cudaGetLastError"), hashName("cudaPeekAtLastError"),
                               hashName("hipGetLastError"), hashName("hipPeekAtLastError"),
                               hashName("C10_CUDA_KERNEL_LAUNCH_CHECK")};
  constexpr std::uint32_t wrapperTokens = 200;
  const auto reads = [&](const FileScan& scan, const Definition& definition) {
    return std::ranges::any_of(readers, [&](Name name) { return holds(scan.usesOf(definition), name); });
  };
  const Macros macros = macrosReaching(reads);
  std::vector<Lead> leads;
  leads.reserve(readers.size());
  for (const Name name : readers) leads.push_back({name});
  for (FileId id = 0; id < graph_.size(); ++id) {
    const FileScan& scan = graph_.file(id).scan;
    if (!isSource(kindOf(graph_.file(id).path))) continue;
    for (const Definition& definition : scan.definitions)
      if (definition.is(Definition::Function) && definition.tokens <= wrapperTokens && !launches(id, definition) &&
          (reads(scan, definition) || usesMacro(id, scan.usesOf(definition), macros)))
        leads.push_back({definition.name});
  }
  return leadersOf(follow(std::move(leads)));
}

std::vector<std::pair<FileId, std::uint32_t>> Usage::unitsDefining(Name name) {
  if (bodies_.empty()) {
    for (FileId id = 0; id < graph_.size(); ++id)
      if (isSource(kindOf(graph_.file(id).path)))
        for (const Definition& definition : graph_.file(id).scan.definitions)
          if (definition.is(Definition::Function)) bodies_.push_back({definition.name, id, definition.tokens});
    std::ranges::sort(bodies_, {}, &Body::name);
  }
  std::map<FileId, std::uint32_t> lengths;
  for (const Body& body : std::ranges::equal_range(bodies_, name, {}, &Body::name))
    for (const FileId unit : project_.isUnit(body.file) ? std::vector{body.file} : unitsIncluding(body.file))
      lengths[unit] = std::max(lengths[unit], body.tokens);
  return {lengths.begin(), lengths.end()};
}

} // namespace warplint::project
