"""The implementations of the MCP tools. Each answer is short, and says how to get the rest."""

from __future__ import annotations

import os
import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from pathlib import Path

from learnsite.authoring.add import Request, add
from learnsite.authoring.outcome import Outcome
from learnsite.catalog.diff import difference, difference_report
from learnsite.errors import LearnsiteError, UsageError
from learnsite.recall import format_results, indexes
from learnsite.recall.index import Hit, Index
from learnsite.recall.meaning import twins
from learnsite.source.config.hub import Hub
from learnsite.source.config.members import Member
from learnsite.source.config.project import open_project
from learnsite.source.config.repository_root import path_inside, umbrella_of
from learnsite.source.git.command import Git
from learnsite.text.search_terms import exact_form
from learnsite.text.strings import count, shorten

_ANSWER_LENGTH = 8_000  # characters, which are about 2,000 tokens
_ABOUT_LENGTH = 1_500
_HEADING_LENGTH = 80
_MAX_CHANGES = 15  # per list in the answer of `changes`
_MAX_LISTED = 30  # headings, ids or failed claims


def search(hub: Hub, query: str, kind: str | None, limit: int, repository: str | None) -> str:
    """Return the entries that best match a query, with their ids."""
    if not query.strip():
        raise UsageError("The query is empty. Give a question, a symptom, a name or a few words.")
    searched = indexes.open_each(hub, [repository] if repository else ())
    found = indexes.search(searched, query, (kind,) if kind else (), limit)
    left_out = (problem.message for problem in hub.problems if problem.severity != "info")
    return "\n".join([format_results.results(found, with_ids=True), *left_out])


def recall(hub: Hub, folder: Path, path: str) -> str:
    """Return the entries that apply to or cite a file. A relative path starts at `folder`."""
    if not path.strip() or "\0" in path:
        raise UsageError("Give the path of a file, from the top of the repository.")
    hits = indexes.recall(hub, path, folder)
    if hits is None:
        raise UsageError("That path lies outside the repository.")
    report = format_results.recalled(hits, most_bytes=_ANSWER_LENGTH, with_ids=True)
    return report.text or format_results.NOTHING_KNOWN


def changes(hub: Hub, folder: Path, base: str | None, repository: str | None) -> str:
    """Return how the notes in a work tree have changed since it branched from `base`."""
    if repository:
        folder = hub.named(repository).folder
    elif hub.listed and Git(folder).top is None:
        names = _join_limited([member.name for member in hub.members], ", ")
        raise UsageError(f"Give one of these as `repository`: {names}")
    found = difference.since(open_project(folder).options, base)
    return difference_report.as_text(found, most=_MAX_CHANGES, with_ids=True)


def added(folder: Path, request: Request) -> str:
    """Run `note add`, and return its report."""
    nearness = twins.nearness(folder, request.title, request.body)
    return written(folder, add, request._replace(nearness=nearness))


def written(folder: Path, command: Callable[..., Outcome], *arguments: object) -> str:
    """Run one of the `note` commands, and return its report."""
    outcome = command(open_project(umbrella_of(folder)).options, folder, *arguments, write=True)
    plan = outcome.plan
    problems = list(map(str, plan.problems))
    if plan.refused:
        raise LearnsiteError("\n".join(problems))
    changed = ", ".join(change.path for change in plan.changes)
    return "\n".join([*outcome.lines, f"Changed files: {changed or 'none'}", *problems])


def read(hub: Hub, folder: Path, name: str, section: str | None, offset: int) -> str:
    """Return an entry's text or one section of it, starting `offset` characters into the body."""
    entry = _find_entry(hub, folder, name.strip())
    body = entry["body"]
    start, last = _span_of(section, entry) if section else (0, len(body))
    if offset and offset >= last:
        raise UsageError(f"The offset lies past the end, which is at {last}.")
    start = max(start, offset)
    end = _end_of_part(entry, start, last)

    line = entry["line"]
    if start and entry["body_line"] is not None:
        line = entry["body_line"] + body.count("\n", 0, start)
    source = format_results.in_hub(entry, "source")
    parts = [f"{source}:{line}: {entry['title']} ({format_results.kind_and_status(entry)})"]
    middle = line + body.count("\n", start, end) // 2
    parts.append("\n".join(format_results.warnings(entry, [middle], _MAX_LISTED)))
    if not start:
        parts.append(_truncate(entry["about"].replace("\n\n", "\n"), _ABOUT_LENGTH))
    parts.append(body[start:end].strip("\n"))
    if end < last:
        later = [one for one in entry["sections"] if end <= one["start"] < last]
        choice = f", or with one of these as section: {_headings(later)}" if later else "."
        parts.append(f"[There is more. Read again with offset {end}{choice}]")
    return "\n\n".join(filter(None, parts))


def _find_entry(hub: Hub, folder: Path, name: str) -> Hit:
    """Return the one entry with this id, path or name. Only the index is read, never a file."""
    for members, sought in _places_to_look(hub, folder, name):
        entries = [entry for member in members for entry in _entries_in(member, sought)]
        if len(entries) == 1:
            return entries[0]
        if entries:
            ids = _join_limited([format_results.in_hub(entry, "id") for entry in entries], ", ")
            raise UsageError(f"That names several entries. Read one of them: {ids}")
    raise UsageError("No entry has that id. `search` and `recall` give the ids.")


def _places_to_look(hub: Hub, folder: Path, name: str) -> Iterator[tuple[list[Member], str]]:
    """Yield the repositories in which to look for an entry, the likeliest first, with its name."""
    named, rest = hub.split(name)
    if named:
        yield [named], rest
    yield [hub.holding(folder) or hub.own], name
    # `search` looks in the repository, and `recall` in the rota umbrella above it.
    if umbrella_of(folder) != folder:
        yield [Member("", umbrella_of(folder))], name
    if hub.listed:
        yield list(indexes.open_each(hub)), name


def _entries_in(member: Member, name: str) -> list[Hit]:
    index = Index(member.folder)
    entries = index.read(name) or _entries_at(name, index)
    return [entry | {"repository": member.name} for entry in entries]


def _entries_at(name: str, index: Index) -> list[Hit]:
    """Return the entries in the file `path`, or the entry at `path:line`.

    The path may be absolute.
    """
    path, _, line = name.rpartition(":") if re.search(r":[0-9]{1,9}$", name) else (name, "", "")
    inside = path_inside(Path(os.path.normpath(index.root / path)), index.root)
    entries = [entry for entry in index.read(inside or "") if entry["source"] == inside]
    above = [entry for entry in entries if line and entry["line"] <= int(line)]
    return [max(above, key=lambda entry: entry["line"])] if above else entries


def _span_of(section: str, entry: Hit) -> tuple[int, int]:
    """Return the start and end offsets of a section, including its subsections."""
    for place, one in enumerate(entry["sections"]):
        if exact_form(one["heading"]) == exact_form(section):
            later = entry["sections"][place + 1 :]
            ends = (other["start"] for other in later if other["level"] <= one["level"])
            return one["start"], next(ends, len(entry["body"]))
    raise UsageError(
        f"It has no such section. Its sections: {_headings(entry['sections']) or 'none'}"
    )


def _end_of_part(entry: Hit, start: int, last: int) -> int:
    """Return the offset at which to end one answer, at most `last`.

    A long text is cut at a heading if one is near, or else at the end of a line or a word.
    """
    body: str = entry["body"]
    latest = start + _ANSWER_LENGTH
    if latest >= last:
        return last
    earliest = start + _ANSWER_LENGTH // 2
    headings: list[int] = [0, *(one["start"] for one in entry["sections"])]
    places = (
        headings[bisect_right(headings, latest) - 1],
        body.rfind("\n", start, latest) + 1,
        body.rfind(" ", start, latest) + 1,
    )
    return next((place for place in places if place > earliest), latest)


def _truncate(text: str, length: int) -> str:
    return shorten(text, length)[: 2 * length]  # a long code span is not shortened


def _headings(sections: list[Hit]) -> str:
    return _join_limited([_truncate(one["heading"], _HEADING_LENGTH) for one in sections], " | ")


def _join_limited(names: list[str], separator: str) -> str:
    shown = names[:_MAX_LISTED]
    if more := len(names) - len(shown):
        shown.append(f"and {count(more, 'other')}")
    return separator.join(shown)
