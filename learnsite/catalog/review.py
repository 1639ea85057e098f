"""The review queue: the items that wait for a person, and the commands that settle them."""

from __future__ import annotations

import shlex

from learnsite.model.catalog import Catalog
from learnsite.model.claims import FailedClaim
from learnsite.model.entry import (
    Entry,
    PendingContradiction,
    PendingFix,
    PendingItem,
    PendingLearning,
    PendingProposal,
    ReviewItem,
)
from learnsite.text.strings import as_literal


def waiting(catalog: Catalog) -> list[tuple[Entry, ReviewItem]]:
    """Return each waiting item with its entry, oldest first and undated last."""
    items = [(entry, item) for entry in catalog.entries for item in entry.waiting]
    items += ((entry, _of_claim(one)) for entry in catalog.entries for one in catalog.stale(entry))
    return sorted(items, key=lambda pair: pair[1].date or pair[0].date or "9")


def _of_claim(claim: FailedClaim) -> ReviewItem:
    text = f"“{as_literal(claim.quote.sentence)}” {claim.evidence}"
    day = claim.commit.arrived if claim.commit else None
    subject = PendingFix() if claim.correction else None
    return ReviewItem("Failed claim", text, claim.line, day, subject=subject)


def commands(item: ReviewItem) -> list[str]:
    """Return the alternative command lines that settle the item."""
    match item.subject:
        case PendingLearning(ticket):
            choices = [
                ["review", "promote", ticket, "--to", "PROMOTED.md"],
                ["review", "dismiss", ticket],
            ]
        case PendingProposal(proposal):
            choices = [["review", flag, proposal] for flag in ("--approve", "--reject")]
        case PendingContradiction(topic, title, scope):
            bullet = ["--topic", topic, "--title", title, *(["--repo", scope] if scope else [])]
            choices = [["knowledge", "resolve", verdict, *bullet] for verdict in ("demote", "keep")]
        case PendingItem(item_id):
            choices = [["review", "settle", item_id]]
        case PendingFix():
            choices = [["check", "--fix"]]
        case _:
            choices = []
    return [shlex.join(["learnsite", *arguments]) for arguments in choices]
