"""The failed audits that a person has seen to. Events are never edited, so a file lists them."""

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
_KEPT_OF_A_REASON = 60  # characters; a summary may have cut the rest
_DIGITS = 8


def id_of(event: Record) -> str:
    """Return what a failed audit is known by, in a day's file and in any summary of that."""
    reason = text_at(event, "reason_summary")[:_KEPT_OF_A_REASON]
    text = f"{utc(text_at(event, 'ts_utc'))} {text_at(event, 'session_id')} {reason}"
    return PREFIX + hashlib.sha256(text.encode(errors="replace")).hexdigest()[:_DIGITS]


def read(tree: Tree, folder: str = FOLDER) -> Record:
    """Return the day on which each audit was settled, by its id."""
    state = tree.fork(view=View.ALL, shares_problems=True)
    path = state.find(folder, _FILE)
    kept = state.json(path)
    if path and kept and kept.get("version") != _VERSION:
        message = f"This learnsite knows only version {_VERSION} of the file."
        state.report("error", "unknown-version", path, 1, message, "Upgrade learnsite.")
        return {}
    return object_at(kept, "audits")


def add(draft: Draft, audit: str) -> None:
    known = len(draft.tree.problems)
    audits = read(draft.tree)
    if len(draft.tree.problems) > known:  # so the file holds what we would lose
        raise LearnsiteError(str(draft.tree.problems[-1]))
    audits = {audit: date.today().isoformat()} | audits
    text = json.dumps({"version": _VERSION, "audits": audits}, indent=2, sort_keys=True)
    draft.set(f"{FOLDER}/{_FILE}", f"{text}\n")
