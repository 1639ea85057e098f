"""Reading git objects through one long-running `git cat-file --batch` process."""

from __future__ import annotations

import errno
import os
import subprocess
import weakref
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from threading import Thread

from learnsite.cache import mark_incomplete
from learnsite.source.git.command import Git

_MAX_MISSES = 20  # in a partial clone, each missing object makes git start a fetch


class Objects:
    """A reader of git objects. Its process starts on the first read, and again after `close`."""

    cache_key = None  # an object's id alone says what it holds

    def __init__(self, git: Git) -> None:
        self._git = git
        self._process: subprocess.Popen[bytes] | None = None
        self._stop_process: Callable[[], object] = lambda: None
        self._last = ("", b"")  # cached, since callers get a file's size just before its content
        self._misses = 0

    def read(self, object_id: str) -> bytes:
        """Return an object's content, or raise OSError if git lacks it, as a partial clone may."""
        if self._last[0] != object_id:
            try:
                self._last = (object_id, self._fetch(object_id))
            except OSError:
                mark_incomplete()
                raise
        return self._last[1]

    @property
    def has_given_up(self) -> bool:
        """Whether so many objects were missing that optional reading should stop."""
        return self._misses >= _MAX_MISSES

    def read_each(self, object_ids: Sequence[str]) -> Iterator[bytes]:
        """Yield the content of each object, or no bytes if git lacks it.

        A process of its own is asked for all of them at once, so that git reads ahead.
        """
        process = self._git.start("cat-file", "--batch", "--buffer")
        Thread(target=_send, args=(process, object_ids), daemon=True).start()
        try:
            for _ in object_ids:
                content = None if self.has_given_up else self._next_response(process)
                if content is None:
                    mark_incomplete()
                yield content or b""
        finally:
            _stop(process)

    def _fetch(self, object_id: str) -> bytes:
        if self._process is None:
            self._process = self._git.start("cat-file", "--batch")
            self._stop_process = weakref.finalize(self, _stop, self._process)
        assert self._process.stdin is not None
        self._process.stdin.write(os.fsencode(f"{object_id}\n"))
        self._process.stdin.flush()
        content = self._next_response(self._process)
        if content is None:
            raise OSError(errno.ENOENT, "git does not have it here")
        return content

    def _next_response(self, process: subprocess.Popen[bytes]) -> bytes | None:
        assert process.stdout is not None
        header = process.stdout.readline().split()  # the id, the type and the size; or "missing"
        if len(header) != 3 or not header[2].isdigit():
            self._misses += 1
            if not header and process is self._process:  # git has exited
                self.close()
            return None
        content = process.stdout.read(int(header[2]))
        process.stdout.read(1)  # the newline after the content
        return content

    def close(self) -> None:
        self._stop_process()
        self._process = None


def _send(process: subprocess.Popen[bytes], object_ids: Sequence[str]) -> None:
    assert process.stdin is not None
    with suppress(OSError, ValueError), process.stdin:  # the reader may have stopped the process
        process.stdin.write("".join(f"{one}\n" for one in object_ids).encode())


def _stop(process: subprocess.Popen[bytes]) -> None:
    """Kill the process. Closing its input is not enough while a forked worker shares the pipe."""
    process.kill()
    with suppress(OSError), process:  # closes the pipes, and reaps it
        pass
