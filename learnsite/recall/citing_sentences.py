"""The sentences in which an entry cites files."""

from __future__ import annotations

from collections.abc import Set
from typing import NamedTuple

from learnsite.cache import cached
from learnsite.catalog.links.link_graph import every_reference, is_in_managed_block
from learnsite.model.catalog import Catalog, Target
from learnsite.model.entry import Entry
from learnsite.text.markdown import tables
from learnsite.text.markdown.parser import plain
from learnsite.text.markdown.slots import Reference
from learnsite.text.strings import shorten

_ROW_LENGTH = 320


class Sentence(NamedTuple):
    path: str  # the cited file
    line: int
    text: str


def sentences(catalog: Catalog, entry: Entry) -> list[Sentence]:
    """Return each sentence that cites a file, once for each file that it cites."""
    cited = {citation.path for citation in catalog.citations.get(entry, ())}
    found: dict[tuple[str, str], Sentence] = {}
    for reference, line in every_reference(entry):
        target = catalog.target(entry, reference.form, reference.target)
        path = _cited_file(reference, target, cited)
        if path and path != entry.source and not is_in_managed_block(entry, reference):
            text = _sentence_around(entry, reference)
            found.setdefault((path, text), Sentence(path, line, text))
    return list(found.values())


def _sentence_around(entry: Entry, reference: Reference) -> str:
    """Return the sentence around a reference, or the whole row if it is in a table."""
    lines = _lines(entry.body)
    line = lines[reference.line] if reference.line < len(lines) else ""
    if reference.target in line and (cells := tables.raw_cells(line, keep_code=True)):
        return shorten(" | ".join(plain(tables.cell_text(cell)) for cell in cells), _ROW_LENGTH)
    return reference.context


@cached  # one body is split for each of its references, and a long table has many
def _lines(text: str) -> list[str]:
    return text.split("\n")


def _cited_file(reference: Reference, target: Target, cited: Set[str]) -> str | None:
    """Return the file that a reference cites, even a deleted one, or None if it cites none."""
    if target.entry is None:
        return next((path for path in (target.file, *target.tried) if path in cited), None)
    # A note such as a skill or a rule gets edited like code, so a mention of its path cites it.
    # An ordinary link to the note does not.
    is_named_by_path = reference.form == "mention" and "." in reference.target.rpartition("/")[2]
    return target.entry.source if is_named_by_path and target.entry.whole_file else None
