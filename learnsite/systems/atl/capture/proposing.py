"""Deciding which structural changes to propose for a learning."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from learnsite.errors import UsageError
from learnsite.systems.atl import proposals
from learnsite.systems.atl.capture.learning import WORKFLOW_KINDS, Learning, quotation_of
from learnsite.systems.atl.owners import SKILL, Owner
from learnsite.systems.atl.proposals import Proposal

Owners = Mapping[tuple[str, str], Owner]  # by kind and lower-case name

_MIN_WORKFLOWS_FOR_SKILL = 2
_ALWAYS_OR_NEVER = re.compile(
    r"(^|[.;:!,—]\s+|\b(we|you|must|and|so|to)\s+)"  # where an imperative can start
    r"\W*(always|never)\b",
    re.IGNORECASE,
)
_HEDGE = re.compile(
    r"\b(probably|maybe|perhaps|might|could|usually|almost|possibly|generally|mostly"
    r"|seems?|think)\b|\?",
    re.IGNORECASE,
)


def proposals_for(learning: Learning, owners: Owners, workflow_count: int) -> Iterator[Proposal]:
    """Yield the learning's explicit proposal if it has one, or else the inferred proposals.

    An unhedged "always" or "never" suggests a rule, and a repeated workflow suggests a skill.
    `workflow_count` is the number of workflows that the journal has on the learning's topic.
    """
    if learning.get("proposal"):
        yield _explicit_proposal(learning, owners)
        return
    if _ALWAYS_OR_NEVER.search(learning["body"]) and not _HEDGE.search(learning["body"]):
        yield _proposal_without_change("new-rule", quotation_of(learning))
    if workflow_count >= _MIN_WORKFLOWS_FOR_SKILL and _is_workflow_without_skill(learning, owners):
        yield _proposal_without_change("new-skill", learning["topic"])


def new_agent(name: str) -> Proposal:
    """Return the proposal for an agent that a learning names, but that does not exist."""
    return _proposal_without_change("new-agent", name)


def _proposal_without_change(type_name: str, subject: str) -> Proposal:
    """Return a proposal with no edit attached."""
    return Proposal(f"{proposals.TYPES[type_name].label}: {subject}", {})


def _is_workflow_without_skill(learning: Learning, owners: Owners) -> bool:
    topic = learning.get("topic")
    if not topic or learning.get("kind") not in WORKFLOW_KINDS or learning.get("replaces"):
        return False
    return not learning.get("skill") and (SKILL.kind, topic) not in owners


def _explicit_proposal(learning: Learning, owners: Owners) -> Proposal:
    """Return the proposal that the learning's `proposal` field describes."""
    given = learning["proposal"]
    label, kind, new_file = proposals.TYPES[given["type"]]
    name = learning["topic"]
    if kind and learning.get(kind):
        name = learning[kind]
    if new_file:
        usual_path = new_file.format(name)
    else:
        owner = owners.get((kind or "", name))
        if not (owner and owner.file):
            reason = f"a {given['type']} proposal needs the name of an existing {kind}."
            raise UsageError(f"{kind}: {reason}")
        usual_path = owner.file
    path = proposals.checked_path(given.get("path") or usual_path, "proposal.path")
    change = {}
    if "text" in given:
        change = {"path": path} | {key: given[key] for key in ("text", "replaces") if key in given}
    return Proposal(f"{label}: {name} — {quotation_of(learning)}", change)
