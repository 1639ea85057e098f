"""rota's provisional lessons that no agent has used in their first month."""

from __future__ import annotations

from collections.abc import Iterator
from datetime import date, timedelta

from learnsite.model.catalog import Catalog
from learnsite.model.details import Knowledge
from learnsite.model.entry import Entry
from learnsite.model.problem import Problem

_GRACE = timedelta(days=30)


def find(catalog: Catalog) -> Iterator[Problem]:
    last_day = (date.today() - _GRACE).isoformat()
    for entry in catalog.entries:
        if entry.layer == "current" and _is_unused(entry) and (entry.date or "") <= last_day:
            message = f"'{entry.title}' has never been used."
            remedy = "Confirm it, or deprecate it."
            yield Problem("info", "never-hit", entry.source, entry.line, message, remedy)


def _is_unused(entry: Entry) -> bool:
    has_no_hit = isinstance(entry.details, Knowledge) and entry.details.hits == 0
    return has_no_hit and entry.status == "provisional"
