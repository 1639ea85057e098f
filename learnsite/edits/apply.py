"""Planning Edits in memory and writing them. Write, check and diff all start from the same plan."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from functools import partial
from itertools import zip_longest

from learnsite.edits import writes
from learnsite.edits.draft import busy
from learnsite.edits.locks import file_lock, repository_lock
from learnsite.edits.plan import Change, Plan
from learnsite.model.edit import Edit
from learnsite.model.problem import Problem, Refusal
from learnsite.source.files import decode, normalise
from learnsite.source.options import Options
from learnsite.source.tree import Tree
from learnsite.source.worktree import WorkTree
from learnsite.text import blocks

_ATTEMPTS = 5

Planner = Callable[[Tree], Iterable[Edit]]


def _plan(source: WorkTree, options: Options, planner: Planner, whole: bool) -> Plan:
    tree = Tree(source, options)
    files: dict[str, dict[str, Edit]] = {}
    for edit in planner(tree):
        # CLAUDE.md may be a link to AGENTS.md: one file, which gets each block once.
        files.setdefault(source.real(edit.path) or edit.path, {}).setdefault(edit.block, edit)
    planned, known = Plan(), len(tree.problems)
    for path, edits in files.items():
        try:
            change = _change(source, path, list(edits.values()))
            if (
                whole and change is None
            ):  # drafts always differ, so another run has just made the same change
                raise busy()
            if change and not _blocked(change, tree.problems):
                if whole:
                    writes.refuse_read_only(source.locate(path))
                planned.changes.append(change)
        except Refusal as refusal:
            tree.problems.append(refusal.at(path))
    if whole:  # a source that it could not read, and did not need, is no concern of such a command
        return Plan(problems=tree.problems[known:]) if tree.problems[known:] else planned
    planned.problems = [*tree.problems, *source.ignores.problems()]
    return planned


def _is_busy(planned: Plan) -> bool:
    return any(problem.code == "busy" for problem in planned.problems)


def _blocked(change: Change, problems: list[Problem]) -> bool:
    return any(problem.severity == "error" and problem.path in change.needs for problem in problems)


def _on_disk(source: WorkTree, path: str) -> str | None:
    """Return a file as it is now, with its own line ends, or None if it is absent."""
    return decode(source.read(path)) if source.locate(path).exists() else None


def _change(source: WorkTree, path: str, edits: list[Edit]) -> Change | None:
    before = _on_disk(source, path)
    change = Change(path, before, before or "")
    blocks.refuse_conflicts(normalise(change.after))
    for edit in edits:
        old = normalise(change.after)
        if (before is not None or edit.creates) and (new := edit.rewrite(old)) != old:
            if edit.rewrite(new) != new:
                message = f"The {edit.block} block would not read back as it was written."
                remedy = "Close any code fence or comment that is left open, or run `learnsite sync --reset`."
                raise Refusal("broken-markers", message, remedy, old.count("\n") + 1)
            change.after = writes.in_original_form(change.after, new)
            change.blocks[edit.block] = _first_difference(normalise(before or ""), old, new)
            change.needs.update(source.real(needed) or needed for needed in edit.after)
    return change if change.blocks else None


def _first_difference(original: str, old: str, new: str) -> int:
    """As a line of the original, which an earlier block of the same file may have shifted."""
    lines = old.split("\n")
    at = next(
        index
        for index, pair in enumerate(zip_longest(lines, new.split("\n")))
        if pair[0] != pair[1]
    )
    shifted = original.split("\n")[:at] != lines[:at]
    return max(1, at + 1 + (original.count("\n") - old.count("\n")) * shifted)


def carry_out(
    options: Options,
    planner: Planner,
    *,
    write: bool | Callable[[Plan], bool],
    source: WorkTree | None = None,
    locks: Sequence[str] = (),
    whole: bool = False,
) -> Plan:
    """Plan, and write in the planner's order. After writing, the result holds only the changes that were made.

    `write` may be a function that decides from the plan. `locks` are other tools' lock files, to hold as well. With `whole`, one refused file stops them all.
    """
    source = source or WorkTree(options.root)
    planned = partial(_plan, options=options, planner=planner, whole=whole)
    done = planned(source)
    is_wanted = write(done) if callable(write) else write
    if is_wanted and (done.changes or _is_busy(done)):
        _apply(source, planned, locks, done)
    done.problems = options.without_ignored(done.problems)
    return done


def _apply(
    source: WorkTree, planned: Callable[[WorkTree], Plan], locks: Sequence[str], done: Plan
) -> None:
    first = (done.changes[0] if done.changes else done.problems[0]).path
    fresh = Plan(done.changes, done.problems)
    done.changes = []
    try:
        with ExitStack() as held:
            held.enter_context(repository_lock(source))
            for lock in locks:
                held.enter_context(file_lock(source.locate(lock)))
            for attempt in range(_ATTEMPTS):
                # Another run may have come first.
                if attempt or _is_busy(fresh) or source.observations.files_have_changed():
                    fresh = planned(WorkTree(source.root))
                done.problems = fresh.problems
                if not _is_busy(fresh) and all(
                    _write(source, change, done) for change in fresh.changes
                ):
                    return
        raise Refusal("busy", "The file keeps changing while it is being rewritten.", "Try again.")
    except Refusal as refusal:
        done.problems.append(refusal.at(first))


def _write(source: WorkTree, change: Change, done: Plan) -> bool:
    """False if someone who takes no lock has changed the file since it was planned."""
    if _blocked(change, done.problems):
        return True
    try:
        if _on_disk(source, change.path) != change.before:
            return False
        writes.replace(source, source.locate(change.path), change.after.encode(errors="replace"))
        source.take_write(change.path)
        done.changes.append(change)
    except Refusal as refusal:
        done.problems.append(refusal.at(change.path))
    return True
