"""Git's objects, from one `git cat-file --batch` that stays open."""

from __future__ import annotations

import errno

from learnsite.source.git import Git


class Objects:
    def __init__(self, git: Git) -> None:
        self._process = git.start("cat-file", "--batch")
        self._last = ("", b"")  # a file's size is asked for just before its content

    def read(self, object_id: str) -> bytes:
        """Return an object's content, or raise OSError if git lacks it, as a partial clone may."""
        if self._last[0] != object_id:
            self._last = (object_id, self._fetch(object_id))
        return self._last[1]

    def _fetch(self, object_id: str) -> bytes:
        questions, answers = self._process.stdin, self._process.stdout
        assert questions is not None
        assert answers is not None
        questions.write(f"{object_id}\n".encode())
        questions.flush()
        header = answers.readline().split()  # the id, the type and the size; or "missing"
        if len(header) != 3:
            raise OSError(errno.ENOENT, "git does not have it here")
        content = answers.read(int(header[2]))
        answers.read(1)  # the line end after it
        return content

    def close(self) -> None:
        self._process.communicate()
