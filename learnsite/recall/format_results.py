"""Formatting search and recall results as text, for a terminal or an agent."""

from __future__ import annotations

import sys
from bisect import bisect_right
from collections.abc import Container, Sequence
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple

from learnsite.text.paths import join
from learnsite.text.strings import count, shorten

if TYPE_CHECKING:
    from learnsite.recall.index import Hit
    from learnsite.recall.search.run_query import SearchResult

NOTHING_KNOWN = "Nothing is known about that file."

_NO_ANSWER = "No results: none of the notes searched seems to answer that."
_BUDGET = 4_000  # bytes of recalled text, which are about 1,000 tokens
_NEAR = 2  # lines
_ROOM_FOR_A_COUNT = 100
_TITLE_LENGTH = 160
_MAX_STALE_IN_RESULT = 2
_MAX_STALE_IN_RECALL = 3


def results(found: SearchResult, *, with_ids: bool = False) -> str:
    """Format search results, with what a reader must know of how the query was read."""
    lines = []
    if found.corrected:
        lines.append(f"Corrected to: {found.corrected}")
    if found.unknown and found.hits and not found.has_meaning:  # meaning needs no shared word
        lines.append(f"No note has: {', '.join(found.unknown)}")
    for hit in found.hits:
        lines.append(_headline(hit) + (_id(hit) if with_ids else ""))
        if hit["excerpt"]:
            lines.append(f"    {hit['excerpt']}")
        lines += (f"    {line}" for line in warnings(hit, [hit["line"]], _MAX_STALE_IN_RESULT))
    if not found.hits:
        lines.append(_NO_ANSWER if found.has_meaning else "No results.")
    if found.notice:
        lines.append(found.notice)
    return "\n".join(lines)


def _headline(hit: Hit) -> str:
    title = " › ".join(filter(None, (hit["title"], hit["section"])))
    return f"{in_hub(hit, 'source')}:{hit['line']}: {title} ({kind_and_status(hit)})"


def in_hub(hit: Hit, field: str) -> str:
    """Return an entry's `source` or `id`. In a hub, it comes after its repository's name."""
    return join(hit.get("repository") or "", hit[field])


def _id(hit: Hit) -> str:
    return f" [id: {in_hub(hit, 'id')}]"


def kind_and_status(entry: Hit) -> str:
    """Return an entry's kind, status and layer, such as "ticket, closed, history".

    The layer is included only if it is history.
    """
    layer = "history" if entry["layer"] == "history" else ""
    return ", ".join(filter(None, (entry["kind"], entry["status"], layer)))


def warnings(hit: Hit, shown_lines: Sequence[int], most: int) -> list[str]:
    """Return a line for each of an entry's failed claims, up to `most` nearest to what is shown."""
    by_distance = sorted(
        hit["stale"], key=lambda claim: min(abs(claim["line"] - line) for line in shown_lines)
    )
    nearest = sorted(by_distance[:most], key=lambda claim: claim["line"])
    lines = [f"stale, line {one['line']}, {one['target']}: {one['evidence']}" for one in nearest]
    if more := len(by_distance[most:]):
        lines.append(f"stale: {count(more, 'more claim')}, which `learnsite check` lists")
    return lines


class Recalled(NamedTuple):
    text: str
    in_full: list[Hit]
    by_title: list[Hit]


def recalled(
    hits: Sequence[Hit],
    *,
    by_title: Container[str] = (),
    most_bytes: int = sys.maxsize,
    with_ids: bool = False,
) -> Recalled:
    """Format the results of `recall`: in full while they fit a budget, and the rest by title.

    The entries whose ids are in `by_title` get only that. Past `most_bytes`, titles are counted.
    """
    parts: list[str] = []
    in_full, rest = [], []
    room = min(_BUDGET, most_bytes - _ROOM_FOR_A_COUNT)
    for hit in hits:
        part = "" if hit["id"] in by_title or room <= 0 else _in_full(hit, with_ids)
        if part and (len(part.encode()) <= room or (not parts and most_bytes >= 2 * _BUDGET)):
            parts.append(part.encode()[: 3 * _BUDGET // 2].decode(errors="ignore"))
            in_full.append(hit)
        else:
            rest.append(hit)
        room -= len(part.encode()) + 2
    room = most_bytes - _ROOM_FOR_A_COUNT - len("\n\n".join(parts).encode())
    titles = [f"- {_title_line(hit, with_ids)}" for hit in rest]
    fitting = bisect_right(list(accumulate(len(one.encode()) + 1 for one in titles)), room)
    if fitting:
        lines = ["These bear on it too:" if parts else "These bear on it:", *titles[:fitting]]
        if more := len(rest) - fitting:
            lines.append(f"- and {count(more, 'other')}, which `learnsite recall` lists")
        parts.append("\n".join(lines))
    return Recalled("\n\n".join(parts), in_full, rest[:fitting])


def _title_line(hit: Hit, with_ids: bool) -> str:
    """Return an entry's place and title. A long note's place is where it mentions the file."""
    line = hit["passages"][0]["line"] if hit["passages"] and not hit["text"] else hit["line"]
    title = shorten(hit["title"], _TITLE_LENGTH)[: 2 * _TITLE_LENGTH]
    return f"{in_hub(hit, 'source')}:{line}: {title}" + (_id(hit) if with_ids else "")


def _in_full(hit: Hit, with_ids: bool) -> str:
    """Format one result: its title, its warnings, its passages about the file, and its gist."""
    shown = [one["line"] for one in hit["passages"]] or [hit["line"]]
    passages = [f"line {one['line']}: {one['text']}" for one in hit["passages"]]
    if len(passages) == 1 and not hit["text"]:  # the heading has its line
        passages = [hit["passages"][0]["text"]]
    text = "\n".join([*passages, hit["text"]])
    # The other claims are in parts of the note that are not shown, so they are only counted.
    near = [
        claim
        for claim in hit["stale"]
        if claim["target"] in text or min(abs(claim["line"] - line) for line in shown) <= _NEAR
    ]
    about = [kind_and_status(hit), hit["scope"] and f"for {hit['scope']}"]
    about.append("in part" if hit["text"] and not hit["is_whole"] else "")
    if elsewhere := len(hit["stale"]) - len(near):
        about.append(f"{count(elsewhere, 'stale claim')} elsewhere")
    heading = f"{_title_line(hit, with_ids)} ({', '.join(filter(None, about))})"
    lines = [*warnings(hit | {"stale": near}, shown, _MAX_STALE_IN_RECALL), *text.splitlines()]
    return "\n".join([heading, *(f"  {line}" for line in lines if line)])
