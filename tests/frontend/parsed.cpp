#include "parsed.h"

#include "extract/extract.h"
#include "frontend/parse.h"

#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Sema.h>

#include <cstdlib>
#include <filesystem>

namespace warplint::test {
namespace {

Location locationOf(const extract::ParsedUnit& parsed, clang::SourceLocation at) {
  const auto [file, offset] = parsed.sema.getSourceManager().getDecomposedExpansionLoc(at);
  return {parsed.projectPath(file), offset, offset};
}

class LaunchFinder : public clang::DynamicRecursiveASTVisitor {
public:
  LaunchFinder(const extract::ParsedUnit& parsed, Observed& observed) : parsed_(parsed), observed_(observed) {}

  bool VisitCUDAKernelCallExpr(clang::CUDAKernelCallExpr* launch) override {
    observed_.launches.push_back(locationOf(parsed_, launch->getBeginLoc()));
    return true;
  }

private:
  const extract::ParsedUnit& parsed_;
  Observed& observed_;
};

void readConstants(const clang::DeclContext& context, Observed& observed) {
  for (const clang::Decl* declaration : context.decls()) {
    if (const auto* enumerator = llvm::dyn_cast<clang::EnumConstantDecl>(declaration))
      observed.constants[enumerator->getNameAsString()] = enumerator->getInitVal().getExtValue();
    else if (llvm::isa<clang::EnumDecl, clang::LinkageSpecDecl>(declaration))
      readConstants(*llvm::cast<clang::DeclContext>(declaration), observed);
  }
}

void readConstants(clang::Preprocessor& preprocessor, Observed& observed) {
  std::vector<const clang::IdentifierInfo*> names;
  for (const auto& macro : preprocessor.macros()) names.push_back(macro.first);
  for (const clang::IdentifierInfo* name : names) {
    const clang::MacroInfo* macro = preprocessor.getMacroInfo(name);
    if (macro == nullptr || macro->getNumTokens() != 1 || !name->getName().starts_with_insensitive("cu")) continue;
    std::int64_t value = 0;
    if (!llvm::StringRef(preprocessor.getSpelling(macro->tokens().front())).rtrim("uU").getAsInteger(0, value))
      observed.constants[name->getName().str()] = value;
  }
}

ir::Unit observe(const extract::ParsedUnit& parsed, const ParseOptions& options, Observed& observed) {
  ir::Unit unit;
  unit.damage = parsed.errors.size();
  for (const clang::Token& token : parsed.tokens) {
    const std::string spelling = parsed.sema.getPreprocessor().getSpelling(token);
    observed.tokens += spelling + ' ';
    if (spelling == "printf") unit.printfs.push_back({.location = locationOf(parsed, token.getLocation())});
  }
  for (clang::Decl* declaration : parsed.declarations) {
    if (const auto* named = llvm::dyn_cast<clang::NamedDecl>(declaration))
      observed.declarations.push_back(named->getNameAsString());
    LaunchFinder(parsed, observed).TraverseDecl(declaration);
  }
  const clang::TranslationUnitDecl& top = *parsed.sema.getASTContext().getTranslationUnitDecl();
  for (const clang::Decl* declaration : top.noload_decls())
    if (const auto* function = llvm::dyn_cast<clang::FunctionDecl>(declaration); function && function->getBody())
      observed.definedFunctions.push_back(function->getNameAsString());
  if (options.withConstants) {
    readConstants(top, observed);
    readConstants(parsed.sema.getPreprocessor(), observed);
  }
  return unit;
}

} // namespace

std::vector<std::string> Parsed::filesRead() const {
  std::vector<std::string> files;
  files.reserve(unit.outcome.filesRead.size());
  for (const FileRead& read : unit.outcome.filesRead) files.push_back(read.file);
  return files;
}

ParseRequest requestFor(const TempProject& project, std::string_view file) {
  const Language language = file.ends_with(".c")     ? Language::C
                            : file.ends_with(".cpp") ? Language::Cxx
                                                     : Language::Cuda;
  return {.file = project.path(file), .root = project.root(), .language = language};
}

Parsed parse(const ParseRequest& request, const ParseOptions& options) {
  Parsed result;
  const frontend::Ladder ladder(request);
  const auto lower = [&](const extract::ParsedUnit& unit) {
    return observe(unit, options, result.passes.emplace_back());
  };
  const frontend::ParseJob job{request, options.overlay, options.headerCache, ladder, lower};
  result.unit = options.faithfulRungOnly ? frontend::parse(job, ladder.faithfulRung({})).unit : frontend::climb(job);
  return result;
}

Parsed parseText(const std::string& text, std::string_view file) {
  const TempProject project{{std::string(file), text}};
  return parse(requestFor(project, file));
}

std::string installedToolkit() {
  const char* named = std::getenv("CUDA_PATH");
  const std::string folder = named != nullptr ? named : "/usr/local/cuda";
  return std::filesystem::exists(folder + "/include/cuda_runtime.h") ? folder : "";
}

} // namespace warplint::test
