"""Closing a session into the vault: write, check what was written, and keep a receipt."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Callable, Iterable
from datetime import date
from typing import Any

from learnsite.edits.draft import Draft
from learnsite.edits.plan import Plan
from learnsite.model.problem import Problem
from learnsite.source.options import Options
from learnsite.systems import inputs
from learnsite.systems.recording import record
from learnsite.systems.vault.closure import Closer, Closure
from learnsite.text import numbers
from learnsite.text.obsidian import WIKILINK

COMMITTED = "COMMITTED"
_NEXT = {
    "BLOCKED_PERMISSION": "Allow writing to the paths in `proposed`, and run this again.",
    "VERIFY_FAILED": "Mend what `last_error` names, in the note itself, and run this again.",
    "BUDGET_STOP": "Close another session with the signals in `queue`.",
    "INSUFFICIENT_EVIDENCE": "Find evidence for the claims in `unknowns`; they are in the review queue.",
}


def close(
    options: Options, data: bytes, problems: Callable[[], Iterable[Problem]], *, write: bool
) -> tuple[Plan, dict[str, Any]]:
    session = inputs.checked(inputs.parse(data, "--from"), "session", "--from", options)
    run = "session-" + hashlib.sha256(json.dumps(session, sort_keys=True).encode()).hexdigest()[:12]
    ranked = sorted(enumerate(session["signals"]), key=lambda pair: -pair[1].get("value", 0))
    budget = int(session.get("budget", len(ranked)))  # JSON Schema takes 3.0 for an integer

    def take(draft: Draft) -> tuple[Closure, str]:
        closer = Closer(draft, session["session_id"], run, date.today().isoformat())
        for index, signal in sorted(ranked[:budget]):
            closer.take(signal, f"--from, field signals[{index}]")
        closer.log(session.get("objective", ""))
        return closer.closure, f"{closer.vault['system']}/receipts/{run}.json"

    plan, (closure, path) = record(options, "session", take, write=write)
    errors = [str(problem) for problem in plan.problems if problem.severity == "error"]
    failures = errors or (_verify(options, closure, session, problems()) if write else [])
    status = next(
        name
        for name, holds in (
            (
                "BLOCKED_PERMISSION",
                closure.blocked or any(problem.code == "unwritable" for problem in plan.problems),
            ),
            ("VERIFY_FAILED", failures),
            ("BUDGET_STOP", ranked[budget:]),
            ("INSUFFICIENT_EVIDENCE", closure.unproven or not (ranked or session.get("outcome"))),
            (COMMITTED, True),
        )
        if holds
    )
    receipt = {
        "version": 1,
        "run_id": run,
        "session_id": session["session_id"],
        "status": status,
        "attempt": 1,
        "budget": budget if "budget" in session else None,
        "result": [] if errors else closure.result,
        "evidence": closure.evidence,
        "missing": closure.missing,
        "unknowns": closure.unknowns,
        "proposed": closure.blocked,
        "queue": [signal for _, signal in ranked[budget:]],
        "last_error": "; ".join(failures) or None,
        "next_action": _NEXT.get(status) or session.get("next_action") or None,
        "receipt": path,
    }
    stored, _ = record(options, "session", lambda draft: _store(draft, path, receipt), write=write)
    return Plan(plan.changes + stored.changes, plan.problems + stored.problems), receipt


def _store(draft: Draft, path: str, receipt: dict[str, Any]) -> None:
    """The same session again counts as another attempt only if it ends differently."""
    earlier = draft.tree.json(draft.tree.find("", path))
    if attempt := numbers.whole(earlier.get("attempt")):
        receipt["attempt"] = attempt
        if (
            receipt != {"missing": receipt["missing"]} | earlier
        ):  # an older receipt may lack that key
            receipt["attempt"] += 1
    draft.set(path, json.dumps(receipt, indent=2, ensure_ascii=False) + "\n")


def _verify(
    options: Options, closure: Closure, session: dict[str, Any], problems: Iterable[Problem]
) -> list[str]:
    """Each note is read back. Only links of this session count: another note's older ones are not its fault."""
    paths = {written["path"] for written in closure.result}
    failures = [
        f"{path} was not written." for path in sorted(paths) if not (options.root / path).is_file()
    ]
    given = json.dumps(session["signals"], ensure_ascii=False)
    for problem in problems:
        if problem.path in paths and problem.code in ("dead-link", "ambiguous-link"):
            link = WIKILINK.search(problem.message)
            own = f"session: {json.dumps(session['session_id'])}" in (
                options.root / problem.path
            ).read_text("utf-8")
            if own or (link[2] if link else problem.message.split("'")[1]) in given:
                failures.append(f"{problem.path}:{problem.line}: {problem.message}")
    return failures
