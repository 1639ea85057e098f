"""Codes such as `:rocket:`. They change only as they are shown, so no anchor depends on them."""

from __future__ import annotations

import re

_CODE = re.compile(
    r"(?<![A-Za-z0-9/]):(?:[a-z][a-z0-9_-]{0,50}|[+-]1|100):(?![A-Za-z0-9]+(?!\w*:))"
)


def with_emoji(text: str) -> str:
    """Return the text with the emoji for each code that GitHub knows."""
    return _CODE.sub(_emoji, text) if text.count(":") > 1 else text


def _emoji(code: re.Match[str]) -> str:
    from emoji import emojize  # whose table takes a tenth of a second to load

    return emojize(code[0], language="alias")
