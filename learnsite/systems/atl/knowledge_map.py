"""The knowledge map in CLAUDE.md or AGENTS.md: one line for each wiki page."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

from learnsite.model.edit import Edit
from learnsite.source.note import Note
from learnsite.source.paths import is_markdown
from learnsite.source.tree import Tree
from learnsite.systems import instructions, sources
from learnsite.systems.atl import pages
from learnsite.systems.atl.links import LINK, decode_target, encode_target
from learnsite.systems.notes import key_below
from learnsite.text import blocks, wrapping
from learnsite.text.outline import Outline
from learnsite.text.prose import is_placeholder
from learnsite.text.words import as_label, one_line

BLOCK = "knowledge-map"
MARKER_NAME = "wiki:index"
MARKERS = blocks.Markers(f"<!-- {MARKER_NAME}:start -->", f"<!-- {MARKER_NAME}:end -->")

_REMARK = r"(?:\s*(?:\([^()]*\)|[^\w\s—–:|-]+)(?=\s*[—–:-]|$))?"  # as in `[page](...) (read first) — summary`
_NAMED_PAGE = re.compile(
    r"(?m)^\s*[-*+]\s+`(?:\./)?((?:\.atl|\.claude)/wiki/[^`]+)`"
)  # listed without a link
_ITEM = re.compile(
    rf"(?P<bullet>\s*(?:[-*+]|\d+[.)])\s+|\s*\|\s*)(?P<head>[^\[]{{0,4}}{LINK}\**{_REMARK})"
    r"(?P<dash>\s*[—–:-]+\s*|\s*)(?P<text>.*)"
)
_WIKI_PAGE = re.compile(r"(\.atl|\.claude)/wiki/.+\.(md|markdown)", re.IGNORECASE)
_METADATA = re.compile(r"[>\s*_]*(last updated|sources?)\b[*_]*:", re.IGNORECASE)
_GROUP_HEADING = re.compile(r"\s*(#{3,6}\s|\*\*[^*]+\*\*:?\s*$)")


@dataclass(frozen=True)
class Item:
    path: str
    start: int
    end: int
    match: re.Match[str]


def edits(tree: Tree, reset: bool) -> Iterator[Edit]:
    if BLOCK not in tree.options.blocks:
        return
    topics = list(_topics(tree))
    order = (instructions.CLAUDE, instructions.AGENTS)
    for home in instructions.homes(tree, "", order, MARKERS, wanted=bool(topics)):
        yield Edit(home, BLOCK, partial(_rewrite, tree, topics, home, reset))


def _topics(tree: Tree) -> Iterator[str]:
    for folder in pages.folders(tree, "wiki"):
        # Unrelated tools keep nested wikis in .claude/wiki; atl's own is flat.
        paths = (
            tree.markdown(folder)
            if folder.lower().startswith(".atl")
            else filter(is_markdown, tree.files(folder))
        )
        yield from (path for path in paths if key_below(folder, path).lower() != "index")


def first_line(text: str) -> str:
    """A page's summary: its first line of prose, past the v1 template's `Last updated` quote."""
    tokens = Outline(text).tokens
    for before, token in pairwise(tokens):
        if before.type == "paragraph_open":
            for line in token.content.split("\n"):
                if _METADATA.match(line):
                    break
                if not re.fullmatch(r"\[![\w-]+\][+-]?|\[?!\[.*\)", line.strip()):
                    return one_line(line)
    return ""


def _summary(page: Note) -> str:
    return blocks.inert(blocks.without_local_links(first_line(page.text)), imports=True)


def _rewrite(tree: Tree, topics: list[str], home: str, reset: bool, text: str) -> str:
    summaries = {
        path: summary
        for path in topics
        if sources.is_shared(tree, path, home)
        and (summary := sources.summary(tree, path, _summary)) is not None
    }
    outline = Outline(text)
    block = blocks.find(outline, MARKERS)
    if block is None:
        lines = [MARKERS.begin, *exact(summaries), MARKERS.end]
        return (
            blocks.insert(outline, lines, blocks.before_first_section(outline))
            if summaries
            else text
        )
    blank = not outline.text(block.begin + 1, block.end).strip()
    if reset or blank:
        return (
            outline.replaced(block.begin + 1, block.end, exact(summaries))
            if summaries or reset
            else text
        )
    return outline.replaced(block.begin + 1, block.end, _revise(tree, outline, block, summaries))


def exact(summaries: dict[str, str]) -> list[str]:
    """What stands between the markers, as the specification writes it."""
    root = min(summaries, default=".atl").partition("/")[0]
    return [
        "## 📚 Knowledge map",
        "",
        f"Knowledge lives in `{root}/wiki/` (current truth, topic-organized) "
        f"and `{root}/journal/` (historical record, date-based).",
        "",
        "**Wiki topics:**",
        *(_line(path, summaries[path]) for path in sorted(summaries, key=_file_order)),
        "",
        "**Discipline:** Before working on a topic, scan this list. If a topic looks relevant, read the page.",
    ]


def _file_order(path: str) -> str:
    return path.split("/", 2)[2]


# Agents sort by eye: with or without the extension and letter case, it is still no order of their own.
_ORDERS = (
    _file_order,
    lambda path: _file_order(path).lower(),
    lambda path: _file_order(path).lower()[:-3],
)


def _line(path: str, summary: str, bullet: str = "- ", dash: str = " — ") -> str:
    label = blocks.inert(as_label(key_below("", _file_order(path))), imports=True)
    return f"{bullet}[{label}]({encode_target(path)})" + (f"{dash}{summary}" if summary else "")


def _items(outline: Outline, block: blocks.Block) -> list[Item]:
    """Each list item or table row that starts with a link, with the lines it wraps over."""
    items = []
    for before, token in pairwise(outline.tokens):
        inside = token.map and block.begin < token.map[0] < block.end
        listed = before.type == "list_item_open" and token.type == "paragraph_open"
        if inside and token.map and (listed or token.type == "tr_open"):
            start, end = token.map[0], token.map[0] + 1
            while end < token.map[1] and outline.lines[end][:1].isspace():
                end += 1
            if match := _ITEM.fullmatch(outline.lines[start]):
                items.append(Item(decode_target(match["target"]).lstrip("/"), start, end, match))
    return items


def _typed(outline: Outline, item: Item, end: int) -> str:
    return " ".join([item.match["text"], *outline.lines[item.start + 1 : end]])


def _derived_lines(outline: Outline, item: Item, summary: str) -> range:
    """Return the lines that hold the item's summary. A line that someone added below it is not among them."""
    runs = wrapping.statements(outline.lines, range(item.start, item.end))
    current = (run for run in runs if wrapping.same_words(_typed(outline, item, run.stop), summary))
    return range(item.start, next(current, runs[0]).stop)


def _revise(
    tree: Tree, outline: Outline, block: blocks.Block, summaries: dict[str, str]
) -> list[str]:
    linked = _items(outline, block)
    items = [item for item in linked if _WIKI_PAGE.fullmatch(item.path)]
    paths = [item.path for item in items]
    prose = [line for _, line in outline.prose(block.begin + 1, block.end)]
    order = next((key for key in _ORDERS if paths == sorted(paths, key=key)), None)
    grouped = any(
        _GROUP_HEADING.match(line) and "wiki topics" not in line.lower() for line in prose
    )
    tabled = bool(items) and "|" in items[-1].match["bullet"]
    curated = (
        order is None
        or grouped
        or len(linked) > len(items)
        or any("|" in i.match["bullet"] for i in items)
    )

    slots = {number: [outline.lines[number]] for number in range(block.begin + 1, block.end)}
    gone = sources.gone(tree, [path for path in paths if path not in summaries])
    for item in items:
        summary = summaries.get(item.path)
        if item.path in gone or (summary and not curated):
            derived = _derived_lines(outline, item, summary or "")
            if item.path in gone or not wrapping.same_words(
                _typed(outline, item, derived.stop), summary or ""
            ):
                slots.update({number: [] for number in derived})
                if item.path not in gone:
                    dash = item.match["dash"] if item.match["dash"].strip() else " — "
                    comments = wrapping.comments_in(_typed(outline, item, derived.stop))
                    slots[item.start] = [
                        f"{item.match['bullet']}{item.match['head']}{dash}{summary}{comments}"
                    ]

    left = "\n".join(line for lines in slots.values() for line in lines)
    listed = {
        decode_target(match["target"]).lstrip("/").casefold() for match in re.finditer(LINK, left)
    }
    listed.update(path.casefold() for path in _NAMED_PAGE.findall(left))
    new = sorted(
        (path for path in summaries if path.casefold() not in listed), key=order or _file_order
    )
    if not items:
        return _with_first_items(
            list(outline.lines[block.begin + 1 : block.end]), [_line(p, summaries[p]) for p in new]
        )
    ahead: dict[int, list[str]] = {}
    last = items[-1].match
    if tabled and new:  # we cannot know what its columns are for, so new pages are listed below it
        end = next(
            (n for n in range(items[-1].end, block.end) if not outline.lines[n].strip()), block.end
        )
        ahead[end], new = ["", *(_line(path, summaries[path]) for path in new)], []
    sortable = [item for item in items if order and not grouped and "|" not in item.match["bullet"]]
    keys = [(order or _file_order)(item.path) for item in sortable]
    for path in new:
        at = bisect_right(keys, (order or _file_order)(path))
        line = _line(
            path, summaries[path], last["bullet"], last["dash"] if last["dash"].strip() else " — "
        )
        ahead.setdefault(sortable[at].start if at < len(sortable) else items[-1].end, []).append(
            line
        )
    return [
        line
        for n in range(block.begin + 1, block.end + 1)
        for line in (*ahead.get(n, []), *slots.get(n, []))
    ]


def _with_first_items(lines: list[str], items: list[str]) -> list[str]:
    """A map that lists no page yet takes them under `Wiki topics`, or else after its last line of text."""
    if not items:
        return lines
    for index, line in enumerate(lines):
        if "wiki topics" in line.lower():
            rest = lines[index + 1 :]
            if rest and is_placeholder(rest[0]):
                rest = rest[1:]
            return [*lines[: index + 1], *items, *([""] if rest and rest[0].strip() else []), *rest]
    end = max(index for index, line in enumerate(lines) if line.strip()) + 1
    return [*lines[:end], "", *items, *lines[end:]]
