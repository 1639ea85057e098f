"""Reading the earlier text of a file from git.

To read a whole commit, use a `Revision`. To run readers on earlier texts, use an `Overlay`.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import islice

from learnsite.cache import mark_incomplete
from learnsite.model.history import Commit, FileVersion
from learnsite.model.problem import Refusal
from learnsite.source.files import decode, normalise
from learnsite.source.git.objects import Objects
from learnsite.source.protocol import MAX_TEXT_BYTES, Source


@dataclass(frozen=True, slots=True)
class Blob:
    """One version of a file. It is a cheap cache key, since its text is read only on demand."""

    id: str
    objects: Objects = field(compare=False)

    def text(self) -> str | None:
        """Return the text, or None if git lacks it, or it is too large or not UTF-8."""
        data = self.data()
        try:
            return None if data is None else normalise(decode(data))
        except Refusal:
            return None

    def data(self) -> bytes | None:
        """Return the bytes, or None if git lacks them or they are too many."""
        if self.objects.has_given_up:
            mark_incomplete()
            return None
        try:
            data = self.objects.read(self.id)
        except OSError:
            return None
        return data if len(data) <= MAX_TEXT_BYTES else None


def blob(source: Source, stored: FileVersion) -> Blob:
    """Return the blob for the old or the new side of a `FileChange`."""
    return Blob(stored.blob, source.objects)


def data_of_each(blob_ids: Sequence[str], objects: Objects) -> Iterator[bytes]:
    """Yield the bytes of many blobs. One that `Blob.data` cannot give is empty."""
    return (data if len(data) <= MAX_TEXT_BYTES else b"" for data in objects.read_each(blob_ids))


def versions(source: Source, path: str, limit: int | None = None) -> Iterator[tuple[Commit, Blob]]:
    """Yield the committed versions of a file, and then those under each of its later names.

    For each name, the newest comes first, and there are at most `limit`.
    """
    history = source.log.history
    for name in (path, *history.later_names.get(path, ())):
        edits = history.edits.get(name, ())
        written = ((edit.commit, blob(source, edit.new)) for edit in edits if edit.new)
        yield from islice(written, limit)
