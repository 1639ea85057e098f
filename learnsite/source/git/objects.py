"""Git's objects, from one `git cat-file --batch` that stays open."""

from __future__ import annotations

import errno
import subprocess
import weakref
from collections.abc import Callable
from contextlib import suppress

from learnsite.source.git.command import Git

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

    @property
    def has_given_up(self) -> bool:
        """Whether so many objects were missing that optional reading should stop."""
        return self._misses >= _MOST_MISSES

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
