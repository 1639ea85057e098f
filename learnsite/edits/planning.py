"""Turning edits into a Plan, in memory. Write, check and diff all start from the same plan."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from itertools import zip_longest

from learnsite.edits import writes
from learnsite.edits.plan import Change, Plan
from learnsite.model.edit import ByteEdit, Edit
from learnsite.model.problem import Refusal
from learnsite.source.config.options import Options
from learnsite.source.files import decode, normalise
from learnsite.source.protocol import Source
from learnsite.source.tree import Tree
from learnsite.source.worktree import WorkTree
from learnsite.text.editing import blocks

BUSY = "busy"  # the code of a problem that planning again may fix

Planner = Callable[[Tree], Iterable[Edit | ByteEdit]]


def busy() -> Refusal:
    """Return the Refusal for a file that another process has just changed."""
    return Refusal(BUSY, "The file changed while its edit was being planned.", "Try again.")


def make_plan(source: Source, options: Options, planner: Planner, whole: bool) -> Plan:
    """Return the plan for the planner's edits. With `whole`, one refused file empties the plan."""
    tree = Tree(source, options)
    plan = Plan()
    edits_by_file: dict[str, dict[str, Edit]] = {}
    for edit in planner(tree):
        if isinstance(edit, Edit):
            # CLAUDE.md may be a link to AGENTS.md: one file, which gets each block once.
            real = source.real(edit.path) or edit.path
            edits_by_file.setdefault(real, {}).setdefault(edit.block, edit)
        else:
            plan.byte_edits.append(edit)

    problems_of_reading = len(tree.problems)
    for path, edits in edits_by_file.items():
        try:
            change = _change(source, path, edits.values())
            if whole and change is None:
                raise busy()  # drafts always differ, so another run has just made the same change
            if change and not change.is_blocked_by(tree.problems):
                if whole and isinstance(source, WorkTree):
                    writes.refuse_read_only(source.locate(path))
                plan.changes.append(change)
        except Refusal as refusal:
            tree.problems.append(refusal.at(path))

    if whole:
        # Report only the refused writes. An unreadable source that was not needed does not matter.
        refusals = tree.problems[problems_of_reading:]
        return Plan(problems=refusals) if refusals else plan
    plan.problems = [*tree.problems, *source.ignores.problems()]
    return plan


def text_on_disk(source: Source, path: str) -> str | None:
    """Return a file's current text, with its own line ends, or None if it is absent."""
    # A work tree's listing may be older than the file.
    exists = source.locate(path).exists() if isinstance(source, WorkTree) else source.item(path)
    return decode(source.read(path)) if exists else None


def _change(source: Source, path: str, edits: Iterable[Edit]) -> Change | None:
    """Apply the edits to a file's text in memory. Return the Change, or None if there is none."""
    before = text_on_disk(source, path)
    original = normalise(before or "")
    blocks.refuse_conflicts(original)
    change = Change(path, before, after=before or "")
    for edit in edits:
        if before is None and not edit.creates:
            continue
        old = normalise(change.after)
        new = edit.rewrite(old)
        if new == old:
            continue
        if edit.rewrite(new) != new:
            raise _does_not_read_back(edit, line=old.count("\n") + 1)
        change.after = writes.in_original_form(change.after, new)
        change.blocks[edit.block] = _first_difference(original, old, new)
        change.needs.update(source.real(needed) or needed for needed in edit.after)
    if not change.blocks:
        return None
    if source.ignores.is_link_as_file(path, original):
        message = "This is a symlink that git has checked out as a plain file."
        raise Refusal("unwritable", message, "Check it out with `core.symlinks` on.")
    return change


def _does_not_read_back(edit: Edit, line: int) -> Refusal:
    message = f"The {edit.block} block would not read back as it was written."
    remedy = "Close any code fence or comment that is left open, or run `learnsite sync --reset`."
    return Refusal("broken-markers", message, remedy, line)


def _first_difference(original: str, old: str, new: str) -> int:
    """Return the first line in which `old` and `new` differ, as numbered in the original."""
    old_lines = old.split("\n")
    pairs = zip_longest(old_lines, new.split("\n"))
    index = next(index for index, (one, other) in enumerate(pairs) if one != other)
    line = index + 1
    if original.split("\n")[:index] != old_lines[:index]:
        # An earlier block of the same file has shifted the lines.
        line += original.count("\n") - old.count("\n")
    return max(1, line)
