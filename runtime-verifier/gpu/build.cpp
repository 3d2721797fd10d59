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
    for (const std::string& flag : unit.flags) compile.push_back(replaceAll(flag, rootVariable, "."));
    link.push_back(text("{}.{}.o", request.output.string(), link.size()));
    compile.insert(compile.end(), {"-I" + (request.original / unit.file).parent_path().string(), "-c",
                                   unit.file.starts_with('-') ? "./" + unit.file : unit.file, "-o", link.back()});
    if (Ending compiled = execute({compile, request.tree, request.environment}); !compiled.succeeded()) return compiled;
  }
  Ending linked = execute({link, request.tree, request.environment});
  if (!linked.succeeded() && addLibraries(linked.err, link))
    linked = execute({link, request.tree, request.environment});
  return linked;
}

} // namespace

Ending buildWithNvcc(const Toolkit& toolkit, const Program& program, const BuildRequest& request) {
  fs::create_directories(request.output.parent_path());
  const Ending built = attempt(toolkit, program, request, false);
  const bool needsDeviceLink = contains(built.err, "separate compilation") ||
                               contains(built.err, "Unresolved extern") ||
                               contains(built.err, "treated as a static definition");
  return needsDeviceLink ? attempt(toolkit, program, request, true) : built;
}

} // namespace warplint::verify
