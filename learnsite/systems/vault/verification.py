"""Reading back the notes that closing a session has written."""

from __future__ import annotations

import json
from collections.abc import Iterator
from collections.abc import Set as AbstractSet
from typing import Any
from urllib.parse import unquote

from learnsite.model.catalog import Catalog
from learnsite.model.entry import Entry
from learnsite.source.protocol import Source
from learnsite.text.markdown.document import parse
from learnsite.text.markdown.slots import Reference

_LINK_PROBLEMS = ("dead-link", "ambiguous-link")


def failures(
    source: Source, catalog: Catalog, paths: AbstractSet[str], session: dict[str, Any]
) -> list[str]:
    """Return what is wrong with the notes at these paths.

    Only the links of this session count: a note's older ones are not its fault.
    """
    found = [f"{path} was not written." for path in sorted(paths) if not _is_file(source, path)]
    given = json.dumps(session["signals"], ensure_ascii=False)
    own_lines = {
        (entry.source, line)
        for entry in catalog.entries
        if entry.source in paths
        for line in _lines_of_failed_links(catalog, entry, given)
    }
    own_field = f"session: {json.dumps(session['session_id'])}"  # in each note that it created
    for problem in catalog.problems:
        if problem.path not in paths or problem.code not in _LINK_PROBLEMS:
            continue
        if (problem.path, problem.line) in own_lines or own_field in source.text(problem.path):
            found.append(f"{problem.path}:{problem.line}: {problem.message}")
    return found


def _is_file(source: Source, path: str) -> bool:
    item = source.item(path)
    return item is not None and not item.is_folder


def _lines_of_failed_links(catalog: Catalog, entry: Entry, given: str) -> Iterator[int]:
    """Yield the line of each link that does not resolve, and whose target the given text holds."""
    for line, reference in _references(entry):
        if reference.form == "mention":
            continue
        is_wikilink = reference.form in ("wikilink", "embed")
        typed = reference.target if is_wikilink else unquote(reference.target)
        if typed in given and catalog.target(entry, reference.form, reference.target).fault:
            yield line


def _references(entry: Entry) -> Iterator[tuple[int, Reference]]:
    for reference in parse(entry.notice).references:
        yield entry.line, reference
    for reference in parse(entry.body).references:
        yield entry.body_line + reference.line, reference
