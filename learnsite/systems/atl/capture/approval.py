"""Settling proposals: applying the approved edits, and recording each verdict in the journal."""

from __future__ import annotations

from collections.abc import Mapping
from datetime import date

from learnsite.edits.draft import Draft
from learnsite.edits.plan import Plan
from learnsite.errors import LearnsiteError, UsageError
from learnsite.source.config.options import Options
from learnsite.source.tree import Tree
from learnsite.source.worktree import WorkTree
from learnsite.systems import atl
from learnsite.systems.atl import owners, proposals
from learnsite.systems.atl.capture import journal
from learnsite.systems.atl.proposals import Proposal
from learnsite.systems.recording import record
from learnsite.text.editing import blocks, passages
from learnsite.text.markdown.outline import Outline

_REVIEWER = "review"  # the agent name in the journal's file name


def deferred(options: Options) -> list[Proposal]:
    """Return the proposals that wait for a verdict."""
    texts = journal.texts(Tree(WorkTree(options.root), options))
    return [proposal for _, proposal in proposals.deferred(texts)]


def settle(
    options: Options, verdicts: Mapping[str, bool], *, write: bool
) -> tuple[Plan, list[str]]:
    """Approve or reject proposals. `verdicts` maps each proposal's id to True for approval.

    Return the plan, and the text of each approved proposal that has no edit attached. Someone must
    carry those out by hand.
    """
    today = date.today().isoformat()

    def change(draft: Draft) -> list[str]:
        return _settle(draft, verdicts, today)

    return record(options, "review", change, write=write, blocks=atl.edits)


def _settle(draft: Draft, verdicts: Mapping[str, bool], today: str) -> list[str]:
    texts = journal.texts(draft.tree)
    known = proposals.known_ids(texts)
    for name in verdicts:
        if name not in known:
            raise UsageError(f"No proposal has the id {name}. `learnsite review` lists them.")
    waiting = {proposal.id: proposal for _, proposal in proposals.deferred(texts)}
    chosen = [waiting[name] for name in verdicts if name in waiting]
    approved = [proposal for proposal in chosen if verdicts[proposal.id]]
    # Apply the edits before journalling the verdicts, so that an interrupted run can be repeated.
    for proposal in approved:
        if "text" in proposal.change:
            _apply(draft, proposal)
    writer = journal.Journal(draft, today)
    for proposal in chosen:
        verdict = "approved" if verdicts[proposal.id] else "rejected"
        writer.add(_REVIEWER, journal.STRUCTURAL, proposal.lines(verdict))
    return [proposal.text for proposal in approved if "text" not in proposal.change]


def _apply(draft: Draft, proposal: Proposal) -> None:
    path = proposals.checked_path(proposal.change.get("path", ""), proposal.id)
    draft.set(path, _with_change(draft.text(path), path, proposal))


def _with_change(text: str, path: str, proposal: Proposal) -> str:
    """Return a file's text with the proposal's edit applied."""
    new = proposal.change["text"].strip()
    if not text:
        return f"{new}\n"
    if "replaces" in proposal.change and not proposal.creates_file:
        return _with_replacement(text, path, proposal, new)
    if passages.places(text, new):
        return text
    if proposal.creates_file:
        raise LearnsiteError(f"{proposal.id}: {path} exists already, and is not overwritten.")
    outline = Outline(text)
    derived = (
        section
        for owner_type in owners.OWNER_TYPES
        for section in outline.named(owner_type.section.title)
    )
    above_derived = min((section.start for section in derived), default=None)
    return blocks.insert(outline, new.split("\n"), above_derived)


def _with_replacement(text: str, path: str, proposal: Proposal, new: str) -> str:
    """Return the text with the passage in the proposal's `replaces` changed to `new`."""
    subject = f"{proposal.id}: the text that it replaces"
    try:
        return passages.replaced(text, proposal.change["replaces"], new)
    except passages.Absent:
        raise LearnsiteError(f"{subject} is no longer in {path}.") from None
    except passages.Ambiguous as error:
        raise LearnsiteError(f"{subject} is not clear in {path}: {error}") from None
