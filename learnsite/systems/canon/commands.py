"""The commands that sweep ticket learnings into LEARNINGS.md, and promote or dismiss them."""

from __future__ import annotations

import posixpath
import re
from datetime import datetime
from functools import partial
from pathlib import PureWindowsPath

from learnsite.edits.apply import plan_and_write
from learnsite.edits.draft import Draft
from learnsite.edits.plan import Plan
from learnsite.errors import FieldError, UsageError
from learnsite.source.config.options import Options
from learnsite.source.overlay import Overlay
from learnsite.source.tree import Tree
from learnsite.systems.canon import candidate, layout, rows, verdicts
from learnsite.systems.canon.layout import TICKET_ID
from learnsite.systems.canon.sweep import Sweep, SweepReport, SweepRequest
from learnsite.text.editing import blocks
from learnsite.text.markdown.outline import Outline

__all__ = ["SweepReport", "SweepRequest", "add_candidate", "has_table", "settle", "sweep"]

_FORBIDDEN_IN_STATUS = re.compile(r"[`|,\n→]|<!--|->")


def sweep(options: Options, request: SweepRequest, *, write: bool) -> tuple[Plan, SweepReport]:
    """Add or update the LEARNINGS.md row of one ticket, or the rows of all tickets."""
    if request.ticket is not None:
        _check_id(request.ticket)
    planner = Sweep(request)
    plan = plan_and_write(options, planner, write=write)
    if plan.refused and not plan.changes:
        return plan, SweepReport()
    return plan, planner.report


def settle(options: Options, ticket: str, targets: tuple[str, ...], *, write: bool) -> Plan:
    """Promote a ticket's learning to the `targets` paths, or dismiss it if `targets` is empty."""
    _check_id(ticket)
    paths = tuple(_target_path(options, target) for target in targets)
    return plan_and_write(options, partial(verdicts.settle, ticket, paths), write=write)


def has_table(tree: Tree) -> bool:
    """Return whether LEARNINGS.md is canon's."""
    return blocks.mentions(Outline(tree.peek(tree.find("", layout.LEARNINGS))), rows.MARKERS)


def add_candidate(draft: Draft, ticket: str, title: str, body: str) -> None:
    """Draft a candidate file that holds one lesson, and its row, which waits for a person."""
    path = f"{layout.TICKETS}/{ticket}/{layout.CANDIDATE}"
    now = datetime.now()
    draft.set(path, candidate.new_file(ticket, title, body, f"{now:%Y-%m-%d}"))
    drafted = draft.tree.fork(
        source=Overlay(draft.tree.source, draft.changed), shares_problems=True
    )
    for edit in Sweep(SweepRequest(ticket, now=now))(drafted):
        draft.set(edit.path, edit.rewrite(draft.text(edit.path)))


def _check_id(ticket: str) -> None:
    if not TICKET_ID.fullmatch(ticket):
        raise UsageError(f"'{ticket}' is not a ticket id, such as t-96a8.")


def _target_path(options: Options, typed: str) -> str:
    """Return a promotion target as a path relative to the root, or raise FieldError."""
    with_slashes = typed.strip().replace("\\", "/")
    path = posixpath.normpath(with_slashes.removeprefix(f"{options.root.as_posix()}/"))
    is_inside = path.partition("/")[0] not in ("", ".", "..") and not PureWindowsPath(path).drive
    if not is_inside or _FORBIDDEN_IN_STATUS.search(path):
        reason = f"'{path}' is not a path from the repository's root that a Status cell can hold."
        raise FieldError("to", reason)
    return path
