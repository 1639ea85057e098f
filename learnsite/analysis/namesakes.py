"""Which of several files with one name a wikilink means: the fewest folders up, then the fewest down."""

from __future__ import annotations

from collections.abc import Iterable

from learnsite.repo.disk import folders_above


class Namesakes:
    def __init__(self, sources: Iterable[str]) -> None:
        below: dict[str, list[str]] = {}
        for source in sorted(sources, key=lambda source: (source.count("/"), source)):
            for folder in folders_above(source):
                found = below.setdefault(folder, [])
                if not found or found[0].count("/") == source.count("/"):
                    found.append(source)
        self._shallowest = {folder: tuple(found) for folder, found in below.items()}

    def nearest(self, origin: str) -> tuple[str, ...]:
        """More than one if they tie."""
        return next((self._shallowest[folder] for folder in folders_above(origin) if folder in self._shallowest), ())
