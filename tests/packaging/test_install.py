"""The wheel, a Git URL and `cmake --install`, each installed outside the checkout and used there."""

import json
import re
import sys
import venv
import zipfile

from scratch import BUILD, WARPLINT, InScratch, needs, program

C_LIBRARY = re.compile(r"(libc|libm|libdl|librt|libpthread|ld-linux[-\w]*)\.so")


class Install(InScratch):
    def new_environment(self):
        prefix = self.scratch / "environment"
        venv.create(prefix, symlinks=True)
        return prefix

    def pip_install(self, prefix, *arguments):
        self.call(sys.executable, "-m", "pip", "--python", prefix / "bin/python", "install", *arguments)

    def assert_works(self, prefix):
        """With no other program on PATH, no toolkit and an empty cache."""
        self.write("faulty.cu", program(2048))
        bare = {"PATH": str(prefix / "bin"), "HOME": str(self.scratch / "home")}
        report = self.call("warplint", "--cuda-path", "none", "--format", "json", "-q", status=1, variables=bare)
        self.assertEqual([finding["rule"] for finding in json.loads(report)["findings"]], ["block-too-large"])
        self.assertTrue((prefix / "lib/warplint/libz3.so").is_file())
        self.assertIn("--plan", self.call("warplint-verify", "--help", variables=bare))
        self.assertIn("LLVM Exceptions", (prefix / "share/doc/warplint/THIRD_PARTY_NOTICES.md").read_text())
        self.assertTrue((prefix / "share/cmake/warplint/warplint-config.cmake").is_file())

    def test_cmake_install(self):
        self.call("cmake", "--install", BUILD, "--prefix", self.scratch / "prefix")
        self.assert_works(self.scratch / "prefix")

    def test_programs_need_the_c_library_alone(self):
        if "WARPLINT_STATIC_CLANG:INTERNAL=ON" not in (BUILD / "CMakeCache.txt").read_text():
            self.skipTest("this LLVM has no static libraries")
        for name in ("warplint", "warplint-verify"):
            needed = re.findall(r"NEEDED.*\[(.*)\]", self.call("readelf", "--dynamic", WARPLINT.parent / name))
            self.assertIn("libc.so.6", needed)
            self.assertEqual([library for library in needed if not C_LIBRARY.match(library)], [], name)

    @needs("pip")
    def test_wheel(self):
        repository, _ = self.publish()
        source = self.scratch / "source"
        self.call("git", "clone", "--quiet", repository, source)
        self.call(sys.executable, "-m", "pip", "wheel", "--wheel-dir", self.scratch / "dist", source)
        (wheel,) = (self.scratch / "dist").iterdir()
        version = self.call(WARPLINT, "--version").split()[1]
        self.assertRegex(wheel.name, rf"^warplint-{version}-py3-none-linux_\w+\.whl$")
        with zipfile.ZipFile(wheel) as archive:
            self.assertIn(f"warplint-{version}.dist-info/licenses/THIRD_PARTY_NOTICES.md", archive.namelist())

        prefix = self.new_environment()
        self.pip_install(prefix, "--no-index", wheel)
        self.assert_works(prefix)
        self.call(sys.executable, "-m", "pip", "--python", prefix / "bin/python", "uninstall", "--yes", "warplint")
        self.assertEqual(list(prefix.glob("bin/warplint*")), [])

    @needs("pip")
    def test_git_url(self):
        repository, revision = self.publish()
        prefix = self.new_environment()
        self.pip_install(prefix, "--no-cache-dir", f"git+file://{repository}@{revision}")
        self.assert_works(prefix)
