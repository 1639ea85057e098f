"""Adding to what someone wrote, and swapping one passage of it."""

from __future__ import annotations

import re

from learnsite.text import blocks
from learnsite.text.outline import Outline, Section
from learnsite.text.words import one_line, outside_code


def contained(text: str) -> str:
    """Text that can open no comment, and so end no block of the file it joins."""
    outline = Outline(f"\n{text.strip()}")
    for number, line in outline.prose():
        outline.lines[number] = outside_code(line, lambda part: part.replace("<!--", "&lt;!--"))
    return "\n".join(outline.lines[1:])


def as_item(text: str) -> list[str]:
    """A list item, which also keeps any heading or open fence of the text inside it."""
    first, *rest = contained(text).split("\n")
    return [f"- {first}", *(f"  {line}" if line.strip() else "" for line in rest)]


def locate(text: str, passage: str, start: int = 0) -> re.Match[str] | None:
    """As whole words, however it is wrapped."""
    pattern = r"\s+".join(map(re.escape, passage.split()))
    return re.compile(rf"(?<!\w){pattern}(?!\w)").search(text, start) if pattern else None


def stated(text: str, passage: str) -> re.Match[str] | None:
    """As a statement of its own: `use tabs` is not stated by `Do not use tabs`."""
    found = locate(text, passage)
    while found:
        before, after = text[text.rfind("\n", 0, found.start()) + 1 : found.start()], text[found.end() :][:1]
        if re.search(r"^[\s>*+-]*$|[.!?:*]\s+$", before) and (after in ("", "\n", ".") or found[0][-1] in ".!?"):
            return found
        found = locate(text, passage, found.start() + 1)
    return None


def swapped(text: str, old: re.Match[str], new: str) -> str:
    """With no new text, a list item that held nothing else goes too."""
    line_start = text.rfind("\n", 0, old.start()) + 1
    lead = text[line_start : old.start()]
    if not new and re.fullmatch(r"\s*([-*+]\s+)?", lead) and text[old.end() : old.end() + 1] == "\n":
        return text[:line_start] + text[old.end() + 1 :]
    indent = "\n  " if re.match(r"\s*[-*+]\s", lead) else "\n"
    return text[: old.start()] + re.sub(r"\n(?=.)", indent, contained(new)) + text[old.end() :]


def add_to(outline: Outline, section: Section, lines: list[str]) -> str:
    """At the end of the section's own text, in place of a `(none)` that stands alone there."""
    end = min(
        (other.start for other in outline.sections if section.start < other.start < section.end), default=section.end
    )
    filled = [number for number in range(section.body, end) if outline.lines[number].strip()]
    if len(filled) == 1 and re.match(r"[-*_\s]*\(none\b", outline.lines[filled[0]], re.IGNORECASE):
        return outline.replaced(filled[0], filled[0] + 1, lines)
    at = filled[-1] + 1 if filled else section.body
    in_list = filled and re.match(r"\s*[-*+]\s|\s\s", outline.lines[filled[-1]])
    crowded = at < len(outline.lines) and outline.lines[at].strip()
    return outline.replaced(at, at, [*([] if in_list else [""]), *lines, *([""] if crowded else [])])


def add_under(text: str, titles: tuple[str, ...], lines: list[str], before: tuple[str, ...] = ()) -> str:
    """Under the last H2 with one of these titles; or under a new one, ahead of any that `before` names."""
    outline = Outline(text)
    if sections := [section for title in titles for section in outline.named(title)]:
        return add_to(outline, max(sections, key=lambda section: section.start), lines)
    later = min((section.start for title in before for section in outline.named(title)), default=None)
    return blocks.insert(outline, [f"## {titles[0]}", "", *lines], later)


def items(text: str) -> list[str]:
    """Each top-level `- ` item, whole and on one line."""
    return [one_line(match[1]) for match in re.finditer(r"(?m)^[-*] (.*(?:\n(?:[ \t].*|(?=\n*[ \t])))*)", text)]
