"""Formatting search and recall results as text, for a terminal or an agent."""

from __future__ import annotations

from typing import TYPE_CHECKING

from learnsite.text.strings import count

if TYPE_CHECKING:
    from learnsite.recall.index import Hit
    from learnsite.recall.search.run_query import SearchResult

NOTHING_KNOWN = "Nothing is known about that file."

_MAX_SENTENCES = 3  # shown per citing note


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


def recalled(hit: Hit) -> str:
    """Format one recall result: a note that cites the file, or an entry scoped to the file."""
    title = hit["title"]
    if hit["relation"] == "cites":
        return "\n".join([f"Note that cites this file: {title}", *_citing_lines(hit)])
    if hit["kind"] == "instruction":
        return f"Rule for this path: {title} ({hit['source']})\n{hit['body']}".rstrip()
    if hit["kind"] == "decision":
        return f"Decision (hard boundary): {hit['topic']}\n### {title}\n{hit['body']}"
    return f"Knowledge: {hit['topic']}\n- **{title}** — {hit['body']}"


def _citing_lines(hit: Hit) -> list[str]:
    shown = hit["sentences"][:_MAX_SENTENCES]
    lines = [f"- {hit['source']}:{one['line']}: {one['text']}" for one in shown]
    if more := len(hit["sentences"]) - len(shown):
        lines.append(f"- and {count(more, 'more sentence')}")
    return lines
