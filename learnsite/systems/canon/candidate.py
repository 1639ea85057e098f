"""`.tickets/<id>/learnings.md`: what a ticket might teach, before anyone has judged it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from learnsite.repo.tree import Note
from learnsite.text.document import parse
from learnsite.text.outline import Outline
from learnsite.text.words import one_line

_PLACEHOLDER = re.compile(r"(lesson from:.*|lesson from the \w+ findings above|\(other\))\.?", re.IGNORECASE)
_CHECKBOX = re.compile(r"\[[ xX]?\]\s*")
_NOTHING = re.compile(
    r"[\W_]*(none|n/a|no( \w+)? (findings?|deviations?))?[\W_]*"
    r"|advisory reviewer verdict:.*|… \(more findings.*|\w[\w ]*: none( — .*)?",
    re.IGNORECASE,
)
_NO_FINDINGS = re.compile(r"[\W_]*no( \w+)? findings?\b", re.IGNORECASE)


def title(note: Note) -> str:
    """The ticket's title, from `# Learnings candidate — <id>: <title>`."""
    return re.sub(r"^learnings candidate\s*[—–-]+\s*[^\s:]+:?\s*", "", parse(note.body).title, flags=re.IGNORECASE)


def finding(note: Note) -> str:
    """The line most worth keeping: a filled lesson, a reviewer's finding, an evaluator's, or a deviation."""
    outline = Outline(note.body)
    sections = ("candidate lessons", "reviewer findings", "evaluator findings", "deviations")
    found = [statement for section in sections for statement in _statements(outline, section)]
    # "No findings. Notes: ..." may still hold a lesson, but any real finding comes before it.
    return min(found, key=lambda statement: bool(_NO_FINDINGS.match(statement)), default="")


def _statements(outline: Outline, heading: str) -> Iterator[str]:
    for section in outline.named(heading):
        for index, token in enumerate(outline.tokens):
            if token.type == "paragraph_open" and token.map and section.body <= token.map[0] < section.end:
                text = re.sub(r"<!--.*?-->(?![^`]*`)", "", outline.tokens[index + 1].content, flags=re.DOTALL)
                # A reviewer writes one finding a line; elsewhere a line may only be wrapped.
                for line in text.split("\n") if heading == "reviewer findings" and not token.level else [text]:
                    statement = _CHECKBOX.sub("", one_line(line), count=1) if line.startswith("[") else one_line(line)
                    if not (_PLACEHOLDER.fullmatch(statement) or _NOTHING.fullmatch(statement)):
                        yield statement


def one_finding_a_line(outline: Outline, heading: str) -> str:
    """Reviewers write bare lines, which Markdown would run together."""
    lines = list(outline.lines)
    for section in outline.named(heading):
        for number, line in outline.prose(section.body, section.end):
            lines[number] = f"{line}  " if line[:1].strip() and not line.startswith(("- ", "* ")) else line
    return "\n".join(lines)


def for_display(note: Note) -> str:
    """Without the generator's notice and unfilled placeholders, and with each of a reviewer's findings on its line."""
    outline = Outline(one_finding_a_line(Outline(note.body), "reviewer findings"))
    lines = list(outline.lines)
    for token in outline.tokens:
        if token.type == "blockquote_open" and token.map and "tkt learn" in outline.text(*token.map):
            lines[token.map[0] : token.map[1]] = [""] * (token.map[1] - token.map[0])
    for section in outline.named("candidate lessons"):
        for number, line in outline.prose(section.body, section.end):
            if _PLACEHOLDER.fullmatch(re.sub(r"^\s*[-*]\s+\[[ xX]?\]\s*", "", line).strip()):
                lines[number] = ""
        if not re.sub(r"<!--.*?-->", "", "".join(lines[section.body : section.end])).strip():
            lines[section.start] = ""
    return "\n".join(lines)
