"""The table of the files that each agent loads, shown above the list of instruction files."""

from __future__ import annotations

from dataclasses import dataclass, field

from learnsite.model.catalog import Load
from learnsite.model.entry import Entry
from learnsite.model.hosts import AGENTS, When
from learnsite.site.context import Context

_ORDER: tuple[When, ...] = ("always", "by-path", "on-demand")


@dataclass
class File:
    """A row of the table."""

    first: Load  # of the agent that loads it soonest
    entry: Entry | None
    when: dict[str, When] = field(default_factory=dict)  # by agent


def table(site: Context) -> dict[str, object]:
    """Return the table's rows, and the number of tokens that each agent loads in every session."""
    entries = {entry.source: entry for entry in site.catalog.entries if entry.whole_file}
    files: dict[str, File] = {}
    always = dict.fromkeys(AGENTS, 0)
    for load in sorted(site.catalog.loads, key=lambda load: _ORDER.index(load.when)):
        if load.when == "always":
            always[load.agent] += load.tokens
        elif load.path not in entries:  # not published, and not needed for the totals
            continue
        file = files.setdefault(load.path, File(load, entries.get(load.path)))
        file.when[load.agent] = load.when
    return {"files": list(files.values()), "always": always}
