"""GitHub's emoji short codes, such as `:rocket:`.

They are replaced only for display, so a heading's anchor never depends on an emoji.
"""

from __future__ import annotations

import re

_CODE = re.compile(r":(?:[a-z][a-z0-9_-]{0,50}|[+-]1|100):")
# Codes may touch each other, but not a word or another colon, as in `std::thread::id`.
_CODES = re.compile(rf"(?<![A-Za-z0-9/:])(?:{_CODE.pattern})++(?![A-Za-z0-9:])")


def with_emoji(text: str) -> str:
    """Return the text with each short code that GitHub knows replaced by its emoji."""
    if text.count(":") < 2:
        return text
    return _CODES.sub(lambda codes: _CODE.sub(_emoji, codes[0]), text)


def _emoji(match: re.Match[str]) -> str:
    from pymdownx import gemoji_db  # a large table, which few notes need

    code = match[0]
    entry = gemoji_db.emoji.get(gemoji_db.aliases.get(code, code), {})
    # `unicode` lacks the joiners and variation selectors, which `unicode_alt` has.
    code_points = entry.get("unicode_alt") or entry.get("unicode")
    if not code_points:  # an unknown code, or one of GitHub's own images, such as `:octocat:`
        return code
    return "".join(chr(int(point, 16)) for point in code_points.split("-"))
