"""Codes such as `:rocket:`. They change only as they are shown, so no anchor depends on them."""

from __future__ import annotations

import re

_CODE = re.compile(r":(?:[a-z][a-z0-9_-]{0,50}|[+-]1|100):")
# Codes may touch each other, but no word or further colon, as in `std::thread::id`.
_CODES = re.compile(rf"(?<![A-Za-z0-9/:])(?:{_CODE.pattern})++(?![A-Za-z0-9:])")


def with_emoji(text: str) -> str:
    """Return the text with the emoji for each code that GitHub knows."""
    if text.count(":") < 2:
        return text
    return _CODES.sub(lambda codes: _CODE.sub(_emoji, codes[0]), text)


def _emoji(code: re.Match[str]) -> str:
    from emoji import emojize  # whose table takes a tenth of a second to load

    return emojize(code[0], language="alias")
