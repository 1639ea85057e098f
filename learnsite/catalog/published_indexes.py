"""Removing unpublished notes from the indexes that a site shows.

An index file lists every note, but its page must list only the published ones. This step runs after
reading, because only then is it known which notes are published.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from learnsite.cache import cached
from learnsite.catalog.replace_entries import with_replacements
from learnsite.model.entry import Entry
from learnsite.source.privacy import gate
from learnsite.source.tree import Tree
from learnsite.systems import wiki_index
from learnsite.systems.indexes.items import Item, Shape, is_separator, items_in
from learnsite.systems.notes import managed_blocks
from learnsite.text.markdown import mdx_source
from learnsite.text.markdown.document import parse
from learnsite.text.paths import folder_of, folders_above, is_markdown, is_note, join_link
from learnsite.text.privacy import hidden
from learnsite.text.strings import lower_words

_NO_TOPICS_YET = "_(no "
_REMARK = re.compile(r" — | \(| \*\*|\n")  # starts a remark after a topic's name


def with_published_items(entries: Sequence[Entry], tree: Tree) -> list[Entry]:
    """Return the entries, without index items that list unpublished notes or hidden text."""
    indexes = [entry for entry in entries if entry.whole_file and _has_an_index(entry)]
    if not indexes:
        return list(entries)
    published = {entry.source for entry in entries}
    pages = wiki_index.Pages([*published, *filter(is_markdown, tree.withheld)])
    published.update(folder for source in list(published) for folder in folders_above(source))
    topics = {tuple(lower_words(entry.group)) for entry in entries if entry.system == "rota"}

    def unpublished_items(entry: Entry) -> Iterator[Item]:
        for item, sources in (*_items_in_blocks(entry), *wiki_index.items_with_pages(entry, pages)):
            if not published.issuperset(sources) or any(
                _may_reveal_hidden_text(tree, item, source) for source in sources
            ):
                yield item
        for item in _topic_items(entry):
            names = (item.text, _REMARK.split(item.text)[0])
            if topics.isdisjoint(tuple(lower_words(name)) for name in names):
                yield item

    withheld = {entry: tuple(item.lines for item in unpublished_items(entry)) for entry in indexes}
    shown = {entry: _without_items(entry, lines) for entry, lines in withheld.items() if lines}
    return with_replacements(entries, shown)


def _may_reveal_hidden_text(tree: Tree, item: Item, source: str) -> bool:
    """Return whether an index item may reveal text that is hidden in its source note."""
    if tree.gate.repeats_hidden_text("\n".join(item.to_lines()), source):
        return True
    text = mdx_source.as_read(source, tree.peek(source)) if is_note(source) else ""
    if not hidden.always_withheld(text):
        return False
    # The item may paraphrase the hidden passage, so look for words that only the passage has. A
    # shallow clone cannot show how the passage used to read, so there any word that is not in the
    # public text counts.
    unshown = set(lower_words(item.text)).difference(lower_words(gate.for_tracked_file(text)))
    return bool(unshown if tree.source.git.is_shallow else unshown.intersection(lower_words(text)))


def _has_an_index(entry: Entry) -> bool:
    return bool(managed_blocks.blocks_in(entry.source, entry.body)) or wiki_index.is_index(
        entry.source
    )


@cached
def _items_in_blocks(entry: Entry) -> list[tuple[Item, list[str]]]:
    """Return each item of an entry's managed blocks, with the notes and folders that it names."""
    found = []
    for block in managed_blocks.blocks_in(entry.source, entry.body):
        for item in (
            () if block.lists_topics else items_in(entry.body, block.lines[1:], block.members)
        ):
            links = item.links() if item.shape is not Shape.HEADED else []
            targets = {item.target, *(link.path for link in links)}
            folders = {link.path for link in links if link.typed.endswith("/)")}
            paths = [
                join_link(folder_of(entry.source), target)
                for target in targets
                if (is_markdown(target) or target in folders) and ":/" not in target
                if target.lower().startswith(block.members)
            ]
            found.append((item, paths))
    return found


@cached
def _topic_items(entry: Entry) -> list[Item]:
    """Return the items of an entry's managed blocks that name a topic."""
    blocks = (
        block for block in managed_blocks.blocks_in(entry.source, entry.body) if block.lists_topics
    )
    items = (item for block in blocks for item in items_in(entry.body, block.lines, ""))
    return [item for item in items if item.shape is Shape.BARE and _NO_TOPICS_YET not in item.text]


@cached
def _without_items(entry: Entry, items: tuple[range, ...]) -> Entry:
    """Return an entry without these items, and without the separator lines above them."""
    lines = entry.body.split("\n")
    numbers: set[int] = set()
    for item in items:
        start = item.start
        while start > 0 and is_separator(lines[start - 1]):
            start -= 1
        numbers.update(range(start, item.stop))
        if lines[item.start].startswith("##") and len(item) == 1:  # drop the heading's section too
            numbers |= hidden.passages_at(entry.body, [item.start])
    body = hidden.without_lines(entry.body, numbers)
    is_summary_derived = entry.summary == parse(entry.body).summary
    return replace(
        entry, body=body, summary=parse(body).summary if is_summary_derived else entry.summary
    )
