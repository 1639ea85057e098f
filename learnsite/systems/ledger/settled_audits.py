"""The failed leakage audits that a person has resolved.

Events are never edited, so a separate file lists these audits.
"""

from __future__ import annotations

import hashlib
import json
from datetime import date

from learnsite.edits.draft import Draft
from learnsite.errors import LearnsiteError
from learnsite.source.privacy.policy import View
from learnsite.source.tree import Tree
from learnsite.systems.ledger.listing import FOLDER
from learnsite.systems.ledger.records import Record, object_at, text_at
from learnsite.systems.ledger.times import utc

PREFIX = "audit-"

_FILE = "settled.json"
_VERSION = 1
_REASON_PREFIX_LENGTH = 60  # characters; a summary may have cut the rest
_ID_DIGITS = 8


def id_of(event: Record) -> str:
    """Return a failed audit's id, which is the same in a day's file and in any summary of it."""
    reason = text_at(event, "reason_summary")[:_REASON_PREFIX_LENGTH]
    text = f"{utc(text_at(event, 'ts_utc'))} {text_at(event, 'session_id')} {reason}"
    return PREFIX + hashlib.sha256(text.encode(errors="replace")).hexdigest()[:_ID_DIGITS]


def read(tree: Tree, folder: str = FOLDER) -> Record:
    """Return the date on which each audit was settled, keyed by the audit's id."""
    state = tree.fork(view=View.ALL, shares_problems=True)
    path = state.find(folder, _FILE)
    stored = state.json(path)
    if path and stored and stored.get("version") != _VERSION:
        message = f"This learnsite knows only version {_VERSION} of the file."
        state.report("error", "unknown-version", path, 1, message, "Upgrade learnsite.")
        return {}
    return object_at(stored, "audits")


def add(draft: Draft, audit: str) -> None:
    """Record in the draft that the audit with this id was settled today, unless it already is."""
    problem_count = len(draft.tree.problems)
    audits = read(draft.tree)
    if (
        len(draft.tree.problems) > problem_count
    ):  # overwriting an unreadable file would lose its content
        raise LearnsiteError(str(draft.tree.problems[-1]))
    audits = {audit: date.today().isoformat()} | audits
    text = json.dumps({"version": _VERSION, "audits": audits}, indent=2, sort_keys=True)
    draft.set(f"{FOLDER}/{_FILE}", f"{text}\n")
