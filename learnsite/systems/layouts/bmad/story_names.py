"""What the name of a BMAD file, or a heading, says about the story that it belongs to."""

from __future__ import annotations

import re
from typing import NamedTuple

from learnsite.text.paths import name_of, without_extension

# A story's number: `2.10`, `1-4a`, `2.6.1`, `se1-1` or `supp-3`.
_NUMBER = r"(?:[a-z]+\d+|[a-z]+(?=-\d)|\d+[a-z]?)(?:[-._]\d+[a-z]?(?![a-z\d]))+"
_NAME = re.compile(
    rf"(?:(?:story|spec)[-_ .])?(?!epic|sprint|20\d\d-)(?P<number>{_NUMBER})[-_ .]*(?P<rest>.*)",
    re.IGNORECASE,
)
_HEADING = re.compile(
    r"\W*story\s+(?P<number>[\w.-]*\d[\w.-]*?)(\s*[:：—–]|\.? -?)\s*(?P<rest>.+)", re.IGNORECASE
)
_YAML_EXTENSION = re.compile(r"\.ya?ml$", re.IGNORECASE)


class Numbered(NamedTuple):
    number: str  # with dots, or empty if there is none
    rest: str


def stem_of(path: str) -> str:
    return _YAML_EXTENSION.sub("", without_extension(name_of(path)))


def of_name(name: str) -> Numbered:
    """Split a name such as `1-2-log-in` into `1.2` and `log-in`."""
    found = _NAME.fullmatch(name)
    if found is None:
        return Numbered("", name)
    return Numbered(re.sub(r"[-_]", ".", found["number"].lower()), found["rest"])


def of_heading(text: str) -> Numbered:
    """Split a heading such as `Story 1.2: Log in` into `1.2` and `Log in`."""
    found = _HEADING.match(text)
    return Numbered(found["number"], found["rest"]) if found else Numbered("", text)
