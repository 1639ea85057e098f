"""Settling proposals: applying what an approved one carries, and journalling each verdict."""

from __future__ import annotations

from collections.abc import Mapping

from learnsite.edits.draft import Draft
from learnsite.errors import LearnsiteError, UsageError
from learnsite.source.tree import Tree
from learnsite.systems.atl import pages, proposals, section
from learnsite.systems.atl.journal import STRUCTURAL, Journal
from learnsite.systems.atl.proposals import Proposal
from learnsite.text import blocks, passages
from learnsite.text.outline import Outline

REVIEWER = "review"  # names the journal file


def _texts(tree: Tree) -> list[str]:
    return [
        tree.text(path) or ""
        for folder in pages.folders(tree, "journal")
        for path in tree.markdown(folder)
    ]


def pending(tree: Tree) -> list[Proposal]:
    return [proposal for _, proposal in proposals.deferred(_texts(tree))]


def settle(draft: Draft, verdicts: Mapping[str, bool], today: str) -> list[str]:
    """Returns a task for each approved proposal that carries nothing to apply."""
    texts = _texts(draft.tree)
    waiting = {proposal.id: proposal for _, proposal in proposals.deferred(texts)}
    known = {proposal.id for text in texts for proposal, _ in proposals.logged(text)}
    if unknown := [name for name in verdicts if name not in known]:
        raise UsageError(f"No proposal has the id {unknown[0]}. `learnsite review` lists them.")
    chosen = [(waiting[name], approved) for name, approved in verdicts.items() if name in waiting]
    for (
        proposal,
        approved,
    ) in chosen:  # ahead of the journal, so that a run which is cut off can be repeated
        if approved and "text" in proposal.change:
            _apply(draft, proposal)
    journal = Journal(draft, today)
    for proposal, approved in chosen:
        journal.add(REVIEWER, STRUCTURAL, proposal.lines("approved" if approved else "rejected"))
    return [
        proposal.text for proposal, approved in chosen if approved and "text" not in proposal.change
    ]


def _apply(draft: Draft, proposal: Proposal) -> None:
    path, new = (
        proposals.checked_path(proposal.change.get("path", ""), proposal.id),
        proposal.change["text"].strip(),
    )
    text = draft.text(path)
    if not text:
        draft.set(path, f"{new}\n")
    elif "replaces" in proposal.change and not proposal.text.startswith("New "):
        try:
            draft.set(path, passages.replaced(text, proposal.change["replaces"], new))
        except passages.Absent:
            raise LearnsiteError(
                f"{proposal.id}: the text that it replaces is no longer in {path}."
            ) from None
        except passages.Ambiguous as error:
            raise LearnsiteError(
                f"{proposal.id}: the text that it replaces is not clear in {path}: {error}"
            ) from None
    elif passages.places(text, new):
        return
    elif proposal.text.startswith("New "):
        raise LearnsiteError(f"{proposal.id}: {path} exists already, and is not overwritten.")
    else:
        outline = Outline(text)
        derived = (
            s.start
            for form in (section.KNOWLEDGE_BASE, section.LEARNINGS)
            for s in outline.named(form.title)
        )
        draft.set(path, blocks.insert(outline, new.split("\n"), min(derived, default=None)))
