"""Parsing a candidate file, `.tickets/<id>/learnings.md`: a ticket's unreviewed findings."""

from __future__ import annotations

import re
from collections.abc import Iterator

from learnsite.cache import cached
from learnsite.source.note import Note
from learnsite.text.editing import appending
from learnsite.text.markdown import tables
from learnsite.text.markdown.document import parse
from learnsite.text.markdown.outline import Outline, Section
from learnsite.text.privacy.locate import EMPTY_COMMENT
from learnsite.text.strings import one_line

_LESSONS = "candidate lessons"
_REVIEWER = "reviewer findings"
_SECTIONS_BY_PRIORITY = (_LESSONS, _REVIEWER, "evaluator findings", "deviations")
_GENERATOR = "tkt learn"  # the command that writes these files, which their notice names
_MIN_HEADING_WORDS = 3  # a shorter heading is a label, not a finding

_TITLE_PREFIX = re.compile(r"^learnings candidate\s*[—–-]+\s*[^\s:]+:?\s*", re.IGNORECASE)
_CHECKBOX = re.compile(r"^\[[ xX]?\]\s*")
_BULLET_AND_CHECKBOX = re.compile(r"^\s*[-*]\s+\[[ xX]?\]\s*")
_NUMBERING = re.compile(r"^\d+[.)]\s*")
# A placeholder that the generator writes for someone to fill in.
_PLACEHOLDER = re.compile(
    r"(lesson from:.*|lesson from the \w+ findings above|\(other\))\.?", re.IGNORECASE
)
# The placeholder text before a filled-in lesson, which follows a dash or is on the next line.
_LESSON_LABEL = re.compile(r"^lesson from[^\n]*?(\s[—–]\s|\n\s*)", re.IGNORECASE)
_LABEL = re.compile(
    r"\*\*[^*]{1,20}\*\*:?"  # **Blocking:**
    r"|\W*(severity|confidence)\b.{0,20}"  # **Severity:** high
    r"|[\w ]{1,20}:",  # Notes:
    re.IGNORECASE,
)
_NOTHING_TO_REPORT = re.compile(
    r"[\W_]*(none( found)?|n/a|no( \w+)? (findings?|deviations?))?[\W_]*"  # _None found._
    r"|advisory reviewer verdict:.*"
    r"|… \(more findings.*"
    r"|\w[\w ]*: none( — .*)?",  # Scope: none — checked a.py
    re.IGNORECASE,
)
_NO_FINDINGS = re.compile(r"[\W_]*no( \w+)? findings?\b", re.IGNORECASE)


def new_file(ticket: str, title: str, lesson: str, day: str) -> str:
    """Return a candidate file for one lesson. It counts as current until a person dismisses it."""
    head = f"---\nticket: {ticket}\ngenerated: {day}\nstatus: UNPROMOTED\nlayer: current\n---"
    item = "\n".join(appending.as_item(lesson))
    return f"{head}\n# Learnings candidate — {ticket}: {title}\n\n## Candidate lessons\n\n{item}\n"


def title(note: Note) -> str:
    """Return the ticket's title, from `# Learnings candidate — <id>: <title>`."""
    return _TITLE_PREFIX.sub("", parse(note.body).title)


@cached
def finding(note: Note) -> str:
    """Return the candidate's main finding on one line, or "" if it has none.

    In order of preference: a filled-in lesson, a reviewer finding, an evaluator finding, a
    deviation.
    """
    outline = Outline(note.body)
    # "No findings. Notes: ..." may still contain a lesson, but any real finding is preferred.
    last_resort = ""
    for heading in _SECTIONS_BY_PRIORITY:
        for statement in _statements(outline, heading):
            if not _NO_FINDINGS.match(statement):
                return statement
            last_resort = last_resort or statement
    return last_resort


def _statements(outline: Outline, heading: str) -> Iterator[str]:
    """Yield the statements in the sections with this heading, excluding placeholders and labels."""
    for section in outline.named(heading):
        for text in _texts(outline, section, split_lines=heading == _REVIEWER):
            statement = _CHECKBOX.sub("", text.strip(), count=1)
            statement = _LESSON_LABEL.sub("", statement)
            statement = one_line(statement)
            if not any(
                filler.fullmatch(statement) for filler in (_PLACEHOLDER, _NOTHING_TO_REPORT, _LABEL)
            ):
                yield statement


def _texts(outline: Outline, section: Section, *, split_lines: bool) -> Iterator[str]:
    """Yield the paragraphs, headings and table rows of a section.

    `split_lines` yields each line of a top-level paragraph separately, because reviewers write one
    finding per line. In other sections a line break is only wrapping.
    """
    for token, following in zip(outline.tokens, outline.tokens[1:], strict=False):
        if not (token.map and section.body <= token.map[0] < section.end):
            continue
        if token.type == "tr_open" and following.type == "td_open":
            yield _longest_cell(outline.lines[token.map[0]])
        elif token.type == "heading_open":
            if len(following.content.split()) >= _MIN_HEADING_WORDS:
                yield _NUMBERING.sub("", following.content)
        elif token.type == "paragraph_open":
            if split_lines and token.level == 0:
                yield from following.content.split("\n")
            else:
                yield following.content


def _longest_cell(row: str) -> str:
    cells = tables.raw_cells(row, keep_code=True)
    return max(map(tables.cell_text, cells), key=len, default="")


def with_hard_line_breaks(text: str, heading: str) -> str:
    """Return the text with hard line breaks added in the sections with this heading.

    Reviewers write one finding per line without bullets, which Markdown would join into a
    paragraph.
    """
    outline = Outline(text)
    lines = list(outline.lines)
    for section in outline.named(heading):
        for number, line in outline.prose(section.body, section.end):
            is_bare = line[:1].strip() and not line.startswith(("- ", "* "))
            if is_bare:
                lines[number] = f"{line}  "
    return "\n".join(lines)


@cached
def for_display(note: Note) -> str:
    """Return the body without the generator's notice and unfilled placeholders.

    Each reviewer finding renders on its own line. Removed lines are blanked, so line numbers do not
    change.
    """
    outline = Outline(with_hard_line_breaks(note.body, _REVIEWER))
    lines = list(outline.lines)
    for number in _notice_lines(outline):
        lines[number] = ""
    for section in outline.named(_LESSONS):
        for number, line in outline.prose(section.body, section.end):
            next_line = lines[number + 1] if number + 1 < len(lines) else ""
            if _is_unfilled(line, next_line):
                lines[number] = ""
        remainder = "".join(lines[section.body : section.end])
        if not remainder.replace(EMPTY_COMMENT, "").strip():
            lines[section.start] = ""
    return "\n".join(lines)


def _notice_lines(outline: Outline) -> Iterator[int]:
    for token in outline.tokens:
        if token.type == "blockquote_open" and token.map and _GENERATOR in outline.text(*token.map):
            yield from range(*token.map)


def _is_unfilled(line: str, next_line: str) -> bool:
    """Return whether the line is a placeholder with no lesson on it or under it."""
    item = _BULLET_AND_CHECKBOX.sub("", line).strip()
    if not _PLACEHOLDER.fullmatch(item):
        return False
    return not (next_line.startswith("  ") or _LESSON_LABEL.match(item))
