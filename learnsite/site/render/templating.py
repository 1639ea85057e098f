"""The Jinja environment that renders page content. The theme supplies the layout around it."""

from __future__ import annotations

from datetime import date
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from learnsite.cache import cached
from learnsite.catalog import tickets
from learnsite.model.details import Knowledge, Learning, LedgerPeriod, Ticket
from learnsite.model.entry import Entry
from learnsite.model.hosts import AGENTS
from learnsite.model.kinds import KINDS, Kind
from learnsite.site import labels
from learnsite.site.page import Overrides
from learnsite.site.parts import events
from learnsite.site.render.inline import inline_html, title_html
from learnsite.text.strings import count, shorten

TEMPLATES = Path(__file__).parent.with_name("templates")


def _kind_of(entry: Entry) -> Kind:
    return KINDS[entry.kind]


@cached  # so that `serve` compiles the templates only once
def environment(overrides: Overrides, today: date) -> Environment:
    """Return the Jinja environment. A user's template in `learnsite/` replaces the built-in."""
    env = Environment(
        loader=FileSystemLoader([*overrides.folders, TEMPLATES]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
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
    # These test the type of an entry's details, as in `entry.details is ticket`.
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
