"""Measuring the instruction files that agents load in every session."""

from __future__ import annotations

from collections.abc import Sequence

from learnsite.cache import cached
from learnsite.catalog.health import agent_loads
from learnsite.model.catalog import Cost, InstructionFile, Load
from learnsite.model.hosts import AGENTS_MD, CLAUDE, CLAUDE_MD
from learnsite.source.tree import Tree
from learnsite.systems import host_settings, instruction_files
from learnsite.systems.notes import managed_blocks
from learnsite.text.editing import blocks
from learnsite.text.markdown import claude_imports
from learnsite.text.markdown.outline import Outline

_SKILL_LIST = "descriptions"  # stands where the name of a block would
_BLOCK_HOMES = [f"{folder}{name}" for folder in ("", ".claude/") for name in (CLAUDE_MD, AGENTS_MD)]


def measure(tree: Tree, paths: Sequence[str]) -> list[InstructionFile]:
    """Return the excess length and blocks of these files, and of the files that can hold blocks."""
    homes = [path for name in _BLOCK_HOMES if (path := tree.find("", name))]
    real_homes = set(map(tree.source.real, homes))
    files: dict[str, InstructionFile] = {}
    by_codex = tree.find("", *host_settings.codex(tree.source).names)
    for path in filter(None, (*paths, *homes, by_codex)):
        real = tree.source.real(path)
        if real and real not in files and tree.note(real):
            text = tree.peek(real)
            lines = _block_lines(real, text) if real in real_homes else {}
            files[real] = InstructionFile(
                real, instruction_files.describe_oversize(tree.source, path, text), lines
            )
    return list(files.values())


def _block_lines(path: str, text: str) -> dict[str, int]:
    """Return the 1-based line of each managed block, keyed by its begin marker."""
    begins = (block.lines.start for block in managed_blocks.blocks_in(path, text))
    lines = text.split("\n")
    return {lines[begin].strip(): begin + 1 for begin in begins}


def costs(tree: Tree, loads: Sequence[Load]) -> list[Cost]:
    """Return the size of each part of the files that Claude Code loads in every session."""
    always = (load for load in loads if (load.agent, load.when) == (CLAUDE.name, "always"))
    notes = filter(None, (tree.note(load.path) for load in always))
    found = [cost for note in notes for cost in _costs(note.path, tree.peek(note.path))]
    return found + _skill_costs(tree, loads)


def _skill_costs(tree: Tree, loads: Sequence[Load]) -> list[Cost]:
    """Return the cost of the list of skills, which has a name and a description on each line."""
    skills = (load for load in loads if (load.agent, load.when) == (CLAUDE.name, "on-demand"))
    lines = [
        f"{note.fields.text('name')}: {note.fields.text('description')}\n"
        for note in filter(None, (tree.note(load.path) for load in skills))
        if note.fields.text("description")
        and note.fields.text("disable-model-invocation").lower() != "true"
    ]
    tokens = agent_loads.tokens_in(len("".join(lines).encode()))
    return [Cost(CLAUDE.skills[0], _SKILL_LIST, 1, len(lines), tokens)] if lines else []


@cached
def _costs(path: str, text: str) -> list[Cost]:
    """Return the cost of the text outside every block, and then that of each block."""
    outline = Outline(text)
    named = (
        block
        for block in blocks.all_blocks(outline)
        if blocks.is_delimiter(outline.lines[block[1]])
    )
    spans = sorted(named, key=lambda block: block[1])
    lines = outline.lines[:-1] if outline.lines[-1] == "" else outline.lines
    dropped = claude_imports.dropped_lines(text)

    def cost(block: str | None, numbers: list[int]) -> Cost:
        size = sum(len(lines[number].encode()) + 1 for number in numbers if number not in dropped)
        return Cost(path, block, numbers[0] + 1, len(numbers), agent_loads.tokens_in(size))

    taken: set[int] = set()
    costs = []
    for name, begin, end in spans:
        if numbers := [number for number in range(begin, end + 1) if number not in taken]:
            costs.append(cost(name, numbers))
            taken.update(numbers)
    rest = [number for number in range(len(lines)) if number not in taken]
    return [cost(None, rest), *costs] if rest else costs
