"""Managed blocks that stand where one of the repository's agents never looks."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from learnsite.catalog.health.agent_loads import CLAUDE, KNOWN, Agent
from learnsite.model.catalog import AGENTS, Load
from learnsite.model.problem import Problem, Severity
from learnsite.source.tree import Tree
from learnsite.systems import instructions
from learnsite.systems.notes import managed

_HOMES = [
    f"{folder}{name}"
    for folder in ("", ".claude/")
    for name in (instructions.CLAUDE, instructions.AGENTS)
]


def find(tree: Tree, loads: Sequence[Load]) -> Iterator[Problem]:
    """Warn of each managed block of which an agent that is used here loads no copy."""
    paths = filter(None, (tree.find("", name) for name in _HOMES))
    homes = {
        real: _managed_blocks(real, tree.peek(real))
        for real in map(tree.source.real, paths)
        if real
    }
    # An upgrade alone must not fail the checks of a configured site.
    severity: Severity = "warning" if tree.options.layouts else "info"
    for agent in KNOWN:
        if not tree.find("", *agent.signs):
            continue
        loaded = {load.path for load in loads if load.agent == agent.name}
        seen = {name for path in loaded & homes.keys() for name in homes[path]}
        for path, lines in homes.items():
            unseen = [line for name, line in lines.items() if name not in seen]
            if unseen:
                message = f"{AGENTS[agent.name]} does not load this file, and misses its blocks."
                remedy = _remedy(agent, path)
                yield Problem(severity, "unloaded-block", path, unseen[0], message, remedy)


def _remedy(agent: Agent, path: str) -> str:
    if agent.name == CLAUDE:
        return f"Add the line `@{path}` to {instructions.CLAUDE}."
    return f"Move them to {instructions.AGENTS}, and import that in {instructions.CLAUDE}."


def _managed_blocks(path: str, text: str) -> dict[str, int]:
    """Return the line, from 1, of each block that sync keeps, by its begin marker."""
    begins = (block.lines.start for block in managed.blocks_in(path, text))
    lines = text.split("\n")
    return {lines[begin].strip(): begin + 1 for begin in begins}
