"""The knowledge map as the specification writes it."""

from __future__ import annotations

from learnsite.source.paths import without_extension
from learnsite.text import blocks
from learnsite.text.index_items import DASH
from learnsite.text.index_links import encode_target
from learnsite.text.words import as_label

MARKER_NAME = "wiki:index"
MARKERS = blocks.Markers(f"<!-- {MARKER_NAME}:start -->", f"<!-- {MARKER_NAME}:end -->")


def exact(summaries: dict[str, str]) -> list[str]:
    """Return the lines that stand between the markers."""
    root = min(summaries, default=".atl").partition("/")[0]
    items = [item_line(path, summaries[path]) for path in sorted(summaries, key=file_name)]
    return [
        "## 📚 Knowledge map",
        "",
        f"Knowledge lives in `{root}/wiki/` (current truth, topic-organized) "
        f"and `{root}/journal/` (historical record, date-based).",
        "",
        "**Wiki topics:**",
        *items,
        "",
        "**Discipline:** Before working on a topic, scan this list. "
        "If a topic looks relevant, read the page.",
    ]


def file_name(path: str) -> str:
    """Return a page's path below its wiki folder."""
    return path.split("/", 2)[2]


def item_line(path: str, summary: str, bullet: str = "- ", dash: str = DASH) -> str:
    """Return the line for one page."""
    label = blocks.inert(as_label(without_extension(file_name(path))), imports=True)
    item = f"{bullet}[{label}]({encode_target(path)})"
    return f"{item}{dash}{summary}" if summary else item


def is_topics_heading(line: str) -> bool:
    """Return whether this is the line that the specification puts above the list."""
    return "wiki topics" in line.lower()
