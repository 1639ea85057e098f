"""Timing one process, or one edit in a running server."""

from __future__ import annotations

import os
import socket
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Run:
    seconds: float
    own_megabytes: float  # the process itself
    peak_megabytes: float  # the largest of it and its children


def _status(pid: int, name: str) -> float:
    with suppress(OSError, IndexError):
        return int(Path(f"/proc/{pid}/status").read_text().partition(f"{name}:")[2].split()[0]) / 1024
    return 0


def run(command: Command, folder: Path, feed: bytes = b"") -> Run:
    started, own = time.perf_counter(), 0.0
    process = subprocess.Popen(
        command, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    assert process.stdin
    with process.stdin:
        process.stdin.write(feed)
    while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
        own = max(own, _status(process.pid, "VmHWM"))
        time.sleep(0.002)
    process.returncode = os.waitstatus_to_exitcode(ended[1])
    if process.returncode:
        raise SystemExit(f"{command} failed in {folder} with status {process.returncode}")
    return Run(time.perf_counter() - started, own, ended[2].ru_maxrss / 1024)


class Server:
    def __init__(self, url: str, pid: int) -> None:
        self.url, self.pid = url, pid

    def wait_for(self, page: str, text: str) -> None:
        deadline = time.monotonic() + 900
        while time.monotonic() < deadline:
            with suppress(OSError):
                if text in build_opener(ProxyHandler({})).open(self.url + page, timeout=900).read().decode():
                    return
            time.sleep(0.02)
        raise SystemExit(f"{page} never showed '{text}'")

    def edit(self, file: Path, page: str) -> float:
        """Seconds from saving a note until its page shows the change."""
        word, started = f"edited{time.time_ns()}", time.perf_counter()
        file.write_text(f"{file.read_text()}\n{word}\n")
        self.wait_for(page, word)
        return time.perf_counter() - started

    def idle_percent(self, seconds: float = 6) -> float:
        def used() -> float:
            fields = Path(f"/proc/{self.pid}/stat").read_text().rpartition(")")[2].split()
            return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

        before = used()
        time.sleep(seconds)
        return 100 * (used() - before) / seconds


@contextmanager
def serving(mkdocs: Path, folder: Path) -> Iterator[Server]:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    process = subprocess.Popen([mkdocs, "serve", "-a", address], cwd=folder, stderr=subprocess.DEVNULL)
    try:
        server = Server(f"http://{address}/", process.pid)
        server.wait_for("sitemap.xml", "urlset")
        time.sleep(2)  # for the watchers to take their first look
        yield server
    finally:
        process.terminate()
        process.wait()
