"""An index as a site shows it. The file lists every note; the page lists the published ones.

This comes after reading, since only then is it known which notes have an entry on the site.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from learnsite.cache import cached
from learnsite.catalog.replacing import with_replacements
from learnsite.model.entry import Entry
from learnsite.source.paths import folder_of, folders_above, is_markdown, is_note, join_link
from learnsite.source.privacy import gate
from learnsite.source.tree import Tree
from learnsite.systems import wiki_index
from learnsite.systems.indexes.items import Item, Shape, is_separator, items_in
from learnsite.systems.notes import managed
from learnsite.text.markdown.document import parse
from learnsite.text.privacy import hidden
from learnsite.text.words import lower_words

_NO_TOPICS_YET = "_(no "
_REMARK = re.compile(r" — | \(| \*\*|\n")  # after a topic


def with_published_items(entries: Sequence[Entry], tree: Tree) -> list[Entry]:
    """Return the entries, whose indexes list nothing unpublished and repeat nothing hidden."""
    indexes = [entry for entry in entries if entry.whole_file and _has_an_index(entry)]
    if not indexes:
        return list(entries)
    published = {entry.source for entry in entries}
    pages = wiki_index.Pages([*published, *filter(is_markdown, tree.withheld)])
    published.update(folder for source in list(published) for folder in folders_above(source))
    topics = {tuple(lower_words(entry.group)) for entry in entries if entry.system == "rota"}

    def unpublished_items(entry: Entry) -> Iterator[Item]:
        for item, sources in (*_in_blocks(entry), *wiki_index.items_with_pages(entry, pages)):
            if not published.issuperset(sources) or any(
                _may_tell_what_is_hidden(tree, item, source) for source in sources
            ):
                yield item
        for item in _topics(entry):
            names = (item.text, _REMARK.split(item.text)[0])
            if topics.isdisjoint(tuple(lower_words(name)) for name in names):
                yield item

    withheld = {entry: tuple(item.lines for item in unpublished_items(entry)) for entry in indexes}
    shown = {entry: _without(entry, lines) for entry, lines in withheld.items() if lines}
    return with_replacements(entries, shown)


def _may_tell_what_is_hidden(tree: Tree, item: Item, source: str) -> bool:
    if tree.gate.repeats_hidden_text("\n".join(item.typed()), source):
        return True
    text = tree.peek(source) if is_note(source) else ""
    if not hidden.always_withheld(text):
        return False
    # Someone may have reworded the marked passage. With no history, so may the note's own author.
    unshown = set(lower_words(item.text)).difference(lower_words(gate.for_tracked_file(text)))
    return bool(unshown if tree.source.git.is_shallow else unshown.intersection(lower_words(text)))


def _has_an_index(entry: Entry) -> bool:
    return bool(managed.blocks_in(entry.source, entry.body)) or wiki_index.is_index(entry.source)


@cached
def _in_blocks(entry: Entry) -> list[tuple[Item, list[str]]]:
    """Return each item of an entry's managed blocks, with the notes and folders that it names."""
    found = []
    for block in managed.blocks_in(entry.source, entry.body):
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
def _topics(entry: Entry) -> list[Item]:
    blocks = (block for block in managed.blocks_in(entry.source, entry.body) if block.lists_topics)
    items = (item for block in blocks for item in items_in(entry.body, block.lines, ""))
    return [item for item in items if item.shape is Shape.BARE and _NO_TOPICS_YET not in item.text]


@cached
def _without(entry: Entry, items: tuple[range, ...]) -> Entry:
    """Return an entry without these items, and without the rules that set them apart."""
    lines = entry.body.split("\n")
    numbers: set[int] = set()
    for item in items:
        start = item.start
        while start > 0 and is_separator(lines[start - 1]):
            start -= 1
        numbers.update(range(start, item.stop))
        if lines[item.start].startswith("##") and len(item) == 1:  # it stands for its section
            numbers |= hidden.passages_at(entry.body, [item.start])
    body = hidden.without_lines(entry.body, numbers)
    is_from_its_text = entry.summary == parse(entry.body).summary
    return replace(
        entry, body=body, summary=parse(body).summary if is_from_its_text else entry.summary
    )
