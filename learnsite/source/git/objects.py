"""Reading git objects through one long-running `git cat-file --batch` process."""

from __future__ import annotations

import errno
import subprocess
import weakref
from collections.abc import Callable
from contextlib import suppress

from learnsite.source.git.command import Git

_MAX_MISSES = 20  # in a partial clone, each missing object makes git start a fetch


class Objects:
    """A reader of git objects. Its process starts on the first read, and again after `close`."""

    def __init__(self, git: Git) -> None:
        self._git = git
        self._process: subprocess.Popen[bytes] | None = None
        self._stop_process: Callable[[], object] = lambda: None
        self._last = ("", b"")  # cached, since callers get a file's size just before its content
        self._misses = 0

    def read(self, object_id: str) -> bytes:
        """Return an object's content, or raise OSError if git lacks it, as a partial clone may."""
        if self._last[0] != object_id:
            self._last = (object_id, self._fetch(object_id))
        return self._last[1]

    @property
    def has_given_up(self) -> bool:
        """Whether so many objects were missing that optional reading should stop."""
        return self._misses >= _MAX_MISSES

    def _fetch(self, object_id: str) -> bytes:
        if self._process is None:
            self._process = self._git.start("cat-file", "--batch")
            self._stop_process = weakref.finalize(self, _stop, self._process)
        requests, responses = self._process.stdin, self._process.stdout
        assert requests is not None
        assert responses is not None
        requests.write(f"{object_id}\n".encode())
        requests.flush()
        header = responses.readline().split()  # the id, the type and the size; or "missing"
        if len(header) != 3 or not header[2].isdigit():
            self._misses += 1
            if not header:  # git has exited
                self.close()
            raise OSError(errno.ENOENT, "git does not have it here")
        content = responses.read(int(header[2]))
        responses.read(1)  # the newline after the content
        return content

    def close(self) -> None:
        self._stop_process()
        self._process = None


def _stop(process: subprocess.Popen[bytes]) -> None:
    """Kill the process. Closing its input is not enough while a forked worker shares the pipe."""
    process.kill()
    with suppress(OSError), process:  # closes the pipes, and reaps it
        pass
