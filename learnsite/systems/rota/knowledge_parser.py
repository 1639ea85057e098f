"""Parsing KNOWLEDGE.md line by line, as rota does.

Code fences have no effect, and a topic or a bullet must start in column 0.
Line numbers count from 0 in this module.
"""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from learnsite.text.markdown.outline import Outline

GLOSSARY = "Glossary"
TOPIC_MARK = "## "
BULLET_MARK = "- "

# A field of a glossary term, such as `  - **Aliases:** slice, segment`.
TERM_FIELD = re.compile(
    r"^\s*(?:-\s+)?\*\*(?P<label>aliases|not):?\*\*:?(?P<value>.*)$", re.IGNORECASE | re.MULTILINE
)
NO_ALIASES = "_none_"

_TITLE = re.compile(
    r"""
    \*\*
    (?P<title>
        (?>
            `[^`]*`         # a code span, which may hold anything
            | [^*]
            | \*(?!\*)      # in older files, a single star
            | \*(?=\*\*)    # which may be the title's last character
        )+?
        | (?: [^*] | \*(?!\*) | \*(?=\*\*) )+?  # or a backtick in it opens no span
    )
    \*\*(?!\*)
    (?:\s*[—–:]\s* | \s+-+\s+ | \s*)  # the separator between the title and the body
    """,
    re.VERBOSE,
)
_MULTILINE_COMMENT = re.compile(r"^<!--(?!.*-->)", re.MULTILINE)
_INDENT = re.compile(r"^( {1,2}|\t)")


@dataclass
class Bullet:
    """A bullet's lines, up to the next bullet or topic, including any prose that follows it."""

    start: int
    lines: list[str]

    @property
    def end(self) -> int:
        return self.start + len(self.lines)

    @property
    def first_line(self) -> str:
        """The first line, without the dash."""
        return self.lines[0].removeprefix(BULLET_MARK).lstrip()

    @property
    def title(self) -> str | None:
        match = _TITLE.match(self.first_line)
        return match["title"].strip() if match else None

    @property
    def text(self) -> str:
        """The text after the title, including metadata comments."""
        first = self.lines[0][body_start(self.lines[0]) :]
        return "\n".join([first, *map(unindented, self.lines[1:])]).rstrip()

    def has_title(self, wanted: str) -> bool:
        """Return whether the bullet's title is `wanted`, ignoring case."""
        title = self.title
        return title.lower() == wanted.lower() if title else False


@dataclass
class Topic:
    """A `##` heading with the prose and bullets below it."""

    name: str
    start: int
    prose: list[str] = field(default_factory=list)  # the lines before its first bullet
    bullets: list[Bullet] = field(default_factory=list)

    @property
    def end(self) -> int:
        return self.bullets[-1].end if self.bullets else self.start + 1 + len(self.prose)

    @property
    def is_glossary(self) -> bool:
        return self.name.lower() == GLOSSARY.lower()


def unindented(line: str) -> str:
    """Return a list item's continuation line without one level of indent."""
    return _INDENT.sub("", line)


def body_start(line: str) -> int:
    """Return the offset of the body in a bullet's first line, after the title and separator."""
    start = len(line) - len(line.removeprefix(BULLET_MARK).lstrip())
    title = _TITLE.match(line, start)
    return title.end() if title else start


def topic_names(text: str) -> list[str]:
    """Return the topic names for a topic list. As in rota, commented-out topics are included."""
    return [topic_name(line) for line in text.split("\n") if line.startswith(TOPIC_MARK)]


def topic_name(heading: str) -> str:
    return heading.removeprefix(TOPIC_MARK).strip()


def topics(text: str) -> list[Topic]:
    """Return the topics with their bullets. Commented-out lines start no topic or bullet."""
    commented = Outline(text).commented if _MULTILINE_COMMENT.search(text) else set()
    found: list[Topic] = []
    for number, line in enumerate(text.split("\n")):
        is_visible = number not in commented
        if is_visible and line.startswith(TOPIC_MARK):
            found.append(Topic(topic_name(line), number))
            continue
        if not found:
            continue
        topic = found[-1]
        if is_visible and _starts_bullet(line, topic):
            topic.bullets.append(Bullet(number, [line]))
        elif topic.bullets:
            topic.bullets[-1].lines.append(line)
        else:
            topic.prose.append(line)
    return found


def _starts_bullet(line: str, topic: Topic) -> bool:
    """Return whether a line starts a bullet. In the glossary, only one with a title does."""
    if not line.startswith(BULLET_MARK):
        return False
    return not topic.is_glossary or line.removeprefix(BULLET_MARK).lstrip().startswith("**")
