"""Generated programs that work are fixed, and must then compile, print the same and end the same, under each flag.

They run on the host, against simulated_runtime.h. WARPLINT names the program.
"""

import os
import random
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

WARPLINT = os.environ["WARPLINT"]
RUNTIME = Path(__file__).with_name("simulated_runtime.h")
SEEDS = range(int(os.environ.get("SEEDS", "14")))
FLAGS = [[], ["-DNDEBUG", "-DOTHER", "-DTHREADS=512"]]
SIZES = ["0", "1", "77", "1000"]
FUNCTIONS = 7

CHECKS = [
    "",
    "#define CHECK(call) do { if ((call) != cudaSuccess) exit(3); } while (0)",
    "#define CHECK(call) do { cudaError_t e = (call); if (e != cudaSuccess) throw e; } while (0)",
    '#define CHECK(call) do { if ((call) != cudaSuccess) puts("failed"); } while (0)',
    '#define CHECK(call) do { if ((call) != cudaSuccess) exit(3); puts("checked"); } while (0)',
    "#ifndef NDEBUG\n#define CHECK(call) do { if ((call) != cudaSuccess) abort(); } while (0)\n#endif",
    "#define CHECK(call) do { cudaError_t e = (call); if (e != cudaSuccess) return e; } while (0)",
]
KERNELS = [
    "int i = INDEX; if (i < n) cells[i] += i + 1;",
    "int i = INDEX; if (i >= n) return; atomicAdd(&cells[i % 7], 1);",
    "for (int i = INDEX; i < n; i += gridDim.x * blockDim.x) cells[i] += 3;",
    "int i = INDEX; if (i < n) cells[i] += blockIdx.x;",
    "int i = INDEX; if (i < n) cells[i] += SALT;",
    "unsigned char i = INDEX; if (i < n) cells[i] += 1;",
    "cells[INDEX] += 1;",
]
# Statements before the launch, its grid and block, and statements after it.
SHAPES = [
    ("", "(n + {t} - 1) / {t}", "{t}", ""),
    ("", "n / {t}", "{t}", ""),
    ("", "4", "{t}", ""),
    ("", "(n + THREADS - 1) / THREADS", "THREADS", ""),
    ("const int threads = {t}; int blocks = (n + threads - 1) / threads;", "blocks", "threads", ""),
    ("const int threads = {t};", "(n + threads - 1) / threads", "threads", "cells[0] += threads;"),
    ("dim3 block({t}); dim3 grid((n + block.x - 1) / block.x);", "grid", "block", ""),
    ("", "1", "n", ""),
]
PLACES = [
    "@",
    "if (n != 77)\n    @\n  else\n    cells[1] += 1;",
    "for (int round = 0; round < 2; ++round) @",
    "switch (n) {\n  case 1: break;\n  default: @\n  }",
    "[&] {\n    @\n  }();",
    "@\n  @",
]
# A call as it is, after a failure that the program gets over, and with a refusal that it expects.
CALLS = [
    "@;",
    'if (cudaMalloc(&spare, 1ull << 40) != cudaSuccess) puts("no spare");\n  @;',
    '@;\n  if (n == 0 && cudaGetLastError() != cudaSuccess) puts("nothing to do");',
]


def function(rng, number):
    before, grid, block, after = (part.format(t=[50, 100, 128, 250][number % 4]) for part in rng.choice(SHAPES))
    arguments = rng.choices(["cells, n", "cells,\n      n", "cells + cursor++ % 2, n"], [8, 4, 1])[0]
    body = rng.choice(PLACES).replace("@", f"k{number}<<<{grid}, {block}>>>({arguments});")
    kind, end = rng.choice([("void", ""), ("cudaError_t", "return cudaSuccess;")])
    kernel = rng.choice(KERNELS).replace("INDEX", "blockIdx.x * blockDim.x + threadIdx.x")
    return (
        f"__global__ void k{number}(int* cells, int n) {{ {kernel} }}\n"
        f"{kind} f{number}(int* cells, int n) {{\n  {before}\n  {body}\n  {after}\n  {end}\n}}\n"
    )


def program(seed):
    rng = random.Random(seed)
    head = (
        f"#include <cstdio>\n#include <cstdlib>\n{CHECKS[seed % len(CHECKS)]}\n"
        "#ifndef THREADS\n#define THREADS 250\n#endif\n"
        "#ifdef OTHER\n#define SALT threadIdx.x\n#else\n#define SALT 1\n#endif\nint cursor = 0;\n"
    )
    calls = "\n  ".join(rng.choices(CALLS, [14, 1, 1])[0].replace("@", f"f{i}(cells, n)") for i in range(FUNCTIONS))
    main = (
        "int main(int, char** argv) {\n  const int n = atoi(argv[1]);\n  int *cells, *spare;\n"
        f"  if (cudaMalloc(&cells, 16384) != cudaSuccess) return 1;\n  {calls}\n  cudaDeviceSynchronize();\n"
        '  for (int i = 0; i < 4096; ++i) printf("%d ", cells[i]);\n  printf("%d", cursor);\n}\n'
    )
    return head + "".join(function(rng, i) for i in range(FUNCTIONS)) + main


def traces(text, folder):
    (folder / "host.cpp").write_text(re.sub(r"(\w+)<<<(.*?)>>>", r"simulate(\1, \2)", text))
    results = {}
    for flags in FLAGS:
        subprocess.run(["g++", "-std=c++17", "-w", "-include", RUNTIME, *flags, "host.cpp"], cwd=folder, check=True)
        for size in SIZES:
            run = subprocess.run([folder / "a.out", size], capture_output=True, check=False, text=True)
            results[" ".join([*flags, size])] = run.returncode, run.stdout
    return results


class SafeFixes(unittest.TestCase):
    def test_keep_what_working_programs_do(self):
        checks = resizes = 0
        for seed in SEEDS:
            with self.subTest(seed), tempfile.TemporaryDirectory() as name, tempfile.TemporaryDirectory() as scratch:
                source, text = Path(name, "main.cu"), program(seed)
                source.write_text(text)
                before = traces(text, Path(scratch))
                self.assertEqual({status for status, _ in before.values()}, {0})
                subprocess.run([WARPLINT, "--fix", "--cuda-path", "none"], cwd=name, capture_output=True, check=False)
                fixed = source.read_text()
                after = traces(fixed, Path(scratch))
                self.assertEqual([case for case in before if before[case] != after[case]], [], fixed)
                checks += fixed.count("LastError()") - text.count("LastError()")
                resizes += len(re.findall(r"\b(64|256)\b", fixed))
        # Fixing nothing would pass too.
        self.assertGreater(checks, 2 * len(SEEDS))
        self.assertGreater(resizes, len(SEEDS) / 2)
