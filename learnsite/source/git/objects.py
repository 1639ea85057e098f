"""Git's objects, from one `git cat-file --batch` that stays open."""

from __future__ import annotations

import errno
import subprocess
import weakref
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field

from learnsite.model.problem import Refusal
from learnsite.source.files import decode, normalise
from learnsite.source.git.command import Git
from learnsite.source.protocol import MAX_TEXT_BYTES

_MOST_MISSES = 20  # in a partial clone, git starts a process for each in which it tries to fetch


class Objects:
    """The process starts with the first question, and again with the first after `close`."""

    def __init__(self, git: Git) -> None:
        self._git = git
        self._process: subprocess.Popen[bytes] | None = None
        self._end: Callable[[], object] = lambda: None
        self._last = ("", b"")  # a file's size is asked for just before its content
        self._misses = 0

    def read(self, object_id: str) -> bytes:
        """Return an object's content, or raise OSError if git lacks it, as a partial clone may."""
        if self._last[0] != object_id:
            self._last = (object_id, self._fetch(object_id))
        return self._last[1]

    def text(self, object_id: str) -> str | None:
        """Return an earlier version of a note, or None if it cannot be had or is no text."""
        if self._misses >= _MOST_MISSES:
            return None
        try:
            data = self.read(object_id)
            return normalise(decode(data)) if len(data) <= MAX_TEXT_BYTES else None
        except (OSError, Refusal):
            return None

    def _fetch(self, object_id: str) -> bytes:
        if self._process is None:
            self._process = self._git.start("cat-file", "--batch")
            self._end = weakref.finalize(self, _stop, self._process)
        questions, answers = self._process.stdin, self._process.stdout
        assert questions is not None
        assert answers is not None
        questions.write(f"{object_id}\n".encode())
        questions.flush()
        header = answers.readline().split()  # the id, the type and the size; or "missing"
        if len(header) != 3 or not header[2].isdigit():
            self._misses += 1
            if not header:  # it has given up
                self.close()
            raise OSError(errno.ENOENT, "git does not have it here")
        content = answers.read(int(header[2]))
        answers.read(1)  # the line end after it
        return content

    def close(self) -> None:
        self._end()
        self._process = None


def _stop(process: subprocess.Popen[bytes]) -> None:
    """End the process. It would not see its input close while a forked worker holds that too."""
    process.kill()
    with suppress(OSError), process:  # closes the pipes, and reaps it
        pass


@dataclass(frozen=True, slots=True)
class Blob:
    """An earlier text, as an argument for a cached function. It is read only if that runs."""

    id: str
    objects: Objects = field(compare=False)

    def text(self) -> str | None:
        return self.objects.text(self.id)
