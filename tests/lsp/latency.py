#!/usr/bin/env python3
"""Time `warplint lsp` from an edit to its diagnostics, beside clang-tidy on the same file.

Each edit adds a comment that the server has not seen, so no cached result can answer it. clang-tidy runs one cheap check
on the host side.
"""

from __future__ import annotations

import argparse
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from client import Client


def milliseconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return 1000 * (time.perf_counter() - start)


def time_edits(warplint: Path, file: Path, edits: int, flags: list[str]) -> tuple[float, list[float]]:
    """The time to open the file with an empty cache, and that of each edit."""
    text = file.read_text(errors="replace")
    with tempfile.TemporaryDirectory() as cache:
        client = Client([str(warplint), "lsp", "--cache-dir", cache, "--", *flags], file.parent)

        def edit() -> None:
            client.edit(file, f"{text}\n// {time.time_ns()}\n")

        opening = milliseconds(edit)
        times = [milliseconds(edit) for _ in range(edits)]
        client.close()
    return opening, times


def time_clang_tidy(program: str, file: Path, toolkit: Path, flags: list[str]) -> tuple[float, bool]:
    """The best of three runs, and whether it could parse the file."""
    command = [program, "--quiet", "--config={Checks: '-*,bugprone-sizeof-expression'}", str(file), "--"]
    command += [
        "-x",
        "cuda",
        "--cuda-host-only",
        f"--cuda-path={toolkit}",
        f"-isystem{toolkit}/include/cccl",
        "-w",
        *flags,
    ]
    statuses: list[int] = []

    def run() -> None:
        statuses.append(subprocess.run(command, capture_output=True, check=False).returncode)

    return min(milliseconds(run) for _ in range(3)), statuses[0] == 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--warplint", type=Path, default=Path(__file__).parents[2] / "build/bin/warplint")
    parser.add_argument("--clang-tidy", default="clang-tidy-22")
    parser.add_argument("--cuda-path", type=Path, default=Path("/usr/local/cuda"), help="the toolkit for clang-tidy")
    parser.add_argument("--edits", type=int, default=20)
    parser.add_argument(
        "-I", dest="includes", type=Path, action="append", default=[], help="an include folder for both"
    )
    options = parser.parse_args()
    flags = [f"-I{folder.resolve()}" for folder in options.includes]

    print(
        "| File | First open | Edit, median | Edit, slowest | clang-tidy | Ratio |\n| --- | --- | --- | --- | --- | --- |"
    )
    for file in options.files:
        opening, times = time_edits(options.warplint.resolve(), file.resolve(), options.edits, flags)
        tidy, parsed = time_clang_tidy(options.clang_tidy, file, options.cuda_path, flags)
        median = statistics.median(times)
        ratio = f"{tidy / median:.0f}x" if parsed else "clang-tidy reports errors"
        print(f"| {file.name} | {opening:.0f} ms | {median:.0f} ms | {max(times):.0f} ms | {tidy:.0f} ms | {ratio} |")


if __name__ == "__main__":
    main()
