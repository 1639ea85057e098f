"""A section of members as the specification writes it, and the shapes that its lines may take."""

from __future__ import annotations

import re
from dataclasses import dataclass

from learnsite.text import blocks
from learnsite.text.index_links import encode_target, links_on

ARROW = "→ "

_ONLY_ARROW = re.compile(r"\s*(?P<arrow>[-=>→⇒➜—–]*\s*)")
_ENDS_IN_ARROW = re.compile(r"(^|[>→⇒➜])[\s*_]*$")
_CLOSING_MARKS = re.compile(r"[\s*_.]*")
_STARTS_ITEM_OR_ROW = re.compile(r"\s*(?:[-*+]\s|\d+[.)]\s|\|)")


@dataclass(frozen=True, eq=False)
class Form:
    title: str
    folder: str  # where the members lie, beside the owner's file
    preamble: tuple[str, ...] = ()


KNOWLEDGE_BASE = Form("Knowledge Base", "children")
LEARNINGS = Form(
    "Accumulated Learnings",
    "learnings",
    ("(Auto-rebuilt by /save-learnings from learnings/*.md frontmatter. Do not edit by hand.)", ""),
)


def exact(form: Form, summaries: dict[str, str]) -> list[str]:
    """Return the lines of the whole section, as the specification writes it."""
    lines = [f"## {form.title}", "", *form.preamble]
    for link in sorted(summaries):
        lines += entry_lines(link, summaries[link], ARROW)
        lines.append("")
    return lines[:-1]


def entry_lines(link: str, summary: str, arrow: str) -> list[str]:
    """Return a new entry: its heading, its summary if it has one, and its pointer."""
    lines = [heading(link)]
    if summary:
        lines.append(summary_line(summary))
    lines.append(f"{arrow}[Details]({encode_target(link)})")
    return lines


def heading(link: str) -> str:
    """Return the heading that a member gets from its file's name."""
    stem = link.rpartition("/")[2].rpartition(".")[0]
    words = [word[:1].upper() + word[1:] for word in re.split(r"[-_\s]+", stem)]
    return "### " + blocks.inert(" ".join(words))


def summary_line(summary: str) -> str:
    """Return a summary as a line that cannot break the section, or read as an entry of its own."""
    line = blocks.inert(summary)
    if ends_in_pointer(line) or is_listed(line):
        return blocks.inert(blocks.without_local_links(line))
    return line


def pointer_arrow(line: str) -> str | None:
    """Return the arrow, which may be empty, of a line that holds a link and nothing more."""
    links = links_on(line)
    if not links or line[links[0].end :].strip():
        return None
    before = _ONLY_ARROW.fullmatch(line[: links[0].start])
    return before["arrow"] if before else None


def ends_in_pointer(line: str) -> bool:
    """Return whether a line ends in a link that follows an arrow, or stands alone."""
    links = links_on(line)
    if not links or not _CLOSING_MARKS.fullmatch(line[links[-1].end :]):
        return False
    return bool(_ENDS_IN_ARROW.search(line[: links[-1].start]))


def is_listed(line: str) -> bool:
    """Return whether a line is a list item or a table row with a link."""
    return bool(_STARTS_ITEM_OR_ROW.match(line) and links_on(line))
