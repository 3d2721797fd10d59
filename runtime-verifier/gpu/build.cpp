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

class Builder {
public:
  Builder(const Toolkit& toolkit, const Program& program, const BuildRequest& request, bool relocatable)
      : program_(program), request_(request), common_{toolkit.nvcc} {
    const std::string own = environmentVariable("NVCC_APPEND_FLAGS") + environmentVariable("NVCC_PREPEND_FLAGS");
    if (!contains(own, "-arch") && !contains(own, "-gencode"))
      common_.push_back(text("-arch=sm_{}", request.architecture));
    if (relocatable) common_.emplace_back("-rdc=true");
  }

  Ending buildProgram() {
    for (const Unit& unit : program_.units)
      if (Ending compiled = compile(unit, unit.file); !compiled.succeeded()) return compiled;
    return link();
  }

  /// Other units are compiled only if the launcher needs them, and may fail to.
  Ending buildHarness() {
    if (Ending compiled = compile(program_.units[0], std::string(harnessName)); !compiled.succeeded()) return compiled;
    libraries_.emplace_back("-Xlinker=--gc-sections");
    Ending linked = link();
    for (std::size_t i = 1; i < program_.units.size() && !linked.succeeded(); ++i) {
      Ending compiled = compile(program_.units[i], program_.units[i].file);
      linked = compiled.succeeded() ? link() : std::move(compiled);
    }
    if (linked.succeeded()) return linked;
    // What is still missing is mostly called only on a failure, and the harness then crashes.
    libraries_.insert(libraries_.end(), {"-Xlinker=--unresolved-symbols=ignore-all", "-Xcompiler=-no-pie"});
    return link().succeeded() ? Ending() : linked;
  }

private:
  Ending compile(const Unit& unit, const std::string& file) {
    std::vector<std::string> words = common_;
    words.insert(words.end(), {"-lineinfo", "--extended-lambda", "--expt-relaxed-constexpr"});
    // A harness takes C++17 at least, which is nvcc's default.
    for (const std::string& flag : unit.flags)
      if (!flag.starts_with("-std=") || program_.harness == nullptr || flag.ends_with("20"))
        words.push_back(replaceAll(flag, rootVariable, "."));
    words.insert(words.end(), request_.compileFlags.begin(), request_.compileFlags.end());
    if (program_.harness != nullptr) words.emplace_back("-Xcompiler=-O1,-ffunction-sections,-fdata-sections");
    const std::string object = text("{}.{}.o", request_.output.string(), objects_.size());
    words.insert(words.end(), {"-I" + (request_.original / unit.file).parent_path().string(), "-c",
                               file.starts_with('-') ? "./" + file : file, "-o", object});
    Ending compiled = execute({words, request_.tree, request_.environment});
    if (compiled.succeeded()) objects_.push_back(object);
    return compiled;
  }

  Ending link() {
    std::vector<std::string> words = common_;
    words.insert(words.end(), {"-o", request_.output});
    for (const auto* part : {&objects_, &libraries_}) words.insert(words.end(), part->begin(), part->end());
    const Ending linked = execute({words, request_.tree, request_.environment});
    return !linked.succeeded() && addLibraries(linked.err, libraries_) ? link() : linked;
  }

  const Program& program_;
  const BuildRequest& request_;
  std::vector<std::string> common_;
  std::vector<std::string> objects_;
  std::vector<std::string> libraries_ = request_.linkFlags;
};

Ending attempt(const Toolkit& toolkit, const Program& program, const BuildRequest& request, bool relocatable) {
  Builder builder(toolkit, program, request, relocatable);
  return program.harness != nullptr ? builder.buildHarness() : builder.buildProgram();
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
