"""Timing one process, or one edit in a running server."""

from __future__ import annotations

import os
import socket
import subprocess
import threading
import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Run:
    seconds: float
    # The peak memory of each program, including its worker processes.
    megabytes: Mapping[str, float] = field(default_factory=dict)


def _status(pid: int) -> dict[str, str]:
    with suppress(OSError):
        lines = (
            line.split(":", 1) for line in Path(f"/proc/{pid}/status").read_text().splitlines()
        )
        return {name: value.split()[0] for name, value in lines if value.strip()}
    return {}


def _sample_memory(pid: int, peaks: dict[str, float]) -> None:
    """Update `peaks` with the memory of a process and its children, in MB by program name.

    Memory that a worker shares with its parent is counted twice.
    """
    family = [pid]
    now = Counter[str]()
    for children in Path(f"/proc/{pid}/task").glob("*/children"):
        family += map(int, children.read_text().split())
    for status in filter(None, map(_status, family)):
        now[status["Name"]] += int(status.get("VmRSS", 0))
        kilobytes = max(now[status["Name"]], int(status.get("VmHWM", 0)))
        peaks[status["Name"]] = max(peaks.get(status["Name"], 0), kilobytes / 1024)


def run(command: Command, folder: Path, feed: bytes = b"", accept: Sequence[int] = (0,)) -> Run:
    """Run a command, and return its time and peak memory.

    `feed` is its standard input, and `accept` the exit statuses that mean success.
    """
    peaks: dict[str, float] = {}
    ended = threading.Event()

    def keep_sampling() -> None:
        while not ended.wait(0.1):
            with suppress(OSError):
                _sample_memory(process.pid, peaks)

    quiet = subprocess.DEVNULL
    started = time.perf_counter()
    process = subprocess.Popen(
        command, cwd=folder, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet
    )
    threading.Thread(target=keep_sampling, daemon=True).start()
    process.communicate(feed)
    seconds = time.perf_counter() - started
    ended.set()
    if process.returncode not in accept:
        raise SystemExit(f"{command} failed in {folder} with status {process.returncode}")
    return Run(seconds, {name: peak for name, peak in peaks.items() if name != "git"})


class Server:
    """A running `mkdocs serve`, with methods that time how fast a change appears."""

    def __init__(self, url: str, pid: int) -> None:
        self.url = url
        self.pid = pid
        self.seconds_to_start = 0.0
        self.pauses = True  # after each change, as a person does

    def wait_for(self, page: str, text: str) -> None:
        deadline = time.monotonic() + 900
        while time.monotonic() < deadline:
            with suppress(OSError):
                answer = build_opener(ProxyHandler({})).open(self.url + page, timeout=900)
                if text in answer.read().decode():
                    return
            time.sleep(0.01)
        raise SystemExit(f"{page} never showed '{text}'")

    def edit(self, file: Path, page: str) -> Run:
        """Append to a note, or create it, and time how long its page takes to show the change."""
        word = f"edited{time.time_ns()}"
        started = time.perf_counter()
        with file.open("a") as stream:
            stream.write(f"\n{word}\n")
        return self._time_until_shown(page, word, started)

    def rename(self, file: Path, stem: str, page: str) -> Run:
        """Rename a note, and time how long its new page takes to appear."""
        word = file.read_text().split()[-1]
        started = time.perf_counter()
        file.rename(file.with_stem(stem))
        return self._time_until_shown(page, word, started)

    def commit(self, file: Path, page: str) -> Run:
        """Commit a note, and then time how long its page takes to show the commit."""
        word = f"committed{time.time_ns()}"
        identity = ["-c", "user.name=bench", "-c", "user.email=bench", "-c", "gc.auto=0"]
        subprocess.run(["git", *identity, "commit", "-qm", word, file], cwd=file.parent, check=True)
        return self._time_until_shown(page, word, time.perf_counter())

    def _time_until_shown(self, page: str, word: str, started: float) -> Run:
        self.wait_for(page, word)
        seconds = time.perf_counter() - started
        if self.pauses:
            self.wait_until_idle()
        return Run(seconds, self._peak_memory())

    def megabytes(self) -> float:
        """Return the server's current resident memory."""
        return int(_status(self.pid)["VmRSS"]) / 1024

    def wait_until_idle(self) -> None:
        """Wait until the server uses little CPU, and Pagefind is not running."""
        while self.idle_percent(seconds=2) > 20 or "pagefind" in self._peak_memory():
            pass

    def _peak_memory(self) -> dict[str, float]:
        peaks: dict[str, float] = {}
        _sample_memory(self.pid, peaks)
        return peaks

    def idle_percent(self, seconds: float = 6) -> float:
        def used() -> float:
            fields = Path(f"/proc/{self.pid}/stat").read_text().rpartition(")")[2].split()
            return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")

        before = used()
        time.sleep(seconds)
        return 100 * (used() - before) / seconds


@contextmanager
def serving(program: Path, folder: Path, log: Path = Path(os.devnull)) -> Iterator[Server]:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{probe.getsockname()[1]}"
    started = time.perf_counter()
    with log.open("wb") as stream:
        process = subprocess.Popen([program, "serve", "-a", address], cwd=folder, stderr=stream)
    try:
        server = Server(f"http://{address}/", process.pid)
        server.wait_for("", "</html>")
        server.seconds_to_start = time.perf_counter() - started
        server.wait_until_idle()  # it builds the first search index in the background
        yield server
    finally:
        process.terminate()
        process.wait()
