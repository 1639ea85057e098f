"""Timing each command with an empty store, and again after one edit to one note."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from benchmarks import measure

# `{code}` is a file of code, and `{site}` a folder outside the repository.
_COMMANDS = (
    "search how to retry",
    "recall {code}",
    "hook run",
    "check",
    "list",
    "diff HEAD",
    "sync --check",
    "build --site-dir {site}",
)
_ENDS_WELL = (0, 1)  # a check may find something


def runs(
    program: Path, repository: Path, rounds: int
) -> Iterator[tuple[str, dict[str, list[measure.Run]]]]:
    """Yield each command's name, with its runs: cold, after an edit, and with nothing changed."""
    files = _by_size(repository)
    notes = [path for path in files if path.endswith(".md")]
    note = repository / notes[len(notes) // 2]
    code = next(path for path in files if path.endswith((".py", ".go", ".ts", ".rs")))
    original = note.read_bytes()
    site = repository.with_name(f"{repository.name} site")
    for line in _COMMANDS:
        arguments = [word.format(code=code, site=site) for word in line.split()]
        results: dict[str, list[measure.Run]] = defaultdict(list)
        for _ in range(rounds):
            for folder in (site, os.environ["XDG_CACHE_HOME"]):
                shutil.rmtree(folder, ignore_errors=True)
            for state in ("cold", "after one edit", "nothing changed"):
                if state == "after one edit":
                    note.write_bytes(original + b"\n\nOne more sentence.\n")
                run = measure.run([program, *arguments], repository, _event(code), _ENDS_WELL)
                results[state].append(run)
            note.write_bytes(original)
        yield arguments[0], results


def _by_size(repository: Path) -> list[str]:
    """Return the tracked files, the smallest first."""
    listed = subprocess.run(["git", "ls-files", "-z"], cwd=repository, capture_output=True).stdout
    files = [path for path in listed.decode().split("\0") if (repository / path).is_file()]
    return sorted(files, key=lambda path: (repository / path).stat().st_size)


def _event(path: str) -> bytes:
    """Return the hook's input for an edit of a file."""
    event = {"session_id": "s", "tool_name": "Edit", "tool_input": {"file_path": path}}
    return json.dumps(event).encode()
