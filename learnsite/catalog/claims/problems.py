"""Failed claims as problems, and how much each matters."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence

from learnsite.catalog.claims import fix
from learnsite.model.claims import Checked, FailedClaim
from learnsite.model.entry import Entry
from learnsite.model.problem import Problem, Severity
from learnsite.systems.layouts.docs import record_words
from learnsite.text.paths import name_of

_MANY_FAILURES = 8  # different targets in one document
_ALWAYS_KEPT_TRUE = re.compile(r"readme|contribut|architecture|internals|develop", re.IGNORECASE)


def find(checked: Mapping[Entry, Checked]) -> Iterator[Problem]:
    for entry, result in checked.items():
        is_minor = bool(result.failed) and _may_be_of_its_day(entry, result.failed)
        yield from (of(entry, claim, "info" if is_minor else "warning") for claim in result.failed)


def of(entry: Entry, claim: FailedClaim, severity: Severity = "warning") -> Problem:
    message = f"“{claim.quote.sentence}” {claim.evidence}"
    remedy = f"`{fix.COMMAND}` mends it." if claim.correction else "Correct the note."
    return Problem(severity, claim.code, entry.source, claim.line, message, remedy, claim.target)


def _may_be_of_its_day(entry: Entry, failed: Sequence[FailedClaim]) -> bool:
    """Return whether a document may describe the code as it was on purpose.

    Where very much has failed, it is more often a finished plan than a guide that nobody mended.
    """
    if entry.kind not in ("doc", "spec"):
        return False
    has_many = len({claim.target for claim in failed}) >= _MANY_FAILURES
    is_kept_true = _ALWAYS_KEPT_TRUE.search(name_of(entry.source))
    return record_words.may_be_a_record(entry.source) or (has_many and not is_kept_true)
