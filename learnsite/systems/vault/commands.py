"""The command that closes a session: write its notes, verify them, and store a receipt."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Callable
from datetime import date
from functools import partial
from typing import Any

from learnsite.edits.draft import Draft
from learnsite.edits.plan import Plan
from learnsite.model.catalog import Catalog
from learnsite.source.config.options import Options
from learnsite.source.worktree import WorkTree
from learnsite.systems import json_input
from learnsite.systems.recording import record
from learnsite.systems.vault import verification
from learnsite.systems.vault.session_writer import Closer, Closure
from learnsite.text import numbers

Session = dict[str, Any]  # see schemas/session.schema.json
Receipt = dict[str, Any]

# The statuses of a receipt.
BLOCKED_PERMISSION = "BLOCKED_PERMISSION"
VERIFY_FAILED = "VERIFY_FAILED"
BUDGET_STOP = "BUDGET_STOP"
INSUFFICIENT_EVIDENCE = "INSUFFICIENT_EVIDENCE"
COMMITTED = "COMMITTED"

_NEXT_ACTIONS = {
    BLOCKED_PERMISSION: "Allow writing to the paths in `proposed`, and run this again.",
    VERIFY_FAILED: "Mend what `last_error` names, in the note itself, and run this again.",
    BUDGET_STOP: "Close another session with the signals in `queue`.",
    INSUFFICIENT_EVIDENCE: (
        "Find evidence for the claims in `unknowns`; they are in the review queue."
    ),
}
_RUN_ID_DIGITS = 12


def close(
    options: Options, data: bytes, load: Callable[[], Catalog], *, where: str, write: bool
) -> tuple[Plan, Receipt]:
    """Write the session given as JSON in `data`. Return the changes and the receipt.

    `load` is called after writing, to verify the notes. `where` names the input in error messages.
    """
    session = json_input.validate(json_input.parse(data, where), "session", where, options)
    signals = session["signals"]
    run_id = _run_id(session)
    # JSON Schema accepts 3.0 as an integer.
    budget = int(session["budget"]) if "budget" in session else None
    taken, queued = _split_by_value(signals, budget)

    def write_signals(draft: Draft) -> Closer:
        closer = Closer(draft, session["session_id"], run_id, date.today().isoformat())
        for index in taken:
            closer.write_signal(signals[index], f"{where}, field signals[{index}]")
        closer.write_log(session.get("objective", ""))
        return closer

    plan, closer = record(options, "session", write_signals, write=write)
    closure = closer.closure
    failures = [str(problem) for problem in plan.problems if problem.severity == "error"]
    if write and not failures:
        paths = {written["path"] for written in closure.result}
        failures = verification.failures(WorkTree(options.root), load(), paths, session)
    status = _status(session, closure, plan, has_failed=bool(failures), is_over_budget=bool(queued))
    receipt = {
        "version": 1,
        "run_id": run_id,
        "session_id": session["session_id"],
        "status": status,
        "attempt": 1,
        "budget": budget,
        "result": [] if plan.refused else closure.result,
        "evidence": closure.evidence,
        "missing": closure.missing,
        "unknowns": closure.unknowns,
        "proposed": closure.blocked,
        "queue": [signals[index] for index in queued],
        "last_error": "; ".join(failures) or None,
        "next_action": _NEXT_ACTIONS.get(status) or session.get("next_action") or None,
        "receipt": f"{closer.vault['system']}/receipts/{run_id}.json",
    }
    stored, receipt = record(options, "session", partial(_store, receipt), write=write)
    return Plan(plan.changes + stored.changes, plan.problems + stored.problems), receipt


def _run_id(session: Session) -> str:
    """Return an id derived from the session's content, so that a retry gets the same id."""
    digest = hashlib.sha256(json.dumps(session, sort_keys=True).encode()).hexdigest()
    return f"session-{digest[:_RUN_ID_DIGITS]}"


def _split_by_value(
    signals: list[dict[str, Any]], budget: int | None
) -> tuple[list[int], list[int]]:
    """Return the indexes of the signals within the budget, and of those over it.

    The first list has the highest-valued signals, in input order. The second is sorted by value,
    highest first.
    """
    ranked = sorted(range(len(signals)), key=lambda index: -signals[index].get("value", 0))
    limit = len(ranked) if budget is None else budget
    return sorted(ranked[:limit]), ranked[limit:]


def _status(
    session: Session, closure: Closure, plan: Plan, *, has_failed: bool, is_over_budget: bool
) -> str:
    if closure.blocked or any(problem.code == "unwritable" for problem in plan.problems):
        return BLOCKED_PERMISSION
    if has_failed:
        return VERIFY_FAILED
    if is_over_budget:
        return BUDGET_STOP
    if closure.unproven or not (session["signals"] or session.get("outcome")):
        return INSUFFICIENT_EVIDENCE
    return COMMITTED


def _store(receipt: Receipt, draft: Draft) -> Receipt:
    """Put the receipt into the draft, and return it with the number of its attempt."""
    path = receipt["receipt"]
    earlier = draft.tree.json(draft.tree.find("", path))
    numbered = receipt | {"attempt": _attempt(receipt, earlier)}
    draft.set(path, json.dumps(numbered, indent=2, ensure_ascii=False) + "\n")
    return numbered


def _attempt(receipt: Receipt, earlier: Receipt) -> int:
    """Return the attempt's number. A rerun is a new attempt only if its receipt differs."""
    attempt = numbers.whole(earlier.get("attempt"))
    if not attempt:
        return 1
    comparable = {"missing": receipt["missing"]} | earlier  # an older receipt may lack that key
    is_unchanged = comparable == receipt | {"attempt": attempt}
    return attempt if is_unchanged else attempt + 1
