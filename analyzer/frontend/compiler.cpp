#include "frontend/compiler.h"

#include "frontend/builtin_files.h"
#include "frontend/file_system.h"

#include <clang/Basic/Stack.h>
#include <clang/Basic/Version.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Serialization/ASTWriter.h>
#include <llvm/TargetParser/Host.h>

#include <cstdlib>

namespace warplint::frontend {
namespace {

std::vector<std::string> argumentsFor(const Prelude& prelude) {
  std::vector<std::string> arguments = {"-triple",
                                        llvm::sys::getProcessTriple(),
                                        "-std=" + prelude.standard,
                                        "-fgnuc-version=4.2.1",
                                        "-fsyntax-only",
                                        "-nostdsysteminc",
                                        "-nobuiltininc",
                                        "-fdeclspec",
                                        "-fmath-errno",
                                        "-w",
                                        "-Wno-everything",
                                        "-fno-spell-checking",
                                        "-frecovery-ast",
                                        "-frecovery-ast-type",
                                        "-fno-caret-diagnostics"};
  if (prelude.isC)
    llvm::append_values(arguments, "-x", "c");
  else // Without -fgpu-rdc, launches in device code leave the AST. The version chooses __cudaPushCallConfiguration.
    llvm::append_values(arguments, "-x", "cuda", "-aux-triple", "nvptx64-nvidia-cuda", "-target-sdk-version=12.9",
                        "-fgpu-rdc", "-fcuda-allow-variadic-functions", "-fcxx-exceptions", "-fexceptions");
  return arguments;
}

std::shared_ptr<clang::CompilerInvocation> makeInvocation(const Rung& rung) {
  const std::vector<std::string> arguments = argumentsFor(rung.prelude);
  std::vector<const char*> pointers;
  pointers.reserve(arguments.size());
  for (const std::string& argument : arguments) pointers.push_back(argument.c_str());
  clang::DiagnosticOptions options;
  clang::DiagnosticsEngine ignored(clang::DiagnosticIDs::create(), options, new clang::IgnoringDiagConsumer);
  auto invocation = std::make_shared<clang::CompilerInvocation>();
  clang::CompilerInvocation::CreateFromArgs(*invocation, pointers, ignored);

  // Made for HIP's parallel algorithms, this lets device code call any host function. So the standard library needs
  // none of Clang's wrappers, and the built-in headers need no __device__, which keeps the project free to overload.
  invocation->getLangOpts().HIPStdPar = !rung.prelude.isC;
  invocation->getLangOpts().GPUAllowDeviceInit = !rung.prelude.isC;
  invocation->getFrontendOpts().SkipFunctionBodies = true;
  invocation->getFrontendOpts().DisableFree = true; // A worker ends after its one file.
  invocation->getPreprocessorOpts().AllowPCHWithCompilerErrors = true;
  invocation->getPreprocessorOpts().DisablePragmaDebugCrash = true;
  // The header cache has checked already, and Clang would refuse a header made with other include folders.
  invocation->getPreprocessorOpts().DisablePCHOrModuleValidation = clang::DisableValidationForModuleKind::All;

  const auto search = [&](const std::vector<std::string>& folders, clang::frontend::IncludeDirGroup group) {
    for (const std::string& folder : folders)
      invocation->getHeaderSearchOpts().AddPath(folder, group, /*IsFramework=*/false, /*IgnoreSysRoot=*/true);
  };
  search(rung.quoteFolders, clang::frontend::Quoted);
  search(rung.userFolders, clang::frontend::Angled);
  search(rung.systemFolders, clang::frontend::System);
  search(rung.prelude.folders, clang::frontend::System);
  search(rung.lastFolders, clang::frontend::System);
  return invocation;
}

class PrecompileAction : public clang::ASTFrontendAction {
public:
  std::shared_ptr<clang::PCHBuffer> buffer = std::make_shared<clang::PCHBuffer>();
  std::vector<HeaderInput> inputs;

  clang::TranslationUnitKind getTranslationUnitKind() override { return clang::TU_Prefix; }

protected:
  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance& compiler,
                                                        llvm::StringRef /*file*/) override {
    return std::make_unique<clang::PCHGenerator>(compiler.getPreprocessor(), compiler.getModuleCache(),
                                                 builtinPath("prelude.pch"), "", buffer, compiler.getCodeGenOpts(),
                                                 llvm::ArrayRef<std::shared_ptr<clang::ModuleFileExtension>>(),
                                                 /*AllowASTWithErrors=*/true, /*IncludeTimestamps=*/false);
  }

  void EndSourceFileAction() override {
    const clang::SourceManager& sources = getCompilerInstance().getSourceManager();
    for (const auto& [file, content] : llvm::make_range(sources.fileinfo_begin(), sources.fileinfo_end())) {
      const std::string name = file.getName().str();
      const std::optional<llvm::StringRef> text = content->getBufferDataIfLoaded();
      if (text && !isBuiltinPath(name)) inputs.push_back({name, stampOf(name), hashOfFile(*text)});
    }
    llvm::sort(inputs, [](const HeaderInput& a, const HeaderInput& b) { return a.file < b.file; });
  }
};

} // namespace

std::unique_ptr<clang::CompilerInstance> makeCompiler(const Rung& rung, llvm::IntrusiveRefCntPtr<FileSystem> files,
                                                      clang::DiagnosticConsumer& errors) {
  auto compiler = std::make_unique<clang::CompilerInstance>(makeInvocation(rung));
  compiler->setVirtualFileSystem(std::move(files));
  compiler->createDiagnostics(&errors, /*ShouldOwnClient=*/false);
  // After a fatal error, such as a missing header, Clang would instantiate no more templates.
  compiler->getDiagnostics().setFatalsAsError(true);
  compiler->getDiagnostics().setErrorLimit(0);
  compiler->createFileManager();
  return compiler;
}

bool runAction(clang::CompilerInstance& compiler, clang::FrontendAction& action, const std::string& file) {
  clang::noteBottomOfStack();
  auto& inputs = compiler.getFrontendOpts().Inputs;
  inputs = {clang::FrontendInputFile(file, compiler.getFrontendOpts().DashX)};
  if (!compiler.createTarget() || !action.BeginSourceFile(compiler, inputs.front())) return false;
  llvm::consumeError(action.Execute());
  action.EndSourceFile();
  return true;
}

std::string compilerIdentity(const Prelude& prelude) {
  return clang::getClangFullVersion() + " " + llvm::join(argumentsFor(prelude), " ");
}

std::optional<CompiledHeader> compilePrelude(const Prelude& prelude) {
  const Overlay none;
  const auto files = llvm::makeIntrusiveRefCnt<FileSystem>(none, prelude.folders);
  const std::string file = builtinPath("prelude.h");
  files->mount(file, prelude.text);

  clang::DiagnosticOptions options;
  options.ShowCarets = false;
  clang::TextDiagnosticPrinter errors(debugging() ? llvm::errs() : llvm::nulls(), options);
  PrecompileAction action;
  const auto compiler = makeCompiler({.prelude = prelude}, files, errors);
  if (!runAction(*compiler, action, file) || !action.buffer->IsComplete) return std::nullopt;

  CompiledHeader compiled{{action.buffer->Data.begin(), action.buffer->Data.end()}, std::move(action.inputs)};
  // Only a header that was missed outright is worth a look at each use: installing it changes the outcome.
  if (compiler->getDiagnostics().hasErrorOccurred())
    for (const std::string& absent : files->absent()) compiled.inputs.push_back({.file = absent});
  return compiled;
}

bool debugging() {
  const char* value = std::getenv("WARPLINT_DEBUG");
  return value != nullptr && llvm::StringRef(value) == "1";
}

} // namespace warplint::frontend
