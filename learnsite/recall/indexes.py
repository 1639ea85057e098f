"""Searching and recalling in all the repositories of a hub, or in one that is in no hub."""

from __future__ import annotations

import os
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from learnsite.errors import UsageError
from learnsite.recall import meaning
from learnsite.recall.files import meant_file
from learnsite.recall.index import Hit, Index, as_utf8
from learnsite.source.config.hub import Hub
from learnsite.source.config.members import Member
from learnsite.source.config.repository_root import path_inside, umbrella_of

if TYPE_CHECKING:
    from learnsite.recall.meaning.vectors import Vectors
    from learnsite.recall.search.run_query import SearchResult
    from learnsite.source.git.commits import ResolvedCommit


def open_each(
    hub: Hub, names: Collection[str] = (), at: ResolvedCommit | None = None
) -> dict[Member, Index]:
    """Return the index of each repository, or of those named. `at` is for one outside a hub."""

    def opened(member: Member) -> Index:
        index = Index(member.folder, at=at)
        member.refuse_other_root(index.root)
        return index

    indexes = dict(hub.each(opened, names))
    # Most hubs have no notes of their own.
    return {one: index for one, index in indexes.items() if one.name or index.size} or indexes


def search(
    indexes: Mapping[Member, Index], words: str, kinds: tuple[str, ...], limit: int
) -> SearchResult:
    """Return the entries that best match a query. Empty `kinds` means every kind."""
    from learnsite.recall.search import run_query

    words = as_utf8(words)
    for root in sorted((index.root for index in indexes.values()), reverse=True):
        words = words.replace(f"{root}{os.sep}", "")  # notes have relative paths
    vectors, notice = _vectors(indexes, words) if meaning.is_installed() else ({}, None)
    searched = [
        run_query.Searched(member.name or None, index.database, vectors.get(member))
        for member, index in indexes.items()
    ]
    return run_query.search(searched, words, kinds, limit)._replace(notice=notice)


def _vectors(
    indexes: Mapping[Member, Index], words: str
) -> tuple[dict[Member, Vectors], str | None]:
    """Return the vectors of all the indexes. If one has none, return none, and the reason."""
    vectors = {}
    for member, index in indexes.items():
        try:
            vectors[member] = index.vectors_for(words)
        except meaning.MeaningUnavailable as error:
            place = f"In {member.name}: " if member.name else ""
            return {}, f"Searched by words only. {place}{error}"
    return vectors, None


def recall(hub: Hub, typed: str, working: Path) -> list[Hit] | None:
    """Return what a file's own repository knows of it, or None if the file is in none.

    A relative path starts at `working`, or with a member's name, or is the tail of a path.
    """
    member, file = _locate(hub, typed, working) if hub.listed else (hub.own, None)
    index = Index(member.folder if member.name else umbrella_of(member.folder))
    member.refuse_other_root(index.root)
    file = (file or meant_file.find(typed, working, index.root)).resolve()
    if path_inside(file, index.root) is None:
        return None
    return [hit | {"repository": member.name or None} for hit in index.recall(file)]


def _locate(hub: Hub, typed: str, working: Path) -> tuple[Member, Path]:
    """Return the repository that has a file, and the file's path."""
    as_typed = (working / typed).resolve()
    if as_typed.exists() or Path(typed).is_absolute():
        return hub.holding(as_typed) or hub.own, as_typed
    named, rest = hub.split(typed)
    here = hub.holding(working) or hub.own
    # A file that is yet to be made in a folder `web/` here is not one of the member `web`.
    may_be_new_here = here.name and as_typed.parent.is_dir()
    if named and ((named.folder / rest).exists() or not may_be_new_here):
        return named, meant_file.find(rest, named.folder, named.folder)
    if here.name:
        return here, meant_file.find(typed, working, here.folder)
    members = (member for member in hub.sources() if member.name)
    files = ((one, meant_file.find(typed, one.folder, one.folder)) for one in members)
    found = [(member, file) for member, file in files if file.exists()]
    if len(found) > 1:
        listed = ", ".join(f"{one.name}/{path_inside(file, one.folder)}" for one, file in found)
        raise UsageError(f"Several repositories have '{typed}'. Give one of these: {listed}")
    return found[0] if found else (hub.own, as_typed)
