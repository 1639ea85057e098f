"""Passwords that have no shape of their own, and are known only by the name of the setting that holds them."""

from __future__ import annotations

import re
from collections.abc import Iterator

_HINTS = (
    "PASS",
    "PWD",
    "SECRET",
    "TOKEN",
    "KEY",
    "assword",
    "Pwd",
    "pwd",
    "secret",
    "api_key",
    "earer ",
    "curl ",
)
_VARIABLE = (
    r"(?<![\w${-])(?:[A-Z][A-Z0-9\\_]*?)?"
    r"(?:PASSWORD|PASSWD|PASSPHRASE|_PASS|_PWD|SECRET|SECRET\\?_KEY|_TOKEN|API\\?_KEY)"
)
_WORD = r"(?i:(?<![a-z])(?:password|secret|api_key))"
_QUOTED = r"""(?P<quote>["'])(?P<value>[^\n]{1,200}?)(?P=quote)"""
_RANDOM = (  # letters of both cases and digits, not as words have them
    r"(?<!\w)(?=[\w!#%+-]{0,200}?\d[A-Za-z])(?=[\w!#%+-]{0,200}?[a-z])(?=[\w!#%+-]{0,200}?[A-Z])(?P<value>[\w!#%+-]{10,200}+)(?![(/]|\.\w)"
)

_PATTERNS = tuple(
    map(
        re.compile,
        (
            # A variable of the environment, in a shell, a .env file or YAML.
            rf"""{_VARIABLE}["']?(?:=| = |: +){_QUOTED}""",
            rf"""{_VARIABLE}(?:=|: +)(?P<value>[^\s"'`]{{1,200}}?)(?=[.,;)]?(?:[\s"'`]|$))""",
            # In prose, a table, code or a command. Here only a value that looks made up counts.
            rf"""(?:{_VARIABLE}|{_WORD})[*`"']*+(?: ?[:=|])?[*`"' ]{{0,5}}+{_RANDOM}""",
            rf"""\bBearer {_RANDOM}""",
            rf"""\bcurl [^\n]{{0,200}}?(?:-u|--user) ["']?[\w.@-]+:{_RANDOM}""",
            # A connection string, with another of its settings before or after the password.
            rf"""; ?(?i:password|pwd) ?= ?{_QUOTED}""",
            r"""; ?(?i:password|pwd) ?= ?(?P<value>[^\s;"'`]{1,200})""",
            r"""\b(?i:password|pwd)=(?P<value>[^\s;"'`]{1,200})(?=; ?[\w ]{2,30}=)""",
        ),
    )
)
_CODE = re.compile(
    r"[\w.]+[(\[].*|[A-Za-z_]+(\.[A-Za-z_]\w*)+|[/~.]\S*/.*"
)  # a call, an attribute or a path
_GAP = re.compile(r"\$\{|\{\{|\$\(|<[\w-]+>|\.\.|…|\*\*\*")  # where the real value would go
_WORDS = re.compile(r"[A-Z]?[a-z]+([-_ ][a-z]+)*|[A-Z]+([-_ ][A-Z]+)*")
_SAYS_SO = re.compile(
    r"pass|pwd|secret|token|key|change|replace|dummy|fake|sample|test|here|local|dev|admin|root|guest|default",
    re.IGNORECASE,
)
_SAMPLE = re.compile(
    r"(actual|real|my|your|some|secure|strong)[-_]?(password|secret)\d{0,3}", re.IGNORECASE
)
_SENTENCE = re.compile(r"([a-z0-9]{1,12}-){5,}[a-z]+\W?")
_SHORTEST = 6


def find(text: str) -> Iterator[re.Match[str]]:
    """Yield a match for each, with the password as its group `value`. Code and placeholders are none."""
    if any(hint in text for hint in _HINTS):
        for pattern in _PATTERNS:
            yield from filter(_is_literal, pattern.finditer(text))


def _is_literal(match: re.Match[str]) -> bool:
    value = match["value"]
    if (
        len(value) < _SHORTEST
        or _CODE.fullmatch(value)
        or _GAP.search(value)
        or _SAMPLE.fullmatch(value)
    ):
        return False
    if _WORDS.fullmatch(
        value
    ):  # after a colon, they are as likely to be a sentence about the setting
        return "=" in match[0] and not (" " in value or value.isupper() or _SAYS_SO.search(value))
    return not (_SENTENCE.fullmatch(value) and _SAYS_SO.search(value))
