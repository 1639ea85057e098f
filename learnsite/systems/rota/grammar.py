"""KNOWLEDGE.md, line by line as rota reads it: fences mean nothing here, and only column 0 counts."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass, field

from learnsite.text.outline import Outline
from learnsite.text.words import outside_code

GLOSSARY = "Glossary"
STAMP = re.compile(r"[ \t]*<!--\s*(\d{4}-\d\d-\d\d)((?:\s+\w+:\S+)*)\s*-->")
PATHS = re.compile(r"[ \t]*<!--\s*paths:\s*(.*?)\s*-->")
TERM_FIELD = re.compile(
    r"^\s*(?:-\s+)?\*\*(aliases|not):?\*\*:?(.*)$", re.IGNORECASE | re.MULTILINE
)

_LONG_COMMENT = re.compile(r"^<!--(?!.*-->)", re.MULTILINE)
# A title may hold code spans and, in older files, a single `*`.
_TITLE = re.compile(
    r"\*\*((?:`[^`]*`|[^*]|\*(?!\*)|\*(?=\*\*))+?)\*\*(?!\*)(?:\s*[—–:]\s*|\s+-+\s+|\s*)"
)


@dataclass
class Bullet:
    """Its first line, and all up to the next bullet or topic: loose prose is kept with the bullet above it."""

    start: int
    lines: list[str]

    @property
    def title(self) -> str | None:
        match = _TITLE.match(self.lines[0][2:].lstrip())
        return match[1].strip() if match else None

    @property
    def text(self) -> str:
        """What follows the title, metadata comments included."""
        first = self.lines[0][2:].lstrip()
        match = _TITLE.match(first)
        rest = [re.sub(r"^( {1,2}|\t)", "", line) for line in self.lines[1:]]
        return "\n".join([first[match.end() :] if match else first, *rest]).rstrip()


@dataclass
class Topic:
    name: str
    start: int
    prose: list[str] = field(default_factory=list)  # before its first bullet
    bullets: list[Bullet] = field(default_factory=list)

    @property
    def is_glossary(self) -> bool:
        return self.name.lower() == GLOSSARY.lower()


@dataclass(frozen=True)
class Metadata:
    text: str  # without the comments
    date: str | None
    commit: str | None
    paths: tuple[str, ...] | None  # None when the list is there but invalid


def body_start(line: str) -> int:
    """Return where the body starts in a bullet's first line: after its title and the separator."""
    start = len(line) - len(line[2:].lstrip())
    title = _TITLE.match(line, start)
    return title.end() if title else start


def topic_names(text: str) -> list[str]:
    """Return the topics that rota lists in its block. It sees them inside a comment too."""
    return [line[3:].strip() for line in text.split("\n") if line.startswith("## ")]


def topics(text: str) -> list[Topic]:
    """Return the topics with their bullets. What someone has commented out is neither."""
    commented = Outline(text).commented() if _LONG_COMMENT.search(text) else set()
    found: list[Topic] = []
    for number, line in enumerate(text.split("\n")):
        start = "" if number in commented else line
        if start.startswith("## "):
            found.append(Topic(line[3:].strip(), number))
        elif (
            found
            and start.startswith("- ")
            and (not found[-1].is_glossary or line[2:].lstrip().startswith("**"))
        ):
            found[-1].bullets.append(Bullet(number, [line]))
        elif found:
            (found[-1].bullets[-1].lines if found[-1].bullets else found[-1].prose).append(line)
    return found


def metadata(text: str) -> Metadata:
    """Lift out the stamp and the paths, wherever they stand; a comment in a code span is neither."""
    stamps: list[re.Match[str]] = []
    lists: list[re.Match[str]] = []

    def lift(part: str) -> str:
        stamps.extend(STAMP.finditer(part))
        lists.extend(PATHS.finditer(part))
        return PATHS.sub("", STAMP.sub("", part))

    rest = outside_code(text, lift).rstrip()
    commit = re.search(r"sha:([0-9a-f]{7,40})", stamps[0][2]) if stamps else None
    return Metadata(
        rest,
        stamps[0][1] if stamps else None,
        commit and commit[1],
        _globs(lists[0][1]) if lists else (),
    )


def is_valid_glob(glob: object) -> bool:
    return (
        isinstance(glob, str)
        and bool(re.fullmatch(r"(?!/)([^\[\\]|\[\^?[^\]\\]+\])+", glob))
        and "-->" not in glob
        and ".." not in glob.split("/")
    )


def _globs(typed: str) -> tuple[str, ...] | None:
    try:
        globs = json.loads(typed)
    except (ValueError, RecursionError):
        return None
    return tuple(globs) if isinstance(globs, list) and all(map(is_valid_glob, globs)) else None
