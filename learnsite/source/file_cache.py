"""Caching what is read from files, without reading them to find the key."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field

from learnsite.cache import cached
from learnsite.source.files import decode, normalise
from learnsite.source.protocol import Source


@dataclass(frozen=True, slots=True)
class FileVersion:
    """An argument for a cached function. It equals another while the file is unchanged."""

    path: str
    version: Hashable
    source: Source = field(compare=False)  # through which the function reads the file

    @classmethod
    def of(cls, source: Source, path: str) -> FileVersion:
        """This raises Refusal for a link that leads out of the repository."""
        return cls(path, source.version(path), source)


@cached
def text_of(file: FileVersion) -> str:
    """Return a file's text, with LF line ends and no byte-order mark."""
    return normalise(decode(file.source.read(file.path)))
