"""Pagefind's own program, in the mode that its Python package uses.

In that mode it exchanges JSON messages in base64, each ended by a comma.
That package takes one answer every tenth of a second, which is minutes for a large site.
"""

from __future__ import annotations

import base64
import json
import os
import subprocess
import tempfile
import threading
from concurrent.futures import Future
from contextlib import suppress
from pathlib import Path

from learnsite.errors import LearnsiteError

# Its allocator then gives freed memory back sooner, which takes an eighth off its peak.
_LESS_MEMORY = {"_RJEM_MALLOC_CONF": "narenas:1,dirty_decay_ms:1000"}
_READ_BYTES = 2**20
_KILLED = -9  # the status of a process that got SIGKILL


class Pagefind:
    """One run of the program, which builds one index while this process goes on."""

    def __init__(self) -> None:
        from pagefind.service import get_executable

        executable = get_executable()
        if executable is None:
            raise LearnsiteError(
                "Pagefind is missing. Install it with: pip install 'pagefind[bin]'"
            )
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        self._process = subprocess.Popen(
            [executable, "--service"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            cwd=Path(executable).parent,  # where no pagefind.yml of the user's is picked up
            env=_LESS_MEMORY | dict(os.environ),
        )
        self._failure: Future[str | None] = Future()
        listener = threading.Thread(
            target=lambda: self._failure.set_result(self._listen()), daemon=True
        )
        listener.start()
        self._send(type="NewIndex", config={"force_language": "en"})

    def add(self, name: str, html: str) -> None:
        """Send a file to be indexed."""
        self._send(type="AddFile", index_id=0, file_path=name, file_contents=html)

    def write(self, folder: Path) -> None:
        """Ask for the index to be written, without waiting for that."""
        self._send(type="WriteFiles", index_id=0, output_path=str(folder.resolve()))

    def wait(self) -> None:
        """Wait until the index is written, and end the program."""
        failure = self._failure.result()
        self.close()
        if failure is not None:
            raise LearnsiteError(f"Pagefind could not build the search index: {failure}")

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()

    def close(self) -> None:
        self.stop()
        self._failure.result()  # the listener has let go of its files
        self._errors.close()
        with suppress(OSError), self._process:  # closes the pipes, and reaps it
            pass

    def _send(self, **payload: object) -> None:
        assert self._process.stdin
        message = json.dumps({"message_id": 0, "payload": payload})
        with suppress(OSError):  # it has ended, and `wait` says why
            self._process.stdin.write(base64.b64encode(message.encode()) + b",")
            self._process.stdin.flush()

    def _listen(self) -> str | None:
        """Read its answers until the index is written, and return what went wrong, if anything."""
        assert self._process.stdout
        rest = b""
        while chunk := os.read(self._process.stdout.fileno(), _READ_BYTES):
            *answers, rest = (rest + chunk).split(b",")
            for answer in answers:
                with suppress(ValueError):  # a remark of its own
                    payload = json.loads(base64.b64decode(answer.rpartition(b"\n")[2]))["payload"]
                    if payload["type"] in ("WriteFiles", "Error"):
                        return str(payload["message"]) if "message" in payload else None
        return self._why_it_ended()

    def _why_it_ended(self) -> str:
        status = self._process.wait()
        self._errors.seek(0)
        if said := self._errors.read().decode(errors="replace").strip():
            return said
        if status == _KILLED:
            return "it was killed. Is memory short?"
        return f"it ended with status {status}."
