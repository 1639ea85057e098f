"""Choosing the nearest of several files that have the same name."""

from __future__ import annotations

from collections.abc import Iterable

from learnsite.text.paths import folders_above


class SameNameFiles:
    """Files that have the same name. The nearest is the fewest folders up, then the fewest down."""

    def __init__(self, sources: Iterable[str]) -> None:
        below: dict[str, list[str]] = {}
        for source in sorted(sources, key=lambda source: (source.count("/"), source)):
            for folder in folders_above(source):
                found = below.setdefault(folder, [])
                if not found or found[0].count("/") == source.count("/"):
                    found.append(source)
        self._shallowest = {folder: tuple(found) for folder, found in below.items()}

    def nearest(self, origin: str) -> tuple[str, ...]:
        """Return the files nearest to `origin`: one, several if they tie, or none."""
        for folder in folders_above(origin):
            if folder in self._shallowest:
                return self._shallowest[folder]
        return ()
