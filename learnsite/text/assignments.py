"""Passwords that have no shape of their own, and are known only by the name of their setting."""

from __future__ import annotations

import re
from collections.abc import Iterator

from learnsite.text.words import lines_with

# A text with none of these words is not searched.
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
# Each pattern lies on one line, and has one of these in it.
_NAMES = ("pass", "pwd", "secret", "_token", "_key", "bearer ", "curl ")
_VARIABLE = (
    r"(?<![\w${-])(?:[A-Z][A-Z0-9\\_]*?)?"
    r"(?:PASSWORD|PASSWD|PASSPHRASE|_PASS|_PWD|SECRET|SECRET\\?_KEY|_TOKEN|API\\?_KEY)"
)
_WORD = r"(?i:(?<![a-z])(?:password|secret|api_key))"
_QUOTED = r"""(?P<quote>["'])(?P<value>[^\n]{1,200}?)(?P=quote)"""
_RANDOM = (  # letters of both cases and digits, not as words have them
    r"(?<!\w)"
    r"(?=[\w!#%+-]{0,200}?\d[A-Za-z])"
    r"(?=[\w!#%+-]{0,200}?[a-z])"
    r"(?=[\w!#%+-]{0,200}?[A-Z])"
    r"(?P<value>[\w!#%+-]{10,200}+)"
    r"(?![(/]|\.\w)"  # not the start of a call, a path or an attribute
)

_PATTERNS = (
    # A variable of the environment, in a shell, a .env file or YAML.
    re.compile(rf"""{_VARIABLE}["']?(?:=| = |: +){_QUOTED}"""),
    re.compile(rf"""{_VARIABLE}(?:=|: +)(?P<value>[^\s"'`]{{1,200}}?)(?=[.,;)]?(?:[\s"'`]|$))"""),
    # In prose, a table, code or a command. Here only a value that looks made up counts.
    re.compile(rf"""(?:{_VARIABLE}|{_WORD})[*`"']*+(?: ?[:=|])?[*`"' ]{{0,5}}+{_RANDOM}"""),
    re.compile(rf"""\bBearer {_RANDOM}"""),
    re.compile(rf"""\bcurl [^\n]{{0,200}}?(?:-u|--user) ["']?[\w.@-]+:{_RANDOM}"""),
    # A connection string, with another of its settings before or after the password.
    re.compile(rf"""; ?(?i:password|pwd) ?= ?{_QUOTED}"""),
    re.compile(r"""; ?(?i:password|pwd) ?= ?(?P<value>[^\s;"'`]{1,200})"""),
    re.compile(r"""\b(?i:password|pwd)=(?P<value>[^\s;"'`]{1,200})(?=; ?[\w ]{2,30}=)"""),
)
# A call, an attribute or a path.
_CODE = re.compile(r"[\w.]+[(\[].*|[A-Za-z_]+(\.[A-Za-z_]\w*)+|[/~.]\S*/.*")
_GAP = re.compile(
    r"\$\{|\{\{|\$\(|<[\w-]+>|\.\.|…|\*\*\*|[-_]xxx+$"
)  # where the real value would go
_PLAIN_WORDS = re.compile(r"[A-Z]?[a-z]+([-_ ][a-z]+)*|[A-Z]+([-_ ][A-Z]+)*")
_PLACEHOLDER_WORD = re.compile(
    r"pass|pwd|secret|token|key|change|replace|dummy|fake|sample|test|here"
    r"|local|dev|admin|root|guest|default",
    re.IGNORECASE,
)
_SAMPLE = re.compile(
    r"(actual|real|my|your|some|secure|strong)[-_]?(password|secret)\d{0,3}", re.IGNORECASE
)
# The words for key, password and token in Chinese, Japanese, Korean and Russian.
_DESCRIPTION = re.compile(
    r"密钥|密码|令牌|金鑰|キー|パスワード|トークン|비밀번호|토큰|ключ|пароль|токен"
)
_HYPHENATED_SENTENCE = re.compile(r"([a-z0-9]{1,12}-){5,}[a-z]+\W?")
_SHORTEST = 6


def find(text: str) -> Iterator[re.Match[str]]:
    """Yield a match for each password, which is its group `value`. Code and samples are none."""
    if not any(hint in text for hint in _HINTS):
        return
    for start, end in lines_with(text, _NAMES):
        for pattern in _PATTERNS:
            yield from filter(_is_literal, pattern.finditer(text, start, end))


def _is_literal(match: re.Match[str]) -> bool:
    value = match["value"]
    if len(value) < _SHORTEST:
        return False
    if _CODE.fullmatch(value) or _GAP.search(value) or _SAMPLE.fullmatch(value):
        return False
    if _DESCRIPTION.search(value):
        return False
    if _PLAIN_WORDS.fullmatch(value):
        if "=" not in match[0]:  # after a colon, they are as likely to describe the setting
            return False
        return not (" " in value or value.isupper() or _PLACEHOLDER_WORD.search(value))
    return not (_HYPHENATED_SENTENCE.fullmatch(value) and _PLACEHOLDER_WORD.search(value))
