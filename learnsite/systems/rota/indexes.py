"""The topic lists that rota keeps in AGENTS.md or CLAUDE.md, byte for byte as it writes them."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from learnsite.model.edit import Edit
from learnsite.source.tree import Tree
from learnsite.systems import instructions, sources
from learnsite.systems.rota import decisions, grammar, knowledge
from learnsite.systems.rota.layout import Project
from learnsite.text import blocks, wrapping
from learnsite.text.outline import Outline


@dataclass(frozen=True)
class Index:
    key: str
    file: str
    heading: str
    intro: str
    empty: str
    topics: Callable[[str], list[str]]

    def spellings(self) -> list[blocks.Markers]:
        """rota's, hv's, and hv's first."""
        forms = (f"rota-{self.key}-", f"hv-{self.key}-", f"hv:{self.key}:")
        return [blocks.Markers(f"<!-- {form}start -->", f"<!-- {form}end -->") for form in forms]


def _decision_topics(text: str) -> list[str]:
    found = decisions.topics(Outline(text))
    return [
        t.name
        for t in found
        if not t.decisions or any(decision.status == "active" for decision in t.decisions)
    ]


KNOWLEDGE = Index(
    "knowledge",
    knowledge.FILE,
    "## Project Knowledge",
    "Durable learnings live in `.{word}/KNOWLEDGE.md`. Consult it when work touches these topics:",
    "- _(no topics yet — run `/{word}-learn` to capture learnings)_",
    grammar.topic_names,
)
DECISIONS = Index(
    "decisions",
    decisions.FILE,
    "## Project Decisions",
    "Hard boundaries live in `.{word}/DECISIONS.md`. Consult them before acting on work that touches these topics:",
    "- _(no decisions yet — run `/{word}-decide` to capture a hard boundary)_",
    _decision_topics,
)


def edits(tree: Tree, project: Project) -> Iterator[Edit]:
    root, *repositories = project.scopes
    for index in (KNOWLEDGE, DECISIONS):
        if f"rota-{index.key}" in tree.options.blocks:
            yield from _edits(tree, project, index, "", [root.folder])
            for scope in repositories if index is KNOWLEDGE else ():
                if scope.code:
                    yield from _edits(tree, project, index, scope.code, [root.folder, scope.folder])


def _edits(
    tree: Tree, project: Project, index: Index, place: str, folders: list[str]
) -> Iterator[Edit]:
    found = {f"{folder}/{index.file}": tree.find(folder, index.file) for folder in folders}
    texts = [tree.text(path) for path in found.values() if path]
    absent = {name for name, path in found.items() if path is None}
    order = (instructions.AGENTS, instructions.CLAUDE)
    for home in instructions.homes(tree, place, order, *index.spellings(), wanted=bool(texts)):
        shared = all(sources.is_shared(tree, path, home) for path in found.values() if path)
        if shared and None not in texts and sources.gone(tree, absent) == absent:
            topics: list[str] = []
            for text in filter(None, texts):
                topics += [name for name in index.topics(text) if name not in topics]
            yield Edit(home, f"rota-{index.key}", partial(_rewrite, index, project.word, topics))


def _rewrite(index: Index, word: str, topics: list[str], text: str) -> str:
    outline, (rota, hv, _) = Outline(text), index.spellings()
    block = blocks.find(outline, *index.spellings())
    # rota takes over hv's block in place. hv does not know rota's markers, and would add a second block.
    markers = rota if word == "rota" else block.markers if block else hv
    typed = outline.lines[block.begin : block.end + 1] if block else []
    listed = [_item(topic, typed) for topic in topics] or [index.empty.format(word=word)]
    lines = [
        markers.begin,
        index.heading,
        "",
        index.intro.format(word=word),
        "",
        *listed,
        "",
        markers.end,
    ]
    if block is None:
        return blocks.insert(outline, lines)
    if wrapping.same_words("\n".join(typed), "\n".join(lines)):  # a formatter has been over it
        return text
    return outline.replaced(block.begin, block.end + 1, lines)


def _item(topic: str, typed: list[str]) -> str:
    """rota lists a topic such as `@types` as it is. We would not, but its line stays, or each would undo the other."""
    return f"- {topic}" if f"- {topic}" in typed else f"- {blocks.inert(topic, imports=True)}"


def private_lines(tree: Tree, path: str, text: str) -> Iterator[range]:
    """Yield each block that lists the topics of an unpublished file."""
    for index in (KNOWLEDGE, DECISIONS):
        if f"-{index.key}-start" not in text and f":{index.key}:start" not in text:
            continue
        files = filter(None, (tree.find(folder, index.file) for folder in (".rota", ".hv")))
        if any(map(tree.policy.why_withheld, files)):
            spans = blocks.all_blocks(Outline(text))
            yield from (range(begin, end) for name, begin, end in spans if name.endswith(index.key))
