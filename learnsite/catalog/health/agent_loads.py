"""What each agent loads in a session that starts at the root: always, by path, or on demand."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from math import ceil
from typing import NamedTuple

from learnsite.cache import cached
from learnsite.model.catalog import Load
from learnsite.model.entry import Entry
from learnsite.source.paths import is_markdown, name_of
from learnsite.source.privacy.policy import View
from learnsite.source.tree import Tree
from learnsite.systems import instructions, rules
from learnsite.systems.rules import Scope
from learnsite.text.markdown.imports import imports_in

CLAUDE = "claude"

_BYTES_PER_TOKEN = 4
_MAX_HOPS = 4  # of Claude Code's imports
_CLAUDE_FILES = (instructions.CLAUDE, f".claude/{instructions.CLAUDE}", instructions.LOCAL)
_AGENTS_FILES = (instructions.AGENTS, f".claude/{instructions.AGENTS}")


def _present(tree: Tree, *names: str) -> list[str]:
    paths = (tree.find("", name) for name in names)
    # One person's own file changes nothing for the readers of a site.
    return [path for path in paths if path and (tree.view is View.ALL or ".local." not in path)]


def _for_claude(tree: Tree) -> list[str]:
    return _present(tree, *_CLAUDE_FILES) or _present(tree, *_AGENTS_FILES)


def _for_codex(tree: Tree) -> list[str]:
    paths = _present(tree, instructions.OVERRIDE, instructions.AGENTS)
    return [path for path in paths if tree.peek(path).strip()][:1]


def _for_cursor(tree: Tree) -> list[str]:
    return _present(tree, instructions.AGENTS, instructions.CLAUDE)


def _for_copilot(tree: Tree) -> list[str]:
    return _present(tree, instructions.COPILOT, instructions.AGENTS, *_CLAUDE_FILES)


class Agent(NamedTuple):
    name: str  # also that of its rules' tool
    signs: tuple[str, ...]  # that a repository uses it
    at_start: Callable[[Tree], list[str]]
    nested: tuple[str, ...]  # the files that it loads on reaching their folder
    skills: tuple[str, ...]  # the folders that hold a `skills/` for it


KNOWN = (
    Agent(CLAUDE, (instructions.CLAUDE, ".claude"), _for_claude, _CLAUDE_FILES, (".claude",)),
    Agent("codex", (".codex", instructions.OVERRIDE), _for_codex, (), (".agents", ".codex")),
    Agent(
        "cursor",
        (".cursor", ".cursorrules"),
        _for_cursor,
        (instructions.AGENTS,),
        (".agents", ".cursor", ".claude", ".codex"),
    ),
    Agent(
        "copilot", (instructions.COPILOT, ".github/instructions"), _for_copilot, (), (".github",)
    ),
)


def tokens_in(size: int) -> int:
    """Return about how many tokens so many bytes of text are."""
    return ceil(size / _BYTES_PER_TOKEN)


def find(tree: Tree, entries: Sequence[Entry]) -> list[Load]:
    """Return each file that each agent loads. Packages count where their layouts are enabled."""
    nested = [entry for entry in entries if entry.system == "instructions" and entry.paths]
    found_rules = list(rules.find(tree, in_packages=tree.reads_layout("rules")))
    loads: dict[tuple[str, str], Load] = {}
    for agent in KNOWN:
        for first, scope in _files(tree, agent, nested, found_rules):
            follows_imports = agent.name == CLAUDE and scope.when != "on-demand"
            for path in _with_imports(tree, first) if follows_imports else [first]:
                real = tree.source.real(path) or path
                note = tree.note(path)
                if note and note.text.strip():
                    load = Load(agent.name, scope.when, real, scope.globs, *_size(tree.peek(path)))
                    loads.setdefault((agent.name, real), load)
    return list(loads.values())


def _files(
    tree: Tree, agent: Agent, nested: Sequence[Entry], found_rules: Sequence[rules.Rule]
) -> Iterator[tuple[str, Scope]]:
    yield from ((path, Scope("always")) for path in agent.at_start(tree))
    for rule in found_rules:
        if rule.tool.name == agent.name and (note := tree.note(rule.path)):
            yield rule.path, rules.scope_of(rule, note)
    names = agent.nested
    if agent.name == CLAUDE and not _present(tree, *_CLAUDE_FILES):
        names += (instructions.AGENTS,)
    for entry in nested:
        paths = (tree.find(entry.group, name) for name in names)
        yield from ((path, Scope("by-path", entry.paths)) for path in paths if path)
    for folder in agent.skills:
        for skill in tree.folders(tree.folder("", f"{folder}/skills")):
            if path := tree.find(skill, "SKILL.md"):
                yield path, Scope("on-demand")


@cached
def _size(text: str) -> tuple[int, int]:
    """Return a text's lines and its tokens."""
    return len(text.removesuffix("\n").split("\n")), tokens_in(len(text.encode()))


def _with_imports(tree: Tree, first: str) -> list[str]:
    hops = {first: 0}
    pending = [first]
    for path in pending:  # imports join the list as they are met
        is_prose = is_markdown(path) or "." not in name_of(path)
        note = tree.note(path) if is_prose and hops[path] < _MAX_HOPS else None
        for imported in imports_in(path, note.text) if note else ():
            item = tree.source.item(imported.path)
            if item and not item.is_folder and imported.path not in hops:
                hops[imported.path] = hops[path] + 1
                pending.append(imported.path)
    return pending
