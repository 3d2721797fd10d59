#include "frontend/preamble.h"

#include "frontend/builtin_files.h"
#include "frontend/compiler.h"
#include "model/archive.h"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Parse/Parser.h>
#include <clang/Serialization/ASTReader.h>
#include <clang/Serialization/ASTWriter.h>
#include <fmt/format.h>

namespace warplint::frontend {
namespace {

using clang::SourceLocation;

/// Fewer are parsed as quickly as they are loaded.
constexpr std::size_t kFewestTokens = 8000;

struct StoredToken {
  std::uint32_t place = 0;
  std::uint32_t length = 0;
  std::uint32_t name = 0; ///< Counted from 1.
  std::uint16_t kind = 0;
  std::uint16_t flags = 0;
};

struct StoredFile {
  std::string name; ///< As Clang spelled it.
  std::uint32_t start = 0;

  auto fields() { return std::tie(name, start); }
};

struct StoredBody {
  std::uint64_t function = 0;
  std::uint64_t brace = 0;
};

/// Clang reads a name's declarations when it first meets the name. Most of these it never will.
clang::IdentifierInfo* identifierNamed(clang::IdentifierTable& table, llvm::StringRef name) {
  const bool known = table.find(name) != table.end();
  clang::IdentifierInfo& identifier = table.getOwn(name);
  if (!known) identifier.setOutOfDate(true);
  return &identifier;
}

} // namespace

/// Places are those of the parse that wrote it, and declarations have Clang's numbers.
struct Preamble::Contents {
  std::string text;
  std::vector<FileRead> filesRead;
  std::set<std::string> filesAbsent;
  std::vector<StoredFile> projectFiles;
  std::vector<std::array<std::uint32_t, 2>> inactive;
  std::vector<std::string> names;
  std::vector<StoredToken> tokens;
  std::vector<std::uint64_t> declarations;
  std::vector<StoredBody> skipped;
  std::vector<std::string> missingHeaders;
  std::set<std::string> libraryHeaders, torchStandIns, toolkitStandIns;

  auto fields() {
    return std::tie(text, filesRead, filesAbsent, projectFiles, inactive, names, tokens, declarations, skipped,
                    missingHeaders, libraryHeaders, torchStandIns, toolkitStandIns);
  }
};

class Preamble::Writer : public clang::PCHGenerator {
public:
  explicit Writer(clang::CompilerInstance& compiler)
      : PCHGenerator(compiler.getPreprocessor(), compiler.getModuleCache(), builtinPath("preamble.pch"), "",
                     std::make_shared<clang::PCHBuffer>(), compiler.getCodeGenOpts(), {}, /*AllowASTWithErrors=*/false,
                     /*IncludeTimestamps=*/false) {}

  [[nodiscard]] std::string bytes() const { return {getPCH().begin(), getPCH().end()}; }
  std::uint64_t numberOf(const clang::Decl* declaration) { return getWriter().getDeclID(declaration).getRawValue(); }
};

Preamble::Preamble(Record& record, const PrecompiledHeader& prelude, const std::string& settings)
    : record_(record), source_(*record.files.source(record.job.request.file)),
      file_(headerFile(record.job.headerCache, fmt::format("{} {} {} {}", prelude.checksum, record.rung.name, settings,
                                                           archive::write(record.job.request)))),
      header_(loadHeader(file_)) {
  auto contents = header_ ? archive::read<Contents>(header_->notes) : std::nullopt;
  if (contents && isCurrent(*contents)) stored_ = std::make_unique<Contents>(std::move(*contents));
}

Preamble::~Preamble() = default;

bool Preamble::isCurrent(const Contents& contents) const {
  if (!source_.text.starts_with(contents.text)) return false;
  // A parse must not count as read, or as absent, what only a stale preamble asked for.
  FileSystem& files = record_.files;
  const std::set<std::string> absent = files.absent();
  const bool same =
      std::ranges::all_of(contents.filesRead,
                          [&](const FileRead& read) { return files.hashOf(read.file) == read.hash; }) &&
      std::ranges::none_of(contents.filesAbsent, [&](const std::string& file) { return files.exists(file); }) &&
      std::ranges::all_of(contents.projectFiles,
                          [&](const StoredFile& file) { return files.source(file.name) != nullptr; });
  if (!same) files.resetAbsent(absent);
  return same;
}

void Preamble::configure(clang::CompilerInstance& compiler) {
  clang::PreprocessorOptions& options = compiler.getPreprocessorOpts();
  // Only so does Clang let the file have another size than when the header was written.
  options.addRemappedFile(record_.job.request.file,
                          llvm::MemoryBuffer::getMemBuffer(source_.text, record_.job.request.file).release());
  if (!stored_) return;
  options.ImplicitPCHInclude = builtinPath("preamble.pch");
  record_.files.mount(options.ImplicitPCHInclude, header_->bytes);
  options.Includes.clear();
  options.PrecompiledPreambleBytes = {static_cast<unsigned>(stored_->text.size()), /*startsLine=*/true};
}

std::unique_ptr<clang::ASTConsumer> Preamble::makeWriter(clang::CompilerInstance& compiler) {
  if (stored_) return nullptr;
  auto writer = std::make_unique<Writer>(compiler);
  writer_ = writer.get();
  return writer;
}

void Preamble::restore(clang::CompilerInstance& compiler) {
  if (!stored_) return;
  clang::ASTReader& reader = *compiler.getASTReader();
  clang::serialization::ModuleFile& module = reader.getModuleManager().getPrimaryModule();
  const clang::SourceManager& sources = compiler.getSourceManager();
  const auto placeOf = [&](std::uint32_t place) {
    return reader.TranslateSourceLocation(module, SourceLocation::getFromRawEncoding(place));
  };
  const auto declarationOf = [&](std::uint64_t number) {
    return reader.GetLocalDecl(module, clang::LocalDeclID::get(reader, module, number));
  };
  record_.preamble = {SourceLocation::getFromRawEncoding(module.SLocEntryBaseOffset),
                      SourceLocation::getFromRawEncoding(module.Imports.front()->SLocEntryBaseOffset)};
  for (const FileRead& read : stored_->filesRead) record_.filesRead[read.file] = read.hash;
  for (const StoredFile& file : stored_->projectFiles)
    record_.projectFiles[sources.getFileID(placeOf(file.start))] = record_.files.source(file.name);
  for (const auto& [begin, end] : stored_->inactive) record_.inactive.emplace_back(placeOf(begin), placeOf(end));

  std::vector<clang::IdentifierInfo*> names{nullptr};
  for (const std::string& name : stored_->names)
    names.push_back(identifierNamed(compiler.getPreprocessor().getIdentifierTable(), name));
  record_.tokens.reserve(2 * stored_->tokens.size());
  for (const StoredToken& stored : stored_->tokens) {
    clang::Token& token = record_.tokens.emplace_back();
    token.startToken();
    token.setKind(static_cast<clang::tok::TokenKind>(stored.kind));
    token.setLocation(placeOf(stored.place));
    token.setLength(stored.length);
    token.setFlag(static_cast<clang::Token::TokenFlags>(stored.flags));
    // A literal's text is then found by its place.
    if (stored.name != 0) token.setIdentifierInfo(names[stored.name]);
  }
  for (const std::uint64_t number : stored_->declarations) record_.declarations.push_back(declarationOf(number));
  for (const StoredBody& body : stored_->skipped)
    record_.deferred.skipped.push_back(
        {llvm::cast<clang::FunctionDecl>(declarationOf(body.function)), static_cast<unsigned>(body.brace)});
  reader.ReadLateParsedTemplates(compiler.getSema().LateParsedTemplateMap);

  Pass& pass = record_.pass;
  pass.unit.outcome.missingHeaders = stored_->missingHeaders;
  pass.libraryHeaders = stored_->libraryHeaders;
  pass.torchStandIns = stored_->torchStandIns;
  pass.toolkitStandIns = stored_->toolkitStandIns;
  pass.fromPreamble = true;
}

Preamble::Contents Preamble::describe(clang::CompilerInstance& compiler, unsigned size) const {
  const clang::SourceManager& sources = compiler.getSourceManager();
  const Pass& pass = record_.pass;
  Contents contents{.text = source_.text.substr(0, size),
                    .filesAbsent = record_.files.absent(),
                    .missingHeaders = pass.unit.outcome.missingHeaders,
                    .libraryHeaders = pass.libraryHeaders,
                    .torchStandIns = pass.torchStandIns,
                    .toolkitStandIns = pass.toolkitStandIns};
  for (const auto& [file, hash] : record_.filesRead)
    if (file != source_.realPath && file != record_.job.request.file) contents.filesRead.push_back({file, hash});
  for (const auto& [id, source] : record_.projectFiles)
    contents.projectFiles.push_back(
        {source->status.getName().str(), sources.getLocForStartOfFile(id).getRawEncoding()});
  for (const clang::SourceRange range : record_.inactive)
    contents.inactive.push_back({range.getBegin().getRawEncoding(), range.getEnd().getRawEncoding()});

  llvm::DenseMap<const clang::IdentifierInfo*, std::uint32_t> numbers{{nullptr, 0}};
  for (const clang::Token& token : llvm::drop_end(record_.tokens)) {
    const auto [number, added] = numbers.try_emplace(token.getIdentifierInfo(), numbers.size());
    if (added) contents.names.push_back(number->first->getName().str());
    contents.tokens.push_back({token.getLocation().getRawEncoding(), token.getLength(), number->second, token.getKind(),
                               static_cast<std::uint16_t>(token.getFlags())});
  }
  for (const clang::Decl* declaration : record_.declarations)
    contents.declarations.push_back(writer_->numberOf(declaration));
  for (const auto [function, brace] : record_.deferred.skipped)
    contents.skipped.push_back({writer_->numberOf(function), brace});
  return contents;
}

void Preamble::keepIfComplete(clang::CompilerInstance& compiler) {
  const clang::SourceManager& sources = compiler.getSourceManager();
  const SourceLocation next = record_.parser->getCurToken().getLocation();
  const auto isInFile = [&](SourceLocation place) {
    return sources.isWrittenInMainFile(sources.getExpansionLoc(place));
  };
  if (writer_ == nullptr || record_.parser->getCurToken().isAnnotation() || !isInFile(next)) return;
  const std::vector<clang::Token>& tokens = record_.tokens;
  const clang::PreprocessorLexer* lexer = compiler.getPreprocessor().getCurrentLexer();
  const unsigned size = sources.getFileOffset(sources.getExpansionLoc(next));
  // The parser must stand at the file's first token, at the start of a line, and in no #if.
  if (tokens.size() > kFewestTokens && record_.pass.unit.outcome.errors == 0 && next.isFileID() &&
      tokens.back().getLocation() == next && record_.tokensOfFile == 1 && size != 0 && source_.text[size - 1] == '\n' &&
      lexer != nullptr && lexer->conditional_begin() == lexer->conditional_end()) {
    // Clang looks for files of its own as it writes.
    const std::set<std::string> absent = record_.files.absent();
    writer_->HandleTranslationUnit(compiler.getASTContext());
    record_.files.resetAbsent(absent);
    if (writer_->hasEmittedPCH()) storeHeader(file_, {writer_->bytes(), {}, archive::write(describe(compiler, size))});
  }
  writer_ = nullptr;
}

} // namespace warplint::frontend
