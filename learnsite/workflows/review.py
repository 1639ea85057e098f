"""What waits for a person."""

from __future__ import annotations

from learnsite.model import Catalog, Entry, Waiting


def waiting(catalog: Catalog) -> list[tuple[Entry, Waiting]]:
    """Oldest first."""
    items = [(entry, item) for entry in catalog.entries for item in entry.waiting]
    return sorted(items, key=lambda pair: pair[1].date or pair[0].date or "9")
