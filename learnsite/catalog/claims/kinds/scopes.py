"""Claims that the globs in a note's `paths` still match some code: `code-gone`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from learnsite.cache import cached
from learnsite.catalog.claims import globs
from learnsite.catalog.claims.claim import Claim, Speaker, Verdict, Words, changed
from learnsite.catalog.claims.code.codebase import Codebase
from learnsite.catalog.claims.code.past import Turn, age_of
from learnsite.catalog.claims.code.paths import PathSet
from learnsite.catalog.claims.passages import Passage
from learnsite.catalog.claims.paths import removed

_LABEL = "Applies to "


def claims_of(speaker: Speaker, code: Codebase) -> Iterator[Claim[str]]:
    """Yield a claim for each glob that the note itself writes, at its line."""
    entry = speaker.entry
    lines = range(entry.line, max(entry.body_line, entry.line) + 1)
    for typed, pattern in zip(entry.paths, globs.of(entry), strict=False):
        stem = typed.removeprefix("**/").removesuffix("/**")
        for line in lines:
            text = code.authorship.source_line(entry.source, line)
            if stem in text:
                written = typed if typed in text else stem
                passage = Passage(_LABEL + written, line - entry.body_line)
                yield Claim(speaker, Words(passage, len(_LABEL), len(passage.text), pattern))
                break


def judge(claims: Sequence[Claim[str]], code: Codebase) -> list[Verdict]:
    return [_verdict(claim, code) for claim in claims]


def _verdict(claim: Claim[str], code: Codebase) -> Verdict:
    if present := _matches(claim.subject, code.paths.present):
        code.files.rely_on(present[0])
        return True
    gone = list(filter(None, map(code.paths.gone, _matches(claim.subject, code.paths.former))))
    written = code.written(claim) if gone else None
    if written is None:
        return None
    last = min(gone, key=lambda one: age_of(one.commit))
    code.files.rely_on(last.path)
    if last.commit and not last.commit.follows(written):
        return None
    if code.source.ignores.ignored_among([last.path]):
        return None
    if last.path == claim.target:
        return removed.failure("code-gone", last, code, rewrite=str)
    return changed(
        "code-gone", f"The last file that `{claim.target}` matched went", Turn(last.commit)
    )


@cached
def _matches(pattern: str, paths: PathSet) -> list[str]:
    return globs.matching(pattern, paths.sorted_files)
