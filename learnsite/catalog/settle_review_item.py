"""Settling a failed audit or an open gap, given the id that `review` lists."""

from __future__ import annotations

from learnsite.catalog import reading
from learnsite.edits.draft import Draft
from learnsite.edits.plan import Plan
from learnsite.errors import UsageError
from learnsite.model.entry import PendingItem
from learnsite.source.config.options import Options
from learnsite.source.tree import Tree
from learnsite.systems.ledger import settled_audits
from learnsite.systems.recording import record
from learnsite.systems.vault import review_queue


def settle(options: Options, item_id: str, *, write: bool) -> Plan:
    """Plan the edits that mark the item as handled, and apply them if `write` is set."""

    def change(draft: Draft) -> None:
        # Read with masking, as `review` does, because ids are derived from the displayed text.
        entries = reading.read(Tree(draft.tree.source, options, masked=True)).entries
        found = [
            (entry.source, item.line)
            for entry in entries
            for item in entry.waiting
            if isinstance(item.subject, PendingItem) and item.subject.id == item_id
        ]
        if not found:
            remedy = "`learnsite review` lists what waits, with the command that settles each."
            raise UsageError(f"No gap or failed audit waits as '{item_id}'. {remedy}")
        if item_id.startswith(settled_audits.PREFIX):
            settled_audits.add(draft, item_id)
            return
        for path, line in found:
            draft.set(path, review_queue.with_closed(draft.text(path), line))

    plan, _ = record(options, "review", change, write=write)
    return plan
