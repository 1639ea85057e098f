"""Formatting search and recall results as text, for a terminal or an agent."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from learnsite.text.strings import count

if TYPE_CHECKING:
    from learnsite.recall.index import Hit
    from learnsite.recall.search.run_query import SearchResult

NOTHING_KNOWN = "Nothing is known about that file."

_MAX_SENTENCES = 3  # shown per citing note
_MAX_STALE_IN_RESULT = 2
_MAX_STALE_IN_RECALL = 5


def results(found: SearchResult, *, with_ids: bool = False) -> str:
    """Format search results, preceded by any corrected spelling and unknown words."""
    lines = []
    if found.corrected:
        lines.append(f"Corrected to: {found.corrected}")
    if found.unknown and found.hits:
        lines.append(f"No note has: {', '.join(found.unknown)}")
    for hit in found.hits:
        lines.append(_headline(hit) + (f" [id: {hit['id']}]" if with_ids else ""))
        if hit["excerpt"]:
            lines.append(f"    {hit['excerpt']}")
        lines += (f"    {line}" for line in warnings(hit, [hit["line"]], _MAX_STALE_IN_RESULT))
    if not found.hits:
        lines.append("No results.")
    return "\n".join(lines)


def _headline(hit: Hit) -> str:
    title = " › ".join(filter(None, (hit["title"], hit["section"])))
    return f"{hit['source']}:{hit['line']}: {title} ({kind_and_status(hit)})"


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


def recalled(hit: Hit) -> str:
    """Format one recall result: a note that cites the file, or an entry scoped to the file.

    Its warnings come before its text, since a long text may be cut short.
    """
    title, body = hit["title"], hit["body"]
    if hit["relation"] == "cites":
        heading, text = f"Note that cites this file: {title}", "\n".join(_citing_lines(hit))
    elif hit["kind"] == "instruction":
        heading, text = f"Rule for this path: {title} ({hit['source']})", body
    elif hit["kind"] == "decision":
        heading, text = f"Decision (hard boundary): {hit['topic']}", f"### {title}\n{body}"
    else:
        heading, text = f"Knowledge: {hit['topic']}", f"- **{title}** — {body}"
    shown = [one["line"] for one in hit["sentences"][:_MAX_SENTENCES]] or [hit["line"]]
    return "\n".join([heading, *warnings(hit, shown, _MAX_STALE_IN_RECALL), text]).rstrip()


def _citing_lines(hit: Hit) -> list[str]:
    shown = hit["sentences"][:_MAX_SENTENCES]
    lines = [f"- {hit['source']}:{one['line']}: {one['text']}" for one in shown]
    if more := len(hit["sentences"]) - len(shown):
        lines.append(f"- and {count(more, 'more sentence')}")
    return lines
