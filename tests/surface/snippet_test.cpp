// CUDA where people write it: on standard input, pasted, in documents, and in HIP's words.
#include "programs.h"

#include <gmock/gmock.h>

namespace warplint::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

RunResult piped(const TempProject& project, const std::string& text, Words arguments) {
  return runWarplint(std::move(arguments), {.folder = project.root(), .input = text});
}

std::string notebookOf(const std::vector<std::pair<std::string, Words>>& cells, int indent = 1) {
  nlohmann::json notebook{{"nbformat", 4}};
  for (const auto& [type, lines] : cells)
    notebook["cells"].push_back(
        {{"cell_type", type}, {"outputs", {{{"source", "k<<<1, 4096>>>();"}}}}, {"source", lines}});
  return notebook.dump(indent, ' ', true);
}

/// "file:line" of the first line that has `part`.
std::string placeOf(const TempProject& project, const std::string& file, const std::string& part) {
  const std::string text = project.read(file);
  return file + ':' + std::to_string(1 + std::ranges::count(text.substr(0, text.find(part)), '\n'));
}

TEST(StandardInput, StandsForTheNamedFileWithinItsProject) {
  const TempProject project{{"src/a.cu", kClean}, {"src/size.h", "#define BLOCK 2048\n"}};
  const RunResult result =
      piped(project, "#include \"size.h\"\n" + launcher("BLOCK"), {"--stdin-filename", "src/a.cu"});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.out, HasSubstr("src/a.cu:4:3: error: block of 2048"));
  EXPECT_THAT(piped(project, kTooLarge, {"-"}).out, HasSubstr("stdin.cu:3:3"));
  EXPECT_EQ(piped(project, kClean, {"-"}).status, 0);
}

TEST(StandardInput, FixPrintsTheTextAndWritesNoFile) {
  const TempProject project{{"a.cu", kUnchecked}};
  const std::string mark = "\xEF\xBB\xBF";
  const RunResult result = piped(project, mark + kUnchecked, {"--stdin-filename", "a.cu", "--fix"});
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.out, testing::AllOf(testing::StartsWith(mark), HasSubstr("cudaGetLastError()")));
  EXPECT_THAT(result.err, HasSubstr("Fixed 1 finding"));
  EXPECT_EQ(project.read("a.cu"), kUnchecked);
  EXPECT_EQ(piped(project, kClean, {"-", "--fix"}).out, kClean);
}

TEST(StandardInput, RefusesWhatItCannotServe) {
  const TempProject project{{"src/a.cu", kClean}};
  for (const Words& words : {Words{"-", "src"}, Words{"-", "--plan", "plan.json"}, Words{"--stdin-filename", "src"}})
    EXPECT_EQ(piped(project, kClean, words).status, 2) << words.back();
}

TEST(Fragment, IsJudgedByTheRulesThatNeedNoSurroundings) {
  const TempProject project{
      {"bare.cu", "kernel<<<1, 2048>>>(x)"},
      {"loop.cu", "dim3 block(33);\nfor (int i = 0; i < 3; i++) {\n  add<<<n, block>>>(a, ...);\n}\n"},
      {"kernel.cu", "__global__ void s(float* a, int n) {\n  int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
                    "  if (i < n) a[i] = 0;\n}\nint n = 1000;\ns<<<n / 256, 256>>>(data, n);\n"},
      {"sound.cu", "int threads = 256;\nsaxpy<<<(n + threads - 1) / threads, threads>>>(...);\n"
                   "cudaUnheardOf();\nk<<< …, stream >>>(p, …);\nk<<<...>>>(p);\n"},
      {"dots.cu", kKernel + "int main() {\n  ...\n  k<<<1, 64>>>();\n  ...\n}\n"}};
  EXPECT_THAT(
      found(project, {"--require-complete"}),
      ElementsAre("bare.cu:1 block-too-large", "kernel.cu:6 grid-truncation", "loop.cu:3 block-not-warp-multiple"));
  EXPECT_EQ(lint(project, {"--diff", "--unsafe-fixes"}).out, "");
}

TEST(Fragment, IsNotWhatAFileWithAnErrorIs) {
  const TempProject project{{"a.cu", "template <class... T> void all() { missing(T{}...); } // ...\n" + kUnchecked}};
  EXPECT_THAT(found(project), ElementsAre("a.cu:4 unchecked-launch"));
}

TEST(Markdown, BlocksAreJudgedAtTheirLines) {
  const std::string text = "It's here:\n```sh\ncat <<< \"a >>> b\"\n```\n"
                           "1. Launch:\n   ```cpp\n   k<<<4, 33>>>(p);\n   k<<<4, 2048>>>(p); // NO"
                           "LINT\n   ```\n"
                           "> ~~~{.cuda}\n> __global__ void p(size_t n) { printf(\"%zu\", n); }\n> ~~~\n"
                           "````\n```\nk<<<1, 4096>>>();\n````\nk<<<1, 8192>>>();\n";
  std::string windows;
  for (const char letter : text) windows += letter == '\n' ? "\r\n" : std::string(1, letter);
  for (const std::string& each : {text, windows}) {
    const TempProject project{{"a.md", each}};
    EXPECT_THAT(found(project, {"a.md", "--fix", "--unsafe-fixes"}),
                testing::IsSupersetOf({"a.md:7 block-not-warp-multiple", "a.md:11 printf-unsupported-format"}));
    EXPECT_THAT(found(project, {"a.md"}), testing::Not(testing::Contains(testing::ContainsRegex(":(3|8|17) "))));
    EXPECT_EQ(project.read("a.md"), each);
  }
}

TEST(Notebook, CellsAreFilesThatMayIncludeEachOther) {
  const TempProject project{
      {"a.ipynb",
       notebookOf(
           {{"code", {"%%writefile size.h\n", "#define BLOCK 2048 // größe"}},
            {"code",
             {"%%writefile main.cu\n", "#include \"size.h\"\n", kKernel, "int main() {\n", "  k<<<1, BLOCK>>>();\n"}},
            {"code", {"%%writefile -a main.cu\n", "  return cudaGetLastError() + cudaDeviceSynchronize();\n}"}},
            {"code",
             {"%%cuda\n", "k<<<1, 33>>>();\n",
              "k<<<1, 35>>>(); // NO"
              "LINT\n"}},
            {"code", {"%%bash\n", "k<<<1, 37>>>();\n"}},
            {"markdown", {"```cuda\n", "k<<<1, 39>>>();\n", "```"}}})}};
  EXPECT_THAT(found(project, {"a.ipynb"}),
              ElementsAre(placeOf(project, "a.ipynb", "BLOCK>") + " block-too-large",
                          placeOf(project, "a.ipynb", "33>") + " block-not-warp-multiple",
                          placeOf(project, "a.ipynb", "39>") + " block-not-warp-multiple"));
}

TEST(Notebook, IsKnownByAnEndingInCapitals) {
  const TempProject project{{"A.IPYNB", notebookOf({{"code", {"%%cuda\n", "k<<<1, 2048>>>();\n"}}})}};
  EXPECT_THAT(found(project, {"A.IPYNB"}), ElementsAre(placeOf(project, "A.IPYNB", "2048") + " block-too-large"));
}

TEST(Notebook, ThatIsBrokenFailsWithTheCause) {
  const TempProject project{{"a.ipynb", "{\"cells\": ["}};
  const RunResult result = lint(project, {"a.ipynb"});
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.out, HasSubstr("not valid JSON"));
}

TEST(LoadInline, StringsAreFollowedThroughNamesListsAndFormats) {
  const TempProject project{{"a.py", R"py(from torch.utils.cpp_extension import load_inline
"""Not code: k<<<1, 4096>>>()"""
HEAD = "#define BLOCK 2048\n"
kernel = r"""__global__ void k(float* a) { a[0] = 0; }"""
launch = f"""
void run(float* a) {{
  k<<<1, BLOCK>>>(a);
  k<<<1, {threads}>>>(a);
  C10_CUDA_KERNEL_LAUNCH_CHECK();
}}"""
load_inline(name="m", cpp_sources="void run(float*);", cuda_sources=[HEAD + kernel, launch])
other = kernel + 'void go(float* a) { k<<<2, 33>>>(a); C10_CUDA_KERNEL_LAUNCH_CHECK(); }'
build(other)
)py"}};
  EXPECT_THAT(found(project, {"a.py", "--require-complete"}),
              ElementsAre("a.py:7 block-too-large", "a.py:12 block-not-warp-multiple"));
}

TEST(Documents, AreSearchedOnlyIfTheSettingsIncludeThem) {
  const std::string block = "```cuda\nk<<<1, 2048>>>();\n```\n";
  const TempProject project{{"docs/a.md", block}, {"docs/old.md", block}, {"b.md", block}, {"c.cu", kClean}};
  EXPECT_THAT(found(project), IsEmpty());
  project.write(".warplint.yaml", "include: [docs/]\nexclude: [old.md]\n");
  EXPECT_THAT(found(project), ElementsAre("docs/a.md:2 block-too-large"));
  lint(project, {"--write-baseline", "base.json"});
  project.write("docs/a.md", "# Moved\n\n" + block);
  EXPECT_THAT(found(project, {"--baseline", "base.json"}), IsEmpty());
}

TEST(Portable, HipAndAliasesAreJudgedAsTheirCudaBuild) {
  const TempProject project{
      {"a.hip", "#include <hip/hip_runtime.h>\n" + kKernel +
                    "int run() {\n  hipStream_t s;\n  hipStreamCreateWithPriority(&s, hipStreamDefault, 1);\n"
                    "  hipMemsetAsync(nullptr, 0, 0, s);"
                    "  return hipLaunchKernel((void*)k, dim3(1), dim3(2048), nullptr, 0, s);\n}\n"},
      {"gpu.h", "#ifdef USE_HIP\n#define GPU(name) hip##name\n#else\n#define GPU(name) cuda##name\n"
                "#define LAUNCH(k, block) k<<<1, block>>>()\n#endif\n"},
      {"b.cpp", "#include \"gpu.h\"\n" + kKernel + "int go() {\n  LAUNCH(k, 33);\n  return GPU(GetLastError)();\n}\n"}};
  EXPECT_THAT(found(project, {"--require-complete"}),
              ElementsAre("a.hip:6 block-too-large", "b.cpp:4 block-not-warp-multiple"));
}

TEST(Hook, ReportsWhatAChangedCallerBreaksAndNotWhatWasThere) {
  const std::string caller = "#include \"solver.h\"\nint step(Solver& s) {\n  s.run();\n  return ";
  const TempProject project{
      {"solver.h", "#include <cuda_runtime.h>\nstruct Solver { void run(); };\nint step(Solver& s);\n"},
      {"solver.cu", "#include \"solver.h\"\n" + kKernel + "void Solver::run() {\n  k<<<2, 33>>>();\n}\n"},
      {"step.cpp", caller + "cudaGetLastError();\n}\n"},
      {"top.cpp", "#include \"solver.h\"\nint top(Solver& s) { return step(s); }\n"}};
  commitAll(project);
  EXPECT_THAT(found(project, {"--with-includers", "step.cpp"}), IsEmpty());
  project.write("step.cpp", caller + "0;\n}\n");
  EXPECT_THAT(found(project, {"--with-includers", "step.cpp"}), ElementsAre("solver.cu:4 unchecked-launch"));
}

} // namespace
} // namespace warplint::test
