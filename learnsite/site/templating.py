"""The Jinja environment for the content of our pages. The theme supplies everything around it."""

from __future__ import annotations

from collections.abc import MutableMapping
from datetime import date
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from learnsite.cache import cached
from learnsite.site import labels
from learnsite.site.markup import inline_html, title_html
from learnsite.site.page import Overrides
from learnsite.text.words import count, shorten

TEMPLATES = Path(__file__).with_name("templates")
ASSETS = Path(__file__).with_name("assets")


class _Environment(Environment):
    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """Jinja's chain of mappings takes as long to copy as a row of a list takes to render."""
        return {**self.globals, **(d or {})}


def _month(day: str) -> str:
    return f"{date.fromisoformat(day):%b}"


@cached  # a server compiles its templates once
def environment(overrides: Overrides, today: date) -> Environment:
    """A file under `learnsite/` in one of the folders replaces ours of that name."""
    env = _Environment(
        loader=FileSystemLoader([*overrides.folders, TEMPLATES]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    env.filters.update(title_html=title_html, inline=inline_html, shorten=shorten, counted=count)
    env.filters.update(tone=labels.tone, words=labels.words, rank=labels.rank, month=_month)
    env.globals.update(
        KINDS=labels.KINDS, SECTIONS=labels.SECTIONS, LAYERS=labels.LAYERS, today=today.isoformat()
    )
    return env
