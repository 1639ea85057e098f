"""Claims of the form `file:line`, which fail as `line-moved`, or as their path does."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from rapidfuzz import fuzz
from rapidfuzz.distance import Indel

from learnsite.cache import cached
from learnsite.catalog.claims.claim import Claim, Failure, Verdict, Words, changed
from learnsite.catalog.claims.code.codebase import Codebase
from learnsite.catalog.claims.code.manifests import Packages
from learnsite.catalog.claims.code.past import test_of
from learnsite.catalog.claims.kinds import paths
from learnsite.catalog.claims.passages import Passage
from learnsite.catalog.claims.paths import locate, mentions
from learnsite.catalog.claims.paths.locate import Location
from learnsite.catalog.claims.paths.mentions import Cited
from learnsite.text import intent
from learnsite.text.intent import Intent
from learnsite.text.strings import count

_ANY_LINE = re.compile(r":\d|#L\d")
_NUMBERS = re.compile(r"(\d+)(?:(\D{1,2})\d+)?$")
_SAME_LINE = 75  # how similar, in percent, a line must be to count as an edit of another
_NAME = re.compile(r"(\w+\.)?(?P<name>\w+(?=\(\))|\w*[a-z][A-Z_]\w*)(\(\))?")  # as a label


def find(passage: Passage, _: Packages) -> Iterator[Words[Cited]]:
    if _ANY_LINE.search(passage.text) or any(_ANY_LINE.search(one.target) for one in passage.marks):
        yield from (words for words in mentions.find(passage) if words.subject.lines)


def judge(claims: Sequence[Claim[Cited]], code: Codebase) -> list[Verdict]:
    located = {claim: locate.of(claim, code) for claim in claims}
    of_paths = paths.judge_located(located, code)
    return [
        _verdict(claim, located[claim], verdict, code)
        for claim, verdict in zip(claims, of_paths, strict=True)
    ]


def _verdict(claim: Claim[Cited], location: Location, of_path: Verdict, code: Codebase) -> Verdict:
    if isinstance(of_path, Failure) and of_path.correction:
        # The new path is the right answer only together with the line's new number.
        new_path = location.gone and location.gone.new_path
        lines = _present_lines(claim, new_path, code) if new_path else None
        return _with_lines(of_path, of_path.correction, of_path.new_label or "", lines or ())
    if of_path is not True:
        return of_path
    if len(location.found) > 1 or location.found[0] not in code.paths.present.files:
        return None
    # A decision's lines are the evidence on which it was taken, and it is not rewritten.
    if claim.intent is Intent.ASIDE or claim.speaker.entry.kind == "decision":
        return None
    path = location.found[0]
    lines = _present_lines(claim, path, code)
    if lines is None:
        return _past_the_end(claim, path, code)
    return lines == claim.subject.lines or _moved(claim, path, lines, code)


def _present_lines(claim: Claim[Cited], path: str, code: Codebase) -> tuple[int, ...] | None:
    """Return where the cited lines are now, with 0 for one that is gone. None if nothing tells."""
    written = code.written(claim)
    then = code.past.text_at(path, written) if written else None
    if then is None or max(claim.subject.lines) > len(_lines_of(then)):
        return None
    now = code.source.peek(path)
    return tuple(_present_line(then, now, line) for line in claim.subject.lines)


def _present_line(then: str, now: str, line: int) -> int:
    old, new = _lines_of(then), _lines_of(now)
    text = old[line - 1]
    kept = _kept_lines(then, now)
    if line in kept:
        return kept[line]
    if text and old.count(text) == new.count(text) == 1:  # it moved past other lines
        return new.index(text) + 1
    # It may have been edited: then a similar, new line stands beside one of its old neighbours.
    places = (kept[line - step] + step for step in (1, -1) if line - step in kept)
    edited = (one for one in (*places, line) if 0 < one <= len(new) and new[one - 1] not in old)
    return next((one for one in edited if fuzz.ratio(text, new[one - 1]) >= _SAME_LINE), 0)


@cached
def _lines_of(text: str) -> list[str]:
    return [line.strip() for line in text.removesuffix("\n").split("\n")]


@cached
def _kept_lines(then: str, now: str) -> dict[int, int]:
    """Return the new number of each line that a diff of two texts leaves unchanged."""
    blocks = Indel.opcodes(_lines_of(then), _lines_of(now)).as_matching_blocks()
    blocks = [one for one in blocks if one.size > 1]  # a lone blank line or brace matches by chance
    return {one.a + n: one.b + n for one in blocks for n in range(1, one.size + 1)}


def _has_line(number: int, wanted: str, text: str) -> bool:
    return [line.strip() for line in text.split("\n", number)[number - 1 : number]] == [wanted]


def _moved(claim: Claim[Cited], path: str, lines: tuple[int, ...], code: Codebase) -> Failure:
    written = code.written(claim)
    assert written
    old, new = next(
        pair for pair in zip(claim.subject.lines, lines, strict=True) if pair[0] != pair[1]
    )
    text = _lines_of(code.past.text_at(path, written) or "")[old - 1]
    turn = code.past.turn(path, written, test_of(_has_line, old, text))
    if new:
        fact = f"Line {old} of `{path}` is now line {new}. It first moved"
    else:
        fact = f"Line {old} of `{path}` has been rewritten or removed. It first changed"
    failure = changed("line-moved", fact, turn)
    label = claim.quote.words if claim.subject.is_link else ""
    named = _NAME.fullmatch(label)
    if named and new and named["name"] not in _lines_of(code.source.peek(path))[lines[0] - 1]:
        lines = ()  # the link missed its function already, so the same line is no right answer
    return _with_lines(failure._replace(path=path), claim.target, label, lines)


def _past_the_end(claim: Claim[Cited], path: str, code: Codebase) -> Failure | None:
    span = claim.words.passage.code_at(claim.words.start)
    is_argument = not claim.words.passage.is_prose or (span and span.start < claim.words.start)
    if is_argument or intent.is_placeholder(claim.subject.path):
        return None  # a command shows how to name a line
    text = code.source.peek(path)
    length = len(_lines_of(text))
    if not text or claim.subject.lines[0] <= length or not claim.speaker.is_about_here:
        return None
    return Failure("line-moved", f"`{path}` has only {count(length, 'line')}", path=path)


def _with_lines(failure: Failure, target: str, label: str, lines: tuple[int, ...]) -> Failure:
    """Give a failure its corrections: a target and a link's label, with new line numbers."""
    if _ANY_LINE.search(label):
        failure = failure._replace(new_label=_renumbered(label, lines))
    return failure._replace(correction=_renumbered(target, lines))


def _renumbered(target: str, lines: tuple[int, ...]) -> str | None:
    """Return a target with new line numbers, or None if one of its lines is gone."""
    numbers = _NUMBERS.search(target)
    if not numbers or not lines or 0 in lines or lines[0] > lines[-1]:
        return None
    return target[: numbers.start()] + (numbers[2] or "").join(map(str, lines))
