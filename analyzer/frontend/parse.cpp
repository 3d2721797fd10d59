#include "frontend/parse.h"

#include "extract/extract.h"
#include "frontend/builtin_files.h"
#include "frontend/compiler.h"
#include "frontend/preamble.h"
#include "frontend/sides.h"
#include "frontend/system_folders.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/Basic/DiagnosticLex.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Parse/Parser.h>
#include <clang/Sema/EnterExpressionEvaluationContext.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/SemaCUDA.h>

namespace warplint::frontend {
namespace {

using clang::SourceLocation;

class ErrorWatcher : public clang::DiagnosticConsumer {
public:
  explicit ErrorWatcher(Record& record) : record_(record) {}

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level, const clang::Diagnostic& diagnostic) override {
    const bool isError = level >= clang::DiagnosticsEngine::Error;
    if (!isError && level != clang::DiagnosticsEngine::Note) return;
    if (record_.parser != nullptr && record_.dialect.forgives(diagnostic.getID(), diagnostic.getLocation())) return;
    const bool placed = diagnostic.hasSourceManager() && diagnostic.getLocation().isValid();
    llvm::SmallString<128> message;
    if (isError || debugging()) diagnostic.FormatDiagnostic(message);
    if (debugging()) print(diagnostic, placed, isError ? "error" : "note", message);
    if (isError) {
      ++record_.pass.unit.outcome.errors;
      if (placed) record_.errors.push_back(diagnostic.getLocation());
      noteError(diagnostic.getID(), message);
    }
    if (concernsSides(diagnostic.getID())) record_.pass.clues.sidesDisagree = true;
    if (placed) notePlace(diagnostic);
  }

private:
  [[nodiscard]] bool concernsSides(unsigned id) const {
    namespace diag = clang::diag;
    // A missing header is the likelier cause of a definition that matches no member.
    if (id == diag::err_member_decl_does_not_match) return record_.pass.unit.outcome.missingHeaders.empty();
    return id == diag::err_cuda_ovl_target || id == diag::err_ref_bad_target ||
           id == diag::note_ovl_candidate_bad_target;
  }

  static void print(const clang::Diagnostic& diagnostic, bool placed, llvm::StringRef level, llvm::StringRef message) {
    std::string line;
    if (placed) {
      const clang::SourceManager& sources = diagnostic.getSourceManager();
      line = sources.getFileLoc(diagnostic.getLocation()).printToString(sources) + ": ";
    }
    line += (level + ": " + message).str();
    std::ranges::replace_if(line, [](char c) { return !llvm::isPrint(c); }, '?'); // No terminal escapes.
    llvm::errs() << line + '\n';
  }

  void noteError(unsigned id, llvm::StringRef message) {
    namespace diag = clang::diag;
    ErrorClues& clues = record_.pass.clues;
    // A deferred body sees later declarations too, and misses what Dialect does.
    if (record_.parser == nullptr && record_.rung.defersBodies &&
        llvm::is_contained<unsigned>(
            {diag::err_ambiguous_reference, diag::err_ovl_ambiguous_call, diag::err_shared_var_init}, id))
      clues.clashesWithPrelude = true;
    switch (id) {
    case diag::err_pp_include_too_deep: record_.pass.unit.outcome.failure = "its #include lines form a loop"; break;
    case diag::err_undeclared_var_use:
    case diag::err_undeclared_use:
    case diag::err_unknown_typename:
    case diag::err_no_template: clues.noteUnknownName(message.split('\'').second.split('\'').first); break;
    case diag::err_pp_file_not_found: break;
    default: clues.noteMismatch(message);
    }
  }

  void notePlace(const clang::Diagnostic& diagnostic) {
    namespace diag = clang::diag;
    const clang::SourceManager& sources = diagnostic.getSourceManager();
    if (record_.projectFile(sources, diagnostic.getLocation()) != nullptr) return;
    const SourceLocation place = sources.getExpansionLoc(diagnostic.getLocation());
    ErrorClues& clues = record_.pass.clues;
    const bool pointsAtRival = llvm::is_contained<unsigned>(
        {diag::note_previous_definition, diag::note_previous_declaration, diag::note_previous_use,
         diag::note_ambiguous_candidate, diag::note_using_decl_target},
        diagnostic.getID());
    if (pointsAtRival && record_.isInPrelude(sources, place)) clues.clashesWithPrelude = true;
    if (const llvm::StringRef file = sources.getFilename(place); isBuiltinPath(file)) clues.noteBuiltinFile(file);
  }

  Record& record_;
};

class FileWatcher : public clang::PPCallbacks {
public:
  FileWatcher(Record& record, clang::CompilerInstance& compiler)
      : record_(record), compiler_(compiler), sources_(compiler.getSourceManager()) {}

  void LexedFileChanged(clang::FileID file, LexedFileChangeReason reason, clang::SrcMgr::CharacteristicKind kind,
                        clang::FileID /*previous*/, SourceLocation /*at*/) override {
    if (reason == LexedFileChangeReason::EnterFile) enter(file, kind);
    const bool wasInProjectFile = std::exchange(record_.inProjectFile, record_.projectFiles.contains(file));
    if (record_.rung.mergesSides && wasInProjectFile != record_.inProjectFile) {
      if (record_.inProjectFile)
        compiler_.getSema().CUDA().PushForceHostDevice();
      else
        compiler_.getSema().CUDA().PopForceHostDevice();
    }
    record_.inFileItself = file == sources_.getMainFileID();
    compiler_.getLangOpts().DelayedTemplateParsing =
        record_.rung.defersBodies && record_.inProjectFile && !record_.inFileItself;
  }

  void InclusionDirective(SourceLocation /*hash*/, const clang::Token& /*keyword*/, llvm::StringRef name,
                          bool /*angled*/, clang::CharSourceRange /*range*/, clang::OptionalFileEntryRef file,
                          llvm::StringRef folder, llvm::StringRef /*relative*/, const clang::Module* /*module*/,
                          bool /*imported*/, clang::SrcMgr::CharacteristicKind /*kind*/) override {
    Pass& pass = record_.pass;
    std::vector<std::string>& missing = pass.unit.outcome.missingHeaders;
    if ((!file || folder == standInFolder("absent")) && !llvm::is_contained(missing, name))
      missing.push_back(name.str());
    if (!file || !record_.inProjectFile) return;
    const bool isStandIn = isBuiltinPath(folder) && folder != standInFolder("absent");
    // Other headers of the system may depend on macros that the project defines before it includes them.
    if (isStandIn || (llvm::is_contained(record_.job.ladder.standardFolders(), folder) && !name.contains('.')))
      pass.libraryHeaders.insert(name.str());
    if (folder == standInFolder("torch")) pass.torchStandIns.insert(name.str());
    if (folder == standInFolder("cccl")) pass.toolkitStandIns.insert(name.str());
  }

  void SourceRangeSkipped(clang::SourceRange range, SourceLocation /*endif*/) override {
    if (record_.inProjectFile) record_.inactive.push_back(range);
  }

private:
  void enter(clang::FileID file, clang::SrcMgr::CharacteristicKind kind) {
    const clang::OptionalFileEntryRef entry = sources_.getFileEntryRefForID(file);
    if (!entry || isBuiltinPath(entry->getName())) return;
    const FileSystem::Source* source = record_.files.source(entry->getName());
    if (source == nullptr) {
      record_.filesRead[entry->getName().str()] = hashOfFile(sources_.getBufferData(file));
      return;
    }
    record_.filesRead[source->realPath] = source->hash;
    // Under its own name too, so that a symbolic link which comes to point elsewhere is noticed.
    llvm::SmallString<128> spelled(entry->getName());
    llvm::sys::path::remove_dots(spelled, /*remove_dot_dot=*/true);
    if (spelled != source->realPath && llvm::sys::fs::exists(entry->getName()))
      record_.filesRead[entry->getName().str()] = source->hash;
    // Outside the root too: a check may sit in a header that several projects share.
    if (kind == clang::SrcMgr::C_User) record_.projectFiles[file] = source;
  }

  Record& record_;
  clang::CompilerInstance& compiler_;
  const clang::SourceManager& sources_;
};

class BodyFilter : public clang::ASTConsumer {
public:
  explicit BodyFilter(Record& record) : record_(record) {}

  bool shouldSkipFunctionBody(clang::Decl* declaration) override {
    const clang::ASTContext& context = declaration->getASTContext();
    if (record_.projectFile(context.getSourceManager(), declaration->getLocation()) == nullptr) return true;
    auto* function = llvm::dyn_cast<clang::FunctionDecl>(declaration);
    return function != nullptr && record_.parser != nullptr && context.getLangOpts().DelayedTemplateParsing &&
           record_.deferred.defer(*function, record_.parser->getCurToken());
  }

private:
  Record& record_;
};

class LowerAction : public clang::ASTFrontendAction {
public:
  LowerAction(Record& record, Preamble* preamble) : record_(record), preamble_(preamble) {}

protected:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                        llvm::StringRef /*file*/) override {
    std::vector<std::unique_ptr<clang::ASTConsumer>> consumers;
    consumers.push_back(std::make_unique<BodyFilter>(record_));
    if (auto writer = preamble_ != nullptr ? preamble_->makeWriter(compiler) : nullptr)
      consumers.push_back(std::move(writer));
    return std::make_unique<clang::MultiplexConsumer>(std::move(consumers));
  }

  void ExecuteAction() override {
    clang::CompilerInstance& compiler = getCompilerInstance();
    clang::Preprocessor& preprocessor = compiler.getPreprocessor();
    const clang::SourceManager& sources = compiler.getSourceManager();
    preprocessor.addPPCallbacks(std::make_unique<FileWatcher>(record_, compiler));
    // At the end of a mere prefix, Clang instantiates no templates.
    compiler.createSema(clang::TU_Prefix, nullptr);
    clang::Sema& sema = compiler.getSema();
    preprocessor.setTokenWatcher([&](const clang::Token& token) {
      if (!record_.inProjectFile || token.isAnnotation() || token.is(clang::tok::eof)) return;
      const clang::Token written = token;
      // The token is the parser's own variable, and no other hook reaches it.
      if (record_.dialect.watch(sema, const_cast<clang::Token&>(token))) record_.tokens.push_back(token);
      record_.tokens.push_back(written);
      record_.tokensOfFile += record_.inFileItself ? 1 : 0;
    });
    clang::Parser parser(preprocessor, sema, /*SkipFunctionBodies=*/true);
    preprocessor.EnterMainSourceFile();
    if (preamble_ != nullptr) preamble_->restore(compiler);
    parser.Initialize();
    const clang::EnterExpressionEvaluationContext evaluated(
        sema, clang::Sema::ExpressionEvaluationContext::PotentiallyEvaluated);

    auto importState = clang::Sema::ModuleImportState::NotACXX20Module;
    clang::Scope* const topScope = sema.TUScope;
    sema.ActOnStartOfTranslationUnit();
    record_.parser = &parser;
    for (clang::Parser::DeclGroupPtrTy group; !parser.ParseTopLevelDecl(group, importState);) {
      for (clang::Decl* declaration : group ? group.get() : clang::DeclGroupRef())
        if (record_.projectFile(sources, declaration->getLocation()) != nullptr)
          record_.declarations.push_back(declaration);
      if (preamble_ != nullptr) preamble_->keepIfComplete(compiler);
    }
    record_.parser = nullptr;
    preprocessor.setTokenWatcher(nullptr);
    sema.TUScope = topScope;
    record_.deferred.parseThoseInUse(sema);
    if (record_.pass.unit.outcome.failure.empty()) lower(sema);
    describeBranches(sources);
  }

private:
  void lower(clang::Sema& sema) {
    const std::string outside;
    const auto projectPath = [&](clang::FileID file) -> const std::string& {
      const FileSystem::Source* source = record_.projectFiles.lookup(file);
      return source != nullptr ? source->realPath : outside;
    };
    ir::Unit unit = record_.job.lower({sema, record_.declarations, record_.tokens, record_.errors, record_.inactive,
                                       projectPath, record_.rung.skipsKernels});
    unit.outcome = std::move(record_.pass.unit.outcome);
    record_.pass.unit = std::move(unit);
  }

  void describeBranches(const clang::SourceManager& sources) {
    PreprocessedFiles files;
    for (const auto& [id, source] : record_.projectFiles) files[source->realPath].text = source->text;
    std::set<Location> inactive;
    for (const clang::SourceRange range : record_.inactive) {
      const auto [file, begin] = sources.getDecomposedLoc(range.getBegin());
      const FileSystem::Source* source = record_.projectFiles.lookup(file);
      if (source == nullptr) continue;
      const unsigned end = sources.getFileOffset(range.getEnd());
      inactive.insert({source->realPath, begin, end});
      files[source->realPath].inactive.emplace_back(begin, end);
    }
    record_.pass.unit.outcome.inactive.assign(inactive.begin(), inactive.end());
    if (record_.job.request.language != Language::Cuda) return;
    record_.pass.needsHostPass = settleSides(record_.pass.unit, files) && record_.rung.architecture != 0;
  }

  Record& record_;
  Preamble* preamble_;
};

/// The standard library counts by its version headers alone: its hundreds of files would dwarf the project's.
void describeFiles(Record& record, const PrecompiledHeader* header) {
  const Ladder& ladder = record.job.ladder;
  const auto isStandard = [&](const std::string& file) {
    return llvm::any_of(ladder.standardFolders(), [&](const std::string& folder) { return isBelow(file, folder); });
  };
  std::set<std::string> absent;
  const bool complete = record.pass.unit.outcome.missingHeaders.empty();
  for (const std::string& file : record.files.absent())
    if (!complete || !isStandard(file)) absent.insert(file);
  if (header != nullptr)
    for (const HeaderInput& input : header->inputs)
      if (input.stamp != 0 && (!isStandard(input.file) || llvm::is_contained(ladder.versionHeaders(), input.file)))
        record.filesRead[input.file] = input.hash;
  for (const std::string& file : ladder.versionHeaders()) {
    if (record.filesRead.contains(file)) continue;
    if (const auto bytes = llvm::MemoryBuffer::getFile(file))
      record.filesRead[file] = hashOfFile((*bytes)->getBuffer());
    else if (!llvm::sys::fs::exists(file))
      absent.insert(file);
  }

  ParseOutcome& outcome = record.pass.unit.outcome;
  outcome.filesAbsent.assign(absent.begin(), absent.end());
  for (const auto& [file, hash] : record.filesRead) outcome.filesRead.push_back({file, hash});
}

} // namespace

Pass parse(const ParseJob& job, const Rung& rung) {
  std::vector<std::string> libraryFolders = rung.prelude.folders;
  llvm::append_range(libraryFolders, rung.lastFolders);
  llvm::erase_if(libraryFolders, [&](const std::string& folder) { return isBelow(job.request.file, folder); });
  const auto files = llvm::makeIntrusiveRefCnt<FileSystem>(job.overlay, std::move(libraryFolders));
  Record record{.job = job, .rung = rung, .files = *files};
  std::string& failure = record.pass.unit.outcome.failure;
  if (const auto status = files->status(job.request.file); !status || !status->isRegularFile()) {
    failure = "it cannot be read: " + (status ? "it is a folder" : status.getError().message());
    return std::move(record.pass);
  }

  ErrorWatcher errors(record);
  const auto header = rung.prelude.text.empty() ? nullptr : precompiledHeader(rung.prelude, job.headerCache);
  const auto compiler = makeCompiler(rung, files, errors);
  clang::PreprocessorOptions& options = compiler->getPreprocessorOpts();
  if (header) {
    options.ImplicitPCHInclude = builtinPath("prelude.pch");
    files->mount(options.ImplicitPCHInclude, header->bytes);
    files->mount(builtinPath("prelude.h"), rung.prelude.text);
  }
  std::string settings = header ? rung.settings : rung.prelude.text + rung.settings;
  if (rung.architecture != 0) settings += "#define __CUDA_ARCH__ " + std::to_string(rung.architecture) + "0\n";
  options.Includes = {builtinPath("settings.h")};
  files->mount(options.Includes.front(), settings);
  llvm::append_range(options.Includes, job.request.forcedIncludes);

  std::optional<Preamble> preamble;
  if (job.keepsPreamble && header && rung.defersBodies && !rung.mergesSides && !job.headerCache.empty() &&
      files->source(job.request.file) != nullptr)
    preamble.emplace(record, *header, settings).configure(*compiler);
  LowerAction action(record, preamble ? &*preamble : nullptr);
  if (!runAction(*compiler, action, job.request.file)) failure = "Clang could not begin to parse it";
  describeFiles(record, header.get());
  return std::move(record.pass);
}

} // namespace warplint::frontend
