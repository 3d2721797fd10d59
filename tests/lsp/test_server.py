"""`warplint lsp`, driven over its pipes and by Neovim. WARPLINT names the program."""

import json
import os
import shutil
import signal
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

from client import Client

WARPLINT = os.environ["WARPLINT"]
HERE = Path(__file__).parent


def program(block, rest="return cudaGetLastError();", lead=""):
    return f"__global__ void k() {{}}\nint run() {{\n  {lead}k<<<10, {block}>>>();\n  {rest}\n}}\n"


def rules(diagnostics):
    return [diagnostic["code"] for diagnostic in diagnostics]


def applied(text, edits):
    """Counts in UTF-16 units, as an editor does."""
    lines = [line.encode("utf-16-le") for line in text.splitlines(keepends=True)]

    def offset(position):
        return sum(map(len, lines[: position["line"]])) + 2 * position["character"]

    result = b"".join(lines)
    for edit in sorted(edits, key=lambda edit: offset(edit["range"]["start"]))[::-1]:
        start, end = offset(edit["range"]["start"]), offset(edit["range"]["end"])
        result = result[:start] + edit["newText"].encode("utf-16-le") + result[end:]
    return result.decode("utf-16-le")


class InProject(unittest.TestCase):
    def setUp(self):
        self.root = Path(tempfile.mkdtemp(prefix="lsp ü ")).resolve()
        self.addCleanup(shutil.rmtree, self.root)
        self.file = self.root / "a.cu"
        self.file.write_text(program(64))

    def start(self, **capabilities):
        self.client = Client([WARPLINT, "lsp"], self.root, capabilities)
        self.addCleanup(lambda: self.assertEqual(self.client.close(), 0))
        return self.client

    def actions(self, line, **context):
        place = {"line": line, "character": 0}
        params = {
            "textDocument": {"uri": self.file.as_uri()},
            "range": {"start": place, "end": place},
            "context": context,
        }
        return self.client.request("textDocument/codeAction", params)["result"]

    def after(self, text, action):
        return applied(text, action["edit"]["changes"][self.file.as_uri()])


class Diagnostics(InProject):
    def test_follow_a_header_on_disk(self):
        client = self.start()
        header = self.root / "config.h"
        self.assertEqual(rules(client.edit(self.file, '#include "config.h"\n' + program("BLOCK"))), ["not-analyzed"])
        header.write_text("#define BLOCK 2048\n")
        self.assertEqual(rules(client.diagnostics(self.file)), ["block-too-large"])
        header.write_text("#define BLOCK 64\n")
        self.assertEqual(client.diagnostics(self.file), [])

    def test_count_a_byte_order_mark_and_leave_it_first(self):
        client = self.start()
        plain = program(64, "return 0;").replace("\n", " ", 3)
        column = client.edit(self.file, plain)[0]["range"]["start"]["character"]
        fixed = self.after(plain, self.actions(0)[0])
        marked = "\ufeff" + plain
        self.assertEqual(client.edit(self.file, marked)[0]["range"]["start"]["character"], column + 1)
        self.assertEqual(self.after(marked, self.actions(0)[0]), "\ufeff" + fixed)

    def test_follow_unsaved_text(self):
        client = self.start()
        self.assertEqual(client.edit(self.file, program(64)), [])
        self.assertEqual(rules(client.edit(self.file, program(2048))), ["block-too-large"])
        self.assertEqual(rules(client.edit(self.root / "never saved.cu", program(0))), ["empty-launch"])
        client.notify("textDocument/didClose", {"textDocument": {"uri": self.file.as_uri()}})
        del client.versions[self.file]
        self.assertEqual(client.diagnostics(self.file), [])

    def test_are_those_of_the_command_line(self):
        text = program(37, "k<<<1, 4096>>>(); // NO" + "LINT(unchecked-launch)\n  return 0;")
        self.file.write_text(text)
        report = subprocess.run([WARPLINT, "--format=json"], cwd=self.root, capture_output=True, check=False).stdout
        expected = [(f["rule"], f["line"] - 1, f["message"]) for f in json.loads(report)["findings"]]
        shown = [(d["code"], d["range"]["start"]["line"], d["message"]) for d in self.start().edit(self.file, text)]
        self.assertEqual(len(expected), 3)
        self.assertEqual(shown, expected)

    def test_arrive_before_the_answer_to_shutdown(self):
        client = Client([WARPLINT, "lsp"], self.root)
        client.type(self.file, program(64))
        client.type(self.file, program(2048))
        self.assertEqual(client.close(), 0)
        self.assertEqual(rules(client.diagnostics(self.file)), ["block-too-large"])

    def test_count_columns_in_utf16(self):
        client = self.start()
        (diagnostic,) = client.edit(self.file, program(2048, lead="/*é😀*/"))
        self.assertEqual(diagnostic["range"]["start"], {"line": 2, "character": 9})
        change = {"range": {"start": {"line": 2, "character": 17}, "end": {"line": 2, "character": 21}}, "text": "0"}
        client.versions[self.file] = 2
        client.notify(
            "textDocument/didChange",
            {"textDocument": {"uri": self.file.as_uri(), "version": 2}, "contentChanges": [change]},
        )
        self.assertEqual(rules(client.diagnostics(self.file)), ["empty-launch"])

    def test_follow_an_unsaved_header(self):
        header = self.root / "size.h"
        header.write_text("#define SIZE 64\n")
        client = self.start()
        self.assertEqual(client.edit(self.file, '#include "size.h"\n' + program("SIZE")), [])
        client.edit(header, "#define SIZE 2048\n")
        self.assertEqual(rules(client.diagnostics(self.file)), ["block-too-large"])

    def test_follow_the_database_and_the_settings_unprompted(self):
        def configure(size):
            entry = {"directory": str(self.root), "file": "a.cu", "command": f"nvcc -DSIZE={size} -c a.cu"}
            (self.root / "build/next.json").write_text(json.dumps([entry]))
            (self.root / "build/next.json").rename(self.root / "build/compile_commands.json")

        def settle(text):
            (self.root / "next.yaml").write_text(text)
            (self.root / "next.yaml").rename(self.root / ".warplint.yaml")

        (self.root / "build").mkdir()
        configure(64)
        client = self.start()
        self.assertEqual(client.edit(self.file, program("SIZE")), [])
        configure(2048)
        self.assertEqual(rules(client.diagnostics(self.file)), ["block-too-large"])
        settle("ignor: []")
        self.assertIn(".warplint.yaml:1: unknown setting", client.diagnostics(self.file)[0]["message"])
        settle("ignore: [block-too-large]")
        self.assertEqual(client.diagnostics(self.file), [])


class Actions(InProject):
    def test_fix_and_suppress(self):
        text = program(64, "return 0;", lead="/*😀*/ ")
        client = self.start()
        client.edit(self.file, text)
        self.assertEqual(self.actions(0, only=["quickfix"]), [])
        fix, suppress = self.actions(2, only=["quickfix"])
        self.assertIn("cudaGetLastError", self.after(text, fix))
        self.assertEqual(client.edit(self.file, self.after(text, fix)), [])
        self.assertIn("NEXTLINE(unchecked-launch)", self.after(text, suppress))
        self.assertEqual(client.edit(self.file, self.after(text, suppress)), [])

    def test_fix_all_gives_what_the_command_line_writes(self):
        text = '__global__ void k() { printf("%zu", sizeof(int)); }\nint main() {\n  k<<<1, 32>>>();\n}\n'
        self.start(textDocument={"codeAction": {"resolveSupport": {"properties": ["edit"]}}}).edit(self.file, text)
        (on_save,) = self.actions(0, only=["source.fixAll"])
        (offered,) = self.actions(1)
        self.assertNotIn("edit", offered)
        self.assertEqual(self.client.request("codeAction/resolve", offered)["result"], on_save)
        self.file.write_text(text)
        subprocess.run([WARPLINT, "--fix", "-q"], cwd=self.root, check=True)
        self.assertEqual(self.after(text, on_save), self.file.read_text())

    def test_hover_describes_the_launch(self):
        def hover(line):
            params = {"textDocument": {"uri": self.file.as_uri()}, "position": {"line": line, "character": 5}}
            return self.client.request("textDocument/hover", params)["result"]

        self.start().type(self.file, program(250))
        for fact in ("Grid: `10`", "Block: `250`", "Warps per block: 8 (6 of 256 lanes idle)", "Total threads: 2,500"):
            self.assertIn(fact, hover(2)["contents"]["value"])
        self.assertIsNone(hover(0))


class Endurance(InProject):
    def assert_serving(self):
        self.assertEqual(rules(self.client.edit(self.file, program(2048))), ["block-too-large"])

    def test_malformed_messages(self):
        client = self.start()
        for body, code in (
            (b"{oops", -32700),
            (b"\xff", -32700),
            (b"[1]", -32600),
            (b"[" * 99999 + b"]" * 99999, -32600),
        ):
            client.send_body(body)
            self.assertEqual(client.wait_for(lambda message: "error" in message)["error"]["code"], code)
        self.assertEqual(client.request("no/such", {})["error"]["code"], -32601)
        self.assertEqual(client.request("textDocument/hover", {"textDocument": 3})["error"]["code"], -32602)
        client.notify("textDocument/didOpen", None)
        client.notify("textDocument/didOpen", {"textDocument": {"uri": "untitled:1", "text": ""}})
        client.notify("textDocument/didChange", {"textDocument": {"uri": "file:///not/open.cu"}})
        for noise in (
            b"hello\r\n\r\n",
            b"Content-Length: x\r\n\r\n",
            b"Content-Length: 2\r\n\r\n{}}}",
            b"Content-Length: 9999\r\n\r\n{}",
        ):
            client.send_bytes(noise)
            self.assert_serving()

    def test_half_typed_code(self):
        client = self.start()
        text = program(64)
        for length in range(0, len(text), 3):
            self.assertNotIn("block-too-large", rules(client.edit(self.file, text[:length])))
        self.assert_serving()

    def test_a_parser_that_dies(self):
        client = self.start()
        self.assert_serving()
        doubling = "".join(f"#define M{n + 1} M{n} M{n}\n" for n in range(40))
        client.type(self.file, f"#define M0 ;\n{doubling}{program(64, 'M40')}")
        while client.inbox.empty():
            for children in Path(f"/proc/{client.process.pid}/task").glob("*/children"):
                for worker in children.read_text().split():
                    os.kill(int(worker), signal.SIGKILL)
            time.sleep(0.2)
        self.assertIn("not-analyzed", rules(client.diagnostics(self.file)))
        self.assert_serving()

    def start_endless_lint(self):
        doubling = "".join(f"#define M{n + 1} M{n} M{n}\n" for n in range(40))
        self.client.type(self.file, f"#define M0 ;\n{doubling}{program(64, 'M40')}")
        workers = Path(f"/proc/{self.client.process.pid}/task/{self.client.process.pid}/children")
        while not workers.read_text():
            time.sleep(0.01)

    def test_answers_while_it_lints_and_gives_up_a_stale_lint(self):
        client = self.start()
        other = self.root / "other.cu"
        client.edit(other, program(128))
        self.start_endless_lint()
        hover = {"textDocument": {"uri": other.as_uri()}, "position": {"line": 2, "character": 3}}
        self.assertIn("128", client.request("textDocument/hover", hover)["result"]["contents"]["value"])
        self.assertIsNone(
            client.request("textDocument/hover", hover | {"textDocument": {"uri": self.file.as_uri()}})["result"]
        )
        self.assertEqual(client.request("workspace/symbol", {})["error"]["code"], -32601)
        self.assertEqual(rules(client.edit(self.file, program(2048))), ["block-too-large"])
        published = [each["params"] for each in client.unclaimed if each.get("method", "").endswith("Diagnostics")]
        self.assertNotIn(self.file.as_uri(), [params["uri"] for params in published])

    def test_a_waiting_request_can_be_withdrawn(self):
        client = self.start()
        self.start_endless_lint()
        client.notify("textDocument/codeAction", {"textDocument": {"uri": self.file.as_uri()}}, id="slow")
        client.notify("$/cancelRequest", {"id": "slow"})
        self.assertEqual(client.wait_for(lambda message: message.get("id") == "slow")["error"]["code"], -32800)
        self.assertEqual(rules(client.edit(self.file, program(64))), [])

    def test_memory_stays_level_over_1000_edits(self):
        client = self.start()
        padding = "// " + "x" * 4000 + "\n"
        for edit in range(1000):
            self.assertIn(str(2000 + edit), client.edit(self.file, program(2000 + edit) + padding)[0]["message"])
            if edit == 100:
                settled = client.resident_kilobytes()
        self.assertLess(client.resident_kilobytes() - settled, 1024)


@unittest.skipUnless(shutil.which("nvim"), "Neovim is not installed")
class Neovim(InProject):
    def test_shows_a_finding_and_applies_its_quick_fix(self):
        (self.root / ".warplint.yaml").touch()
        setup = HERE.parent.parent / "integrations/neovim/warplint.lua"
        environment = {
            **os.environ,
            "PATH": f"{Path(WARPLINT).parent}:{os.environ['PATH']}",
            "XDG_STATE_HOME": str(self.root),
        }
        command = ["nvim", "--headless", "-n", "-i", "NONE", "-u", str(setup), "a.cu", "-S", str(HERE / "session.lua")]
        session = subprocess.run(
            command,
            cwd=self.root,
            env=environment,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=300,
            check=False,
        )
        self.assertEqual(session.returncode, 0, session.stderr.decode())
        self.assertRegex(self.file.read_text(), r"(?s)/\*é😀\*/ k<<<10, 64>>>\(\);.*cudaGetLastError")
        self.assertEqual(subprocess.run([WARPLINT, "-q"], cwd=self.root, check=False).returncode, 0)
