"""Current notes whose date for review has come."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import date

from learnsite.model.catalog import Catalog
from learnsite.model.problem import Problem


def find(catalog: Catalog) -> Iterator[Problem]:
    today = date.today().isoformat()
    for entry in catalog.entries:
        if entry.layer == "current" and entry.review and entry.review <= today:
            message = f"It was due for review on {entry.review}."
            remedy = "Verify it, and move the date."
            yield Problem("info", "review-due", entry.source, entry.line, message, remedy)
