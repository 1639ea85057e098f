"""The results of `recall`: their text, and their order. The hook imports this module."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import Any

from learnsite.model.kinds import KINDS

Hit = dict[str, Any]

DEMANDS = re.compile(
    r"\b(must|never|always|do not|don['’]t|avoid|make sure|be careful|beware)\b", re.IGNORECASE
)
INSTRUCTS = re.compile(
    rf"{DEMANDS.pattern}|\b(should|instead|prefer|only|requires?|required)\b"
    r"|(^|[.:] )\W*(use|keep|run|call|add|check|update|put|set|pass|send|write) ",
    re.IGNORECASE,
)
_MAX_PASSAGES = 3  # of one note
_BRIEF = 200  # characters; of a longer passage that only describes, a sentence is enough
_SURVEY = 12  # files; a note that mentions more is about none of them in particular
_WILDCARD = re.compile(r"[*?]")


def completed(hit: Hit, scopes: Sequence[str], mentions: Sequence[Sequence[Any]]) -> Hit:
    """Return the result for an entry, given its globs that cover a file and its mentions of it.

    `hit` has the entry's `gist`, `is_whole` and `breadth`, and each mention is a `Mention`.
    """
    hit = dict(hit)
    gist, breadth = hit.pop("gist"), hit.pop("breadth")
    is_whole = hit["is_whole"] = bool(hit["is_whole"])
    scope = min(scopes, key=rank_of_scope, default=None)
    is_by_name = bool(mentions) and all(by_name for *_, by_name in mentions)
    is_minor = KINDS[hit["kind"]].is_secondary and scope is None
    if breadth > _SURVEY and not (scope or is_whole) and mentions:
        gist = ""  # it is about something else
    most = 0 if is_whole else 1 if is_minor or is_by_name else _MAX_PASSAGES
    shown = _best(mentions, most, is_lesson=hit["kind"] == "knowledge")
    passages = [{"line": line, "text": text} for line, text in shown if text not in gist]
    return hit | {
        "relation": "cites" if scope is None else "scoped",
        "scope": scope,
        "body": hit["body"].strip() if scope else "",
        "text": gist,
        "passages": passages,
        "sentences": [{"line": line, "text": sentence} for _, line, sentence, *_ in mentions],
        "rank": _rank(scope, len(mentions), breadth, is_by_name=is_by_name, is_minor=is_minor),
    }


def in_order(hits: Iterable[Hit]) -> list[Hit]:
    """Return results with the most specific first, and without their ranks."""
    ordered = sorted(hits, key=lambda hit: hit["rank"])
    return [{name: value for name, value in hit.items() if name != "rank"} for hit in ordered]


def _rank(
    scope: str | None, mentions: int, breadth: int, *, is_by_name: bool, is_minor: bool
) -> tuple[int, ...]:
    """Return a result's sort key.

    The order is: scoped to this very file; about a few files, this one among them; scoped by a
    glob, the narrowest first; about many files; plain documents.
    """
    ranks = [rank_of_scope(scope)] if scope else []
    if mentions and breadth <= _SURVEY and not is_minor:
        ranks.append((1, is_by_name, breadth, -mentions))
    return min(ranks, default=(3 + is_minor, is_by_name, -mentions, breadth))


def rank_of_scope(glob: str) -> tuple[int, ...]:
    """Return a glob's sort key. It is narrower the more folders it starts with and spells out."""
    if not _WILDCARD.search(glob.removeprefix("**/")):
        return (0,)
    return 2, -_WILDCARD.split(glob)[0].count("/"), -len(re.sub(r"[*?/]", "", glob))


def _best(
    mentions: Sequence[Sequence[Any]], most: int, *, is_lesson: bool
) -> list[tuple[int, str]]:
    """Return the line and text of a few passages, in line order. Instructions are chosen first."""
    lines = {}
    for _, line, sentence, passage, _ in reversed(mentions):
        is_needed = is_lesson or len(passage) <= _BRIEF or INSTRUCTS.search(passage)
        lines[passage if is_needed else sentence] = line
    ranked = sorted(lines, key=lambda passage: (not INSTRUCTS.search(passage), lines[passage]))
    return sorted((lines[passage], passage) for passage in ranked[:most])
