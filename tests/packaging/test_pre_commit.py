"""Both hooks, with the real pre-commit and real commits."""

import json
import os
import sys

from scratch import CHECK, TOP, WARPLINT, InScratch, needs, program


@needs("pre_commit")
class PreCommit(InScratch):
    def adopt(self, hook="warplint-system", **settings):
        repository, revision = self.publish()
        if hook == "warplint-system":
            self.variables["PATH"] = f"{WARPLINT.parent}{os.pathsep}{self.variables['PATH']}"
        entry = {"repo": str(repository), "rev": revision, "hooks": [{"id": hook, **settings}]}
        self.write(".pre-commit-config.yaml", json.dumps({"repos": [entry]}))
        self.call("git", "init", "--quiet")
        self.call(sys.executable, "-m", "pre_commit", "install", "--install-hooks")
        self.commit()

    def commit(self, status=0):
        self.call("git", "add", "--all")
        return self.call("git", "commit", "--quiet", "--message", "Change", status=status)

    def test_hook_installs_itself_and_blocks_a_bad_launch(self):
        self.adopt("warplint")
        self.assertEqual(len(list((self.scratch / "pre-commit").glob("*/*/bin/warplint"))), 1)
        self.write("my src/a.cu", program(2048))
        output = self.commit(status=1)
        self.assertIn("my src/a.cu:5:3", output)
        self.assertIn("block-too-large", output)
        self.assertEqual(self.call("git", "rev-list", "--count", "HEAD"), "1\n")

    def build_wheel(self):
        self.call(sys.executable, "-m", "pip", "wheel", "--wheel-dir", self.scratch / "dist", TOP)
        # From here on, any attempt to build or to fetch fails.
        self.variables |= {"SKBUILD_CMAKE_SOURCE_DIR": "nowhere", "PIP_NO_INDEX": "1"}
        return str(next((self.scratch / "dist").iterdir()))

    def test_hook_installs_a_given_wheel(self):
        wheel = self.build_wheel()
        self.variables["WARPLINT_WHEEL"] = wheel
        self.adopt("warplint")
        self.write("a.cu", program(2048))
        self.assertIn("block-too-large", self.commit(status=1))

    def test_launch_that_was_not_analyzed_is_named(self):
        self.adopt()
        self.write("a.cu", program(256, check="  CHECK_FROM_ELSEWHERE();\n"))
        self.assertIn("a.cu:5:3: not analyzed", self.commit())

    def test_clean_commit_is_quiet(self):
        self.adopt()
        self.write("a.cu", program(256))
        self.write("host.cpp", "int main() {}\n")
        self.assertRegex(self.commit(), r"\Awarplint\.+Passed\n- hook id: warplint-system\n- duration: .*\n\Z")

    def test_fix_repairs_the_file_for_the_next_commit(self):
        self.adopt(args=["--fix"])
        self.write("a.cu", program(256, check=""))
        self.assertIn("Fixed 1 finding in 1 file.", self.commit(status=1))
        self.assertIn("cudaGetLastError()", (self.project / "a.cu").read_text())
        self.assertIn("Passed", self.commit())

    def test_changed_header_is_checked(self):
        self.adopt()
        self.write("size.h", "#define BLOCK 256\n")
        self.write("launch.cuh", '#include "size.h"\n' + program("BLOCK"))
        self.write("a.cu", '#include "launch.cuh"\n')
        self.commit()

        self.write("size.h", "#define BLOCK 2048\n")
        self.assertIn("block-too-large", self.commit(status=1))
        self.write("size.h", "#define BLOCK 256\n")
        self.write("launch.cuh", (self.project / "launch.cuh").read_text().replace(CHECK, ""))
        self.assertIn("unchecked-launch", self.commit(status=1))

    def test_excluded_paths_stay_excluded(self):
        self.write(".warplint.yaml", "exclude: [vendor/]\n")
        self.adopt(exclude="^generated/")
        self.write("vendor/a.cu", program(2048))
        self.write("generated/b.cu", program(2048))
        self.assertIn("Passed", self.commit())
        self.write("src/c.cu", program(2048))
        self.assertNotIn("vendor", self.commit(status=1))

    def test_only_the_staged_text_counts(self):
        self.adopt()
        self.write("a.cu", program(2048))
        self.call("git", "add", "a.cu")
        self.write("a.cu", program(256))
        self.assertIn("block-too-large", self.call("git", "commit", "--message", "Change", status=1))
