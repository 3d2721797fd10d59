"""A small Language Server Protocol client, for the tests and scripts/benchmark."""

from __future__ import annotations

import json
import os
import queue
import subprocess
import threading
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import IO, Any

Message = dict[str, Any]
PATIENCE_SECONDS = 180


class Client:
    def __init__(self, command: Sequence[str], root: Path, capabilities: Message | None = None) -> None:
        self.process = subprocess.Popen(command, cwd=root, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.inbox: queue.Queue[Message | None] = queue.Queue()
        self.unclaimed: list[Message] = []
        self.last_id = 0
        self.versions: dict[Path, int] = {}
        threading.Thread(target=self._read, args=(self.process.stdout,), daemon=True).start()
        self.request(
            "initialize", {"processId": os.getpid(), "rootUri": root.as_uri(), "capabilities": capabilities or {}}
        )
        self.notify("initialized", {})

    def _read(self, stream: IO[bytes]) -> None:
        with stream:
            while header := stream.readline():
                stream.readline()
                self.inbox.put(json.loads(stream.read(int(header.split(b":")[1]))))
        self.inbox.put(None)

    def send_bytes(self, data: bytes) -> None:
        assert self.process.stdin is not None
        self.process.stdin.write(data)
        self.process.stdin.flush()

    def send_body(self, body: bytes) -> None:
        self.send_bytes(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))

    def notify(self, method: str, params: Any, **extra: Any) -> None:
        self.send_body(json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **extra}).encode())

    def wait_for(self, wanted: Callable[[Message], bool]) -> Message:
        for message in self.unclaimed:
            if wanted(message):
                self.unclaimed.remove(message)
                return message
        while (arrived := self.inbox.get(timeout=PATIENCE_SECONDS)) is not None:
            if wanted(arrived):
                return arrived
            self.unclaimed.append(arrived)
        raise EOFError("the server has gone")

    def request(self, method: str, params: Any) -> Message:
        self.last_id += 1
        self.notify(method, params, id=self.last_id)
        return self.wait_for(lambda message: message.get("id") == self.last_id)

    def diagnostics(self, file: Path) -> list[Message]:
        """The next diagnostics for the latest version of the file."""

        def wanted(message: Message) -> bool:
            params = message.get("params", {})
            return (params.get("uri"), params.get("version")) == (file.as_uri(), self.versions.get(file))

        return list(self.wait_for(wanted)["params"]["diagnostics"])

    def type(self, file: Path, text: str) -> None:
        """Opens the file with this text, or changes it to this text."""
        self.versions[file] = self.versions.get(file, 0) + 1
        document = {"uri": file.as_uri(), "version": self.versions[file]}
        if self.versions[file] == 1:
            self.notify("textDocument/didOpen", {"textDocument": {**document, "languageId": "cuda", "text": text}})
        else:
            self.notify("textDocument/didChange", {"textDocument": document, "contentChanges": [{"text": text}]})

    def edit(self, file: Path, text: str) -> list[Message]:
        self.type(file, text)
        return self.diagnostics(file)

    def resident_kilobytes(self) -> int:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split("VmRSS:")[1].split()[0])

    def close(self) -> int:
        """Takes leave as the protocol asks, and returns the server's exit status."""
        try:
            self.request("shutdown", None)
            self.notify("exit", None)
            return self.process.wait(PATIENCE_SECONDS)
        finally:
            self.process.kill()
            assert self.process.stdin is not None
            self.process.stdin.close()
