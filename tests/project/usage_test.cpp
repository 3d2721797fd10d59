#include "opened_project.h"

#include <gmock/gmock.h>

namespace warplint::project {
namespace {

using test::TempProject;
using testing::ElementsAre;
using testing::IsEmpty;

TEST(Contexts, OnlyFilesThatLaunchOrPrintOnADeviceHaveAny) {
  const TempProject folder{
      {"macros.h", "#define RUN(k) k<<<1,1>>>()\n#define GO RUN(k)\n#define HD __device__\n#define LOG printf(\"\")"},
      {"uses_macro.cu", "#include \"macros.h\"\nvoid f() { GO; }"},
      {"same_word.cu", "void f() { GO; }"},
      {"prints.cu", "#include \"macros.h\"\nHD void f() { LOG; }"},
      {"host.cu", "__global__ void k() {}\nvoid f() { printf(\"\"); }"}};
  OpenedProject project(folder);
  EXPECT_THAT(project.contexts("uses_macro.cu"), ElementsAre("uses_macro.cu"));
  EXPECT_THAT(project.contexts("prints.cu"), ElementsAre("prints.cu"));
  for (const char* file : {"macros.h", "same_word.cu", "host.cu"})
    EXPECT_THAT(project.contexts(file), IsEmpty()) << file;
}

TEST(Contexts, AHeaderIsAnalyzedWhereItsLaunchesAreUsed) {
  const TempProject folder{{"run.cuh", "template <int N> void run() { k<<<1,N>>>(); }"},
                           {"wrap.cuh", "#include \"run.cuh\"\ninline void wrap() { run<1>(); }\n"
                                        "#define INSTANCE(n) template void run<n>()"},
                           {"direct.cu", "#include \"run.cuh\"\nvoid f() { run<2>(); }"},
                           {"explicit.cu", "#include \"run.cuh\"\ntemplate void run<3>();"},
                           {"macro.cu", "#include \"wrap.cuh\"\nINSTANCE(4);"},
                           {"wrapped.cu", "#include \"wrap.cuh\"\nvoid f() { wrap(); }"},
                           {"idle.cu", "#include \"wrap.cuh\""},
                           {"stranger.cu", "void f() { run(); }"}};
  EXPECT_THAT(OpenedProject(folder).contexts("run.cuh"),
              ElementsAre("direct.cu", "explicit.cu", "macro.cu", "wrapped.cu"));
}

TEST(Contexts, AnUnusedHeaderGetsOneIncluderOrItself) {
  const std::string launch = "void run() { k<<<1,1>>>(); }";
  const TempProject folder{
      {"h.cuh", launch}, {"alone.cuh", launch}, {"a.cu", "#include \"h.cuh\""}, {"b.cu", "#include \"h.cuh\""}};
  OpenedProject project(folder);
  EXPECT_THAT(project.contexts("h.cuh"), ElementsAre("a.cu"));
  EXPECT_THAT(project.contexts("alone.cuh"), ElementsAre("alone.cuh"));
}

TEST(Contexts, AnIncludedSourceIsAUnitOnlyIfItIsAProgram) {
  const TempProject folder{{"part.cu", "void run() { k<<<1,1>>>(); }"},
                           {"program.cu", "#include \"part.cu\"\nint main() { k<<<1,1>>>(); }"},
                           {"test.cu", "#include \"program.cu\""},
                           {"loop.cu", "#include \"loop.cu\"\nvoid f() { k<<<1,1>>>(); }"}};
  OpenedProject project(folder);
  EXPECT_THAT(project.contexts("part.cu"), ElementsAre("program.cu", "test.cu"));
  EXPECT_THAT(project.contexts("program.cu"), ElementsAre("program.cu", "test.cu"));
  EXPECT_THAT(project.contexts("loop.cu"), ElementsAre("loop.cu"));
}

TEST(Callers, AreThoseThatCanMeanTheFunction) {
  const TempProject folder{{"api.h", "void scale(int);\ninline void twice() { scale(2); }"},
                           {"scale.cu", "#include \"api.h\"\nvoid scale(int n) { k<<<1,n>>>(); }"},
                           {"call.cpp", "void scale(int);\nvoid f() { scale(1); }"},
                           {"pointer.cpp", "#include \"api.h\"\nvoid f() { apply(scale); }"},
                           {"through.cpp", "#include \"api.h\"\nvoid f() { twice(); }"},
                           {"variable.cpp", "void f() { int scale = 1; }"},
                           {"method.cpp", "void f() { image.scale(1); }"},
                           {"other_twice.cpp", "void f() { twice(); }"}};
  OpenedProject project(folder);
  EXPECT_THAT(project.callers("scale"), ElementsAre("call.cpp", "pointer.cpp", "through.cpp"));
  EXPECT_THAT(project.usage().unitsDefining(hashName("scale")), ElementsAre(testing::Key(project.id("scale.cu"))));
}

} // namespace
} // namespace warplint::project
