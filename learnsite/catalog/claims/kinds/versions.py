"""Claims about the version of a language or a package: `wrong-version`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from learnsite.catalog.claims.claim import Claim, Failure, Verdict, Words, changed
from learnsite.catalog.claims.code import manifests
from learnsite.catalog.claims.code.codebase import Codebase
from learnsite.catalog.claims.code.manifest_formats import LANGUAGES, Manifest
from learnsite.catalog.claims.code.manifests import Packages, package_key
from learnsite.catalog.claims.passages import Passage
from learnsite.text import version_ranges
from learnsite.text.intent import Intent
from learnsite.text.paths import folder_of, folders_above, name_of
from learnsite.text.version_ranges import Range, Version, at_least, starting_with

_REACH = 60  # characters before a version in which its name is looked for
_DIGIT = re.compile("[0-9]")
_VERSION = re.compile(
    r"(?=[\d~^>=≥v])(?<=[ @(\w])(?<!\d)(?P<sign>[~^]|[>=~]= ?|≥ ?|(?<![A-Za-z])v?)"
    r"(?P<numbers>\d{1,4}(?:\.\d{1,4}){0,2})(?:\.x)?"
    r"(?P<more>\+|(?= or (?:higher|later|newer|above|greater)| and (?:up|above|later)))?"
    r"(?! ?(?:m?s|sec|min|hour|day|[KMG]B|times)s?\b)"
    r"(?![\w%/+-]|[.,:]\d|(?:,| or| and| to|,? ?[<–-]) ?v?\d)"
)
_NAME_BEFORE = re.compile(
    r"(?<![\w./@-])(?P<two>(?:[A-Z][\w.]* )?(?P<one>(?![Vv]ersion\b)@?[A-Za-z][\w./-]*?))"
    r"(?::? [Vv]ersion)?(?:\"?: \"?| \| | \(|@| |)$"
)
# After these words, a version is a fact about that version, and not about this repository.
_OF_ANY_VERSION = re.compile(
    r"\b(since|(?<!written )in|before|until|after|from|to|than|below|if|when|as of|vs\.?) +$",
    re.IGNORECASE,
)
_MAY_BE_OF_ANY_VERSION = re.compile(r"\b(on|for|under|of|by|or) +$", re.IGNORECASE)
_TELLS_OF_THE_VERSION = re.compile(  # as in "React 18 introduced"
    r" (?!required|installed|needed|recommended|pinned|based)"
    r"([a-z]+ed|adds|brings|drops|has|lacks)\b"
)
_ENDS_A_PHRASE = re.compile(r"\s*($|[^\w\s]|(with|and|or|for|is required)\b)")


class Stated(NamedTuple):
    """A version as a note states it."""

    key: str  # of the package or language
    numbers: Version
    sign: str  # `^`, `~`, `>=` for any minimum, or none
    typed: str  # the version alone, with its sign


def find(passage: Passage, packages: Packages) -> Iterator[Words[Stated]]:
    text = passage.text
    for found in _VERSION.finditer(text) if packages.present and _DIGIT.search(text) else ():
        name = _NAME_BEFORE.search(text, max(0, found.start() - _REACH), found.start())
        groups = (
            one for one in ("two", "one") if name and package_key(name[one]) in packages.present
        )
        group = next(groups, None)
        if name is None or group is None or (passage.is_source_code and '"' not in name[0]):
            continue
        if name[group].endswith("."):  # the number starts the next sentence
            continue
        is_minimum = found["more"] is not None or found["sign"].startswith((">", "≥"))
        sign = ">=" if is_minimum else found["sign"].strip("v= ")
        is_bare = found[0].isdigit() and not is_minimum and name[group].islower()
        is_count = is_bare and not _ENDS_A_PHRASE.match(text, found.end())  # "the next 3 steps"
        if not is_count and "link" not in passage.forms_at(found.end() - 1):
            numbers = version_ranges.version(found["numbers"])
            stated = Stated(package_key(name[group]), numbers, sign, found[0])
            yield Words(passage, name.start(group), found.end(), stated)


def judge(claims: Sequence[Claim[Stated]], code: Codebase) -> list[Verdict]:
    return [_verdict(claim, code) for claim in claims]


def _verdict(claim: Claim[Stated], code: Codebase) -> Verdict:
    stated = claim.subject
    today = _in_scope(claim, code.manifests.today)
    if any(_agrees(manifest, stated) for manifest in today.values()):
        return True
    before, _, after = claim.quote
    if not today or claim.intent is Intent.ASIDE or _OF_ANY_VERSION.search(before):
        return None
    if _TELLS_OF_THE_VERSION.match(after) or _names_another_version(claim):
        return None
    written = code.written(claim)
    for path, manifest in code.manifests.replaced_since(written).items():
        if written and path in today and _agrees(manifest, stated):
            turn = code.manifests.turn(path, written, _agrees, stated)
            fact = f"{_fact(claim, path, code)}. It stopped agreeing"
            return _with_correction(changed("wrong-version", fact, turn), claim, code)
    is_plain = _ENDS_A_PHRASE.match(after) and not _MAY_BE_OF_ANY_VERSION.search(before)
    if is_plain and claim.intent is not Intent.UNSURE and _is_about_manifest(claim, today, code):
        failure = Failure("wrong-version", _fact(claim, next(iter(today)), code))
        failure = _with_correction(failure, claim, code)
        # "PG 16" may never have meant the package `pg`, but "pg ^8.11.0" quotes a manifest.
        is_quoted = stated.sign in ("^", "~") or len(stated.numbers) > 2
        return failure if is_quoted else failure._replace(correction=None)
    return None


def _names_another_version(claim: Claim[Stated]) -> bool:
    """Return whether the sentence compares versions, as "React 18 and React 19" does."""
    before, words, after = claim.quote
    name = re.escape(words.removesuffix(claim.subject.typed))
    return bool(re.search(rf"(?<![\w-]){name}[v^~]?\d", f"{before} {after}"))


def _is_about_manifest(claim: Claim[Stated], paths: Iterable[str], code: Codebase) -> bool:
    """Return whether a version that never agreed is meant as that of one of these manifests."""
    if claim.speaker.is_about_here:
        return True
    is_requirement = claim.subject.sign == ">=" and claim.subject.key in LANGUAGES
    is_below = any(folder_of(path) in folders_above(claim.source) for path in paths)
    return is_requirement and is_below and code.is_for_contributors(claim)


def _in_scope(claim: Claim[Stated], some: Mapping[str, Manifest]) -> dict[str, Manifest]:
    """Return the manifests near a note that give a version for what it names."""
    stated = claim.subject
    paths = [path for path, manifest in some.items() if _ranges(manifest, stated.key)]
    if stated.sign == ">=":  # a file such as .nvmrc pins one version, and sets no minimum
        paths = [path for path in paths if not name_of(path).startswith(".")]
    return {path: some[path] for path in manifests.in_scope(folder_of(claim.source), paths)}


def _asked_for(manifest: Manifest, key: str) -> list[tuple[str, str]]:
    return [item for item in manifest.versions.items() if package_key(item[0]) == key]


def _ranges(manifest: Manifest, key: str) -> list[Range]:
    return [one for _, typed in _asked_for(manifest, key) for one in version_ranges.parse(typed)]


def _agrees(manifest: Manifest, stated: Stated) -> bool:
    """Return whether a manifest allows the stated version.

    "React 18+" is true of a project on React 19. "Python 3.9+" promises that 3.9 will do.
    """
    is_open_ended = stated.sign == ">=" and stated.key not in LANGUAGES
    meant = at_least(stated.numbers) if is_open_ended else starting_with(stated.numbers)
    return any(one.overlaps(meant) for one in _ranges(manifest, stated.key))


def _fact(claim: Claim[Stated], path: str, code: Codebase) -> str:
    if not code.may_quote:
        return f"`{path}` contradicts `{claim.quote.words}`"
    asked = _asked_for(code.manifests.today[path], claim.subject.key)
    name, typed = next(item for item in asked if version_ranges.parse(item[1]))
    return f"`{path}` asks for `{name} {typed}`"


def _with_correction(failure: Failure, claim: Claim[Stated], code: Codebase) -> Failure:
    """Add the target, which is the version alone where markup parts it from its name, and a fix."""
    stated = claim.subject
    today = _in_scope(claim, code.manifests.today)
    is_in_one_piece = claim.target in code.source_line(claim)
    target = claim.target if is_in_one_piece and "|" not in claim.target else stated.typed
    answers = {
        _answer(one, stated) for manifest in today.values() for one in _ranges(manifest, stated.key)
    }
    answer = answers.pop() if len(answers) == 1 and code.may_quote else None
    old = ".".join(map(str, stated.numbers))
    correction = answer and target.removesuffix(stated.typed) + stated.typed.replace(old, answer, 1)
    return failure._replace(correction=correction, target=target)


def _answer(allowed: Range, stated: Stated) -> str | None:
    """Return the one version, as precise as the note's, that says what a range does. Or None."""
    numbers = allowed.low[: len(stated.numbers)]
    text = ".".join(map(str, numbers))
    if len(numbers) < len(stated.numbers):
        return None
    restated = version_ranges.parse(stated.sign + text)[0]
    is_the_same = not at_least(restated.high).overlaps(allowed)
    return text if is_the_same and any(numbers) else None
