"""The topic lists that rota keeps in AGENTS.md or CLAUDE.md, byte for byte as it writes them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from learnsite.cache import cached
from learnsite.model.edit import Edit
from learnsite.source.tree import Tree
from learnsite.systems import instructions, sources
from learnsite.systems.rota import decisions, grammar, layout
from learnsite.systems.rota.layout import Project, Scope
from learnsite.text import blocks, wrapping
from learnsite.text.blocks import Block, Markers
from learnsite.text.outline import Outline

_PREFERRED_FILES = (instructions.AGENTS, instructions.CLAUDE)


@dataclass(frozen=True, eq=False)
class Index:
    """One of the two lists. In its fixed strings, `{tool}` stands for `rota` or `hv`."""

    key: str
    file: str  # whose topics it lists
    heading: str
    intro: str
    placeholder: str  # its one item while there are no topics
    topics: Callable[[str], Sequence[str]]  # given that file's text

    @property
    def block_name(self) -> str:
        return f"rota-{self.key}"

    def markers(self, tool: str) -> Markers:
        return Markers(f"<!-- {tool}-{self.key}-start -->", f"<!-- {tool}-{self.key}-end -->")

    def spellings(self) -> list[Markers]:
        """Return rota's markers, hv's, and those of hv's first versions."""
        earliest = Markers(f"<!-- hv:{self.key}:start -->", f"<!-- hv:{self.key}:end -->")
        return [self.markers("rota"), self.markers("hv"), earliest]


def _live_decision_topics(text: str) -> list[str]:
    """Return the topics, less those whose decisions are all retired or superseded."""
    return [
        topic.name
        for topic in decisions.topics(Outline(text))
        if not topic.decisions or any(one.status == decisions.ACTIVE for one in topic.decisions)
    ]


KNOWLEDGE = Index(
    key="knowledge",
    file=layout.KNOWLEDGE,
    heading="## Project Knowledge",
    intro=(
        "Durable learnings live in `.{tool}/KNOWLEDGE.md`. "
        "Consult it when work touches these topics:"
    ),
    placeholder="- _(no topics yet — run `/{tool}-learn` to capture learnings)_",
    topics=grammar.topic_names,
)
DECISIONS = Index(
    key="decisions",
    file=layout.DECISIONS,
    heading="## Project Decisions",
    intro=(
        "Hard boundaries live in `.{tool}/DECISIONS.md`. "
        "Consult them before acting on work that touches these topics:"
    ),
    placeholder="- _(no decisions yet — run `/{tool}-decide` to capture a hard boundary)_",
    topics=_live_decision_topics,
)


def edits(tree: Tree, project: Project) -> Iterator[Edit]:
    """Yield the edits of the root's two lists, and of each repository's list of knowledge."""
    root = project.root_scope
    if KNOWLEDGE.block_name in tree.options.blocks:
        yield from _edits_in(tree, project, KNOWLEDGE, "", [root])
        for repository in project.repositories:
            if repository.code:
                yield from _edits_in(tree, project, KNOWLEDGE, repository.code, [root, repository])
    if DECISIONS.block_name in tree.options.blocks:
        yield from _edits_in(tree, project, DECISIONS, "", [root])


def _edits_in(
    tree: Tree, project: Project, index: Index, folder: str, scopes: list[Scope]
) -> Iterator[Edit]:
    """Yield the edits that make a folder's instruction files list the topics of these scopes."""
    present = []
    absent = set()
    for scope in scopes:
        if path := tree.find(scope.folder, index.file):
            present.append(path)
        else:
            absent.add(f"{scope.folder}/{index.file}")
    texts = [tree.text(path) for path in present]
    homes = instructions.homes(
        tree, folder, _PREFERRED_FILES, *index.spellings(), wanted=bool(present)
    )
    for home in homes:
        # A list stays as it is unless everyone who has it would derive the same one.
        is_shared = all(sources.is_shared(tree, path, home) for path in present)
        if is_shared and None not in texts and sources.gone(tree, absent) == absent:
            topics = _merged_topics(index, filter(None, texts))
            yield Edit(home, index.block_name, partial(_rewrite, index, project.tool_name, topics))


def _merged_topics(index: Index, texts: Iterable[str]) -> tuple[str, ...]:
    """Return each file's topics, less those that an earlier file has."""
    topics: list[str] = []
    for text in texts:
        earlier = set(topics)
        topics.extend(name for name in _topics(index, text) if name not in earlier)
    return tuple(topics)


@cached
def _topics(index: Index, text: str) -> Sequence[str]:
    return index.topics(text)


@cached
def _rewrite(index: Index, tool: str, topics: tuple[str, ...], text: str) -> str:
    outline = Outline(text)
    block = blocks.find(outline, *index.spellings())
    old_lines = outline.lines[block.begin : block.end + 1] if block else []
    markers = _markers_to_write(index, tool, block)
    items = [_item(topic, old_lines) for topic in topics] or [index.placeholder.format(tool=tool)]
    intro = index.intro.format(tool=tool)
    lines = [markers.begin, index.heading, "", intro, "", *items, "", markers.end]
    if block is None:
        return blocks.insert(outline, lines)
    if wrapping.same_words("\n".join(old_lines), "\n".join(lines)):  # a formatter has been over it
        return text
    return outline.replaced(block.begin, block.end + 1, lines)


def _markers_to_write(index: Index, tool: str, block: Block | None) -> Markers:
    # rota takes over hv's block in place.
    # hv does not know rota's markers, and would add a second block.
    if tool == "rota":
        return index.markers("rota")
    return block.markers if block else index.markers("hv")


def _item(topic: str, old_lines: list[str]) -> str:
    """Return a topic's line in the list.

    rota lists a topic such as `@types` as it is. We would not, but its line stays, or each would
    undo the other.
    """
    as_rota_writes = f"- {topic}"
    if as_rota_writes in old_lines:
        return as_rota_writes
    return f"- {blocks.inert(topic, imports=True)}"


def private_lines(tree: Tree, path: str, text: str) -> list[range]:
    """Return the lines of each block that lists the topics of an unpublished file."""
    if "<!--" not in text:  # this is asked of every note at every change, and few have a marker
        return []
    private = []
    for index, lines in _blocks_in(text):
        files = filter(None, (tree.find(folder, index.file) for folder in layout.FOLDERS))
        if any(map(tree.policy.why_withheld, files)):
            private.append(lines)
    return private


@cached
def _blocks_in(text: str) -> tuple[tuple[Index, range], ...]:
    """Return each topic list in a text, with its lines."""
    found = []
    for index in (KNOWLEDGE, DECISIONS):
        if f"-{index.key}-start" not in text and f":{index.key}:start" not in text:
            continue
        for name, begin, end in blocks.all_blocks(Outline(text)):
            if name.endswith(index.key):
                found.append((index, range(begin, end)))
    return tuple(found)
