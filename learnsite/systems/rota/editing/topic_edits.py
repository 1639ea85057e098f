"""Adding a topic to KNOWLEDGE.md or DECISIONS.md, and adding lines to the end of one."""

from __future__ import annotations

from collections.abc import Iterable

from learnsite.systems.rota import decisions, grammar
from learnsite.text.editing import blocks
from learnsite.text.markdown.outline import Outline

_FIRST_TOPICS = ("architecture", "build & tooling")  # rota sorts the others by name


def with_topic(
    text: str, name: str, others: Iterable[grammar.Topic | decisions.Topic], lines: list[str]
) -> str:
    """Return the text with a new topic, before the first of the others that sorts after it."""
    later = (other.start for other in others if _sort_key(other.name) > _sort_key(name))
    return blocks.insert(Outline(text), [f"## {name}", "", *lines], next(later, None))


def last_filled_line(outline: Outline, topic: grammar.Topic) -> int:
    """Return a topic's last line that is not blank, which may be its heading."""
    return max(number for number in range(topic.start, topic.end) if outline.lines[number].strip())


def with_lines_at_end(outline: Outline, topic: grammar.Topic, lines: list[str]) -> str:
    """Return the text with more lines at the end of a topic, between blank lines."""
    at = last_filled_line(outline, topic) + 1
    added = ["", *lines]
    if at == topic.end:  # the topic does not end with a blank line
        added.append("")
    return outline.replaced(at, at, added)


def _sort_key(topic: str) -> tuple[int, str]:
    name = topic.lower()
    rank = _FIRST_TOPICS.index(name) if name in _FIRST_TOPICS else len(_FIRST_TOPICS)
    return rank, name
