"""Adding a decision, and marking the one that it supersedes."""

from __future__ import annotations

import re
from dataclasses import dataclass
from datetime import date

from learnsite.errors import FieldError
from learnsite.systems.rota import decisions
from learnsite.systems.rota.decisions import DecisionSection
from learnsite.systems.rota.editing.topic_edits import with_topic
from learnsite.systems.rota.editing.validation import one_line_field, paths_comment
from learnsite.text.editing import blocks
from learnsite.text.markdown.outline import Outline

# A heading, a fence, a label or a comment would change how rota reads the decision.
_STRUCTURE = re.compile(r"^(#|```|~~~|\*+(Why|Forbids|Permits|Status)\.)|<!--", re.MULTILINE)


@dataclass(frozen=True)
class Decision:
    """A decision that someone wants recorded."""

    topic: str
    title: str
    rule: str
    why: str
    forbids: str
    permits: str
    paths: tuple[str, ...] = ()
    supersedes: str | None = None  # the title of an earlier decision


def with_decision(text: str, new: Decision) -> str:
    """Return the text with `new` first in its topic, unless the topic already has its title."""
    lines = _new_lines(new)
    topic_name = one_line_field("topic", new.topic)
    title = new.title.strip()
    if new.supersedes:
        text = _with_superseded(text, new.supersedes, successor=title)
    outline = Outline(text)
    topics = decisions.topics(outline)
    topic = next(
        (existing for existing in topics if existing.name.lower() == topic_name.lower()), None
    )
    if topic is None:
        return with_topic(text, topic_name, topics, lines)
    if any(decision.title.lower() == title.lower() for decision in topic.decisions):
        return text
    at = topic.decisions[0].start if topic.decisions else topic.end
    return blocks.insert(outline, lines, at if at < len(outline.lines) else None)


def _new_lines(decision: Decision) -> list[str]:
    parts = [
        _validated_text("rule", decision.rule),
        _labelled("*Why.*", _validated_text("why", decision.why)),
        _labelled("**Forbids.**", _validated_text("forbids", decision.forbids)),
        _labelled("**Permits.**", _validated_text("permits", decision.permits)),
    ]
    paragraphs = [f"### {one_line_field('title', decision.title)}", *parts]
    if decision.paths:
        paragraphs.append(paths_comment(decision.paths))
    paragraphs.append(f"<!-- {date.today()} -->")
    return "\n\n".join(paragraphs).split("\n")


def _validated_text(field: str, value: str) -> str:
    text = value.strip()
    if not text or _STRUCTURE.search(text):
        raise FieldError(field, "it needs text, with no heading, fence, label or comment in it.")
    return text


def _labelled(label: str, text: str) -> str:
    is_list = text.startswith("- ")
    return f"{label}\n{text}" if is_list else f"{label} {text}"


def _with_superseded(text: str, old_title: str, successor: str) -> str:
    """Return the text with a "Superseded" status line in the old decision, if still active."""
    outline = Outline(text)
    wanted = old_title.strip().lower()
    found = [
        decision
        for topic in decisions.topics(outline)
        for decision in topic.decisions
        if decision.title.lower() == wanted
    ]
    if len(found) != 1 or wanted == successor.lower():
        raise FieldError("supersedes", f"'{old_title}' does not name one other decision.")
    old = found[0]
    if old.status != decisions.ACTIVE:
        return text
    status = f'Superseded {date.today()} by "{decisions.quotable(successor)}".'
    return _with_status(outline, old, status)


def with_retired(text: str, start: int, reason: str) -> str:
    """Return the text with a "Retired" status line in the decision that starts on this line."""
    outline = Outline(text)
    found = (one for topic in decisions.topics(outline) for one in topic.decisions)
    decision = next(one for one in found if one.start == start)
    return _with_status(outline, decision, f"Retired {date.today()}. {reason}")


def _with_status(outline: Outline, decision: DecisionSection, status: str) -> str:
    at = _last_line_of_prose(outline, decision) + 1
    return outline.replaced(at, at, ["", f"*Status.* {status}"])


def _last_line_of_prose(outline: Outline, decision: DecisionSection) -> int:
    """Return the number of a decision's last line of text.

    Comments, and everything from a horizontal rule onwards, are excluded.
    """
    commented: set[int] = set()
    end = decision.end
    for token in outline.tokens:
        if token.map is None:
            continue
        if token.type == "html_block" and token.content.startswith("<!--"):
            commented.update(range(*token.map))
        elif token.type == "hr" and decision.start < token.map[0] < end:
            end = token.map[0]
    return max(
        number
        for number in range(decision.start, end)
        if outline.lines[number].strip() and number not in commented
    )
