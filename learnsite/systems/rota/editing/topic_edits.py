"""Adding a topic to KNOWLEDGE.md or DECISIONS.md, and adding lines to the end of one."""

from __future__ import annotations

from collections.abc import Iterable

from learnsite.systems.rota import decisions, knowledge_parser
from learnsite.text.editing import blocks
from learnsite.text.markdown.outline import Outline

_FIRST_TOPICS = ("architecture", "build & tooling")  # rota sorts the others by name


def with_topic(
    text: str,
    name: str,
    others: Iterable[knowledge_parser.Topic | decisions.Topic],
    lines: list[str],
) -> str:
    """Return the text with a new topic before the first of `others` that sorts after it."""
    later = (other.start for other in others if _sort_key(other.name) > _sort_key(name))
    return blocks.insert(Outline(text), [f"## {name}", "", *lines], next(later, None))


def last_nonblank_line(outline: Outline, topic: knowledge_parser.Topic) -> int:
    """Return the number of a topic's last non-blank line, which may be its heading."""
    return max(number for number in range(topic.start, topic.end) if outline.lines[number].strip())


def with_lines_at_end(outline: Outline, topic: knowledge_parser.Topic, lines: list[str]) -> str:
    """Return the text with `lines` appended to a topic, with a blank line before and after."""
    at = last_nonblank_line(outline, topic) + 1
    added = ["", *lines]
    if at == topic.end:  # the topic does not end with a blank line
        added.append("")
    return outline.replaced(at, at, added)


def _sort_key(topic: str) -> tuple[int, str]:
    name = topic.lower()
    rank = _FIRST_TOPICS.index(name) if name in _FIRST_TOPICS else len(_FIRST_TOPICS)
    return rank, name
