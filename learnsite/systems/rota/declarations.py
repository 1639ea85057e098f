"""Adding a decision, and marking the one that it supersedes."""

from __future__ import annotations

import re
from dataclasses import dataclass
from datetime import date

from learnsite.errors import UsageError
from learnsite.systems.rota import decisions
from learnsite.systems.rota.curation import one_line_field, paths_comment, with_topic
from learnsite.text import blocks
from learnsite.text.outline import Outline


@dataclass(frozen=True)
class Decision:
    topic: str
    title: str
    rule: str
    why: str
    forbids: str
    permits: str
    paths: tuple[str, ...] = ()
    supersedes: str | None = None

    def lines(self) -> list[str]:
        parts = []
        for option, label in (
            ("rule", ""),
            ("why", "*Why.* "),
            ("forbids", "**Forbids.** "),
            ("permits", "**Permits.** "),
        ):
            value = getattr(self, option).strip()
            if not value or re.search(
                r"(?m)^(#|```|~~~|\*+(Why|Forbids|Permits|Status)\.)|<!--", value
            ):
                raise UsageError(
                    f"--{option}: it needs text, with no heading, fence, label or comment in it."
                )
            parts.append(
                f"{label.rstrip()}\n{value}" if label and value.startswith("- ") else label + value
            )
        heading = f"### {one_line_field('--title', self.title)}"
        return "\n\n".join(
            filter(None, [heading, *parts, paths_comment(self.paths), f"<!-- {date.today()} -->"])
        ).split("\n")


def with_decision(text: str, new: Decision) -> str:
    """Newest first in its topic. A title that is there already changes nothing."""
    lines, name = new.lines(), one_line_field("--topic", new.topic)
    if new.supersedes:
        text = _superseded(text, new.supersedes, new.title.strip())
    outline = Outline(text)
    topics = decisions.topics(outline)
    topic = next((one for one in topics if one.name.lower() == name.lower()), None)
    if topic is None:
        return with_topic(text, name, [(one.name, one.start) for one in topics], lines)
    if any(decision.title.lower() == new.title.strip().lower() for decision in topic.decisions):
        return text
    at = topic.decisions[0].start if topic.decisions else topic.end
    return blocks.insert(outline, lines, at if at < len(outline.lines) else None)


def _superseded(text: str, old: str, successor: str) -> str:
    outline = Outline(text)
    found = [
        d
        for topic in decisions.topics(outline)
        for d in topic.decisions
        if d.title.lower() == old.strip().lower()
    ]
    if len(found) != 1 or old.strip().lower() == successor.lower():
        raise UsageError(f"--supersedes: '{old}' does not name one other decision.")
    if found[0].status != "active":
        return text
    comments = (
        token.map
        for token in outline.tokens
        if token.type == "html_block" and token.content.startswith("<!--")
    )
    commented = {number for lines in comments if lines for number in range(*lines)}
    rules = (token.map[0] for token in outline.tokens if token.type == "hr" and token.map)
    end = min(
        (line for line in rules if found[0].start < line < found[0].end), default=found[0].end
    )
    last = max(
        n for n in range(found[0].start, end) if outline.lines[n].strip() and n not in commented
    )
    status = f'*Status.* Superseded {date.today()} by "{decisions.quotable(successor)}".'
    return outline.replaced(last + 1, last + 1, ["", status])
