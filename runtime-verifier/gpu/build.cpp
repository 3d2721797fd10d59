#include "gpu/build.h"

#include "base/text.h"
#include "plan/fingerprint.h"

#include <algorithm>
#include <array>

namespace warplint::verify {
namespace {

/// The toolkit's libraries, by how the names of their functions begin.
constexpr std::array<std::pair<std::string_view, std::string_view>, 10> libraries = {{
    {"cublas", "-lcublas"},
    {"cublasLt", "-lcublasLt"},
    {"curand", "-lcurand"},
    {"cufft", "-lcufft"},
    {"cusparse", "-lcusparse"},
    {"cusolver", "-lcusolver"},
    {"cudnn", "-lcudnn"},
    {"nvrtc", "-lnvrtc"},
    {"omp_", "-lgomp"},
    {"cu", "-lcuda"},
}};

/// Adds the libraries that the linker's complaints ask for, and says whether there were any.
bool addLibraries(const std::string& complaints, std::vector<std::string>& link) {
  const std::size_t size = link.size();
  for (const std::string_view line : split(complaints, '\n')) {
    const std::size_t at = line.find("undefined reference to `");
    if (at == std::string_view::npos) continue;
    const std::string_view symbol = line.substr(line.find('`', at) + 1);
    for (const auto& [prefix, flag] : libraries) {
      const bool fits = symbol.starts_with(prefix) && (prefix != "cu" || (symbol.size() > 2 && symbol[2] < 'a'));
      if (fits && std::ranges::find(link, flag) == link.end()) link.emplace_back(flag);
    }
  }
  return link.size() > size;
}

Ending attempt(const Toolkit& toolkit, const Program& program, const BuildRequest& request, bool relocatable) {
  std::vector<std::string> common = {toolkit.nvcc};
  const std::string own = environmentVariable("NVCC_APPEND_FLAGS") + environmentVariable("NVCC_PREPEND_FLAGS");
  if (!contains(own, "-arch") && !contains(own, "-gencode"))
    common.push_back(text("-arch=sm_{}", request.architecture));
  if (relocatable) common.emplace_back("-rdc=true");

  std::vector<std::string> link = common;
  link.insert(link.end(), {"-o", request.output});
  for (const Unit& unit : program.units) {
    std::vector<std::string> compile = common;
    compile.insert(compile.end(), {"-lineinfo", "--extended-lambda", "--expt-relaxed-constexpr"});
    for (const std::string& flag : unit.flags)
      if (!flag.starts_with("-std=") || program.harness == nullptr || flag.ends_with("20"))
        compile.push_back(replaceAll(flag, rootVariable, "."));
    compile.insert(compile.end(), request.compileFlags.begin(), request.compileFlags.end());
    // What the launcher does not call may need files that are not built.
    if (program.harness != nullptr) compile.emplace_back("-Xcompiler=-O1,-ffunction-sections,-fdata-sections");
    const bool generated = program.harness != nullptr && &unit == program.units.data();
    const std::string file = generated ? std::string(harnessName) : unit.file;
    link.push_back(text("{}.{}.o", request.output.string(), link.size()));
    compile.insert(compile.end(), {"-I" + (request.original / unit.file).parent_path().string(), "-c",
                                   file.starts_with('-') ? "./" + file : file, "-o", link.back()});
    if (Ending compiled = execute({compile, request.tree, request.environment}); !compiled.succeeded()) return compiled;
  }
  link.insert(link.end(), request.linkFlags.begin(), request.linkFlags.end());
  if (program.harness != nullptr) link.emplace_back("-Xlinker=--gc-sections");
  Ending linked = execute({link, request.tree, request.environment});
  if (!linked.succeeded() && addLibraries(linked.err, link))
    linked = execute({link, request.tree, request.environment});
  if (linked.succeeded() || program.harness == nullptr) return linked;
  // What is still missing is mostly called only on a failure, and the harness then crashes.
  link.insert(link.end(), {"-Xlinker=--unresolved-symbols=ignore-all", "-Xcompiler=-no-pie"});
  return execute({link, request.tree, request.environment}).succeeded() ? Ending() : linked;
}

} // namespace

bool addTorch(BuildRequest& request) {
  static const std::vector<std::string> answer = [] {
    const fs::path python = findProgram("python3");
    const char* script = "import os, sysconfig, torch\n"
                         "print(os.path.dirname(torch.__file__), sysconfig.get_path('include'), "
                         "int(torch.compiled_with_cxx11_abi()), sep='\\n')";
    const std::string printed = python.empty() ? "" : execute({{python, "-c", script}, "/", {}}).out;
    const std::vector<std::string_view> lines = split(printed, '\n');
    return std::vector<std::string>(lines.begin(), lines.end());
  }();
  if (answer.size() != 3) return false;
  const std::string& torch = answer[0];
  // As torch.utils.cpp_extension builds an extension.
  request.compileFlags = {"-I" + torch + "/include",
                          "-I" + torch + "/include/torch/csrc/api/include",
                          "-I" + answer[1],
                          "-D_GLIBCXX_USE_CXX11_ABI=" + answer[2],
                          "-DTORCH_EXTENSION_NAME=harness",
                          "-DTORCH_API_INCLUDE_EXTENSION_H",
                          "-D__CUDA_NO_HALF_OPERATORS__",
                          "-D__CUDA_NO_HALF_CONVERSIONS__",
                          "-D__CUDA_NO_BFLOAT16_CONVERSIONS__",
                          "-D__CUDA_NO_HALF2_OPERATORS__"};
  request.linkFlags = {"-L" + torch + "/lib", "-Xlinker=-rpath=" + torch + "/lib",
                       "-Xlinker=--no-as-needed,-ltorch,-ltorch_cpu,-ltorch_cuda,-lc10,-lc10_cuda,--as-needed"};
  return true;
}

Ending buildWithNvcc(const Toolkit& toolkit, const Program& program, const BuildRequest& request) {
  fs::create_directories(request.output.parent_path());
  const Ending built = attempt(toolkit, program, request, false);
  const bool needsDeviceLink = contains(built.err, "separate compilation") ||
                               contains(built.err, "Unresolved extern") ||
                               contains(built.err, "treated as a static definition");
  return needsDeviceLink ? attempt(toolkit, program, request, true) : built;
}

} // namespace warplint::verify
