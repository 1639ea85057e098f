"""Adding a glossary term, or updating an existing one."""

from __future__ import annotations

import re
from dataclasses import dataclass
from datetime import date

from learnsite.errors import FieldError
from learnsite.systems.rota import knowledge_parser
from learnsite.systems.rota.editing import bullet_edits, topic_edits
from learnsite.systems.rota.editing.validation import one_line_field
from learnsite.text.editing import blocks, wrapping
from learnsite.text.markdown.outline import Outline

# The labels of a term's two lists, as the file spells them.
_ALIASES = "Aliases"
_NOT = "Not"

_PLACEHOLDER = "_(no terms yet"
_TRAILING_COMMENTS = re.compile(r"(\s*<!--.*-->)?\s*$")
_CONTINUES_LIST = re.compile(r"\s+[^\s<*-]")  # indented, and not a comment, label or bullet


@dataclass(frozen=True)
class Term:
    """A glossary term to add or update."""

    name: str
    definition: str | None  # None keeps the existing definition
    aliases: tuple[str, ...] = ()
    unlike: tuple[str, ...] = ()  # the words that it must not be confused with


def with_term(text: str, wanted: Term) -> str:
    """Return the text with the term added in alphabetical order, or updated if it exists."""
    term = _validated(wanted)
    topics = knowledge_parser.topics(text)
    glossary = next((topic for topic in topics if topic.is_glossary), None)
    if glossary is None:
        return topic_edits.with_topic(text, knowledge_parser.GLOSSARY, topics, _new_lines(term))
    existing = next((bullet for bullet in glossary.bullets if bullet.has_title(term.name)), None)
    _refuse_taken_aliases(term, [bullet for bullet in glossary.bullets if bullet is not existing])
    outline = Outline(text)
    if existing:
        return outline.replaced(existing.start, existing.end, _updated_lines(existing.lines, term))
    return _with_new_term(outline, glossary, term)


def _validated(term: Term) -> Term:
    name = one_line_field("name", term.name, forbidden="*")
    definition = term.definition
    if definition is not None:
        definition = one_line_field("definition", definition)
    return Term(
        name=name,
        definition=definition,
        aliases=tuple(one_line_field("alias", word, forbidden=",") for word in term.aliases),
        unlike=tuple(one_line_field("not", word, forbidden=",") for word in term.unlike),
    )


def _refuse_taken_aliases(term: Term, others: list[knowledge_parser.Bullet]) -> None:
    wanted = {alias.lower() for alias in term.aliases}
    for other in others:
        for alias in _list_words(other.lines, _ALIASES):
            if alias.lower() in wanted:
                raise FieldError("alias", f"'{alias.lower()}' belongs to '{other.title}' already.")


def _new_lines(term: Term) -> list[str]:
    if term.definition is None:
        raise FieldError("definition", f"'{term.name}' is a new term, and needs one.")
    lines = [
        f"- **{term.name}** — {term.definition}",
        _list_line(_ALIASES, list(term.aliases) or [knowledge_parser.NO_ALIASES]),
    ]
    if term.unlike:
        lines.append(_list_line(_NOT, list(term.unlike)))
    lines.append(f"  <!-- {date.today()} -->")
    return lines


def _list_line(label: str, words: list[str]) -> str:
    return f"  - **{label}:** {', '.join(words)}"


def _with_new_term(outline: Outline, glossary: knowledge_parser.Topic, term: Term) -> str:
    """Return the text with a new term inserted before the first term that sorts after it."""
    lines = _new_lines(term)
    for other in glossary.bullets:
        if (other.title or "").lower() > term.name.lower():
            return blocks.insert(outline, lines, other.start)
    last = topic_edits.last_nonblank_line(outline, glossary)
    if outline.lines[last].startswith(_PLACEHOLDER):
        return outline.replaced(last, last + 1, lines)
    return topic_edits.with_lines_at_end(outline, glossary, lines)


def _updated_lines(lines: list[str], term: Term) -> list[str]:
    """Return an existing term's lines with any new definition set and the word lists merged.

    All other lines, including the date, are kept.
    """
    if term.definition is not None:
        lines = _with_definition(lines, term.definition)
    for label, words in ((_ALIASES, term.aliases), (_NOT, term.unlike)):
        known = {word.lower() for word in _list_words(lines, label)}
        new = {word.lower(): word for word in words if word.lower() not in known}
        if new:
            lines = _with_list_words(lines, label, list(new.values()))
    return lines


def _with_definition(lines: list[str], definition: str) -> list[str]:
    """Return a term's lines with the definition replaced.

    A later sentence on its own line is someone's addition. It is kept unless the new definition
    contains it.
    """
    statements = list(wrapping.statements(lines, range(bullet_edits.body_length(lines))))
    if any(bullet_edits.body_text(lines[: span.stop]) == definition for span in statements):
        return lines
    first, *added = statements
    revised = bullet_edits.with_replacement(lines[: first.stop], definition)
    for span in added:
        if _joined(lines, span) not in definition:
            revised.extend(lines[span.start : span.stop])
    return revised + lines[statements[-1].stop :]


def _joined(lines: list[str], span: range) -> str:
    return " ".join(lines[number].strip() for number in span)


def _list_span(lines: list[str], label: str) -> range | None:
    """Return the line range of a list such as `**Aliases:**`, which may wrap after a comma."""
    start = next((number for number, line in enumerate(lines) if _has_label(line, label)), None)
    if start is None:
        return None
    end = start + 1
    while end < len(lines) and _list_continues(lines[end - 1], lines[end]):
        end += 1
    return range(start, end)


def _has_label(line: str, label: str) -> bool:
    match = knowledge_parser.TERM_FIELD.match(line)
    return match is not None and match["label"].title() == label


def _list_continues(line: str, next_line: str) -> bool:
    return line.rstrip().endswith(",") and _CONTINUES_LIST.match(next_line) is not None


def _list_words(lines: list[str], label: str) -> list[str]:
    """Return the words in a term's `Aliases` or `Not` list."""
    span = _list_span(lines, label)
    match = knowledge_parser.TERM_FIELD.match(_joined(lines, span)) if span else None
    if match is None:
        return []
    words = map(str.strip, _TRAILING_COMMENTS.sub("", match["value"]).split(","))
    return [word for word in words if word not in ("", knowledge_parser.NO_ALIASES)]


def _with_list_words(lines: list[str], label: str, new: list[str]) -> list[str]:
    """Return a term's lines with words appended to a list, creating the list if needed."""
    span = _list_span(lines, label)
    if span is None:
        aliases = _list_span(lines, _ALIASES)
        at = aliases.stop if aliases else bullet_edits.body_length(lines)
        return [*lines[:at], _list_line(label, new), *lines[at:]]
    last = span[-1]
    head = _TRAILING_COMMENTS.sub("", lines[last])
    comments = lines[last][len(head) :]
    if _list_words(lines, label):
        head = head.removesuffix(",") + ","
    else:
        head = head.removesuffix(knowledge_parser.NO_ALIASES).rstrip()
    return [*lines[:last], f"{head} {', '.join(new)}{comments}", *lines[last + 1 :]]
