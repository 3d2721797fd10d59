"""The packed extension, installed in code-server and used through Chromium. WARPLINT names the program.

With WARPLINT_SCREENSHOT=FILE, the test leaves the picture that the docs show.
"""

import importlib.util
import json
import os
import re
import shutil
import signal
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

WARPLINT = Path(os.environ["WARPLINT"])
TOP = Path(__file__).parents[2]
MISSING = [tool for tool in ("code-server", "chromium") if not shutil.which(tool)]
MISSING += [] if importlib.util.find_spec("playwright") else ["playwright"]
PATIENCE_SECONDS = 120

SOURCE = """#include <cuda_runtime.h>

__global__ void scale(float* values, float by, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) values[i] *= by;
}

cudaError_t halve(float* values, int n) {
  const int threads = 256;
  /* 😀 */ scale<<<(n + threads - 1) / threads, threads>>>(values, 0.5f, n);
  return cudaGetLastError();
}

cudaError_t twice(float* values) {
  scale<<<4, WIDTH>>>(values, 2, 256);
  return cudaSuccess;
}
"""


@unittest.skipIf(MISSING, f"not installed: {MISSING}")
class Extension(unittest.TestCase):
    def setUp(self):
        from playwright.sync_api import sync_playwright

        scratch = Path(tempfile.mkdtemp()).resolve()
        self.addCleanup(shutil.rmtree, scratch, ignore_errors=True)
        self.project = scratch / "my project"
        (self.project / "build").mkdir(parents=True)
        self.file = self.project / "scale.cu"
        self.file.write_text(SOURCE)
        entry = {"directory": str(self.project), "file": "scale.cu", "command": "nvcc -DWIDTH=64 -c scale.cu"}
        (self.project / "build/compile_commands.json").write_text(json.dumps([entry]))
        address = self.start_server(scratch)

        playwright = sync_playwright().start()
        self.addCleanup(playwright.stop)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        self.addCleanup(browser.close)
        self.page = browser.new_page(viewport={"width": 1100, "height": 860})
        self.page.set_default_timeout(PATIENCE_SECONDS * 1000)
        self.page.route(lambda url: not url.startswith(address), lambda route: route.abort())
        self.page.goto(f"{address}?folder={self.project}")

    def start_server(self, scratch):
        settings = {
            "warplint.fixOnSave": True,
            "files.autoSave": "off",
            "workbench.startupEditor": "none",
            "workbench.secondarySideBar.defaultVisibility": "hidden",
            "editor.minimap.enabled": False,
            "editor.quickSuggestions": {"other": False},
            "chat.disableAIFeatures": True,
            "extensions.autoCheckUpdates": False,
        }
        (scratch / "data/User").mkdir(parents=True)
        (scratch / "data/User/settings.json").write_text(json.dumps(settings))
        (scratch / ".local/bin").mkdir(parents=True)
        (scratch / ".local/bin/warplint").symlink_to(WARPLINT)  # As pipx leaves it.
        variables = os.environ | {"HOME": str(scratch), "EXTENSIONS_GALLERY": "{}"}
        command = ["code-server", "--user-data-dir", scratch / "data", "--extensions-dir", scratch / "extensions"]
        package = subprocess.check_output([TOP / "scripts/vsix", scratch], text=True).strip()
        subprocess.run([*command, "--install-extension", package], env=variables, check=True, capture_output=True)
        command += ["--auth", "none", "--bind-addr", "127.0.0.1:0", "--disable-telemetry", "--disable-update-check"]
        log = scratch / "server.log"
        with log.open("w") as output:
            server = subprocess.Popen(
                [*command, "--disable-workspace-trust"],
                env=variables,
                stdout=output,
                stderr=output,
                start_new_session=True,
            )
        self.addCleanup(server.wait)
        self.addCleanup(os.killpg, server.pid, signal.SIGKILL)
        return self.wait_until(lambda: re.search(r"http://127\.0\.0\.1:\d+/", log.read_text())).group()

    def wait_until(self, condition):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not (result := condition()):
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.1)
        return result

    def pick(self, words):
        self.page.keyboard.press("F1")
        self.page.locator(".quick-input-box input").fill(words)
        self.page.locator(".quick-input-list .monaco-list-row", has_text=words[1:].split(":")[0]).first.wait_for()
        self.page.keyboard.press("Enter")
        self.page.locator(".quick-input-widget").wait_for(state="hidden")

    def problem(self, text):
        return self.page.locator(".markers-panel .monaco-list-row", has_text=text)

    def test_findings_hover_quick_fix_and_fix_on_save(self):
        page = self.page
        page.get_by_role("treeitem", name="scale.cu").dblclick()
        page.locator(".view-line", has_text="halve").wait_for()
        self.pick(">Problems: Focus on Problems View")
        self.problem("the launch is not checked").wait_for()

        # The block's size comes from the compilation database.
        self.pick(":15:4")
        self.pick(">Show or Focus Hover")
        page.locator(".monaco-hover", has_text=re.compile(r"Threads\sper\sblock:\s64")).wait_for()
        page.keyboard.press("Escape")

        self.pick(":9:23")
        page.keyboard.press("Shift+End")
        page.keyboard.type("250;")
        self.problem("block of 250 threads").filter(has_text="Ln 10, Col 12").wait_for()
        self.assertEqual(self.file.read_text(), SOURCE)

        self.pick(":10:14")
        if picture := os.environ.get("WARPLINT_SCREENSHOT"):
            self.pick(">Show or Focus Hover")
            page.locator(".monaco-hover", has_text=re.compile(r"lanes\sidle")).wait_for()
            page.screenshot(path=picture)
            page.keyboard.press("Escape")
        offer = page.locator(".action-widget .monaco-list-row", has_text="block of 256")
        # The editor drops a request that its own, for the light bulb, overtakes.
        self.wait_until(lambda: page.keyboard.press("Control+.") or page.wait_for_timeout(1000) or offer.is_visible())
        page.keyboard.press("Enter")
        self.problem("block of 250 threads").wait_for(state="detached")

        page.keyboard.press("Control+s")
        self.wait_until(lambda: self.file.read_text().count("cudaGetLastError()") == 2)
        self.assertIn("const int threads = 256;", self.file.read_text())
        self.problem("the launch is not checked").wait_for(state="detached")
