"""Adding a glossary term or a decision."""

from __future__ import annotations

import re
from dataclasses import dataclass
from datetime import date

from learnsite.errors import UsageError
from learnsite.systems.rota import decisions, grammar
from learnsite.systems.rota.curation import one_line_field, paths_comment, with_topic
from learnsite.text import blocks
from learnsite.text.outline import Outline

_ALIASES = re.compile(r"\*\*aliases:\*\*(.*)", re.IGNORECASE)


def with_term(text: str, name: str, definition: str, aliases: tuple[str, ...], unlike: tuple[str, ...]) -> str:
    """A term that is there already is redefined."""
    name = one_line_field("--name", name, "*")
    also, other = (
        [one_line_field(flag, word, ",") for word in words] for flag, words in (("--alias", aliases), ("--not", unlike))
    )
    lines = [
        f"- **{name}** — {one_line_field('--definition', definition)}",
        f"  - **Aliases:** {', '.join(also) or '_none_'}",
    ]
    lines += [f"  - **Not:** {', '.join(other)}"] if other else []
    stamped, topics = [*lines, f"  <!-- {date.today()} -->"], grammar.topics(text)
    glossary = next((topic for topic in topics if topic.is_glossary), None)
    if glossary is None:
        return with_topic(text, grammar.GLOSSARY, [(topic.name, topic.start) for topic in topics], stamped)
    outline, same = Outline(text), None
    for term in glossary.bullets:
        taken = {word.strip().lower() for found in _ALIASES.findall(term.text) for word in found.split(",")}
        if (term.title or "").lower() == name.lower():
            same = term
        elif clash := taken.intersection(map(str.lower, also)):
            raise UsageError(f"--alias: '{clash.pop()}' belongs to '{term.title}' already.")
    if same:  # what was not given stays
        old = {label: line for line in same.lines for label in ("Aliases", "Not") if f"**{label}:**" in line}
        lines[1] = lines[1] if also else old.get("Aliases", lines[1])
        lines += [old["Not"]] if "Not" in old and not other else []
        stamped = [*lines, stamped[-1]]
        length = next((n for n, line in enumerate(same.lines) if n and not line[:1].isspace()), len(same.lines))
        return text if same.lines[: length - 1] == lines else outline.replaced(same.start, same.start + length, stamped)
    if later := next((term for term in glossary.bullets if (term.title or "").lower() > name.lower()), None):
        return blocks.insert(outline, stamped, later.start)
    end = glossary.start + 1 + len(glossary.prose) + sum(len(term.lines) for term in glossary.bullets)
    last = max(number for number in range(glossary.start, end) if outline.lines[number].strip())
    if outline.lines[last].startswith("_(no terms yet"):
        return outline.replaced(last, last + 1, stamped)
    return outline.replaced(last + 1, last + 1, ["", *stamped, *([""] if last + 1 == end else [])])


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
            if not value or re.search(r"(?m)^(#|```|~~~|\*+(Why|Forbids|Permits|Status)\.)|<!--", value):
                raise UsageError(f"--{option}: it needs text, with no heading, fence, label or comment in it.")
            parts.append(f"{label.rstrip()}\n{value}" if label and value.startswith("- ") else label + value)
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
        d for topic in decisions.topics(outline) for d in topic.decisions if d.title.lower() == old.strip().lower()
    ]
    if len(found) != 1 or old.strip().lower() == successor.lower():
        raise UsageError(f"--supersedes: '{old}' does not name one other decision.")
    if found[0].status != "active":
        return text
    prose = [
        n
        for n in range(found[0].start, found[0].end)
        if outline.lines[n].strip() and not outline.lines[n].startswith("<!--")
    ]
    return outline.replaced(
        prose[-1] + 1, prose[-1] + 1, ["", f'*Status.* Superseded {date.today()} by "{successor}".']
    )
