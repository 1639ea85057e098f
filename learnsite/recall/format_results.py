"""How results read, in a terminal and to an agent."""

from __future__ import annotations

from typing import TYPE_CHECKING

from learnsite.text.words import count

if TYPE_CHECKING:
    from learnsite.recall.index import Hit
    from learnsite.recall.search.searching import Found

NOTHING_KNOWN = "Nothing is known about that file."

_MOST_SENTENCES = 3  # of one note


def results(found: Found, *, with_ids: bool = False) -> str:
    """Return the results of a search, after a line on how the query was taken."""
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
    return f"{hit['source']}:{hit['line']}: {title} ({standing(hit)})"


def standing(entry: Hit) -> str:
    """Return an entry's kind and status, and whether it is history."""
    layer = "history" if entry["layer"] == "history" else ""
    return ", ".join(filter(None, (entry["kind"], entry["status"], layer)))


def recalled(hit: Hit) -> str:
    """Return an entry that bears on a file."""
    title = hit["title"]
    if hit["relation"] == "cites":
        return "\n".join([f"Note that cites this file: {title}", *_citing_lines(hit)])
    if hit["kind"] == "instruction":
        return f"Rule for this path: {title} ({hit['source']})\n{hit['body']}".rstrip()
    if hit["kind"] == "decision":
        return f"Decision (hard boundary): {hit['topic']}\n### {title}\n{hit['body']}"
    return f"Knowledge: {hit['topic']}\n- **{title}** — {hit['body']}"


def _citing_lines(hit: Hit) -> list[str]:
    shown = hit["sentences"][:_MOST_SENTENCES]
    lines = [f"- {hit['source']}:{one['line']}: {one['text']}" for one in shown]
    if more := len(hit["sentences"]) - len(shown):
        lines.append(f"- and {count(more, 'more sentence')}")
    return lines
