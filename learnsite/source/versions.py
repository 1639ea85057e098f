"""Caching what is read from files, without reading them to find the key."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass, field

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
