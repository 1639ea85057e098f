"""Finding the notes that mean what a new lesson means, for `note add`."""

from __future__ import annotations

from contextlib import suppress
from pathlib import Path

from learnsite.recall import meaning
from learnsite.recall.index import Index
from learnsite.recall.meaning import kept


def nearness(folder: Path, title: str, body: str) -> dict[str, float]:
    """Return how near the nearest notes are, by their ids. With no vectors, there are none."""
    if meaning.is_installed() and kept.vectors_of(folder).exists():
        with suppress(meaning.MeaningUnavailable):
            return Index(folder).nearest(f"{title}\n{body}")
    return {}
