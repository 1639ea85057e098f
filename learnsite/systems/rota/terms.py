"""Adding a glossary term, or adding to one."""

from __future__ import annotations

import re
from dataclasses import dataclass
from datetime import date

from learnsite.errors import UsageError
from learnsite.systems.rota import bullets, grammar
from learnsite.systems.rota.curation import one_line_field, with_topic
from learnsite.text import blocks, wrapping
from learnsite.text.outline import Outline

ALIASES, NOT = "Aliases", "Not"
_NONE = "_none_"
_EMPTY_GLOSSARY = "_(no terms yet"
_TRAILING_COMMENTS = re.compile(r"(\s*<!--.*-->)?\s*$")


@dataclass(frozen=True)
class Term:
    name: str
    definition: str | None  # None keeps the one that is there
    aliases: tuple[str, ...] = ()
    unlike: tuple[str, ...] = ()

    def checked(self) -> Term:
        return Term(
            one_line_field("--name", self.name, "*"),
            None if self.definition is None else one_line_field("--definition", self.definition),
            tuple(one_line_field("--alias", word, ",") for word in self.aliases),
            tuple(one_line_field("--not", word, ",") for word in self.unlike),
        )

    def lines(self) -> list[str]:
        if self.definition is None:
            raise UsageError(f"--definition: '{self.name}' is a new term, and needs one.")
        lines = [
            f"- **{self.name}** — {self.definition}",
            f"  - **{ALIASES}:** {', '.join(self.aliases) or _NONE}",
        ]
        if self.unlike:
            lines.append(f"  - **{NOT}:** {', '.join(self.unlike)}")
        return [*lines, f"  <!-- {date.today()} -->"]


def with_term(text: str, given: Term) -> str:
    """Return the text with a new term in its place, or with an existing one added to."""
    term, topics = given.checked(), grammar.topics(text)
    glossary = next((topic for topic in topics if topic.is_glossary), None)
    if glossary is None:
        return with_topic(
            text, grammar.GLOSSARY, [(topic.name, topic.start) for topic in topics], term.lines()
        )
    same = next(
        (other for other in glossary.bullets if (other.title or "").lower() == term.name.lower()),
        None,
    )
    for other in glossary.bullets:
        taken = set(map(str.lower, _listed(other.lines, ALIASES))).intersection(
            map(str.lower, term.aliases)
        )
        if taken and other is not same:
            raise UsageError(f"--alias: '{taken.pop()}' belongs to '{other.title}' already.")
    outline = Outline(text)
    if same:
        return outline.replaced(same.start, same.start + len(same.lines), _revised(same, term))
    return _inserted(outline, glossary, term)


def _inserted(outline: Outline, glossary: grammar.Topic, term: Term) -> str:
    if later := next(
        (other for other in glossary.bullets if (other.title or "").lower() > term.name.lower()),
        None,
    ):
        return blocks.insert(outline, term.lines(), later.start)
    end = (
        glossary.start
        + 1
        + len(glossary.prose)
        + sum(len(other.lines) for other in glossary.bullets)
    )
    last = max(number for number in range(glossary.start, end) if outline.lines[number].strip())
    if outline.lines[last].startswith(_EMPTY_GLOSSARY):
        return outline.replaced(last, last + 1, term.lines())
    return outline.replaced(
        last + 1, last + 1, ["", *term.lines(), *([""] if last + 1 == end else [])]
    )


def _revised(old: grammar.Bullet, term: Term) -> list[str]:
    """Return the term's lines with the lists merged. Every other line stays, and so does its date."""
    lines = list(old.lines)
    if term.definition is not None:
        lines = _redefined(old, term.definition)
    for label, words in ((ALIASES, term.aliases), (NOT, term.unlike)):
        known = {word.lower() for word in _listed(lines, label)}
        if new := list(
            {word.lower(): word for word in words if word.lower() not in known}.values()
        ):
            lines = _with_listed(lines, label, new)
    return lines


def _redefined(old: grammar.Bullet, definition: str) -> list[str]:
    """A sentence on a line of its own was added by someone, and stays unless the new definition holds it."""
    lines = old.lines
    first, *further = wrapping.statements(lines, range(bullets.body_length(old)))
    if definition in (bullets.words_of(lines[: run.stop]) for run in (first, *further)):
        return list(lines)
    kept = [
        lines[number] for run in further if _joined(lines, run) not in definition for number in run
    ]
    rest = lines[(further or [first])[-1].stop :]
    return [*bullets.with_replacement(lines[: first.stop], definition), *kept, *rest]


def _joined(lines: list[str], run: range) -> str:
    return " ".join(lines[number].strip() for number in run)


def _field(lines: list[str], label: str) -> range | None:
    """Return the lines of a list such as `**Aliases:**`, which may be wrapped after a comma."""
    labelled = (
        n
        for n, line in enumerate(lines)
        if (m := grammar.TERM_FIELD.match(line)) and m[1].title() == label
    )
    start = next(labelled, None)
    if start is None:
        return None
    end = start + 1
    while lines[end - 1].rstrip().endswith(",") and re.match(
        r"\s+[^\s<*-]", "".join(lines[end : end + 1])
    ):
        end += 1
    return range(start, end)


def _listed(lines: list[str], label: str) -> list[str]:
    field = _field(lines, label)
    found = grammar.TERM_FIELD.match(_joined(lines, field)) if field else None
    words = _TRAILING_COMMENTS.sub("", found[2]).split(",") if found else []
    return [word.strip() for word in words if word.strip() not in ("", _NONE)]


def _with_listed(lines: list[str], label: str, new: list[str]) -> list[str]:
    field = _field(lines, label)
    if field is None:
        aliases = _field(lines, ALIASES)
        at = aliases.stop if aliases else bullets.body_length(grammar.Bullet(0, lines))
        return [*lines[:at], f"  - **{label}:** {', '.join(new)}", *lines[at:]]
    last = lines[field[-1]]
    words = _TRAILING_COMMENTS.sub("", last)
    head = (
        words.removesuffix(",") + ","
        if _listed(lines, label)
        else words.removesuffix(_NONE).rstrip()
    )
    return [
        *lines[: field[-1]],
        f"{head} {', '.join(new)}{last[len(words) :]}",
        *lines[field.stop :],
    ]
