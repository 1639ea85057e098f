"""The Jinja environment for the content of our pages. The theme supplies everything around it."""

from __future__ import annotations

from collections.abc import MutableMapping
from datetime import date
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from learnsite.cache import cached
from learnsite.model.details import Knowledge, Learning, LedgerPeriod, Ticket
from learnsite.model.entry import Entry
from learnsite.model.hosts import AGENTS
from learnsite.model.kinds import KINDS, Kind
from learnsite.site import labels
from learnsite.site.page import Overrides
from learnsite.site.parts import events, tickets
from learnsite.site.render.inline import inline_html, title_html
from learnsite.text.words import count, shorten

TEMPLATES = Path(__file__).parent.with_name("templates")


class _Environment(Environment):
    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """Jinja's chain of mappings takes as long to copy as a row of a list takes to render."""
        return {**self.globals, **(d or {})}


def _kind_of(entry: Entry) -> Kind:
    return KINDS[entry.kind]


@cached  # a server compiles its templates once
def environment(overrides: Overrides, today: date) -> Environment:
    """Return an environment in which the user's file under `learnsite/` replaces ours."""
    env = _Environment(
        loader=FileSystemLoader([*overrides.folders, TEMPLATES]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        optimized=False,  # folding constants takes longer than it saves
    )
    env.filters.update(
        amount=labels.amount,
        open_first=tickets.open_first,
        counted=count,
        inline=inline_html,
        progress=labels.progress,
        property_name=labels.property_name,
        rank=labels.rank,
        shorten=shorten,
        sort_of=labels.sort,
        stage=tickets.stage,
        dated=events.dated,
        what=labels.what,
        title_html=title_html,
        tone=labels.tone,
        words=labels.words,
    )
    # These tell what an entry's details are, as in `entry.details is ticket`.
    env.tests.update(
        knowledge=lambda details: isinstance(details, Knowledge),
        learning=lambda details: isinstance(details, Learning),
        ledger_period=lambda details: isinstance(details, LedgerPeriod),
        ticket=lambda details: isinstance(details, Ticket),
    )
    env.globals.update(
        AGENTS=AGENTS,
        WHEN=labels.WHEN,
        KINDS=labels.KINDS,
        LAYERS=labels.LAYERS,
        SECTIONS=labels.SECTIONS,
        kind_of=_kind_of,
        today=today.isoformat(),
    )
    return env
