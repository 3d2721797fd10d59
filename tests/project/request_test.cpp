#include "model/error.h"
#include "opened_project.h"
#include "project/toolchain.h"

#include <gmock/gmock.h>

#include <cstdlib>

namespace warplint::project {
namespace {

using test::TempProject;
using testing::ElementsAre;
using testing::IsEmpty;

TEST(Request, TakesTheNearestOfSeveralHeaders) {
  const TempProject folder{{"one/src/a.cu", "#include \"util.h\"\n#include <lib/api.h>\n#include <Eigen/Core>"},
                           {"one/inc/util.h", "#include \"deep.h\""},
                           {"two/util.h", ""},
                           {"common/deep.h", ""},
                           {"include/lib/api.h", ""},
                           {"vendor/Eigen/Core", ""},
                           {"unused/other.h", ""}};
  EXPECT_THAT(
      OpenedProject(folder).request("one/src/a.cu").includeFolders,
      ElementsAre(folder.path("one/inc"), folder.path("common"), folder.path("include"), folder.path("vendor")));
}

TEST(Request, ACheckoutMayBeIncludedByItsOwnName) {
  const TempProject folder{{"api.h", ""}};
  folder.write("src/a.cu", "#include <" + std::string(nameOf(folder.root())) + "/api.h>");
  EXPECT_THAT(OpenedProject(folder).request("src/a.cu").includeFolders, ElementsAre(folderOf(folder.root())));
}

TEST(Request, NoGuessHidesAPlatformHeader) {
  const TempProject folder{{"a.cu", "#include <pthread.h>\n#include \"cuda_runtime.h\"\n#include \"own.h\""},
                           {"win32/pthread.h", ""},
                           {"shim/cuda_runtime.h", ""},
                           {"src/own.h", ""},
                           {"src/math.h", ""}};
  OpenedProject project(folder);
  EXPECT_THAT(project.request("a.cu").includeFolders, IsEmpty());
  EXPECT_THAT(project.request("a.cu").quoteFolders, ElementsAre(folder.path("src")));
}

TEST(Request, SwitchesCudaOnUnlessSomeoneElseDecides) {
  const TempProject folder{
      {"a.cu", "#include \"h.h\"\n#if defined(WITH_CUDA) && !NO_CUDA && HAVE_CUDA || USE_CUDA\n#endif"},
      {"h.h", "#ifdef GPU\n#endif\n#ifndef HAVE_CUDA\n#define HAVE_CUDA 0\n#endif"},
      {"b.cu", "#include \"h.h\"\nenum Place { CPU, GPU };"}};
  OpenedProject project(folder, {.flags = {"-UUSE_CUDA"}});
  EXPECT_THAT(project.request("a.cu").macroFlags, ElementsAre("-UUSE_CUDA", "-DGPU", "-DWITH_CUDA"));
  EXPECT_THAT(project.request("b.cu").macroFlags, ElementsAre("-UUSE_CUDA"));
  folder.write("compile_commands.json", R"([{"directory": ".", "file": "a.cu", "command": "nvcc a.cu"}])");
  EXPECT_THAT(OpenedProject(folder).request("a.cu").macroFlags, IsEmpty());
}

TEST(Request, LanguageFollowsTheText) {
  const TempProject folder{{"chevrons.cpp", "void f() { k<<<1,1>>>(); }"},
                           {"driver.cpp", "#include \"guarded.h\"\nvoid f() { cuLaunchKernel(k); }"},
                           {"guarded.h", "#ifdef __CUDACC__\nvoid g() { k<<<1,1>>>(); }\n#endif"},
                           {"plain.c", ""}};
  OpenedProject project(folder);
  EXPECT_EQ(project.request("chevrons.cpp").language, Language::Cuda);
  EXPECT_EQ(project.request("driver.cpp").language, Language::Cxx);
  EXPECT_EQ(project.request("plain.c").language, Language::C);
}

TEST(Request, TakesANewerStandardFromTheBuildFiles) {
  const TempProject folder{{"CMakeLists.txt", "set(CMAKE_CUDA_STANDARD 20)"},
                           {"src/a.cu", ""},
                           {"src/b.c", ""},
                           {"old/Makefile", "FLAGS = -std=c++11"},
                           {"old/c.cu", ""}};
  OpenedProject project(folder);
  EXPECT_EQ(project.request("src/a.cu").standard, "c++20");
  EXPECT_EQ(project.request("src/b.c").standard, "");
  EXPECT_EQ(project.request("old/c.cu").standard, "");
}

TEST(Toolchain, FindsTheToolkitAndTorchOfTheEnvironment) {
  const TempProject machine{{"cuda/targets/x86_64-linux/include/cuda_runtime.h", ""},
                            {"env/lib/python3.12/site-packages/torch/include/torch/extension.h", ""}};
  ::setenv("CUDA_PATH", machine.path("cuda").c_str(), 1);
  ::setenv("VIRTUAL_ENV", machine.path("env").c_str(), 1);
  EXPECT_EQ(findToolkit("/nowhere"), machine.path("cuda/targets/x86_64-linux"));
  EXPECT_THAT(findTorch("/nowhere"), testing::Contains(machine.path("env/lib/python3.12/site-packages/torch/include")));
  ::unsetenv("CUDA_PATH");
  ::unsetenv("VIRTUAL_ENV");
}

TEST(Toolchain, WithoutAToolkitItsFoldersAreDropped) {
  const TempProject toolkit{{"include/cuda_runtime.h", ""}, {"include/crt/host_config.h", ""}};
  const TempProject folder{{"a.cu", ""}};
  OpenedProject project(folder, {.flags = {"-isystem", toolkit.path("include"), "-I" + toolkit.path("include/cccl")}});
  EXPECT_THAT(project.request("a.cu").systemFolders, IsEmpty());
  EXPECT_THAT(project.request("a.cu").includeFolders, IsEmpty());
  EXPECT_EQ(project.request("a.cu").toolkit, "");
  EXPECT_EQ(OpenedProject(folder, {.cudaPath = toolkit.root()}).request("a.cu").toolkit, toolkit.root());
  EXPECT_THROW(OpenedProject(folder, {.cudaPath = folder.root()}), Error);
}

} // namespace
} // namespace warplint::project
