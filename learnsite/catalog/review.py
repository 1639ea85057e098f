"""The review queue: the items that wait for a person, and the commands that settle them."""

from __future__ import annotations

import shlex
from collections.abc import Iterator, Sequence

from learnsite.model.catalog import Catalog, Drift
from learnsite.model.claims import FailedClaim
from learnsite.model.entry import (
    Entry,
    PendingCheck,
    PendingContradiction,
    PendingFix,
    PendingItem,
    PendingLearning,
    PendingProposal,
    ReviewItem,
)
from learnsite.model.kinds import KINDS
from learnsite.text.strings import as_literal, count


def waiting(catalog: Catalog) -> list[tuple[Entry, ReviewItem]]:
    """Return each waiting item with its entry, oldest first and undated last."""
    items = [(entry, item) for entry in catalog.entries for item in entry.waiting]
    items += ((entry, item) for entry in catalog.entries for item in _doubts(catalog, entry))
    return sorted(items, key=lambda pair: pair[1].date or pair[0].date or "9")


def in_doubt(catalog: Catalog) -> list[Entry]:
    """Return the entries with a failed claim, and then the lessons whose code has changed."""
    entries = (entry for entry in catalog.entries if any(_doubts(catalog, entry)))
    return sorted(entries, key=lambda one: (not catalog.stale(one), KINDS[one.kind].is_secondary))


def _doubts(catalog: Catalog, entry: Entry) -> Iterator[ReviewItem]:
    """Yield an item for each failed claim, or else one for a lesson whose code has changed."""
    if claims := catalog.stale(entry):
        yield from (_of_claim(claim) for claim in claims)
    elif KINDS[entry.kind].is_lesson and entry in catalog.drift:
        yield _of_drift(entry, catalog.drift[entry])


def _of_claim(claim: FailedClaim) -> ReviewItem:
    text = f"“{as_literal(claim.quote.sentence)}” {claim.evidence}"
    day = claim.commit.arrived if claim.commit else None
    subject = PendingFix() if claim.correction else None
    return ReviewItem("Failed claim", text, claim.line, day, subject=subject)


def _of_drift(entry: Entry, drifts: Sequence[Drift]) -> ReviewItem:
    first, *others = drifts
    also = f", and {count(len(others), 'more path')} changed too" if others else ""
    text = f"`{first.path}` has had {count(first.total, 'commit')} since this lesson{also}."
    day = first.commits[0].arrived
    return ReviewItem("Code moved on", text, first.line, day, subject=PendingCheck(entry.id))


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
        case PendingCheck(name):
            choices = [["note", "confirm", name], ["note", "retire", name, "--reason", "WHY"]]
        case _:
            choices = []
    return [shlex.join(["learnsite", *arguments]) for arguments in choices]
