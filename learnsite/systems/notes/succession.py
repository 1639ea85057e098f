"""Telling whether a note supersedes another, or supersedes only a part and so amends it."""

from __future__ import annotations

import re

from learnsite.model.entry import RelationType

# The verb in a status such as `Accepted (supersedes ADR-1)` or `Superseded in part by ADR-2`.
_VERB = re.compile(
    r"\b(?P<verb>super[sc]ede|amend)(?:s|(?P<by>e?d(?:\W+\w+){0,2}?\W+by))\b(?P<rest>.+)",
    re.IGNORECASE,
)
_A_PART = r"(?<!as )\b(sections?|parts?|portions?|clauses?|aspects?|half)\b"
_IN_PART = re.compile(
    r"(?<![a-z])(in[ _-]part|partly|partially)(?![a-z])|\(partial\)|\bpartial super"
    rf"|{_A_PART}.{{0,40}}super[sc]eded"  # the storage section is superseded by …
    rf"|super[sc]edes\b.{{0,80}}({_A_PART}|§)"  # supersedes the storage section of …
    r"|\b(rest|remainder|otherwise)\b.{0,40}\b(stands?|holds?|remains?|applies|unchanged|valid)\b"
    r"|\(only | only\)",
    re.IGNORECASE,
)
# The words of a link are another note's title and name, and say nothing of the relation.
_LINK = re.compile(r"\[[^\[\]]*\](\([^()]*\))?")
_IF_IN_PART: dict[RelationType, RelationType] = {
    "supersedes": "changes",
    "superseded-by": "changed-by",
}


def is_in_part(text: str) -> bool:
    """Return whether a statement of succession, such as `Superseded by …`, is about a part only."""
    return bool(_IN_PART.search(_LINK.sub("", text)))


def qualified(relation: RelationType, text: str) -> RelationType:
    """Return the relation that a text really states: to supersede a part is to amend."""
    return _IF_IN_PART[relation] if relation in _IF_IN_PART and is_in_part(text) else relation


def in_status(typed: str) -> tuple[RelationType, str] | None:
    """Return the relation that a status states, with the words that name the other note."""
    found = _VERB.search(typed)
    if found is None:
        return None
    if found["verb"].lower() == "amend":
        return "changed-by" if found["by"] else "changes", found["rest"]
    return qualified("superseded-by" if found["by"] else "supersedes", typed), found["rest"]
