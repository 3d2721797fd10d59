"""What the packaging tests share: a scratch folder, and a Git repository of the checkout as it is now.

WARPLINT names the program. Wherever pip would compile it, the tests package that build instead, through its own
install rules. With WARPLINT_TEST_FULL_BUILD=1 pip compiles it, which takes minutes each time.
"""

import importlib.util
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

WARPLINT = Path(os.environ["WARPLINT"])
BUILD = WARPLINT.parents[1]
TOP = Path(__file__).parents[2]
FULL_BUILD = os.environ.get("WARPLINT_TEST_FULL_BUILD") == "1"

KERNEL = "#include <cstdio>\n#include <cstdlib>\n__global__ void fill(int* out) { out[threadIdx.x] = 0; }\n"
CHECK = "  if (cudaGetLastError() != cudaSuccess) std::abort();\n"


def program(block, check=CHECK):
    return f"{KERNEL}void run(int* out) {{\n  fill<<<1, {block}>>>(out);\n{check}}}\n"


def needs(*modules):
    missing = [module for module in modules if not importlib.util.find_spec(module)]
    return unittest.skipIf(missing, f"not installed: {missing}")


class InScratch(unittest.TestCase):
    def setUp(self):
        self.scratch = Path(tempfile.mkdtemp()).resolve()
        self.addCleanup(shutil.rmtree, self.scratch)
        self.project = self.scratch / "project"
        self.project.mkdir()
        self.variables = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")} | {
            "GIT_CONFIG_GLOBAL": os.devnull,
            "GIT_CONFIG_NOSYSTEM": "1",
            "GIT_AUTHOR_NAME": "test",
            "GIT_AUTHOR_EMAIL": "test@example.invalid",
            "GIT_COMMITTER_NAME": "test",
            "GIT_COMMITTER_EMAIL": "test@example.invalid",
            "PIP_DISABLE_PIP_VERSION_CHECK": "1",
            "PRE_COMMIT_HOME": str(self.scratch / "pre-commit"),
        }
        if not FULL_BUILD:
            self.variables |= {"SKBUILD_CMAKE_SOURCE_DIR": "tests/packaging/prebuilt", "WARPLINT_BUILD": str(BUILD)}

    def write(self, name, text):
        (self.project / name).parent.mkdir(parents=True, exist_ok=True)
        (self.project / name).write_text(text)

    def call(self, *command, status=0, folder=None, variables=None):
        """Gives standard output and error together."""
        result = subprocess.run(
            command,
            cwd=folder or self.project,
            env=self.variables if variables is None else variables,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            check=False,
        )
        self.assertEqual(result.returncode, status, result.stdout)
        return result.stdout

    def publish(self):
        """Commits the checkout to a repository of its own, so that edits count and a source archive works too."""
        repository = self.scratch / "warplint.git"
        self.call("git", "init", "--quiet", "--bare", repository)
        git = ["git", "--git-dir", repository, "--work-tree", TOP]
        if BUILD.is_relative_to(TOP):
            (repository / "info").mkdir(exist_ok=True)
            (repository / "info/exclude").write_text(f"/{BUILD.relative_to(TOP)}/\n")
        self.call(*git, "add", "--all", folder=TOP)
        self.call(*git, "commit", "--quiet", "--message", "Release", folder=TOP)
        return repository, self.call(*git, "rev-parse", "HEAD").strip()
