"""Updating the topic lists that rota keeps in AGENTS.md or CLAUDE.md.

A new list is written exactly as rota would write it.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

from learnsite.cache import cached
from learnsite.model.edit import Edit
from learnsite.model.hosts import AGENTS_MD, CLAUDE_MD
from learnsite.source.tree import Tree
from learnsite.systems import instruction_files
from learnsite.systems.indexes import sources, tracing
from learnsite.systems.indexes.form import Form, Wording
from learnsite.systems.indexes.items import Item, Shape
from learnsite.systems.indexes.reviser import revised
from learnsite.systems.rota import decisions, knowledge_parser, layout
from learnsite.systems.rota.layout import Project, Scope
from learnsite.text.editing import blocks
from learnsite.text.editing.blocks import Markers
from learnsite.text.markdown.outline import Outline
from learnsite.text.privacy import hidden
from learnsite.text.strings import lower_words, one_line

_PREFERRED_FILES = (AGENTS_MD, CLAUDE_MD)
_HEADING_OR_ITEM = re.compile(r"^\s*(#+|[-*+]|\d+[.)])\s", re.MULTILINE)
_TOOLS = ("rota", "hv")
# One or two words, or a path of short names as in `Build: Smoke tests`. Not a sentence or a remark.
_LOOKS_LIKE_TOPIC = re.compile(r"[A-Z][\w&-]*( [\w&-]+)?|[A-Z][\w &,-]*(: [A-Z][\w &,-]*)+")


@dataclass(frozen=True, eq=False)
class Index:
    """The definition of a topic list: knowledge or decisions.

    In `intro` and `placeholder`, `{tool}` stands for `rota` or `hv`.
    """

    key: str
    file: str  # the file whose topics are listed
    heading: str
    intro: str
    placeholder: str  # the only item while there are no topics
    topics: Callable[[str], Sequence[str]]  # extracts the topic names from the file's text

    @property
    def block_name(self) -> str:
        return f"rota-{self.key}"

    def markers(self, tool: str) -> Markers:
        return Markers(f"<!-- {tool}-{self.key}-start -->", f"<!-- {tool}-{self.key}-end -->")

    def marker_variants(self) -> list[Markers]:
        """Return every form of the list's markers: rota's, hv's, and early hv's."""
        earliest = Markers(f"<!-- hv:{self.key}:start -->", f"<!-- hv:{self.key}:end -->")
        return [self.markers("rota"), self.markers("hv"), earliest]


def _live_decision_topics(text: str) -> list[str]:
    """Return the topic names, excluding topics whose decisions are all retired or superseded."""
    return [
        topic.name
        for topic in decisions.topics(Outline(text))
        if not topic.decisions
        or any(decision.status == decisions.ACTIVE for decision in topic.decisions)
    ]


KNOWLEDGE = Index(
    key="knowledge",
    file=layout.KNOWLEDGE,
    heading="## Project Knowledge",
    intro=(
        "Durable learnings live in `.{tool}/KNOWLEDGE.md`. "
        "Consult it when work touches these topics:"
    ),
    placeholder="_(no topics yet — run `/{tool}-learn` to capture learnings)_",
    topics=knowledge_parser.topic_names,
)
DECISIONS = Index(
    key="decisions",
    file=layout.DECISIONS,
    heading="## Project Decisions",
    intro=(
        "Hard boundaries live in `.{tool}/DECISIONS.md`. "
        "Consult them before acting on work that touches these topics:"
    ),
    placeholder="_(no decisions yet — run `/{tool}-decide` to capture a hard boundary)_",
    topics=_live_decision_topics,
)


def edits(tree: Tree, project: Project, reset: bool) -> Iterator[Edit]:
    """Yield the edits of the root's two topic lists, and of each repository's knowledge list."""
    root = project.root_scope
    if KNOWLEDGE.block_name in tree.options.blocks:
        yield from _edits_in(tree, project, KNOWLEDGE, "", [root], reset)
        for repository in project.repositories:
            if repository.code:
                yield from _edits_in(
                    tree, project, KNOWLEDGE, repository.code, [root, repository], reset
                )
    if DECISIONS.block_name in tree.options.blocks:
        yield from _edits_in(tree, project, DECISIONS, "", [root], reset)


def _edits_in(
    tree: Tree, project: Project, index: Index, folder: str, scopes: list[Scope], reset: bool
) -> Iterator[Edit]:
    """Yield the edits that make a folder's instruction files list the topics of these scopes."""
    present = []
    absent = set()
    for scope in scopes:
        if path := tree.find(scope.folder, index.file):
            present.append(path)
        else:
            absent.add(f"{scope.folder}/{index.file}")
    homes = instruction_files.files_for_block(
        tree, folder, _PREFERRED_FILES, *index.marker_variants(), wanted=bool(present)
    )
    notes = [tree.note(path) for path in present]
    for home in homes:
        # Update a list only if every checkout that has it would derive the same topics.
        is_shared = all(sources.is_shared(tree, path, home) for path in present)
        if is_shared and None not in notes and sources.deleted_paths(tree, absent) == absent:
            topics = [name for note in notes if note for name in _topics(index, note.text)]
            listed = _TopicList(tree, index, project.tool_name, topics, [*present, *absent], home)
            yield Edit(
                home, index.block_name, partial(listed.rewrite, reset), wordings=listed.wanted
            )


@cached
def _topics(index: Index, text: str) -> list[str]:
    """Return a file's topic names, escaped for use in a topic list."""
    return [blocks.escape_line(name, imports=True) for name in index.topics(text)]


def _has_same_first_word(text: str, name: str) -> bool:
    return lower_words(hidden.of_value(text))[:1] == lower_words(name)[:1]


class _TopicList(Form):
    """One topic list. It implements both `Form` and `Sources` for the index reviser.

    Each topic is a source, and the topic's name is both the source's name and its wording.
    """

    shape = Shape.BARE

    def __init__(
        self, tree: Tree, index: Index, tool: str, topics: list[str], files: list[str], home: str
    ) -> None:
        names = topics or [index.placeholder.format(tool=tool)]
        self.wanted = {name: Wording("", name) for name in names}
        self.orders = ({name: place for place, name in enumerate(self.wanted)}.get,)
        self._tree = tree
        self._index = index
        self._tool = tool
        self._files = files
        self._home = home

    def rewrite(self, reset: bool, text: str) -> str:
        index, outline = self._index, Outline(text)
        block = blocks.find(outline, *index.marker_variants())
        # rota takes over hv's block. hv does not know rota's markers, and would add a second one.
        markers = block.markers if block and self._tool == "hv" else index.markers(self._tool)
        intro = index.intro.format(tool=self._tool)
        new_block = [
            markers.begin,
            index.heading,
            "",
            intro,
            "",
            *self.entries(self.wanted),
            "",
            markers.end,
        ]
        if block is None:
            return blocks.insert(outline, new_block)
        inside = range(block.begin + 1, block.end)
        typed = "" if reset else outline.text(inside.start, inside.stop).strip("\n")
        if intro not in typed and not _HEADING_OR_ITEM.search(typed):  # not a list yet
            new_block[-1:-1] = [typed, ""] if typed.strip() else []
            return outline.replaced(block.begin, block.end + 1, new_block)
        if markers != block.markers:
            outline.lines[block.begin], outline.lines[block.end] = markers.begin, markers.end
        for number in inside:
            for other in _TOOLS:
                outline.lines[number] = outline.lines[number].replace(
                    index.intro.format(tool=other), intro
                )
        return revised("\n".join(outline.lines), inside, self, self)

    def name_of(self, item: Item) -> str | None:
        """Return the current or former topic that a list item names, or None if it names none.

        The item may have a remark after the topic's name.
        """
        if not item.bullet or item.bullet[0].isspace():
            return None
        typed = one_line(" ".join(item.to_lines())).removeprefix(one_line(item.bullet)).strip()
        name = blocks.escape_line(
            typed, imports=True
        )  # rota lists a topic such as `@types` as it is
        if name in self.wanted or name in self._earlier_topics:
            return name
        known = (*self.wanted, *self._earlier_topics)
        contained = [
            name
            for name in known
            if _has_same_first_word(typed, name) and tracing.contains_wording(typed, name)
        ]
        return max(contained, key=len, default=None) or self._unknown_topic(item)

    def is_curated(self, text: str, inside: range) -> bool:
        return True  # a renamed topic is a different topic, so items are never reworded

    def entry(self, name: str, wording: Wording, like: Item | None = None) -> list[str]:
        return [f"{like.bullet if like else '- '}{name}"]

    def dropped(self, names: Collection[str]) -> Collection[str]:
        return names

    def earlier(self, name: str, item: Item) -> Sequence[Wording]:
        return [Wording("", name)]

    def may_leak(self, name: str, item: Item) -> bool:
        return False

    def _unknown_topic(self, item: Item) -> str | None:
        """Return the item's text if it seems to be a topic older than all known history, else None.

        The item must look like a topic name. It counts as written by a person if sync has written
        this list before, or if any committed version of the list lacks it.
        """
        if self._last_written or not _LOOKS_LIKE_TOPIC.fullmatch(item.text):
            return None
        committed = (
            blob.text() or "" for blob in sources.committed_versions(self._tree, self._home)
        )
        versions = map(Outline, (self._tree.peek(self._home), *committed))
        lists = (
            version
            for version in versions
            if blocks.mentions(version, *self._index.marker_variants())
        )
        return item.text if all(item.to_lines()[0] in version.lines for version in lists) else None

    @cached_property
    def _last_written(self) -> Collection[str]:
        return sources.last_written(self._tree.source.root).get(self._index.block_name, {})

    @cached_property
    def _earlier_topics(self) -> list[str]:
        found = [self._index.placeholder.format(tool=tool) for tool in _TOOLS] + list(
            self._last_written
        )
        for path in self._files:
            committed = (blob.text() or "" for blob in sources.committed_versions(self._tree, path))
            for text in (self._tree.peek(path), *committed):
                # KNOWLEDGE's parser takes every `##` heading, so retired topics are included.
                found += (
                    name
                    for reading in sources.text_variants(text)
                    for name in _topics(KNOWLEDGE, reading)
                )
        return list(dict.fromkeys(found))
