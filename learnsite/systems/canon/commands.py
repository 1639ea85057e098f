"""The commands that sweep ticket learnings into LEARNINGS.md, and promote or dismiss them."""

from __future__ import annotations

import posixpath
import re
from functools import partial
from pathlib import PureWindowsPath

from learnsite.edits.apply import plan_and_write
from learnsite.edits.plan import Plan
from learnsite.errors import FieldError, UsageError
from learnsite.source.config.options import Options
from learnsite.systems.canon import verdicts
from learnsite.systems.canon.layout import TICKET_ID
from learnsite.systems.canon.sweep import Sweep, SweepReport, SweepRequest

__all__ = ["SweepReport", "SweepRequest", "settle", "sweep"]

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
