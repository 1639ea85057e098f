"""Which structural changes a learning calls for."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping

from learnsite.errors import UsageError
from learnsite.systems.atl import proposals
from learnsite.systems.atl.capture.learning import WORKFLOW_KINDS, Learning, quotation_of
from learnsite.systems.atl.owners import SKILL, Owner
from learnsite.systems.atl.proposals import Proposal

Owners = Mapping[tuple[str, str], Owner]  # by kind and lower-case name

_SIGHTINGS_FOR_A_SKILL = 2
_COMMAND = re.compile(
    r"(^|[.;:!,—]\s+|\b(we|you|must|and|so|to)\s+)"  # where a command can start
    r"\W*(always|never)\b",
    re.IGNORECASE,
)
_HEDGE = re.compile(
    r"\b(probably|maybe|perhaps|might|could|usually|almost|possibly|generally|mostly"
    r"|seems?|think)\b|\?",
    re.IGNORECASE,
)


def proposals_for(learning: Learning, owners: Owners, sightings: int) -> Iterator[Proposal]:
    """Yield the proposal that a learning carries, or else those that follow from it.

    `sightings` is how many workflows the journal has on its topic.
    """
    if learning.get("proposal"):
        yield _carried(learning, owners)
        return
    if _COMMAND.search(learning["body"]) and not _HEDGE.search(learning["body"]):
        yield _bare("new-rule", quotation_of(learning))
    if sightings >= _SIGHTINGS_FOR_A_SKILL and _is_workflow_without_skill(learning, owners):
        yield _bare("new-skill", learning["topic"])


def new_agent(name: str) -> Proposal:
    """Return the proposal for an agent that a learning names, but that does not exist."""
    return _bare("new-agent", name)


def _bare(type_name: str, subject: str) -> Proposal:
    """Return a proposal that carries nothing to apply."""
    return Proposal(f"{proposals.TYPES[type_name].label}: {subject}", {})


def _is_workflow_without_skill(learning: Learning, owners: Owners) -> bool:
    topic = learning.get("topic")
    if not topic or learning.get("kind") not in WORKFLOW_KINDS or learning.get("replaces"):
        return False
    return not learning.get("skill") and (SKILL.kind, topic) not in owners


def _carried(learning: Learning, owners: Owners) -> Proposal:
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
