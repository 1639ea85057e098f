"""Checking the claims of every current note against the code."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence, Set
from dataclasses import replace
from typing import Any

from learnsite.cache import cached
from learnsite.catalog.claims import finding, fix, problems
from learnsite.catalog.claims.claim import Claim, Failure, Speaker, Verdict
from learnsite.catalog.claims.code.codebase import Codebase
from learnsite.catalog.claims.kinds import scopes
from learnsite.catalog.claims.passages import Passage
from learnsite.catalog.claims.table import KINDS
from learnsite.model.claims import Checked, FailedClaim
from learnsite.model.entry import Entry
from learnsite.text.paths import is_note


def run(entries: Sequence[Entry], always_loaded: Set[str], code: Codebase) -> dict[Entry, Checked]:
    """Return the result for each entry that has a claim which could be checked.

    `always_loaded` has the sources that agents load in every session.
    """
    speakers = [_speaker(entry, entry.source in always_loaded) for entry in entries]
    held: Counter[Entry] = Counter()
    failures: dict[Entry, list[tuple[Claim[Any], Failure]]] = {}
    for claim, verdict in _verdicts(speakers, code):
        if isinstance(verdict, Failure):
            failures.setdefault(claim.speaker.entry, []).append((claim, verdict))
        elif verdict:
            held[claim.speaker.entry] += 1
    checked = {entry: Checked(total) for entry, total in held.items()}
    return checked | {one: _checked(one, held[one], some, code) for one, some in failures.items()}


def _checked(
    entry: Entry, held: int, failures: Sequence[tuple[Claim[Any], Failure]], code: Codebase
) -> Checked:
    """Return an entry's result. Of several failures of the same words, the first counts."""
    by_passage: dict[Passage, list[Claim[Any]]] = {}
    failed: list[FailedClaim] = []
    silenced: list[FailedClaim] = []
    for claim, failure in failures:
        earlier = by_passage.setdefault(claim.words.passage, [])
        if not any(map(claim.overlaps, earlier)):
            earlier.append(claim)
            result = _result(claim, failure, code)
            (silenced if _is_ignored(entry, result, code) else failed).append(result)
    failed.sort(key=lambda one: (one.line, len(one.quote.before)))
    return Checked(held + len(failed), tuple(failed), tuple(silenced))


def _result(claim: Claim[Any], failure: Failure, code: Codebase) -> FailedClaim:
    """Return a failed claim, which keeps its correction only if `check --fix` can make it."""
    result = claim.failed(failure)
    line = code.source_line(claim)
    is_mendable = is_note(claim.source) and fix.can_mend(result, line)
    return result if is_mendable else result._replace(correction=None)


def _verdicts(speakers: Sequence[Speaker], code: Codebase) -> Iterator[tuple[Claim[Any], Verdict]]:
    by_speaker = [finding.claims_of(speaker, code.manifests.packages) for speaker in speakers]
    for index, kind in enumerate(KINDS):
        claims = [claim for by_kind in by_speaker for claim in by_kind[index]]
        yield from zip(claims, kind.judge(claims, code), strict=True)
    of_scopes = [claim for speaker in speakers for claim in scopes.claims_of(speaker, code)]
    yield from zip(of_scopes, scopes.judge(of_scopes, code), strict=True)


_speaker = cached(Speaker)  # the same object for an unchanged entry, so that its claims stay cached


def _is_ignored(entry: Entry, claim: FailedClaim, code: Codebase) -> bool:
    """Return whether `ignore` silences a claim. A rule may name a path as written, or in full."""
    as_written = problems.of(entry, claim)
    return any(map(code.tree.options.ignores, (as_written, replace(as_written, target=claim.path))))
