"""`.tickets/<id>/learnings.md`: what a ticket might teach, before anyone has judged it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from learnsite.source.note import Note
from learnsite.text import tables
from learnsite.text.document import parse
from learnsite.text.outline import Outline
from learnsite.text.words import one_line

_PLACEHOLDER = re.compile(
    r"(lesson from:.*|lesson from the \w+ findings above|\(other\))\.?", re.IGNORECASE
)
_CODE_OR_COMMENT = re.compile(r"`[^`]*`|<!--.*?(?:(?P<closed>-->)|\Z)", re.DOTALL)
_CHECKBOX = re.compile(r"^\[[ xX]?\]\s*")
_LESSON_LABEL = re.compile(
    r"^lesson from[^\n]*?(\s[—–]\s|\n\s*)", re.IGNORECASE
)  # filled in after the placeholder
_LABEL = re.compile(
    r"\*\*[^*]{1,20}\*\*:?|\W*(severity|confidence)\b.{0,20}|[\w ]{1,20}:", re.IGNORECASE
)
_NOTHING = re.compile(
    r"[\W_]*(none( found)?|n/a|no( \w+)? (findings?|deviations?))?[\W_]*"
    r"|advisory reviewer verdict:.*|… \(more findings.*|\w[\w ]*: none( — .*)?",
    re.IGNORECASE,
)
_NO_FINDINGS = re.compile(r"[\W_]*no( \w+)? findings?\b", re.IGNORECASE)


def title(note: Note) -> str:
    """The ticket's title, from `# Learnings candidate — <id>: <title>`."""
    return re.sub(
        r"^learnings candidate\s*[—–-]+\s*[^\s:]+:?\s*",
        "",
        parse(note.body).title,
        flags=re.IGNORECASE,
    )


def finding(note: Note) -> str:
    """The line most worth keeping: a filled lesson, a reviewer's finding, an evaluator's, or a deviation."""
    outline = Outline(note.body)
    sections = ("candidate lessons", "reviewer findings", "evaluator findings", "deviations")
    found = [statement for section in sections for statement in _statements(outline, section)]
    # "No findings. Notes: ..." may still hold a lesson, but any real finding comes before it.
    return min(found, key=lambda statement: bool(_NO_FINDINGS.match(statement)), default="")


def _without_comments(text: str) -> str:
    return _CODE_OR_COMMENT.sub(lambda found: "" if found["closed"] else found[0], text)


def _statements(outline: Outline, heading: str) -> Iterator[str]:
    for section in outline.named(heading):
        for index, token in enumerate(outline.tokens):
            if token.map and section.body <= token.map[0] < section.end:
                for line in _lines_of(outline, index, one_a_line=heading == "reviewer findings"):
                    statement = _LESSON_LABEL.sub("", _CHECKBOX.sub("", line.strip(), count=1))
                    statement = one_line(_without_comments(statement))
                    if not any(
                        kind.fullmatch(statement) for kind in (_PLACEHOLDER, _NOTHING, _LABEL)
                    ):
                        yield statement


def _lines_of(outline: Outline, index: int, *, one_a_line: bool) -> list[str]:
    """A paragraph, heading or table row. A reviewer writes one finding a line; elsewhere a line is only wrapped."""
    token, start = outline.tokens[index], (outline.tokens[index].map or [0])[0]
    if token.type == "tr_open" and outline.tokens[index + 1].type == "td_open":
        return [
            max(
                map(tables.cell_text, tables.raw_cells(outline.lines[start], keep_code=True)),
                key=len,
                default="",
            )
        ]
    if token.type not in ("paragraph_open", "heading_open"):
        return []
    text = outline.tokens[index + 1].content
    if token.type == "heading_open":
        return [re.sub(r"^\d+[.)]\s*", "", text)] if len(text.split()) > 2 else []
    return text.split("\n") if one_a_line and not token.level else [text]


def one_finding_a_line(outline: Outline, heading: str) -> str:
    """Reviewers write bare lines, which Markdown would run together."""
    lines = list(outline.lines)
    for section in outline.named(heading):
        for number, line in outline.prose(section.body, section.end):
            lines[number] = (
                f"{line}  " if line[:1].strip() and not line.startswith(("- ", "* ")) else line
            )
    return "\n".join(lines)


def for_display(note: Note) -> str:
    """Without the generator's notice and unfilled placeholders, and with each of a reviewer's findings on its line."""
    outline = Outline(one_finding_a_line(Outline(note.body), "reviewer findings"))
    lines = list(outline.lines)
    for token in outline.tokens:
        if (
            token.type == "blockquote_open"
            and token.map
            and "tkt learn" in outline.text(*token.map)
        ):
            lines[token.map[0] : token.map[1]] = [""] * (token.map[1] - token.map[0])
    for section in outline.named("candidate lessons"):
        for number, line in outline.prose(section.body, section.end):
            item = re.sub(r"^\s*[-*]\s+\[[ xX]?\]\s*", "", line).strip()
            continued = "".join(lines[number + 1 : number + 2]).startswith("  ")
            if _PLACEHOLDER.fullmatch(item) and not (continued or _LESSON_LABEL.match(item)):
                lines[number] = ""
        if not _without_comments("".join(lines[section.body : section.end])).strip():
            lines[section.start] = ""
    return "\n".join(lines)
