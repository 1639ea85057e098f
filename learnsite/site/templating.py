"""The Jinja environment for the content of our pages. The theme supplies everything around it."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import date
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from learnsite.site import labels
from learnsite.site.markup import inline_html, title_html
from learnsite.text.words import count, shorten

TEMPLATES = Path(__file__).with_name("templates")
ASSETS = Path(__file__).with_name("assets")


def _month(day: str) -> str:
    return f"{date.fromisoformat(day):%b}"


def environment(overrides: Sequence[Path]) -> Environment:
    """A file under `learnsite/` in one of the `overrides` folders replaces ours of that name."""
    env = Environment(
        loader=FileSystemLoader([*overrides, TEMPLATES]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    env.filters.update(title_html=title_html, inline=inline_html, shorten=shorten, counted=count)
    env.filters.update(tone=labels.tone, words=labels.words, rank=labels.rank, month=_month)
    env.globals.update(
        KINDS=labels.KINDS, SECTIONS=labels.SECTIONS, LAYERS=labels.LAYERS, today=date.today().isoformat()
    )
    return env
