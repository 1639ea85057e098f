"""Runs the Pagefind executable in service mode, the mode that its Python package uses.

In that mode, Pagefind exchanges base64-encoded JSON messages, each ended by a comma.
The package's own client reads one response every tenth of a second, which would take minutes
for a large site.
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

# Makes Pagefind's allocator release freed memory sooner, which cuts its peak use by an eighth.
_LESS_MEMORY = {"_RJEM_MALLOC_CONF": "narenas:1,dirty_decay_ms:1000"}
_READ_BYTES = 2**20
_KILLED = -9  # the status of a process that got SIGKILL


class Pagefind:
    """A Pagefind subprocess, which builds one index in the background."""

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
            cwd=Path(executable).parent,  # so that the user's pagefind.yml is not picked up
            env=_LESS_MEMORY | dict(os.environ),
        )
        self._closing = threading.Lock()  # a failed build closes it from two threads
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
        """Ask Pagefind to write the index, and return without waiting."""
        self._send(type="WriteFiles", index_id=0, output_path=str(folder.resolve()))

    def wait(self) -> None:
        """Wait until the index is written, and end the process. Raise if Pagefind failed."""
        failure = self._failure.result()
        self.close()
        if failure is not None:
            raise LearnsiteError(f"Pagefind could not build the search index: {failure}")

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()

    def close(self) -> None:
        self.stop()
        self._failure.result()  # wait until the listener thread is done with the files
        # The `with` closes the pipes, and reaps the process.
        with self._closing, suppress(OSError), self._process:
            self._errors.close()

    def _send(self, **payload: object) -> None:
        assert self._process.stdin
        message = json.dumps({"message_id": 0, "payload": payload})
        with suppress(OSError):  # the process has exited, and `wait` reports why
            self._process.stdin.write(base64.b64encode(message.encode()) + b",")
            self._process.stdin.flush()

    def _listen(self) -> str | None:
        """Read responses until the index is written. Return an error message, or None."""
        assert self._process.stdout
        rest = b""
        while chunk := os.read(self._process.stdout.fileno(), _READ_BYTES):
            *responses, rest = (rest + chunk).split(b",")
            for response in responses:
                with suppress(ValueError):  # skip output that is not a response
                    payload = json.loads(base64.b64decode(response.rpartition(b"\n")[2]))["payload"]
                    if payload["type"] in ("WriteFiles", "Error"):
                        return str(payload["message"]) if "message" in payload else None
        return self._exit_reason()

    def _exit_reason(self) -> str:
        status = self._process.wait()
        self._errors.seek(0)
        if stderr := self._errors.read().decode(errors="replace").strip():
            return stderr
        if status == _KILLED:
            return "it was killed. Is memory short?"
        return f"it ended with status {status}."
