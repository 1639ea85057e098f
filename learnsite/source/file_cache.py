"""A cache key for a file's content that needs no read, and the cache of file texts."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field

from learnsite.cache import cached
from learnsite.source.files import decode, normalise
from learnsite.source.protocol import Source


@dataclass(frozen=True, slots=True)
class FileKey:
    """A file as the argument of a cached function. Two are equal while the file is unchanged."""

    path: str
    version: Hashable
    source: Source = field(compare=False)  # through which the function reads the file

    @classmethod
    def of(cls, source: Source, path: str) -> FileKey:
        """Return a file's current version, or raise Refusal if it is a link out of the root."""
        return cls(path, source.version(path), source)


@cached
def text_of(file: FileKey) -> str:
    """Return a file's text, with LF line ends and no byte-order mark."""
    return normalise(decode(file.source.read(file.path)))
