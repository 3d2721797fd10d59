"""The cases of test-inputs/edits: what --fix must and must not do to each. WARPLINT names the program.

A case is a file or a folder. Its directives stand on lines of their own, and are removed before it is fixed:
`options: WORDS`, `fixed-has: REGEX`, `fixed-lacks: REGEX`, `compiles: NVCC FLAGS`, `runs-the-same` and `why: TEXT`.
"""

import os
import re
import shlex
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

WARPLINT = os.environ["WARPLINT"]
CASES = sorted((Path(__file__).parents[2] / "test-inputs/edits").iterdir())
DIRECTIVE = re.compile(r"^// (why|options|fixed-has|fixed-lacks|compiles|runs-the-same)(?::[ \t]*(.*))?$", re.MULTILINE)
HAS_NVCC = shutil.which("nvcc") is not None
HAS_GPU = (
    HAS_NVCC
    and shutil.which("nvidia-smi")
    and subprocess.run("nvidia-smi", capture_output=True, check=False).returncode == 0
)


class Case:
    def __init__(self, source, folder):
        self.folder = folder
        if source.is_dir():
            shutil.copytree(source, folder, dirs_exist_ok=True)
        else:
            shutil.copy(source, folder)
        self.directives = []
        for path in sorted(path for path in folder.rglob("*") if path.is_file()):
            self.directives += [(path, *found) for found in DIRECTIVE.findall(path.read_text())]
            path.write_text(DIRECTIVE.sub("", path.read_text()))
        subprocess.run(["git", "init", "-q"], cwd=folder, check=True)

    def having(self, kind):
        return [(path, text) for path, found, text in self.directives if found == kind]

    def texts(self):
        return {path: path.read_bytes() for path in self.folder.rglob("*.*") if path.is_file()}

    def fix(self):
        options = [word for _, text in self.having("options") for word in shlex.split(text)]
        command = [WARPLINT, "--fix", "--cuda-path", "none", *options]
        return subprocess.run(command, cwd=self.folder, capture_output=True, check=False, text=True)

    def behaviour(self):
        program = self.folder / "program"
        subprocess.run(["nvcc", "-arch=native", "-w", "-o", program, *self.folder.rglob("*.cu")], check=True)
        run = subprocess.run([program], capture_output=True, check=False, timeout=60)
        return run.returncode, run.stdout


class Cases(unittest.TestCase):
    def each(self, check):
        for source in CASES:
            with self.subTest(source.name), tempfile.TemporaryDirectory() as folder:
                check(Case(source, Path(folder)))

    def test_text(self):
        def check(case):
            run = case.fix()
            self.assertIn(run.returncode, (0, 1), run.stderr)
            for path, pattern in case.having("fixed-has"):
                self.assertRegex(path.read_text(), pattern)
            for path, pattern in case.having("fixed-lacks"):
                self.assertNotRegex(path.read_text(), pattern)
            once = case.texts()
            case.fix()
            self.assertEqual(case.texts(), once)

        self.each(check)

    @unittest.skipUnless(HAS_NVCC, "no nvcc")
    def test_compiles(self):
        def check(case):
            if case.having("compiles"):
                case.fix()
            for path, flags in case.having("compiles"):
                command = ["nvcc", "-cuda", "-o", "out.ii", *shlex.split(flags), path]
                run = subprocess.run(command, cwd=case.folder, capture_output=True, check=False, text=True)
                self.assertEqual(run.returncode, 0, run.stderr)

        self.each(check)

    @unittest.skipUnless(HAS_GPU, "no GPU")
    def test_on_gpu(self):
        def check(case):
            if case.having("runs-the-same"):
                before = case.behaviour()
                case.fix()
                self.assertEqual(case.behaviour(), before)

        self.each(check)
