"""Sweeping ticket learnings into LEARNINGS.md, and settling them."""

from __future__ import annotations

import posixpath
import re
from functools import partial

from learnsite.edits.apply import carry_out
from learnsite.edits.plan import Plan
from learnsite.errors import UsageError
from learnsite.source.options import Options
from learnsite.systems.canon import verdicts
from learnsite.systems.canon.sweep import Report, Request, Sweep

__all__ = ["Report", "Request", "settle", "sweep"]


def _check_id(ticket: str) -> None:
    if not re.fullmatch(r"\w[\w.-]*", ticket):
        raise UsageError(f"'{ticket}' is not a ticket id, such as t-96a8.")


def sweep(options: Options, request: Request, *, write: bool) -> tuple[Plan, Report]:
    if request.ticket is not None:
        _check_id(request.ticket)
    planner = Sweep(request)
    plan = carry_out(options, planner, write=write)
    return plan, Report() if plan.refused and not plan.changes else planner.report


def settle(options: Options, ticket: str, targets: tuple[str, ...], *, write: bool) -> Plan:
    """Promote to these paths; with none, dismiss."""
    _check_id(ticket)
    paths = tuple(
        posixpath.normpath(t.strip().replace("\\", "/").removeprefix(f"{options.root}/"))
        for t in targets
    )
    for path in paths:
        if path.partition("/")[0] in ("", ".", "..") or re.search(r"[`|,\n→]|<!--|->", path):
            raise UsageError(
                f"--to: '{path}' is not a path from the repository's root that a Status cell can hold."
            )
    return carry_out(options, partial(verdicts.settle, ticket, paths), write=write)
