#include "project/project.h"

#include "model/archive.h"
#include "model/error.h"

namespace warplint::project {
namespace {

bool contains(const std::vector<std::string>& list, std::string_view item) {
  return std::ranges::find(list, item) != list.end();
}

bool isStandardOf(std::string_view standard, Language language) {
  const std::size_t year = standard.find_first_of("0123456789");
  if (year == std::string_view::npos) return false;
  const std::string_view family = standard.substr(0, year);
  if (language == Language::C)
    return (family == "c" || family == "gnu") &&
           contains({"89", "90", "99", "11", "17", "18", "23", "2x"}, standard.substr(year));
  return (family == "c++" || family == "gnu++") &&
         contains({"11", "14", "17", "20", "23", "26", "1z", "2a", "2b", "2c"}, standard.substr(year));
}

bool setsMacro(const std::vector<std::string>& flags, std::string_view macro) {
  return std::ranges::any_of(flags,
                             [&](std::string_view flag) { return flag.substr(0, flag.find('=')).substr(2) == macro; });
}

} // namespace

Project::Project(Root root, Tree tree, IndexedFiles files, BuildOptions options, DatabaseShelf& shelf)
    : root_(std::move(root)), tree_(std::move(tree)), files_(std::move(files)),
      build_(root_, tree_, std::move(options), shelf),
      graph_(tree_, files_, root_.folder,
             [this](const std::string& file) -> const std::vector<std::string>& { return knownFolders(file); }) {}

const std::vector<std::string>& Project::knownFolders(const std::string& file) {
  static const std::vector<std::string> none;
  try {
    return build_.flagsFor(file).folders;
  } catch (const Error&) {
    return none; // A broken database stops the run only when it serves a file that the run needs.
  }
}

bool Project::isUnit(FileId id) {
  const IndexedFile& file = graph_.file(id);
  if (!isSource(kindOf(file.path))) return false;
  // Files that include each other must not all step back.
  const auto standsAbove = [&](FileId other) {
    return isSource(kindOf(graph_.file(other).path)) && !graph_.includes(id, other);
  };
  return file.scan.definesMain || std::ranges::none_of(graph_.includers(id), standsAbove) || build_.lists(file.path);
}

Language Project::languageOf(FileId id) {
  if (const auto known = languages_.find(id); known != languages_.end()) return known->second;
  const IndexedFile& file = graph_.file(id);
  const FileKind kind = kindOf(file.path);
  const auto demandsCuda = [&](FileId other) {
    const FileScan& scan = graph_.file(other).scan;
    return (scan.hasChevrons || scan.definesKernel) && (other == id || !scan.testsCompiler);
  };
  Language language = Language::Cuda;
  if ((kind == FileKind::CxxSource || kind == FileKind::CSource) && !file.scan.hasChevrons) {
    const auto& [flags, exact, folders] = build_.flagsFor(file.path);
    if (flags.language)
      language = *flags.language;
    else if (exact || std::ranges::none_of(graph_.closure(id), demandsCuda))
      language = kind == FileKind::CSource ? Language::C : Language::Cxx;
  }
  return languages_[id] = language;
}

bool Project::isSystemHeader(FileId header, FileId includer) {
  const BuildFlags& flags = build_.flagsFor(graph_.file(includer).path).flags;
  const auto depthIn = [&](const std::vector<std::string>& folders) {
    std::size_t deepest = 0;
    for (const std::string& folder : folders)
      if (isWithin(graph_.file(header).path, folder)) deepest = std::max(deepest, folder.size());
    return deepest;
  };
  return depthIn(flags.systemFolders) > depthIn(flags.includeFolders);
}

const ParseRequest& Project::requestFor(FileId id) {
  if (const auto known = requests_.find(id); known != requests_.end()) return known->second;
  const std::string& file = graph_.file(id).path;
  const auto& [flags, exact, folders] = build_.flagsFor(file);
  ParseRequest request;
  request.file = file;
  request.root = root_.folder;
  request.language = languageOf(id);
  request.standard = flags.standard.empty() && !exact ? build_.statedStandard(folderOf(file)) : flags.standard;
  if (!isStandardOf(request.standard, request.language)) request.standard.clear();
  request.quoteFolders = flags.quoteFolders;
  request.includeFolders = flags.includeFolders;
  request.systemFolders = flags.systemFolders;
  if (!exact) request.macroFlags = build_.statedLibraryFlags();
  request.macroFlags.insert(request.macroFlags.end(), flags.macroFlags.begin(), flags.macroFlags.end());
  request.architectures = flags.architectures;
  request.embedsPtx = flags.embedsPtx || !flags.namesCode;
  request.perThreadStream = flags.perThreadStream.value_or(false) ||
                            contains(flags.macroFlags, "-DCUDA_API_PER_THREAD_DEFAULT_STREAM") ||
                            contains(flags.macroFlags, "-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1");
  request.registerFlags = exact ? flags.registerFlags : build_.statedRegisterFlags(folderOf(file));
  if (!exact)
    request.registerFlags.insert(request.registerFlags.end(), flags.registerFlags.begin(), flags.registerFlags.end());
  request.toolkit = build_.toolkit(flags);
  for (const std::string& name : flags.forcedIncludes) {
    const auto folder = std::ranges::find_if(folders, [&](const auto& each) { return isFile(joinPath(each, name)); });
    request.forcedIncludes.push_back(folder == folders.end() ? name : joinPath(*folder, name));
  }
  if (!exact) {
    guessFolders(id, request);
    guessSwitches(id, request);
  }
  setLibrariesApart(request);
  return requests_[id] = std::move(request);
}

void Project::guessFolders(FileId id, ParseRequest& request) {
  const std::vector<std::string>& given = build_.flagsFor(request.file).folders;
  std::map<std::string_view, bool> needsAngles;
  for (const FileId file : graph_.closure(id))
    for (const IncludeGraph::Edge& edge : graph_.edges(file)) {
      const auto supplies = [&](const std::string& folder) { return isFile(joinPath(folder, edge.include->name)); };
      if (!edge.folder.empty() && std::ranges::none_of(given, supplies))
        needsAngles[edge.folder] |= edge.include->angled;
    }
  std::vector<std::pair<std::string_view, bool>> nearestFirst(needsAngles.begin(), needsAngles.end());
  std::ranges::stable_sort(nearestFirst, std::greater(),
                           [&](const auto& entry) { return commonFolder(entry.first, request.file).size(); });
  for (const auto& [folder, angled] : nearestFirst)
    (!angled && graph_.hidesPlatformHeader(folder) ? request.quoteFolders : request.includeFolders)
        .emplace_back(folder);
}

void Project::guessSwitches(FileId id, ParseRequest& request) {
  const std::vector<FileId>& closure = graph_.closure(id);
  std::set<std::string_view> tested;
  for (const FileId file : closure)
    tested.insert(graph_.file(file).scan.switches.begin(), graph_.file(file).scan.switches.end());
  // A file that is empty without a macro is only ever built with it.
  for (const FileId file : closure)
    if (const FileScan& scan = graph_.file(file).scan; file == id || !scan.launches.empty())
      tested.insert(scan.guards.begin(), scan.guards.end());
  for (const std::string_view definition : tested) {
    const std::string_view macro = definition.substr(0, definition.find('='));
    // A bare GPU or CUDA may as well be an enumerator or a variable, which a macro would break.
    const auto claims = [&, name = hashName(macro)](FileId file) {
      const FileScan& scan = graph_.file(file).scan;
      return (macro.find('_') == std::string_view::npos && holds(scan.inCode, name)) ||
             std::ranges::count(scan.definitions, name, &Definition::name) != 0;
    };
    if (!setsMacro(request.macroFlags, macro) && std::ranges::none_of(closure, claims))
      request.macroFlags.push_back(std::string("-D").append(definition));
  }
}

/// The parser decides for itself when the toolkit's and PyTorch's headers are worth reading.
void Project::setLibrariesApart(ParseRequest& request) {
  for (auto* folders : {&request.includeFolders, &request.systemFolders})
    std::erase_if(*folders, [&](const std::string& folder) {
      if (folder.find("/torch/include") != std::string::npos && !graph_.find(folder + "/torch/extension.h") &&
          (isFolder(folder + "/ATen") || folder.ends_with("/csrc/api/include"))) {
        if (isFolder(folder)) request.heavyFolders.push_back(folder);
        return true;
      }
      const std::string include(nameOf(folder) == "cccl" ? folderOf(folder) : folder);
      // A conda environment keeps other libraries beside the toolkit's headers.
      return isFile(include + "/cuda_runtime.h") && isFolder(include + "/crt") && !isFolder(include + "/../conda-meta");
    });
  if (request.heavyFolders.empty()) request.installedTorch = build_.torchFolders();
}

std::uint64_t Project::fingerprint() const {
  archive::Writer writer;
  writer.put(build_.fingerprint());
  for (const IndexedFile* file : files_) {
    writer.put(file->path);
    writer.put(file->hash);
  }
  for (const TreeFile& file : tree_.files)
    if (file.path != file.real) writer.put(file.path + file.real);
  return hashOf(writer.take());
}

} // namespace warplint::project
